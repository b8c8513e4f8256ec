"""`cutcard turnover`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()


@commands.command()
def turnover(
    operator: Operator,
    by: Annotated[
        list[str] | None, typer.Option(help="Any of day,player,table,currency. By default, all four.")
    ] = None,
    start: Annotated[str | None, typer.Option("--from", help="The first day, such as 2026-01-01.")] = None,
    end: Annotated[str | None, typer.Option("--to", help="The day after the last.")] = None,
    player: str | None = None,
    table: str | None = None,
    currency: str | None = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="CSV in place of JSON.")] = False,
) -> None:
    """Report rounds, stakes, returns and counted USD."""
    query = {"by": by, "from": start, "to": end, "player": player, "table": table, "currency": currency}
    if not as_csv:
        operator.show("GET", "/v1/reports/turnover", None, **query)
        return
    # Names hold no control characters, so the bytes are safe for a terminal as they are.
    reply = operator.send("GET", "/v1/reports/turnover.csv", None, **query)
    typer.echo(reply.content, nl=False)
    through, behind = reply.headers["Cutcard-Counted-Through"], reply.headers["Cutcard-Events-Behind"]
    typer.echo(f"Counted through {through or 'no event yet'}. Events still to count: {behind}.", err=True)
