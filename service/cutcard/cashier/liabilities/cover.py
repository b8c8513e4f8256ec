"""How far the coins in the house's wallets, as last reported, cover what it owes."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal

from cutcard.base.fields import AmountText, SignedAmountText, TypedDict, about
from cutcard.base.money import load_amount
from cutcard.cashier.payments.payment import IS_UNCREDITED
from cutcard.cashier.wallets.reports import WalletReport, last_reports
from cutcard.cashier.withdrawals.addresses import NETWORKS
from cutcard.store.base import Snapshot
from cutcard_verify.protocol.encoding import format_amount


class Cover(TypedDict):
    hot: Annotated[AmountText | None, about("Null where a node did not answer.")]
    unswept: Annotated[AmountText | None, about("Still at players' addresses.")]
    cold: Annotated[AmountText | None, about("Null where no cold address is watched.")]
    holdings: Annotated[AmountText | None, about("Those three together.")]
    uncredited: Annotated[AmountText, about("Confirmed payments that are too small, or have no owner.")]
    surplus: Annotated[SignedAmountText | None, about("`holdings` less `uncredited` and the `total` owed.")]
    covered: Annotated[bool | None, about("Whether `surplus` is zero or more.")]
    unreported_networks: Annotated[list[str], about("The currency's other networks, which are left out.")]
    age_seconds: Annotated[int, about("Of the oldest report behind these figures.")]


async def read_cover(snapshot: Snapshot, owed: Mapping[str, int], now: int) -> dict[str, Cover]:
    uncredited = Counter[str]()
    async for row in snapshot.stream(f"SELECT currency, amount FROM payments WHERE {IS_UNCREDITED}"):
        uncredited[row["currency"]] += load_amount(row["amount"])
    reports = (await last_reports(snapshot, now)).values()
    return {
        currency: _cover(currency, naming, total, uncredited[currency])
        for currency, total in owed.items()
        if (naming := [report for report in reports if currency in report["currencies"]])
    }


def _cover(currency: str, reports: list[WalletReport], owed: int, uncredited: int) -> Cover:
    def known(part: Literal["hot", "unswept", "cold"]) -> list[int]:
        amounts = (report["currencies"][currency][part] for report in reports)
        return [load_amount(amount) for amount in amounts if amount is not None]

    hot, unswept, cold = known("hot"), known("unswept"), known("cold")
    is_whole = len(hot) == len(unswept) == len(reports)
    holdings = sum(hot + unswept + cold)
    surplus = holdings - uncredited - owed
    reported = {report["network"] for report in reports}
    return {
        "hot": format_amount(sum(hot)) if len(hot) == len(reports) else None,
        "unswept": format_amount(sum(unswept)) if len(unswept) == len(reports) else None,
        "cold": format_amount(sum(cold)) if cold else None,
        "holdings": format_amount(holdings) if is_whole else None,
        "uncredited": format_amount(uncredited),
        "surplus": format_amount(surplus) if is_whole else None,
        "covered": surplus >= 0 if is_whole else None,
        "unreported_networks": [one.name for one in NETWORKS[currency] if one.name not in reported],
        "age_seconds": max(report["age_seconds"] for report in reports),
    }
