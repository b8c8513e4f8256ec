"""`cutcard liabilities`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.reports import AsCsv, show_report

commands = OperatorCommands()


@commands.command()
def liabilities(
    operator: Operator,
    at: Annotated[str | None, typer.Option(help="A past day or time, such as 2026-01-01T12:00Z.")] = None,
    as_csv: AsCsv = False,
) -> None:
    """Print what the house owes its players in each currency, and how far its wallets cover that."""
    show_report(operator, "liabilities", as_csv, {"at": at})
