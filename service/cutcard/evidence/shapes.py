"""The statements that the house signs about a player's money. They are signed, so they never change."""

from typing import Annotated, Literal

from cutcard.base.fields import AmountText, HashText, SignedAmountText, TimeText, TypedDict, about
from cutcard.house.signer import Signed, Statement


class AccountFigures(TypedDict):
    available: AmountText
    held: AmountText
    withdraw_only: AmountText
    in_play: Annotated[AmountText, about("The stakes of unfinished rounds.")]
    debt: Annotated[SignedAmountText, about("What the player owes the house.")]


class PastRestore(TypedDict):
    epoch: Annotated[TimeText, about("The epoch that it began.")]
    reconciled: Annotated[TimeText | None, about("When its freeze ended.")]


class Covers(TypedDict):
    after: Annotated[int, about("The export's entries begin above this number.")]
    proofs: Annotated[int, about("How many proofs the export holds.")]
    lines: Annotated[list[HashText], about("The digests of its lines that nothing else calls for.")]


class AtPosition(Statement):
    house: str
    epoch: TimeText
    player: str
    number: Annotated[int, about("Of the player's last ledger entry, or 0.")]
    head: Annotated[HashText | None, about("That entry's digest.")]


class BalanceStatement(AtPosition):
    type: Literal["cutcard.balances.v1"]
    balances: Annotated[dict[str, AccountFigures], about("A currency that is left out has zeros.")]
    addresses: Annotated[dict[str, str], about("The player's deposit address on each network.")]
    decks: Annotated[dict[str, int], about("The number of the current deck at each table, in this epoch.")]
    restores: list[PastRestore]
    covers: Annotated[Covers | None, about("Null but at the end of GET /v1/evidence.")]


class PayoutStatement(AtPosition):
    type: Literal["cutcard.payout.v1"]
    withdrawal: str
    currency: str
    amount: AmountText
    fee: AmountText
    address: str
    reference: str
    request: HashText | None
    state: str
    transaction_id: str | None


class SignedBalances(TypedDict):
    statement: Signed[BalanceStatement]
