"""Helpers for commands that open the store themselves, rather than call a running service."""

import asyncio
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

DataDir = Annotated[
    Path | None, typer.Option(help="The folder of the SQLite store.", show_default="data", metavar="FOLDER")
]
KeysDir = Annotated[
    Path | None, typer.Option(help="The folder of the keys.", show_default="keys", metavar="FOLDER")
]
TablesFile = Annotated[
    Path | None,
    typer.Option("--tables", help="A TOML file that adds tables and changes limits.", metavar="FILE"),
]

Result = TypeVar("Result")


def run(work: Coroutine[Any, Any, Result]) -> Result:
    if sys.platform == "win32":
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)
