"""`cutcard profit` and `cutcard movements`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.reports import AsCsv, EndDay, FirstDay, show_report

commands = OperatorCommands()


@commands.command()
def profit(
    operator: Operator,
    by: Annotated[
        list[str] | None, typer.Option(help="Any of day,table,currency. By default, all three.")
    ] = None,
    start: FirstDay = None,
    end: EndDay = None,
    table: str | None = None,
    currency: str | None = None,
    as_csv: AsCsv = False,
) -> None:
    """Report the games' win, the costs and the profit, in coins and dollars."""
    query = {"by": by, "from": start, "to": end, "table": table, "currency": currency}
    show_report(operator, "profit", as_csv, query)


@commands.command()
def movements(
    operator: Operator,
    start: FirstDay = None,
    end: EndDay = None,
    currency: str | None = None,
    as_csv: AsCsv = False,
) -> None:
    """Report the opening liabilities, each kind of movement, and the closing liabilities."""
    show_report(operator, "movements", as_csv, {"from": start, "to": end, "currency": currency})
