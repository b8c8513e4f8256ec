"""The last report of each network's wallets. The house asks no chain, so it takes each on trust."""

from typing import Annotated

import orjson

from cutcard.base.fields import AmountText, TimeText, TypedDict, about
from cutcard.cashier.wallets.events import ALERT_RAISED, WalletAlert
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.store.base import Reader
from cutcard_verify.protocol.encoding import format_time


class WalletHoldings(TypedDict):
    confirmations: Annotated[int, about("The depth at which a payment is credited.")]
    hot: Annotated[AmountText | None, about("Null where the node did not answer.")]
    unswept: Annotated[AmountText | None, about("Still at players' addresses.")]
    cold: Annotated[AmountText | None, about("Null where it is not watched.")]


class WalletFacts(TypedDict):
    network: str
    ready: Annotated[bool, about("Whether the node is in step, so that coins are credited and paid.")]
    height: int | None
    currencies: dict[str, WalletHoldings]
    alerts: list[WalletAlert]


class WalletReport(WalletFacts):
    time: TimeText
    age_seconds: int


async def save_report(house: House, facts: WalletFacts) -> WalletReport:
    network = facts["network"]
    # Straight on the store, since a report each minute would bury the operator log.
    async with house.store.transaction(f"wallet-report:{network}") as transaction:
        await require_in_service(transaction)
        now = house.clock()
        last = (await last_reports(transaction, now)).get(network)
        if last and not facts["ready"]:
            # Trouble with a node does not mean that a currency is no longer served.
            for currency, held in last["currencies"].items():
                unknown = WalletHoldings(
                    confirmations=held["confirmations"], hot=None, unswept=None, cold=None
                )
                facts["currencies"].setdefault(currency, unknown)
        known = list(last["alerts"]) if last else []
        for alert in facts["alerts"]:
            if alert not in known:
                known.append(alert)
                ALERT_RAISED.record(transaction, now, {"network": network, **alert})
        transaction.upsert(
            "wallet_reports", {"network": network}, report=orjson.dumps(facts).decode(), time=now
        )
    return _dated(facts, now, now)


async def last_reports(reader: Reader, now: int) -> dict[str, WalletReport]:
    """By network."""
    rows = await reader.rows("SELECT * FROM wallet_reports ORDER BY network")
    return {row["network"]: _dated(orjson.loads(row["report"]), row["time"], now) for row in rows}


async def confirmations_needed(reader: Reader) -> dict[tuple[str, str], int]:
    """By currency and network, for those that a teller serves."""
    return {
        (currency, row["network"]): holdings["confirmations"]
        for row in await reader.rows("SELECT * FROM wallet_reports")
        for currency, holdings in orjson.loads(row["report"])["currencies"].items()
    }


def _dated(facts: WalletFacts, time: int, now: int) -> WalletReport:
    return {**facts, "time": format_time(time), "age_seconds": max(0, now - time) // 1000}
