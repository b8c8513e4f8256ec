"""The shapes of rounds, proofs and signed statements."""

from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from cutcard.base.fields import AmountText, Currency, HashText, TimeText
from cutcard.ledger.shapes import Balance

StatementT = TypeVar("StatementT", bound=BaseModel)


class Statement(BaseModel):
    key: HashText = Field(description="The fingerprint of the signing key.")
    time: TimeText


class Signed(BaseModel, Generic[StatementT]):
    statement: StatementT
    signature: str = Field(
        pattern="^[0-9a-f]+$", description="RSASSA-PSS over the statement's canonical form."
    )


class Commitment(Statement):
    type: Literal["cutcard.commitment.v1"]
    house: str = Field(examples=["demo-5f0c1e7a9b3d2c48"])
    epoch: TimeText
    player: str
    table: str = Field(examples=["three-card"])
    rules: HashText
    number: int = Field(ge=1)
    deck_hash: HashText
    previous: HashText | None


class Acceptance(Statement):
    type: Literal["cutcard.acceptance.v1"]
    commitment: HashText
    currency: Currency
    bets: dict[str, AmountText]
    client_seed_hash: HashText


class Rotation(Statement):
    type: Literal["cutcard.rotation.v1"]
    new_key: str


class Reversal(Statement):
    type: Literal["cutcard.reversal.v1"]
    record: HashText
    reason: str


class Record(BaseModel):
    type: Literal["cutcard.record.v1"]
    commitment: HashText
    acceptance: HashText | None
    ending: Literal["settled", "reshuffled", "expired", "voided"]
    salt: HashText
    deck: str
    client_seed: str | None
    dealt: str = Field(examples=["Kh 9d 4c Js 8d 3c"])
    currency: Currency | None
    bets: dict[str, AmountText]
    decision: Literal["play", "fold", "raise", "call"] | None
    returns: dict[str, AmountText]
    time: TimeText


class Proof(BaseModel):
    type: Literal["cutcard.proof.v1"]
    rules: dict[str, Any]
    commitment: Signed[Commitment]
    acceptance: Signed[Acceptance] | None
    record: Record
    receipt: Signed[Commitment] = Field(description="The commitment to the seat's next deck.")


class Round(BaseModel):
    id: str
    table: str = Field(examples=["three-card"])
    number: int
    deck_hash: HashText
    state: Literal["sealed", "open", "settled", "expired", "voided", "reversed"]
    time: TimeText = Field(description="When the bet was taken.")
    deadline: TimeText | None = Field(description="When an unfinished round is voided or expires.")
    currency: Currency
    bets: dict[str, AmountText] = Field(examples=[{"ante": "10"}])
    cards: dict[str, list[str]] = Field(
        description="Face-up cards only: `player` and `dealer`, or Red Dog's `board`.",
        examples=[{"player": ["Kh", "9d", "4c"], "dealer": []}],
    )
    spread: int | None
    actions: list[Literal["deal", "play", "fold", "raise", "call"]] = Field(examples=[["play", "fold"]])
    decision: Literal["play", "fold", "raise", "call"] | None
    acceptance: Signed[Acceptance] | None
    returns: dict[str, AmountText] | None
    proof: Proof | None = Field(description="Set once the round has ended, unless a restore ended it.")
    balance: Balance
