"""What the commands that print a report share."""

from typing import Annotated, Any

import httpx
import typer

from cutcard.cli.operator import Operator
from cutcard.cli.output import print_json

FirstDay = Annotated[str | None, typer.Option("--from", help="The first day, such as 2026-01-01.")]
EndDay = Annotated[str | None, typer.Option("--to", help="The day after the last.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="CSV in place of JSON.")]


def show_report(operator: Operator, name: str, as_csv: bool, query: dict[str, Any]) -> httpx.Headers:
    reply = operator.send("GET", f"/v1/reports/{name}{'.csv' if as_csv else ''}", None, **query)
    if as_csv:
        # Names hold no control characters, so the bytes are safe for a terminal as they are.
        typer.echo(reply.content, nl=False)
    else:
        print_json(reply.json())
    return reply.headers
