"""The least withdrawal: what the chain relays, or more where the operator says so."""

from functools import cache
from typing import Annotated

from pydantic import Field, field_validator
from pydantic_settings import NoDecode

from cutcard.base.money import DECIMALS, SMALLEST_UNIT, read_currency, read_typed_amount
from cutcard.base.settings import EnvironmentSettings, read_settings

# An output is dust if it is worth less than the fee for its own bytes and those that will spend it.
_DUST_BYTES = {"p2pkh": 182, "p2sh": 180, "p2wpkh": 98, "p2wsh": 110, "p2tr": 110}
_DUST_UNITS_PER_BYTE = {"BTC": 3, "LTC": 30}
# Dogecoin's limit is flat. Its nodes relay a tenth of this for an extra fee, but its wallet will not send it.
_DOGE_DUST_UNITS = 1_000_000


class CashierSettings(EnvironmentSettings):
    least_withdrawals: Annotated[dict[str, int], NoDecode] = Field(default_factory=dict)

    @field_validator("least_withdrawals", mode="before")
    @classmethod
    def _read_amounts(cls, text: str) -> dict[str, int]:
        amounts = {}
        for pair in text.split(",") if text else ():
            code, _, typed = pair.partition("=")
            if not typed:
                raise ValueError("must be written as BTC=0.0005,USDT=10")
            currency, amount = read_currency(code.strip()), read_typed_amount(typed.strip())
            if currency in amounts or amount % SMALLEST_UNIT[currency]:
                raise ValueError(f"give {currency} once, with at most {DECIMALS[currency]} decimals")
            amounts[currency] = amount
        return amounts


def least_withdrawal(currency: str, address_kind: str = "p2pkh") -> int:
    """The default kind has the highest dust limit, so its amount suits any address."""
    units = _DOGE_DUST_UNITS if currency == "DOGE" else 1
    if currency in _DUST_UNITS_PER_BYTE:
        units = _DUST_UNITS_PER_BYTE[currency] * _DUST_BYTES[address_kind]
    return max(units * SMALLEST_UNIT[currency], raised_amounts().get(currency, 0))


@cache
def raised_amounts() -> dict[str, int]:
    return read_settings(CashierSettings).least_withdrawals
