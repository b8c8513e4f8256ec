"""Books what lost events say of rounds. A lost round itself is gone, and its proof is with the player.

The event is recorded again, so that promotions and reports count it as the lost store did.
"""

from typing import NamedTuple

from cutcard.base.clock import DAY_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.identifiers import new_id
from cutcard.base.money import load_amount, read_typed_amount
from cutcard.dealer.events import EXPIRED, REVERSED, SETTLED, EndedRoundData
from cutcard.dealer.round_rows import SELECT_ROUNDS, round_from_row
from cutcard.house.tables.table import stored_rules
from cutcard.ledger.entries import Legs, Origin
from cutcard.players.protection.counting import add_to_day
from cutcard.recovery.lost_event import LostEvent, read_signed_amount
from cutcard.recovery.reconciler import Reconciler
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_amount, format_amounts, format_time


class _Result(NamedTuple):
    player: str
    currency: str
    house: int
    counted: int
    settled: int


async def round_ended(reconciler: Reconciler, event: LostEvent) -> None:
    transaction, state = reconciler.transaction, event.type.removeprefix("round.")
    data = await _figures(transaction, event)
    round_id, player, currency = data["round"], data["player"], data["currency"]
    staked, returned = event.amount("staked"), event.amount("returned")
    charity = event.amount("charity") if state == "expired" else 0
    settled = event.moment("settled") if state == "reversed" else event.time
    result = _Result(player, currency, staked - returned - charity, event.amount("counted"), settled)
    earlier = await _earlier_results(transaction, round_id)
    if state in earlier or (earlier and state != "reversed"):
        return
    stated: Legs = {"house": result.house, "charity": charity}
    if state == "reversed":
        if earlier.get("settled") != result:
            detail = f"The store has no such result of {round_id} to undo. Replay its round.settled first."
            raise RefusedError(Code.CONFLICT, detail)
        staked, returned = -staked, -returned
        stated = {"house": -result.house, "shortfall": -event.amount("shortfall")}
        transaction.write("UPDATE rounds SET state = 'reversed' WHERE id = ? AND state = 'settled'", round_id)
    origin = Origin("restored-round", new_id("lst"), reconciler.now, f"Round {round_id} was {state}.")
    await reconciler.book(event, origin, stated, "available")
    transaction.insert(
        "lost_results",
        id=origin.subject,
        round=round_id,
        state=state,
        player=player,
        currency=currency,
        house=format_amount(stated["house"]),
        charity=format_amount(charity),
        counted=data["counted"],
        settled=settled,
        table_id=data["table"],
    )
    _record_again(transaction, event, data)
    await add_to_day(transaction, player, currency, settled // DAY_MS, staked, returned)


def _record_again(transaction: Transaction, event: LostEvent, data: EndedRoundData) -> None:
    if event.type == SETTLED.name:
        SETTLED.record(transaction, event.time, data)
    elif event.type == EXPIRED.name:
        EXPIRED.record(transaction, event.time, {**data, "charity": format_amount(event.amount("charity"))})
    else:
        reason, shortfall = event.text("reason"), format_amount(event.amount("shortfall"))
        settled = format_time(event.moment("settled"))
        REVERSED.record(
            transaction, event.time, {**data, "reason": reason, "shortfall": shortfall, "settled": settled}
        )


async def _earlier_results(reader: Reader, round_id: str) -> dict[str, _Result | None]:
    """By the state that each left the round in. A round that the restore voided has none."""
    results: dict[str, _Result | None] = {}
    for row in await reader.rows("SELECT * FROM lost_results WHERE round = ?", round_id):
        amounts = load_amount(row["house"]), load_amount(row["counted"])
        results[row["state"]] = _Result(row["player"], row["currency"], *amounts, row["settled"])
    if stored := await reader.row(
        f"{SELECT_ROUNDS} WHERE rounds.id = ? AND rounds.state <> 'voided'", round_id
    ):
        kept, currency = round_from_row(stored), stored["currency"]
        results[kept.state.value] = None
        if kept.state == "settled":
            settlement = kept.game.settle(kept.dealt, kept.bets, kept.decision, currency)
            lost = sum(kept.bets.values()) - sum(settlement.returns.values())
            results["settled"] = _Result(
                kept.seat.player, currency, lost, settlement.counted, stored["ended"]
            )
    return results


async def _figures(reader: Reader, event: LostEvent) -> EndedRoundData:
    """The members that every ending has, checked, since the workers that count them trust the feed."""
    table, player = event.text("table"), event.text("player")
    if not (rules := await reader.value("SELECT rules FROM game_tables WHERE id = ?", table)):
        raise RefusedError(Code.CONFLICT, f"There is no table {table}. Add it to the tables file first.")
    bets, returns = event.read("bets", _amounts), event.read("returns", _amounts)
    offered = {*stored_rules(rules).game.opening_bets, "play", "raise"}
    sums = sum(bets.values()), sum(returns.values())
    is_whole = all(bets.values()) and bets.keys() <= offered & returns.keys()
    if not is_whole or sums != (event.amount("staked"), event.amount("returned")):
        raise RefusedError(Code.INVALID_REQUEST, "data.bets and data.returns are not those of this round.")
    return {
        "round": event.own_id("round", "rnd"),
        "player": player,
        "table": table,
        "currency": event.currency,
        "referrer": await reader.value("SELECT referrer FROM players WHERE id = ?", player),
        "staked": format_amount(sums[0]),
        "returned": format_amount(sums[1]),
        "counted": format_amount(event.amount("counted")),
        "theoretical_win": format_amount(event.read("theoretical_win", read_signed_amount)),
        "bets": format_amounts(bets),
        "returns": format_amounts(returns),
    }


def _amounts(texts: dict[str, str]) -> dict[str, int]:
    return {name: read_typed_amount(text) for name, text in texts.items()}


HANDLERS = dict.fromkeys(("round.settled", "round.expired", "round.reversed"), round_ended)
