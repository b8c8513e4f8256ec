import asyncio
import json

import pytest
from typer.testing import CliRunner

from cutcard.cli.main import create_command
from tests.hooks.helpers import emit


@pytest.fixture
def database_url():
    return None


@pytest.fixture
def cutcard(api):
    command, variables = create_command(), {"CUTCARD_URL": api.url, "CUTCARD_OPERATOR_KEY": api.key}

    async def run(*arguments):
        result = await asyncio.to_thread(
            CliRunner().invoke, command, arguments, env=variables, catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture(autouse=True)
def quiet_server(monkeypatch):
    """The runner captures the whole process's output, which would take in the server's log."""
    monkeypatch.setattr("structlog.PrintLogger.info", lambda *_: None)


async def test_events_are_printed_as_json_lines_and_then_a_cursor(house, cutcard):
    await emit(house)
    wanted = await emit(house, 2, "table.closed")
    printed = await cutcard("events", "--type", "table.closed")
    assert [json.loads(line)["id"] for line in printed.stdout.splitlines()] == wanted
    assert (await cutcard("events", "--after", printed.stderr.split()[-1])).stdout == ""
    assert "round.settled" in (await cutcard("event-types")).stdout


async def test_each_webhook_ability_has_a_command(cutcard, receiver):
    async def run(*arguments):
        return json.loads((await cutcard("webhooks", *arguments)).stdout)

    webhook = (await run("add", receiver.url, "--type", "round.settled"))["id"]
    assert (await run("change", webhook, "--all-types"))["types"] == []
    assert (await run("disable", webhook))["disabled_reason"] == "operator"
    assert (await run("enable", webhook))["enabled"]
    assert (await run("rotate-secret", webhook, "--overlap-s", "0"))["secret"].startswith("whsec_")
    assert (await run("replay", webhook, "--from", "2020-01-01"))["id"] == webhook
    assert await run("attempts", webhook, "--failed") == {"attempts": [], "next": None}
    assert await run("delete", webhook) == {"id": webhook}
    assert await run("list") == {"webhooks": []}
