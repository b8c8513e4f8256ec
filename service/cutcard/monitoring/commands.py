"""`cutcard metrics` and `cutcard returns`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment
from cutcard.cli.output import print_json

commands = OperatorCommands()
returns = OperatorCommands(name="returns", help="Watch actual against theoretical return.")
commands.add_typer(returns)


@commands.command()
def metrics(operator: Operator) -> None:
    """Print the Prometheus metrics."""
    typer.echo(operator.send("GET", "/metrics").text, nl=False)


@returns.command()
def show(operator: Operator) -> None:
    """Print the figures of each table, bet and currency. Exit 1 where an alarm is raised."""
    report = operator.send("GET", "/v1/returns").json()
    print_json(report)
    raise typer.Exit(1 if any(found["alarm"] for found in report["returns"]) else 0)


@returns.command()
def reset(
    operator: Operator,
    table: str,
    reason: Annotated[str, typer.Option(help="Why, for the operator log.")],
    bet: Annotated[str | None, typer.Option(help="Only this opening bet.")] = None,
) -> None:
    """Count a table's returns from now on, which also ends its alarms."""
    body = {"bet": bet, "reason": reason}
    operator.show("POST", f"/v1/tables/{segment(table)}/returns/reset", body)
