"""The shapes of rounds, proofs and signed statements."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field

from cutcard.base.fields import AmountText, Currency, HashText, TimeText, TypedDict, about
from cutcard.house.signer import Signed, Statement
from cutcard.ledger.shapes import Balance
from cutcard.players.signatures import PlayerSigned

Decision = Literal["play", "fold", "raise", "call"]
ActionName = Literal["deal", Decision]
Ending = Literal["settled", "reshuffled", "expired", "voided"]
RoundState = Literal["sealed", "open", "settled", "expired", "voided", "reversed"]


class Commitment(Statement):
    type: Literal["cutcard.commitment.v1"]
    house: Annotated[str, Field(examples=["demo-5f0c1e7a9b3d2c48"])]
    epoch: TimeText
    player: str
    table: Annotated[str, Field(examples=["three-card"])]
    rules: HashText
    number: Annotated[int, Field(ge=1)]
    deck_hash: HashText
    previous: HashText | None


class AcceptedBet(Statement):
    commitment: HashText
    currency: Currency
    bets: dict[str, AmountText]
    client_seed_hash: HashText


class Acceptance(AcceptedBet):
    type: Literal["cutcard.acceptance.v1"]


class AcceptanceV2(AcceptedBet):
    type: Literal["cutcard.acceptance.v2"]
    reserved: AmountText
    bet: Annotated[HashText, about("The digest of the player's signed bet, signature included.")]


EitherAcceptance = Signed[Acceptance] | Signed[AcceptanceV2]


class Reversal(Statement):
    type: Literal["cutcard.reversal.v1"]
    record: HashText
    reason: str


class Outcome(TypedDict):
    commitment: HashText
    acceptance: HashText | None
    ending: Ending
    salt: HashText
    deck: str
    client_seed: str | None
    dealt: Annotated[str, Field(examples=["Kh 9d 4c Js 8d 3c"])]
    currency: Currency | None
    bets: dict[str, AmountText]
    decision: Decision | None
    returns: dict[str, AmountText]
    time: TimeText


class Record(Outcome):
    type: Literal["cutcard.record.v1"]


class RecordV2(Outcome):
    type: Literal["cutcard.record.v2"]
    signed_decision: Annotated[HashText | None, about("The digest of the player's signed decision.")]


class Proof(TypedDict):
    type: Literal["cutcard.proof.v1"]
    rules: dict[str, Any]
    commitment: Signed[Commitment]
    acceptance: Signed[Acceptance] | None
    record: Record
    receipt: Annotated[Signed[Commitment], about("The commitment to the seat's next deck.")]


class ProofV2(TypedDict):
    type: Literal["cutcard.proof.v2"]
    rules: dict[str, Any]
    commitment: Signed[Commitment]
    bet: PlayerSigned
    acceptance: Signed[AcceptanceV2]
    decision: PlayerSigned | None
    record: RecordV2
    receipt: Annotated[Signed[Commitment], about("The commitment to the seat's next deck.")]


class PublicRound(TypedDict):
    id: str
    table: Annotated[str, Field(examples=["three-card"])]
    number: int
    deck_hash: HashText
    state: RoundState
    time: Annotated[TimeText, about("When the bet was taken.")]
    deadline: Annotated[TimeText | None, about("When an unfinished round is voided or expires.")]
    currency: Currency
    bets: Annotated[dict[str, AmountText], Field(examples=[{"ante": "10"}])]
    cards: Annotated[
        dict[str, list[str]],
        about(
            "Face-up cards only: `player` and `dealer`, or Red Dog's `board`.",
            examples=[{"player": ["Kh", "9d", "4c"], "dealer": []}],
        ),
    ]
    spread: int | None
    actions: Annotated[list[ActionName], Field(examples=[["play", "fold"]])]
    decision: Decision | None
    bet: Annotated[PlayerSigned | None, about("The player's signed bet. Null in an unsigned round.")]
    reserved: Annotated[AmountText | None, about("What a signed bet set aside for the Play or the Raise.")]
    acceptance: EitherAcceptance | None
    returns: dict[str, AmountText] | None
    proof: Annotated[
        Proof | ProofV2 | None, about("Set once the round has ended, unless a restore ended it.")
    ]


class Round(PublicRound):
    balance: Balance
    player: NotRequired[Annotated[str, about("Only where an operator's key reads one round.")]]


class Rounds(TypedDict):
    rounds: list[Round]
    next: str | None


class Seat(TypedDict):
    commitment: Signed[Commitment]
    round: Round | None


class Shuffle(TypedDict):
    proof: Proof


class ReversedRound(TypedDict):
    round: Round
    reversal: Signed[Reversal]
