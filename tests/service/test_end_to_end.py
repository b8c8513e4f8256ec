"""The real commands, in their own processes."""

import json
import sqlite3
from contextlib import closing

from cutcard.players.signup import DEMO_BALANCES
from tests.support.api import Api
from tests.support.verifying import verify


async def test_the_verifier_accepts_rounds_at_every_table_in_every_currency(node, tmp_path):
    async with Api(node.url) as api:
        player = await api.new_player(DEMO_BALANCES)
        for table in (await api.get("/v1/tables"))["tables"]:
            for currency, limits in table["limits"].items():
                for bound in ("min", "max"):
                    bets = {name: limit[bound] for name, limit in limits.items()}
                    await api.deposit(player, DEMO_BALANCES[currency], currency)
                    await player.play(bets, table["id"], currency, bold=bound == "max")
            await player.shuffle(table["id"])
        report = verify(tmp_path, await api.first_public_key(), await player.export())
    assert (report["proofs"], report["errors"], report["warnings"]) == (6 * 9 * 2 + 6, [], [])
    assert node.run("audit").returncode == 0
    assert all("event" in json.loads(line) for line in node.log_path.read_text().splitlines())


async def test_an_operator_needs_no_curl(new_node):
    node = new_node(operator_key=None).start()
    created = json.loads(node.run("players", "add", "Zoë").stdout)
    assert node.run("deposit", created["id"], "12.5", "usdt", "--reference", "tx").returncode == 0
    refused = node.run("deposit", created["id"], "13", "USDT", "--reference", "tx")
    assert (refused.returncode, "(conflict)" in refused.stderr) == (1, True)

    async with Api(node.url, created["api_key"]) as player:
        deck_hash = (await player.post("/v1/tables/three-card/seat"))["commitment"]["statement"]["deck_hash"]
        bet = {"deck_hash": deck_hash, "currency": "USDT", "bets": {"ante": "1"}}
        dealt = await player.post("/v1/tables/three-card/bets", bet)
    assert json.loads(node.run("close", "three-card").stdout) == {"table": "three-card", "open": False}
    voided = json.loads(node.run("rounds", "void", dealt["id"], "--reason", "A fault.").stdout)
    assert voided["balance"] == {"available": "12.5", "held": "0"}

    node.stop()
    assert "No answer from" in node.run("open").stderr
    with closing(sqlite3.connect(node.folder / "data/cutcard.sqlite3")) as store, store:
        store.execute("UPDATE balances SET available = '13'")
    audit = node.run("audit")
    assert (audit.returncode, created["id"] in audit.stdout) == (1, True)
