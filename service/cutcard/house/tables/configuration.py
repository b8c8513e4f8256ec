"""The tables on offer: the six that ship, changed and added to by the operator's file."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from cutcard.base.errors import SetupError
from cutcard.base.money import CURRENCIES, DECIMALS, SMALLEST_UNIT
from cutcard.house.tables.file_format import MOST_BYTES, Span, TableSection, TablesFile, read_tables_file
from cutcard.house.tables.table import Limit, Rules, Table, stored_rules
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol.encoding import COIN, Json, canonical, format_amounts

# TOML has no null, so a table that lacks these leaves them out.
_THREE_CARD_NULLS: Json = {"pair_plus": None, "six_card": None, "six_card_max_win": None, "ante_bonus": {}}


def configured_tables(path: Path | None) -> dict[str, Table]:
    if path is None:
        return tables_from(TablesFile())
    try:
        with path.open("rb") as file:
            return tables_from(read_tables_file(file.read(MOST_BYTES + 1)))
    except OSError as error:
        raise SetupError(f"Cannot read the tables file {path}: {error.strerror}.") from None
    except ValueError as error:
        raise SetupError(f"{path}: {error}") from None


def tables_from(own: TablesFile) -> dict[str, Table]:
    shipped = read_tables_file(files("cutcard.house.tables").joinpath("shipped.toml").read_bytes())
    tables = {}
    for table_id in {**SHIPPED_RULES, **own.tables}:
        section = own.tables.get(table_id, TableSection())
        try:
            rules = _rules(table_id, section)
            _require_offered_bets(section, rules)
            sources = [(own, table_id), (shipped, section.like or table_id)]
            limits = {currency: _limits(sources, rules, currency) for currency in CURRENCIES}
            _require_spellable_returns(rules, limits)
        except ValueError as error:
            raise ValueError(f"tables.{table_id}: {error}") from None
        tables[table_id] = Table(table_id, rules, limits)
    return tables


def _rules(table_id: str, section: TableSection) -> Rules:
    if section.like is not None and section.like not in SHIPPED_RULES:
        raise ValueError(f"`like` names one of {', '.join(SHIPPED_RULES)}")
    changes = dict(section.rules.model_extra or {})
    if caps := section.rules.six_card_max_win:
        for currency, cap in caps.items():
            _require_whole_units(cap, currency, "six_card_max_win")
        changes["six_card_max_win"] = format_amounts(caps)
    nulls = _THREE_CARD_NULLS if changes.get("game") == "three-card-poker" else {}
    document = {**nulls, **SHIPPED_RULES.get(section.like or table_id, {}), **changes}
    if not document:
        raise ValueError(
            f"a new table needs `rules` or `like`; those that ship are {', '.join(SHIPPED_RULES)}"
        )
    read_rules(document)
    if document != SHIPPED_RULES.get(table_id, document):
        raise ValueError("a table's rules never change: give the new rules a new id")
    return stored_rules(canonical(document).decode())


def _require_offered_bets(section: TableSection, rules: Rules) -> None:
    for currency, limits in section.limits.items():
        for bet in sorted(limits.model_fields_set - {"min", "max", *rules.game.opening_bets}):
            raise ValueError(f"limits.{currency}.{bet}: the table does not offer this bet")


def _limits(sources: Sequence[tuple[TablesFile, str]], rules: Rules, currency: str) -> dict[str, Limit]:
    limits = {}
    for bet in rules.game.opening_bets:
        if bet == "six_card" and currency not in (rules.game.document["six_card_max_win"] or {}):
            continue
        spans = list(_spans(sources, currency, bet))
        limit = Limit(
            next(span.min for span in spans if span.min), next(span.max for span in spans if span.max)
        )
        if limit.least > limit.most:
            raise ValueError(f"the minimum of {bet} in {currency} is above its maximum")
        for amount in (limit.least, limit.most):
            _require_whole_units(amount, currency, f"a limit of {bet}")
        limits[bet] = limit
    return limits


def _spans(sources: Sequence[tuple[TablesFile, str]], currency: str, bet: str) -> Iterator[Span]:
    """In order of precedence: by source, then a table before the house, then a bet before its currency."""
    for file, table_id in sources:
        for by_currency in (file.tables.get(table_id, TableSection()).limits, file.limits):
            if currency in by_currency:
                yield getattr(by_currency[currency], bet)
                yield by_currency[currency]


def _require_spellable_returns(rules: Rules, limits: dict[str, dict[str, Limit]]) -> None:
    """A proof's amounts have at most 18 whole digits, so a larger win could never be verified."""
    largest_bet = max(limit.most for by_bet in limits.values() for limit in by_bet.values())
    if largest_bet * (rules.best_odds + 1) >= 10**18 * COIN:
        raise ValueError("the best odds times the largest bet would return 10^18 coins or more")


def _require_whole_units(amount: int, currency: str, what: str) -> None:
    if amount % SMALLEST_UNIT[currency]:
        raise ValueError(f"{what} is finer than {currency}, which has {DECIMALS[currency]} decimals")
