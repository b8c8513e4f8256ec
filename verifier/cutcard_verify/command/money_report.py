"""What the house has signed that it owes, for a player."""

from collections.abc import Iterator, Sequence

from cutcard_verify.protocol.encoding import Json

_LABELS = {
    "opening": "Opening balance",
    "deposited": "+ Deposited",
    "won": "+ Won",
    "lost": "- Lost",
    "credits": "+ Prizes and other credits",
    "debits": "- Other debits",
    "withdrawn": "- Withdrawn",
    "fees": "- Withdrawal fees",
    "owed": "The house has signed that it owes",
    "debt": "It claims a debt of",
}


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Names on the left, and figures on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join(["", name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])])


def describe_inclusion(inclusion: Json) -> Iterator[str]:
    counted = ", ".join(f"{amount} {currency}" for currency, amount in inclusion["counted"].items())
    yield f"The liabilities of {inclusion['day']} count {counted or 'nothing'} for {inclusion['player']}."
    if not counted:
        yield "  Money that arrived after they were signed is counted the next day."
    if not inclusion["compared"]:
        yield "  The amount was NOT checked: no statement or entry here shows what was owed then."


def describe_bank_statement(bank: Json) -> Iterator[str]:
    after, number, currencies = bank["after"], bank["number"], bank["currencies"]
    stretch = f"entries {after + 1:,} to {number:,}" if number > after else f"at entry {number:,}"
    yield f"Bank statement of {bank['player']}, {stretch}, signed {bank['time']}:"
    if not currencies:
        yield "  The house has signed that it owes nothing."
        return
    shown = ["owed"] if number == after else [name for name in _LABELS if name != "debt"]
    if any(figures["debt"] != "0" for figures in currencies.values()):
        shown.append("debt")
    rows = [(_LABELS[name], *(figures[name] for figures in currencies.values())) for name in shown]
    yield from aligned([("", *currencies), *rows])
