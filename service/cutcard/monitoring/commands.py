"""`cutcard metrics` and `cutcard returns`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment
from cutcard.cli.output import print_json

commands = typer.Typer()
returns = typer.Typer(name="returns", help="Watch actual against theoretical return.", no_args_is_help=True)
commands.add_typer(returns)


@commands.command()
def metrics(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print the Prometheus metrics."""
    typer.echo(Operator(url, keys_dir).send("GET", "/metrics").text, nl=False)


@returns.command()
def show(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print the figures of each table, bet and currency. Exit 1 where an alarm is raised."""
    report = Operator(url, keys_dir).send("GET", "/v1/returns").json()
    print_json(report)
    raise typer.Exit(1 if any(found["alarm"] for found in report["returns"]) else 0)


@returns.command()
def reset(
    table: str,
    reason: Annotated[str, typer.Option(help="Why, for the operator log.")],
    bet: Annotated[str | None, typer.Option(help="Only this opening bet.")] = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Count a table's returns from now on, which also ends its alarms."""
    body = {"bet": bet, "reason": reason}
    Operator(url, keys_dir).show("POST", f"/v1/tables/{segment(table)}/returns/reset", body)
