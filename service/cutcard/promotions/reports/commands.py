"""`cutcard turnover`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.reports import AsCsv, EndDay, FirstDay, show_report

commands = OperatorCommands()


@commands.command()
def turnover(
    operator: Operator,
    by: Annotated[
        list[str] | None, typer.Option(help="Any of day,player,table,currency. By default, all four.")
    ] = None,
    start: FirstDay = None,
    end: EndDay = None,
    player: str | None = None,
    table: str | None = None,
    currency: str | None = None,
    as_csv: AsCsv = False,
) -> None:
    """Report rounds, stakes, returns and counted USD."""
    query = {"by": by, "from": start, "to": end, "player": player, "table": table, "currency": currency}
    headers = show_report(operator, "turnover", as_csv, query)
    if as_csv:
        through, behind = headers["Cutcard-Counted-Through"], headers["Cutcard-Events-Behind"]
        typer.echo(f"Counted through {through or 'no event yet'}. Events still to count: {behind}.", err=True)
