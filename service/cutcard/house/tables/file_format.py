"""Reads a tables file. Whatever is wrong with one is a ValueError that names the place."""

import json
import tomllib
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError

from cutcard.base.money import read_currency, read_typed_amount
from cutcard_verify.protocol.encoding import COIN

MOST_BYTES = 1024 * 1024
_LARGEST_BET = 10**12 * COIN


def _read_amount(value: object) -> int:
    amount = read_typed_amount(str(value).replace("_", ""))
    if not 0 < amount <= _LARGEST_BET:
        raise ValueError("an amount here is above 0 and at most 1000000000000")
    return amount


def _read_currencies(value: object) -> object:
    if not isinstance(value, dict):
        return value
    by_currency = {read_currency(name): entry for name, entry in value.items()}
    if len(by_currency) < len(value):
        raise ValueError("a currency is given twice, in different letter case")
    return by_currency


Entry = TypeVar("Entry")
Amount = Annotated[int, BeforeValidator(_read_amount)]
ByCurrency = Annotated[dict[str, Entry], BeforeValidator(_read_currencies)]
TableId = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,63}$")]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Span(_Section):
    min: Amount | None = None
    max: Amount | None = None


class CurrencyLimits(Span):
    ante: Span = Span()
    pair_plus: Span = Span()
    six_card: Span = Span()


class RulesSection(BaseModel):
    """Only the amounts are read here. The game core judges the rest."""

    model_config = ConfigDict(extra="allow")
    six_card_max_win: ByCurrency[Amount] | None = None


class TableSection(_Section):
    like: str | None = None
    rules: RulesSection = RulesSection()
    limits: ByCurrency[CurrencyLimits] = {}


class TablesFile(_Section):
    limits: ByCurrency[CurrencyLimits] = {}
    tables: dict[TableId, TableSection] = Field(default={}, max_length=200)


def read_tables_file(content: bytes) -> TablesFile:
    if len(content) > MOST_BYTES:
        raise ValueError(f"the file is larger than {MOST_BYTES} bytes")
    try:
        # A TOML float stays the text that was typed, so that 0.1 is exactly 0.1.
        document: dict[str, Any] = tomllib.loads(
            content.decode(json.detect_encoding(content)), parse_float=str
        )
        return TablesFile.model_validate(document)
    except RecursionError:
        raise ValueError("values are nested too deeply") from None
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise ValueError(f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None
