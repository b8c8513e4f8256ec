"""Each round moved exactly its stakes, hold and returns, and each that ended has its one event."""

from collections import Counter
from collections.abc import AsyncIterator

from cutcard.audit.matching import Audit, Claim
from cutcard.base.money import load_amount, load_amounts
from cutcard.house.tables.table import stored_rules
from cutcard.store.base import Row


async def check(audit: Audit) -> AsyncIterator[str]:
    states: Counter[str] = Counter()
    async for finding in audit.match("rnd", _claims(audit, states)):
        yield finding
    audit.counts["rounds"] = states.total()
    states["settled"] += states["reversed"]
    async for finding in audit.match("lst", _replayed_claims(audit, states)):
        yield finding
    rows = await audit.snapshot.rows("SELECT type, COUNT(*) AS events FROM events GROUP BY type")
    events = Counter({row["type"]: row["events"] for row in rows})
    for state in ("settled", "voided", "expired", "reversed"):
        if events[f"round.{state}"] != states[state]:
            yield f"{states[state]} rounds were {state}, and {events[f'round.{state}']} events say so."


async def _claims(audit: Audit, states: Counter[str]) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream(
        # A replayed reversal has an entry of its own, so its round's entries are those of a settled one.
        "SELECT rounds.id, rounds.player, rounds.currency, bets, reserved, returns, dealt, rules, "
        "CASE WHEN rounds.state = replayed.state THEN 'settled' ELSE rounds.state END AS state FROM rounds "
        "JOIN seats ON seats.seq = rounds.seat JOIN game_tables ON game_tables.id = seats.table_id "
        "LEFT JOIN lost_results AS replayed ON replayed.round = rounds.id AND replayed.state = 'reversed' "
        "WHERE rounds.state <> 'reshuffled' ORDER BY rounds.id"
    ):
        states[row["state"]] += 1
        like_available = ("shortfall",) if row["state"] == "reversed" else ()
        yield Claim(row["id"], row["player"], row["currency"], _legs(row), like_available)


async def _replayed_claims(audit: Audit, states: Counter[str]) -> AsyncIterator[Claim]:
    async for row in audit.snapshot.stream("SELECT * FROM lost_results ORDER BY id"):
        states[row["state"]] += 1
        house, charity = load_amount(row["house"]), load_amount(row["charity"])
        legs = {"available": -house - charity, "house": house, "charity": charity}
        yield Claim(row["id"], row["player"], row["currency"], legs, ("shortfall",))


def _legs(row: Row) -> dict[str, int]:
    if row["state"] in ("voided", "reversed"):
        return {}
    game, bets = stored_rules(row["rules"]).game, load_amounts(row["bets"])
    staked = sum(bets.values())
    if row["state"] in ("sealed", "open"):
        held = game.hold(bets) if row["reserved"] is None else load_amount(row["reserved"])
        return {"available": -staked - held, "held": held, "in_play": staked}
    lost = staked - sum(load_amounts(row["returns"]).values())
    charity = (
        game.expire(row["dealt"].split(), bets, row["currency"]).forfeited if row["state"] == "expired" else 0
    )
    return {"available": -lost, "house": lost - charity, "charity": charity}
