"""The amount of each currency above which a second key is needed."""

from cutcard.base.money import load_amount, require_whole_units
from cutcard.cashier.second_key.events import AMOUNT_SET, SecondKeyAmount
from cutcard.house.house import House
from cutcard.house.state import require_in_service
from cutcard.store.base import Reader, Transaction
from cutcard_verify.protocol.encoding import format_amount


async def read_amounts(reader: Reader) -> dict[str, str]:
    """By currency, for those that have one."""
    rows = await reader.rows("SELECT * FROM second_key_amounts WHERE above IS NOT NULL ORDER BY currency")
    return {row["currency"]: row["above"] for row in rows}


async def needs_second_key(reader: Reader, currency: str, amount: int) -> bool:
    above = (await read_amounts(reader)).get(currency)
    return above is not None and amount > load_amount(above)


async def set_amount(house: House, currency: str, above: int | None) -> SecondKeyAmount:
    require_whole_units(above or 0, currency, "above")
    # Exclusive, so that nothing passes under the old amount once the operator has the reply.
    async with house.transaction(exclusive=True) as transaction:
        await require_in_service(transaction)
        return save_amount(transaction, currency, above, house.clock())


def save_amount(transaction: Transaction, currency: str, above: int | None, time: int) -> SecondKeyAmount:
    saved = SecondKeyAmount(currency=currency, above=None if above is None else format_amount(above))
    transaction.upsert("second_key_amounts", {"currency": currency}, above=saved["above"], time=time)
    AMOUNT_SET.record(transaction, time, saved)
    return saved
