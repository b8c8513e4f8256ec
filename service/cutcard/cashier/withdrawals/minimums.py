"""The least withdrawal: the fee and what the chain relays, or more where the operator says so."""

from cutcard.base.money import SMALLEST_UNIT
from cutcard.cashier.terms.terms import Terms

# An output is dust if it is worth less than the fee for its own bytes and those that will spend it.
_DUST_BYTES = {"p2pkh": 182, "p2sh": 180, "p2wpkh": 98, "p2wsh": 110, "p2tr": 110}
_DUST_UNITS_PER_BYTE = {"BTC": 3, "LTC": 30}
# Dogecoin's limit is flat. Its nodes relay a tenth of this for an extra fee, but its wallet will not send it.
_DOGE_DUST_UNITS = 1_000_000


def least_withdrawal(terms: Terms, address_kind: str = "p2pkh") -> int:
    """The default kind has the highest dust limit, so its amount suits any address."""
    units = _DOGE_DUST_UNITS if terms.currency == "DOGE" else 1
    if terms.currency in _DUST_UNITS_PER_BYTE:
        units = _DUST_UNITS_PER_BYTE[terms.currency] * _DUST_BYTES[address_kind]
    return max(terms.fee + units * SMALLEST_UNIT[terms.currency], terms.least_withdrawal)
