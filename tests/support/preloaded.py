"""The fork server imports this, so that what it loads and works out is ready in every fork."""

import gc
import pkgutil
from importlib import import_module

import cutcard
import cutcard_verify
from cutcard.house.tables.configuration import configured_tables
from cutcard.http.app import create_app
from tests.support.shortcuts import take_shortcuts

# Libraries that are imported only at their first use, and what multiprocessing imports in each fork.
LATE_IMPORTS = (
    "anyio._backends._asyncio",
    "httpcore",
    "typer.rich_utils",
    "uvloop",
    "tests.support.forking",
    "pytest",
)

gc.disable()
for package in (cutcard, cutcard_verify):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
for name in LATE_IMPORTS:
    import_module(name)

take_shortcuts()
create_app()
for table in configured_tables(None).values():
    table.view()

# A collection would write to every object, and each fork would then copy all of this memory.
gc.freeze()
gc.enable()
