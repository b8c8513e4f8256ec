"""Finds what a player quotes: a name, an id, a reference, an address or a transaction."""

from typing import Annotated, Literal

from cutcard.base.fields import TypedDict, about
from cutcard.house.house import House
from cutcard.players.accounts import search_accounts
from cutcard.store.base import Argument
from cutcard.store.paging import Page
from cutcard.store.references import SPELLINGS, reference_key

MOST_MATCHES = 50
Kind = Literal["player", "round", "deposit", "withdrawal"]
_ADDRESS_OWNERS = "SELECT player FROM deposit_addresses WHERE LOWER(address) = LOWER(?)"
_PAID_IN = "FROM payments WHERE LOWER(transaction_id) IN (?, ?)"
# A payment that is not credited has no deposit to find, so it leads to its player.
_UNCREDITED_OWNERS = (
    "SELECT player FROM deposit_addresses "
    f"WHERE (network, address) IN (SELECT network, address {_PAID_IN} AND deposit IS NULL)"
)


class Match(TypedDict):
    kind: Kind
    id: str
    player: str
    name: Annotated[str | None, about("The player's.")]


async def search(house: House, text: str) -> list[Match]:
    """Exact matches come before the players who have the text as part of a name or a reference."""
    matches: list[Match] = []
    async with house.store.snapshot() as snapshot:
        for kind, condition, arguments in _exact_queries(text):
            owner = "id" if kind == "player" else "player"
            rows = await snapshot.rows(
                f"SELECT id, {owner} AS player, (SELECT name FROM players WHERE id = found.{owner}) AS name "
                f"FROM {kind}s AS found WHERE {condition} ORDER BY seq DESC LIMIT {MOST_MATCHES}",
                *arguments,
            )
            matches += [
                Match(kind=kind, id=row["id"], player=row["player"], name=row["name"]) for row in rows
            ]
    for account in (await search_accounts(house, text, None, Page(None, MOST_MATCHES)))["players"]:
        matches.append(Match(kind="player", id=account["id"], player=account["id"], name=account["name"]))
    return list({match["id"]: match for match in matches}.values())[:MOST_MATCHES]


def _exact_queries(text: str) -> list[tuple[Kind, str, list[Argument]]]:
    bare_hash = text.lower().removeprefix("0x")
    transaction: list[Argument] = [bare_hash, f"0x{bare_hash}"]
    key = reference_key(text)
    return [
        ("round", "id = ? AND state <> 'reshuffled'", [text]),
        ("deposit", "id = ?", [text]),
        ("deposit", f"reference IN ({SPELLINGS})", ["deposits", key]),
        ("deposit", f"id IN (SELECT deposit {_PAID_IN})", transaction),
        ("withdrawal", "id = ?", [text]),
        ("withdrawal", "reference = ?", [text]),
        ("withdrawal", "LOWER(transaction_id) IN (?, ?)", transaction),
        ("player", f"reference IN ({SPELLINGS})", ["players", key]),
        ("player", "LOWER(name) = LOWER(?)", [text]),
        ("player", f"id IN ({_ADDRESS_OWNERS})", [text]),
        ("player", f"id IN ({_UNCREDITED_OWNERS})", transaction),
        ("withdrawal", "LOWER(address) = LOWER(?)", [text]),
    ]
