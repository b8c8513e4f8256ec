"""`cutcard webhooks`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment

commands = typer.Typer()
webhooks = OperatorCommands(name="webhooks", help="Send events to your own systems.")
commands.add_typer(webhooks)

WebhookId = Annotated[str, typer.Argument(metavar="WEBHOOK", help="The webhook's id.")]
Types = Annotated[list[str] | None, typer.Option("--type", help="Only this type of event. May be repeated.")]
EventId = Annotated[str | None, typer.Option(help="One event's id.")]


def _path(webhook: str, action: str = "") -> str:
    return f"/v1/webhooks/{segment(webhook)}{action}"


@webhooks.command()
def add(
    operator: Operator,
    receiver: Annotated[str, typer.Argument(help="The URL to send events to.")],
    types: Types = None,
) -> None:
    """Register a receiver, and print its secret this once."""
    operator.show("POST", "/v1/webhooks", {"url": receiver, "types": types})


@webhooks.command("list")
def list_webhooks(operator: Operator) -> None:
    """Print every webhook, with its health and its backlog."""
    operator.show("GET", "/v1/webhooks")


@webhooks.command()
def change(
    operator: Operator,
    webhook: WebhookId,
    receiver: Annotated[str | None, typer.Option(help="The new URL to send events to.")] = None,
    types: Types = None,
    all_types: Annotated[bool, typer.Option("--all-types", help="Send every type.")] = False,
) -> None:
    """Change a webhook's URL or types."""
    if types and all_types:
        raise typer.BadParameter("give --type or --all-types, not both")
    operator.show("POST", _path(webhook), {"url": receiver, "types": [] if all_types else types})


@webhooks.command()
def disable(operator: Operator, webhook: WebhookId) -> None:
    """Stop sending. The events wait."""
    operator.show("POST", _path(webhook, "/disable"))


@webhooks.command()
def enable(operator: Operator, webhook: WebhookId) -> None:
    """Send again, beginning with the events that waited."""
    operator.show("POST", _path(webhook, "/enable"))


@webhooks.command()
def delete(operator: Operator, webhook: WebhookId) -> None:
    """Forget a webhook, its backlog and its log."""
    operator.show("DELETE", _path(webhook))


@webhooks.command()
def rotate_secret(
    operator: Operator,
    webhook: WebhookId,
    overlap_s: Annotated[
        int | None, typer.Option(help="Seconds for which older secrets go on signing. A day by default.")
    ] = None,
) -> None:
    """Make a new secret, and print it this once."""
    operator.show("POST", _path(webhook, "/rotate-secret"), {"overlap_s": overlap_s})


@webhooks.command()
def replay(
    operator: Operator,
    webhook: WebhookId,
    event: EventId = None,
    start: Annotated[str | None, typer.Option("--from", help="Every event from this time on.")] = None,
) -> None:
    """Send events again. With no option, all whose delivery has failed."""
    operator.show("POST", _path(webhook, "/replay"), {"event": event, "from": start})


@webhooks.command()
def attempts(
    operator: Operator,
    webhook: WebhookId,
    failed: Annotated[bool, typer.Option("--failed", help="Only those that failed.")] = False,
    event: EventId = None,
    cursor: str | None = None,
    limit: int = 20,
) -> None:
    """Print the latest attempts, newest first."""
    query = {"succeeded": False if failed else None, "event": event, "cursor": cursor, "limit": limit}
    operator.show("GET", _path(webhook, "/attempts"), None, **query)
