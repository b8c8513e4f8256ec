"""The operator's commands for money, accounts and limits, against a served house."""

import asyncio
import json
import shlex

import pytest
from structlog.testing import capture_logs
from typer.testing import CliRunner

from cutcard.base.errors import SetupError
from cutcard.cli.main import create_command
from tests.accounts.enrolling import Device
from tests.cashier.paying import depositor, report, report_wallets
from tests.cashier.steps import withdraw
from tests.support.api import ok


@pytest.fixture
def database_url():
    """The commands only call routes, which other tests cover on both stores."""


@pytest.fixture
def run(api):
    command, runner = (
        create_command(),
        CliRunner(env={"CUTCARD_URL": api.url, "CUTCARD_OPERATOR_KEY": api.key}),
    )

    async def run_line(
        line,
        read=json.loads,
    ):
        with capture_logs():  # The service shares this process, and so the command's output.
            result = await asyncio.to_thread(
                runner.invoke, command, shlex.split(line), catch_exceptions=False
            )
        assert result.exit_code == 0, result.output
        return read(result.stdout)

    return run_line


async def test_the_cashiers_commands(run, player):
    paid, unpaid, refused = [(await withdraw(player, "10"))["id"] for _ in range(3)]
    for each in (paid, unpaid):
        await run(f"withdrawals approve {each}")
        await run(f"withdrawals claim {each} --payer me")
    await run(f"withdrawals sent {paid} --payer me --transaction-id 0x1")
    await run(f"withdrawals failed {unpaid} --payer me --reason Gas")
    await run(f"withdrawals reject {refused} --reason No")
    assert (await run("withdrawals list --state sent"))["withdrawals"] == [
        await run(f"withdrawals show {paid}")
    ]
    deposit = await run(f"deposit {player.id} 5 usdt --reference d")
    undone = await run(f"deposits reverse {deposit['id']} --reason Orphaned")
    assert (await run("deposits list --reference d"))["deposits"] == [undone]
    made = await run(f"adjustments add {player.id} debit 1 USDT --reason Fee --reference a")
    assert (await run("adjustments list"))["adjustments"] == [made]
    assert (await run("liabilities"))["liabilities"]["USDT"]["total"] == "989"


async def test_the_commands_for_accounts_and_limits(run, player):
    for step, state in (("suspend", "suspended"), ("reinstate", "active"), ("close", "closed")):
        await run(f"players {step} {player.id} --reason Checks")
        assert (await run(f"players show {player.id}"))["state"] == state
    assert len((await run(f"players search {player.id} --state closed"))["players"]) == 1
    for owner, options in (("", "--scope events"), (f"--player {player.id}", "--revoke-others")):
        key = await run(f"api-keys add {owner} {options}")
        revoked = await run(f"api-keys revoke {key['id']} {owner}")
        assert (await run(f"api-keys list {owner} --limit 1"))["keys"] == [revoked]
    for line in ("set {} loss week 5 USDT", "remove {} loss week USDT", "pace {} 3", "cool-off {} --days 1"):
        await run("limits " + line.format(player.id))
    shown = await run(f"limits exclude {player.id} --permanent")
    assert shown == await run(f"limits show {player.id}")
    assert (shown["limits"][0]["pending"]["amount"], shown["seconds_between_rounds"]) == (None, 3)
    assert len((await run("log --action suspend_player"))["acts"]) == 1


async def test_the_commands_for_signing_keys(run, api, house, player):
    await Device(api, house.id).sign_up(invitation=(await run(f"players invite {player.id}"))["invitation"])
    link = await run(f"players invite {player.id} --replace-keys")
    change = ok(await Device(api, house.id).try_sign_up(invitation=link["invitation"]))["change"]
    assert (await run(f"players signing-keys {player.id}"))["change"] == change
    assert (await run(f"players uninvite {player.id}"))["change"] is None


async def test_the_commands_for_addresses_payments_and_wallets(run, api):
    player = await depositor(api)
    payment, wallets = await report(api, "seen"), await report_wallets(api)
    listed = await run(f"deposits payments --player {player.id} --network ethereum --state confirming")
    assert [one["id"] for one in listed["payments"]] == [payment["id"]]
    listed = await run(f"deposits addresses --address {payment['address'].lower()} --state assigned")
    assert [one["player"] for one in listed["addresses"]] == [player.id]
    assert (await run("wallets"))["wallets"] == [wallets]
    assert (await run("liabilities"))["cover"]["USDT"]["covered"] is True


async def test_the_commands_for_support(run, player):
    played = await player.play({"ante": "1"}, "red-dog")
    withdrawal = await withdraw(player, "10")
    assert (await run(f"search {played['id']}"))["matches"][0]["player"] == player.id
    assert (await run(f"rounds show {played['id']}"))["proof"] == played["proof"]
    assert (await run(f"rounds list {player.id} --table three-card --from 2000-01-01"))["rounds"] == []
    (entry,) = (await run(f"players ledger {player.id} --subject {withdrawal['id']}"))["entries"]
    assert entry["cause"] == "withdrawal"
    assert (await run(f"players summary {player.id}"))["currencies"]["USDT"]["deposited"] == "1000"
    assert "cutcard.proof.v1" in await run(f"players evidence {player.id}", str)
    assert (await run("status"))["withdrawals"]["pending"] == 1
    _, line = await run("withdrawals list --csv --currency usdt --from 2000-01-01", str.splitlines)
    assert line.startswith(withdrawal["id"])
    assert len(await run("deposits list --csv --to 2000-01-01", str.splitlines)) == 1


async def test_a_command_fails_while_its_act_waits_for_a_second_key(run, player):
    await run("second-key set 100 usdt")
    deposit = f"deposit {player.id} 101 USDT --reference big"
    with pytest.raises(SetupError, match="Not credited: this deposit waits for a different key"):
        await run(deposit)
    (waiting,) = (await run("second-key list"))["waiting"]
    assert (await run(f"second-key dismiss {waiting['id']}"))["state"] == "dismissed"
    await run("second-key remove USDT")
    assert (await run(deposit))["state"] == "credited"
