"""The service's own parsers either read a value exactly or say what is wrong with it."""

import re
from contextlib import suppress
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from cutcard.base.money import CURRENCIES, SMALLEST_UNIT, load_amount, read_typed_amount
from cutcard.house.tables.configuration import tables_from
from cutcard.house.tables.file_format import read_tables_file
from cutcard_verify.protocol.encoding import COIN, format_amount
from tests.service.test_tables_file import DOCUMENTED

seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)
TOML_VALUES = [
    *("0", "-1", "1", "9" * 40, "0.1", "1e9", "inf", "nan", "true", '""', '"ante"', '"\\u0000"', "0x10"),
    *("[]", "[1, 2]", "[[1]]", "{}", "{ a = 1 }", "{ pair = -1 }", "{ USDT = {} }", "2026-01-01", "12:00:00"),
]
VALUES_IN_FILE = list(re.finditer(r'(?<== )("[^"]*"|\w+|{[^}]*})', DOCUMENTED))


@seeded
@given(st.text("0123456789.-+e_, \n\u0661", max_size=45) | st.from_regex(r"\A[0-9]{1,22}(\.[0-9]{1,22})?\Z"))
def test_a_typed_amount_is_read_exactly_or_refused(text):
    plain = re.fullmatch(r"[0-9]+(\.[0-9]+)?", text)
    exact = Fraction(text) * COIN if plain else None
    expected = exact if plain and exact.denominator == 1 and exact < COIN * COIN else "refused"
    try:
        assert read_typed_amount(text) == expected
    except ValueError:
        assert expected == "refused"


@seeded
@given(st.integers(-(10**40), 10**40))
def test_a_stored_amount_comes_back_as_it_went(amount):
    assert load_amount(format_amount(amount)) == amount


def require_sound_or_refused(content):
    with suppress(ValueError):
        for table in tables_from(read_tables_file(content)).values():
            for currency in CURRENCIES:
                for limit in table.limits[currency].values():
                    assert 0 < limit.least <= limit.most
                    assert limit.least % SMALLEST_UNIT[currency] == limit.most % SMALLEST_UNIT[currency] == 0


@seeded
@given(st.sampled_from(VALUES_IN_FILE), st.sampled_from(TOML_VALUES))
def test_a_tables_file_with_any_value_changed_is_sound_or_refused(place, value):
    require_sound_or_refused((DOCUMENTED[: place.start()] + value + DOCUMENTED[place.end() :]).encode())


@seeded
@given(st.integers(0, len(DOCUMENTED)), st.integers(0, 30), st.binary(max_size=6))
def test_a_damaged_tables_file_is_sound_or_refused(start, length, junk):
    content = DOCUMENTED.encode()
    require_sound_or_refused(content[:start] + junk + content[start + length :])
