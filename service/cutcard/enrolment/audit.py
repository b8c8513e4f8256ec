"""Each account's keys are those that the house last signed for, in this epoch."""

from collections.abc import AsyncIterator

import orjson

from cutcard.audit.matching import Audit
from cutcard.house.public_keys import published_keys
from cutcard_verify.checks import Keyring
from cutcard_verify.protocol.encoding import format_time
from cutcard_verify.protocol.signatures import load_public_key
from cutcard_verify.protocol.statements import ACCOUNT

_SELECT_ACCOUNTS = """
    SELECT players.id AS player, play_key, withdrawal_key, house.id AS house, house.epoch, signed,
        (SELECT COUNT(*) FROM key_owners WHERE public_key IN (play_key, withdrawal_key)) AS owned
    FROM players
    JOIN house ON house.only_row = 1
    LEFT JOIN account_statements AS last
        ON last.seq = (SELECT MAX(seq) FROM account_statements WHERE player = players.id)
    WHERE play_key IS NOT NULL OR withdrawal_key IS NOT NULL OR signed IS NOT NULL
"""


async def check(audit: Audit) -> AsyncIterator[str]:
    trusted = Keyring(load_public_key(key["pem"]) for key in (await published_keys(audit.snapshot))["keys"])
    async for row in audit.snapshot.stream("SELECT player, signed FROM account_statements"):
        audit.counts["account statements"] += 1
        try:
            trusted.check_statement(orjson.loads(row["signed"]), ACCOUNT)
        except ValueError as error:
            yield f"An account statement of {row['player']} does not verify: {error}."
    async for row in audit.snapshot.stream(_SELECT_ACCOUNTS):
        statement = orjson.loads(row["signed"])["statement"] if row["signed"] else {}
        stored = {name: row[name] for name in ("house", "player", "play_key", "withdrawal_key")}
        if not (stored | {"epoch": format_time(row["epoch"])}).items() <= statement.items():
            yield f"The keys of {row['player']} are not those that the house has signed for in this epoch."
        elif row["owned"] != len({row["play_key"], row["withdrawal_key"]}):
            yield f"A key of {row['player']} signs in to no account."
