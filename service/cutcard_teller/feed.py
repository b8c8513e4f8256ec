"""Follows the house's events, for what the teller must remember even if the house forgets it."""

from cutcard.client.errors import RefusedError
from cutcard_teller.addresses import AddressStock
from cutcard_teller.claims import claimed_transfer, save_payout
from cutcard_teller.house import PAGE, House
from cutcard_teller.player_keys import forget_new_key, forget_other_keys, hear_of_key
from cutcard_teller.state import State, Step
from cutcard_verify.protocol.encoding import Json, parse_time

_TYPES = (
    "deposit_address.assigned",
    "withdrawal.sent",
    "signing_keys.registered",
    "key_change.started",
    "key_change.stopped",
    "key_change.completed",
)


def read_feed(state: State, house: House, stock: AddressStock) -> None:
    while (page := _next_page(state, house))["events"]:
        with state.transaction():
            for event in page["events"]:
                _take(state, stock, event)
            state.set_fact("feed", page["next"])
    state.set_fact("has_read_history", True)


def _next_page(state: State, house: House) -> Json:
    try:
        page: Json = house.api.get("/v1/events", after=state.fact("feed"), type=",".join(_TYPES), limit=PAGE)
    except RefusedError as refusal:
        if refusal.member != "after" or state.fact("feed") is None:
            raise
        state.set_fact("feed", None)  # A restore has replaced the history that the cursor was in.
        return _next_page(state, house)
    return page


def _take(state: State, stock: AddressStock, event: Json) -> None:
    kind, data = event["type"], event["data"]
    time = min(parse_time(event["time"]), state.clock())
    if kind == "deposit_address.assigned":
        if data["network"] == state.network:
            stock.hear_of_owner(data["address"], data["player"])
    elif kind == "withdrawal.sent":
        _remember_payout(state, {**data, "id": data["withdrawal"]}, time)
    elif kind == "key_change.stopped":
        forget_new_key(state, data["player"], data["withdrawal_key"])
    else:
        # Only a new state takes the house's word for when a key came, or a backdated change would not wait.
        heard = state.clock() if state.fact("has_read_history") else time
        hear_of_key(state, data["player"], data["withdrawal_key"], heard)
        if kind == "key_change.completed":
            forget_other_keys(state, data["player"], data["withdrawal_key"])


def _remember_payout(state: State, withdrawal: Json, time: int) -> None:
    """One that another teller made, or this one before its state was lost."""
    transfer = claimed_transfer(withdrawal) if withdrawal["network"] == state.network else None
    if transfer is None:
        return
    # Bytes that wait for their claim are about to be dropped, and no trace of the payout would then be left.
    state.write("DELETE FROM transfers WHERE id = ? AND step = 'signed'", transfer.id)
    if not state.row("SELECT 1 FROM transfers WHERE id = ?", transfer.id):
        save_payout(state, transfer, withdrawal, Step.PAID, time)
        # With no height, so that a reorganisation does not put the whole history in doubt.
        state.write(
            "UPDATE transfers SET transaction_id = ?, height = -1 WHERE id = ?",
            withdrawal["transaction_id"],
            transfer.id,
        )
