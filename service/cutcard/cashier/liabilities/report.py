"""What the house owes its players in each currency, from one snapshot."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, cast

from cutcard.base.fields import AmountText, TimeText, TypedDict, about
from cutcard.base.money import CURRENCIES, load_amount, load_amounts
from cutcard.cashier.liabilities.cover import Cover, read_cover
from cutcard.cashier.withdrawals.withdrawal import IS_OPEN
from cutcard.house.house import House
from cutcard.ledger.entries import PLAYER_ACCOUNTS
from cutcard_verify.protocol.encoding import format_amount, format_time

_PARTS = (*PLAYER_ACCOUNTS, "in_play")


class Liability(TypedDict):
    available: AmountText
    held: Annotated[AmountText, about("Play bets still to come, and withdrawals not yet sent.")]
    withdraw_only: AmountText
    in_play: Annotated[AmountText, about("The stakes of unfinished rounds.")]
    withdrawals: Annotated[AmountText, about("The part of `held` that is pending, approved or claimed.")]
    total: Annotated[AmountText, about("`available`, `held`, `withdraw_only` and `in_play` together.")]


class Liabilities(TypedDict):
    time: TimeText
    liabilities: Annotated[dict[str, Liability], about("By currency.")]
    cover: Annotated[dict[str, Cover], about("For each currency that a wallet report names.")]


async def liabilities(house: House) -> Liabilities:
    sums = {currency: Counter[str]() for currency in CURRENCIES}
    async with house.store.snapshot() as snapshot:
        now = house.clock()
        for account in PLAYER_ACCOUNTS:
            select = f"SELECT currency, {account} FROM balances WHERE {account} <> '0'"
            async for currency, amount in snapshot.stream(select):
                sums[currency][account] += load_amount(amount)
        async for row in snapshot.stream("SELECT currency, bets FROM rounds WHERE deadline IS NOT NULL"):
            sums[row["currency"]]["in_play"] += sum(load_amounts(row["bets"]).values())
        async for row in snapshot.stream(f"SELECT currency, amount FROM withdrawals WHERE {IS_OPEN}"):
            sums[row["currency"]]["withdrawals"] += load_amount(row["amount"])
        for parts in sums.values():
            parts["total"] = sum(parts[part] for part in _PARTS)
        cover = await read_cover(snapshot, {currency: sums[currency]["total"] for currency in sums}, now)
    owed = {currency: liability_view(sums[currency]) for currency in sums}
    return {"time": format_time(now), "liabilities": owed, "cover": cover}


def liability_view(sums: Mapping[str, int]) -> Liability:
    return cast(Liability, {name: format_amount(sums[name]) for name in Liability.__annotations__})
