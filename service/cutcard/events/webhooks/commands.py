"""`cutcard webhooks`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer()
webhooks = typer.Typer(name="webhooks", help="Send events to your own systems.", no_args_is_help=True)
commands.add_typer(webhooks)

WebhookId = Annotated[str, typer.Argument(metavar="WEBHOOK", help="The webhook's id.")]
Types = Annotated[list[str] | None, typer.Option("--type", help="Only this type of event. May be repeated.")]
EventId = Annotated[str | None, typer.Option(help="One event's id.")]


def _path(webhook: str, action: str = "") -> str:
    return f"/v1/webhooks/{segment(webhook)}{action}"


@webhooks.command()
def add(
    receiver: Annotated[str, typer.Argument(help="The URL to send events to.")],
    types: Types = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Register a receiver, and print its secret this once."""
    Operator(url, keys_dir).show("POST", "/v1/webhooks", {"url": receiver, "types": types})


@webhooks.command("list")
def list_webhooks(url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print every webhook, with its health and its backlog."""
    Operator(url, keys_dir).show("GET", "/v1/webhooks")


@webhooks.command()
def change(
    webhook: WebhookId,
    receiver: Annotated[str | None, typer.Option(help="The new URL to send events to.")] = None,
    types: Types = None,
    all_types: Annotated[bool, typer.Option("--all-types", help="Send every type.")] = False,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Change a webhook's URL or types."""
    if types and all_types:
        raise typer.BadParameter("give --type or --all-types, not both")
    Operator(url, keys_dir).show(
        "POST", _path(webhook), {"url": receiver, "types": [] if all_types else types}
    )


@webhooks.command()
def disable(webhook: WebhookId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Stop sending. The events wait."""
    Operator(url, keys_dir).show("POST", _path(webhook, "/disable"))


@webhooks.command()
def enable(webhook: WebhookId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Send again, beginning with the events that waited."""
    Operator(url, keys_dir).show("POST", _path(webhook, "/enable"))


@webhooks.command()
def delete(webhook: WebhookId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Forget a webhook, its backlog and its log."""
    Operator(url, keys_dir).show("DELETE", _path(webhook))


@webhooks.command()
def rotate_secret(
    webhook: WebhookId,
    overlap_s: Annotated[
        int | None, typer.Option(help="Seconds for which older secrets go on signing. A day by default.")
    ] = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Make a new secret, and print it this once."""
    Operator(url, keys_dir).show("POST", _path(webhook, "/rotate-secret"), {"overlap_s": overlap_s})


@webhooks.command()
def replay(
    webhook: WebhookId,
    event: EventId = None,
    start: Annotated[str | None, typer.Option("--from", help="Every event from this time on.")] = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Send events again. With no option, all whose delivery has failed."""
    Operator(url, keys_dir).show("POST", _path(webhook, "/replay"), {"event": event, "from": start})


@webhooks.command()
def attempts(
    webhook: WebhookId,
    failed: Annotated[bool, typer.Option("--failed", help="Only those that failed.")] = False,
    event: EventId = None,
    cursor: str | None = None,
    limit: int = 20,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print the latest attempts, newest first."""
    query = {"succeeded": False if failed else None, "event": event, "cursor": cursor, "limit": limit}
    Operator(url, keys_dir).show("GET", _path(webhook, "/attempts"), None, **query)
