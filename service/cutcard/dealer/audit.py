"""Each round moved exactly its stakes, hold and returns, and each that ended has its one event."""

from collections import Counter
from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amounts
from cutcard.house.tables.table import stored_rules
from cutcard.store.base import Row


async def check(audit: Audit) -> AsyncIterator[str]:
    states: Counter[str] = Counter()
    async for finding in audit.match("rnd", _claims(audit, states)):
        yield finding
    audit.counts["rounds"] = states.total()
    states["settled"] += states["reversed"]
    rows = await audit.snapshot.rows("SELECT type, COUNT(*) AS events FROM events GROUP BY type")
    events = Counter({row["type"]: row["events"] for row in rows})
    for state in ("settled", "voided", "expired", "reversed"):
        if events[f"round.{state}"] != states[state]:
            yield f"{states[state]} rounds were {state}, and {events[f'round.{state}']} events say so."


async def _claims(audit: Audit, states: Counter[str]) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream(
        "SELECT rounds.id, rounds.player, currency, state, bets, returns, dealt, rules FROM rounds "
        "JOIN seats ON seats.seq = rounds.seat JOIN game_tables ON game_tables.id = seats.table_id "
        "WHERE state <> 'reshuffled' ORDER BY rounds.id"
    ):
        states[row["state"]] += 1
        like_available = ("shortfall",) if row["state"] == "reversed" else ()
        yield Claim(row["id"], row["player"], row["currency"], _legs(row), like_available)


def _legs(row: Row) -> dict[str, int]:
    if row["state"] in ("voided", "reversed"):
        return {}
    game, bets = stored_rules(row["rules"]).game, load_amounts(row["bets"])
    staked = sum(bets.values())
    if row["state"] in ("sealed", "open"):
        return {"available": -staked - game.hold(bets), "held": game.hold(bets), "in_play": staked}
    lost = staked - sum(load_amounts(row["returns"]).values())
    charity = (
        game.expire(row["dealt"].split(), bets, row["currency"]).forfeited if row["state"] == "expired" else 0
    )
    return {"available": -lost, "house": lost - charity, "charity": charity}
