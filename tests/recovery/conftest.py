from contextlib import AsyncExitStack

import pytest

from cutcard.house.opening import open_house
from cutcard.recovery.backup import back_up
from cutcard.recovery.restore import restore
from tests.support.event_schemas import undeclared_events
from tests.support.houses import audit_findings, serving


@pytest.fixture
def backup(settings, tmp_path):
    """`await backup()` backs up the test's house, and gives the file."""

    async def write(name="backup.sqlite3"):
        await back_up(settings, tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def empty_store(request, settings, tmp_path_factory):
    """Gives the settings of a store that does not exist yet: of the test's kind, or of the other."""

    def make(other_kind=False):
        on_postgres = bool(settings.database_url) != other_kind
        url = request.getfixturevalue("postgres").new_database() if on_postgres else None
        changes = {"data_dir": tmp_path_factory.mktemp("restored"), "database_url": url}
        return type(settings)(**{**settings.model_dump(), **changes})

    return make


@pytest.fixture
async def restored(empty_store, clock):
    """`await restored(file, *players)` serves a restored house and moves the players to it. It is audited."""
    houses = []
    async with AsyncExitStack() as stack:

        async def serve(file, *players, new_keys=(), other_kind=False):
            target = empty_store(other_kind)
            await restore(target, file, new_keys, clock)
            houses.append(await stack.enter_async_context(open_house(target, clock)))
            api = await stack.enter_async_context(serving(houses[-1]))
            api.house = houses[-1]
            for player in players:
                player.http = api.http
            return api

        yield serve
        for house in houses:
            assert (await audit_findings(house), await undeclared_events(house)) == ([], [])
