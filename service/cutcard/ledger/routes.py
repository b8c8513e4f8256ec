"""A player's balances and ledger."""

from pydantic import BaseModel, Field

from cutcard.base.fields import Currency, SignedAmountText, TimeText
from cutcard.dealer.shapes import Balance
from cutcard.http.call import Call, Reply
from cutcard.http.queries import DEFAULT_LIMIT, Cursor, Limit
from cutcard.http.routing import Routes
from cutcard.ledger.statements import balances_view, ledger_page
from cutcard.players.api_keys.keys import PlayerScope

routes = Routes("History")


class Balances(BaseModel):
    balances: dict[str, Balance] = Field(examples=[{"USDT": {"available": "80", "held": "10"}}])
    ledger_cursor: str = Field(description="As `after` in GET /v1/ledger, gives every later change.")


class Change(BaseModel):
    available: SignedAmountText
    held: SignedAmountText
    withdraw_only: SignedAmountText | None = None


class LedgerEntry(BaseModel):
    id: str
    time: TimeText
    currency: Currency
    cause: str = Field(examples=["bet", "settlement", "deposit"])
    subject: str = Field(description="The id of the round, deposit or other thing that moved the money.")
    change: Change
    balance: Balance = Field(description="After this entry.")


class Ledger(BaseModel):
    entries: list[LedgerEntry]
    next: str


@routes.add("GET /v1/balances", PlayerScope.READ, Balances)
async def get_balances(call: Call) -> Reply:
    """The player's balance in every currency."""
    return Reply(await balances_view(call.house.store, call.player))


@routes.add("GET /v1/ledger", PlayerScope.READ, Ledger)
async def get_ledger(call: Call, after: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Reply:
    """Every change of a balance, oldest first. An empty page means caught up."""
    return Reply(await ledger_page(call.house.store, call.player, after, limit))
