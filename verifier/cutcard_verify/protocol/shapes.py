"""Strict shapes for JSON values. A shape is a function that raises ValueError unless its value fits.

Nothing is coerced: true is not 1, and 1.0 is not 1. An error names the path to the member at fault.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from cutcard_verify.protocol.encoding import parse_amount, parse_time

Shape = Callable[[Any], object]

LARGEST_INTEGER = 2**53 - 1
"""Past this, JSON readers disagree on a number's canonical form."""


class ShapeError(ValueError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.path = path
        self.reason = reason


def within(name: object, error: ValueError) -> ShapeError:
    """The same error, seen from the object that holds member `name`."""
    shown = str(name)[:40]
    if isinstance(error, ShapeError):
        return ShapeError(f"{shown}.{error.path}", error.reason)
    return ShapeError(shown, str(error))


def text(value: Any) -> None:
    if type(value) is not str:
        raise ValueError("must be a string")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise ValueError("holds a lone surrogate, which is not text")


def boolean(value: Any) -> None:
    if type(value) is not bool:
        raise ValueError("must be true or false")


def spelt(parse: Callable[[str], object]) -> Shape:
    """A string that `parse` accepts."""

    def check(value: Any) -> None:
        if type(value) is not str:
            raise ValueError("must be a string")
        parse(value)

    return check


amount = spelt(parse_amount)
time = spelt(parse_time)


def hexadecimal(digits: int | None = None) -> Shape:
    """Whole bytes in lower-case hex: this many digits, or any number but none."""
    wanted = f"must be {digits or 'pairs of'} lower-case hex digits"

    def check(value: Any) -> None:
        try:
            fits = bytes.fromhex(value).hex() == value and len(value) == (digits or len(value) or 2)
        except (TypeError, ValueError):
            fits = False
        if not fits:
            raise ValueError(wanted)

    return check


def integer(lowest: int, highest: int = LARGEST_INTEGER) -> Shape:
    def check(value: Any) -> None:
        if type(value) is not int or not lowest <= value <= highest:
            raise ValueError(f"must be a whole number from {lowest} to {highest}")

    return check


def one_of(*choices: str) -> Shape:
    def check(value: Any) -> None:
        if value not in choices:
            raise ValueError(f"must be {' or '.join(choices)}")

    return check


def nullable(shape: Shape) -> Shape:
    return lambda value: value is None or shape(value)


def list_of(shape: Shape, at_least: int = 0, at_most: int = LARGEST_INTEGER) -> Shape:
    def check(value: Any) -> None:
        if type(value) is not list or len(value) < at_least:
            raise ValueError(
                f"must be a list of {at_least} or more entries" if at_least else "must be a list"
            )
        if len(value) > at_most:
            raise ValueError(f"must have at most {at_most:,} entries")
        for index, entry in enumerate(value):
            try:
                shape(entry)
            except ValueError as error:
                raise within(index, error) from None

    return check


def map_of(names: Shape, values: Shape) -> Shape:
    """An object with any members whose names and values fit."""

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise ValueError("must be an object")
        for name, member in value.items():
            try:
                names(name)
                values(member)
            except ValueError as error:
                raise within(name, error) from None

    return check


def ascii_name(value: Any) -> None:
    if type(value) is not str or not value.isascii():
        raise ValueError("must be an ASCII name")


def exactly(members: Mapping[str, Shape]) -> Shape:
    """An object with all of these members and no other."""
    names, pairs = members.keys(), tuple(members.items())

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise ValueError("must be an object")
        if value.keys() != names:
            unknown = [name for name in value if name not in names]
            name = unknown[0] if unknown else min(names - value.keys())
            raise within(name, ValueError("is not a known member" if unknown else "is missing"))
        for name, shape in pairs:
            try:
                shape(value[name])
            except ValueError as error:
                raise within(name, error) from None

    return check


def anything(value: Any) -> None:
    """For a member that is checked elsewhere."""
