"""The event of money that a restore advances or recovers."""

from typing import Annotated, Literal

from cutcard.base.fields import Currency, SignedAmountText, TypedDict, about
from cutcard.events.declaring import EventType


class ReconciledData(TypedDict):
    """After a restore, a prize was advanced, or a shortfall was made up or recovered."""

    reconciliation: Annotated[str, about("The subject of the ledger entry.")]
    player: str
    currency: Currency
    change: Annotated[SignedAmountText, about("To the player's balance.")]
    # Version 1.0.0 booked lost rounds to the first two.
    account: Annotated[
        Literal["house", "charity", "promotions", "shortfall"], about("The entry's other side.")
    ]
    origin: Annotated[str, about("The id of the round, period, withdrawal or other thing behind it.")]


RECONCILED = EventType("balance.reconciled", ReconciledData)
