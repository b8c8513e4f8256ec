"""`cutcard events` and `cutcard event-types`."""

import json
from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands()
_PAGE = 1000
_WAIT_S = 25


@commands.command()
def events(
    operator: Operator,
    after: Annotated[str | None, typer.Option(help="A cursor. Without one, from the first event.")] = None,
    types: Annotated[
        list[str] | None, typer.Option("--type", help="Only this type. May be repeated.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep waiting for more.")] = False,
) -> None:
    """Print events as JSON Lines, and at the end the cursor to go on from, on standard error."""
    query = {"type": types, "limit": _PAGE, "wait": _WAIT_S if follow else 0}
    try:
        while True:
            page = operator.send("GET", "/v1/events", None, after=after, **query).json()
            typer.echo("".join(json.dumps(event) + "\n" for event in page["events"]), nl=False)
            after = page["next"]
            if not (page["events"] or follow):
                return
    finally:
        if after:
            typer.echo(f"next: {after}", err=True)


@commands.command()
def event_types(operator: Operator) -> None:
    """Print every type of event, with its JSON Schema."""
    operator.show("GET", "/v1/event-types")
