"""The statements about the daily tree, which are signed and so never change, and their replies."""

from typing import Annotated, Literal

from cutcard.base.fields import AmountText, HashText, TimeText, TypedDict, about
from cutcard.house.signer import Signed, Statement


class TreeTop(TypedDict):
    hash: HashText
    total: AmountText


class RootStatement(Statement):
    type: Literal["cutcard.liabilities.v1"]
    house: str
    epoch: TimeText
    day: Annotated[str, about("In UTC.", examples=["2026-01-01"])]
    number: Annotated[int, about("Counts the roots from 1.")]
    previous: Annotated[HashText | None, about("The digest of the root before.")]
    currencies: Annotated[dict[str, TreeTop], about("Nothing is owed in a currency that is left out.")]


class PathStep(TypedDict):
    side: Annotated[Literal["left", "right"], about("Where this sibling is.")]
    hash: HashText
    sum: AmountText


class IncludedLeaf(TypedDict):
    currency: str
    amount: AmountText
    salt: HashText
    path: Annotated[list[PathStep], about("From the leaf up.")]


class InclusionStatement(Statement):
    type: Literal["cutcard.inclusion.v1"]
    house: str
    epoch: TimeText
    player: str
    root: Annotated[HashText, about("The digest of the root's statement.")]
    number: Annotated[int, about("Of the player's last ledger entry at the snapshot, or 0.")]
    head: Annotated[HashText | None, about("That entry's digest.")]
    leaves: Annotated[list[IncludedLeaf], about("Empty if nothing was owed.")]


class Inclusion(TypedDict):
    root: Annotated[Signed[RootStatement] | None, about("Null until the house has published one.")]
    inclusion: Signed[InclusionStatement] | None


class ReportedHoldings(TypedDict):
    holdings: Annotated[AmountText | None, about("Null where a node did not answer the teller.")]
    time: Annotated[TimeText, about("Of the oldest report behind the figure.")]


class PublishedRoot(TypedDict):
    root: Signed[RootStatement]
    wallets: Annotated[
        dict[str, ReportedHoldings] | None,
        about("By currency, what the teller had last reported, if anything. It is the house's word."),
    ]


class PublishedRoots(TypedDict):
    roots: list[PublishedRoot]
    next: str | None
