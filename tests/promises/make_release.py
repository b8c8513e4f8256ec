"""Saves two throwaway houses, with something of every kind in them, for all later releases to open.

The demo is at the top of the archive. The other is made by coin_house.py, which needs anvil and litecoind.

python -m tests.promises.make_release NAME
"""

import asyncio
import hashlib
import json
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from cutcard.client import Client
from cutcard.store.migrate import MIGRATIONS
from cutcard_verify.protocol.encoding import hash_text
from tests.promises.coin_house import FOLDER, make_coin_house
from tests.support.api import Api, Player
from tests.support.processes import Node

RELEASES = Path(__file__).with_name("releases")
ADDRESS = "0x" + "ab" * 20
WHY = {"reason": "A fault."}
PLAYER_READS = [
    "/v1/balances",
    "/v1/ledger?limit=1000",
    "/v1/rounds",
    "/v1/withdrawals",
    "/v1/deposits",
    "/v1/me",
]


def migration_hashes():
    return [hashlib.sha256(script.encode()).hexdigest() for script in MIGRATIONS]


async def make_history(api, node):
    referrer = await api.new_player()
    player = Player(api.http, await api.post("/v1/players", {"name": "Zoë", "referrer": referrer.id}))
    await api.deposit(player, "10000.000000000000000001", "ETH")
    await player.post("/v1/limits", {"kind": "loss", "period": "day", "currency": "USDT", "amount": "5000"})
    await referrer.post("/v1/cool-off", {"days": 1})
    for table in (await api.get("/v1/tables"))["tables"]:
        settled = await player.play({"ante": "0.000100000000000001"}, table["id"], "ETH")
    await api.post(f"/v1/rounds/{settled['id']}/reverse", WHY)
    await api.post(f"/v1/rounds/{(await player.bet({'ante': '1'}, client_seed='é🂡'))['id']}/void", WHY)
    await player.shuffle()
    for reference, steps in [("paid", ["approve", "claim", "sent"]), ("waiting", [])]:
        body = {"currency": "USDT", "amount": "5", "address": ADDRESS, "reference": reference}
        withdrawal = await player.post("/v1/withdrawals", body)
        for step in steps:
            members = {
                "approve": None,
                "claim": {"payer": "p"},
                "sent": {"payer": "p", "transaction_id": "t"},
            }
            await api.post(f"/v1/withdrawals/{withdrawal['id']}/{step}", members[step])
    for kind in ("signing", "deck"):
        node.run("keys", "rotate", kind).check_returncode()
    await player.bet({"ante": "2", "pair_plus": "1"}, client_seed="left open")
    await player.bet({"ante": "3"}, "three-card-classic", client_seed_hash=hash_text("left sealed"))
    return player


def play_with_journal(node):
    with Client(node.url, journal=node.folder / "journal") as bot:
        table = bot.sit("three-card")
        table.bet("USDT", ante="1")
        table.decide("play")
        table.bet("USDT", ante="1")


async def make_demo_house(folder):
    folder.mkdir()
    node = Node(folder, "--demo").start()
    try:
        async with Api(node.url) as api:
            player = await make_history(api, node)
            play_with_journal(node)
            node.run("backup", "backup.sqlite3").check_returncode()
            (folder / "export.jsonl").write_text(await player.export())
            facts = {
                "port": node.port,
                "migrations": migration_hashes(),
                "player": {"id": player.id, "api_key": player.key, "referral_code": player.referral_code},
                "replies": {path: await player.get(path) for path in PLAYER_READS},
                "events": await api.events(),
            }
    finally:
        node.stop()
    node.log_path.unlink()
    (folder / "facts.json").write_text(json.dumps(facts))


async def make_release(name):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "release")
        await make_demo_house(folder)
        await make_coin_house(folder / FOLDER, Path(scratch))
        for path in folder.rglob("cutcard.sqlite3"):
            with closing(sqlite3.connect(path)) as store:
                store.execute("VACUUM")
        with tarfile.open(RELEASES / f"{name}.tar.xz", "x:xz") as archive:
            archive.add(
                folder, ".", filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )


if __name__ == "__main__":
    RELEASES.mkdir(exist_ok=True)
    asyncio.run(make_release(sys.argv[1]))
