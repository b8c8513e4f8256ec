"""`cutcard giveaways`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment
from cutcard.promotions.rates.commands import warn_of_missing_rates

commands = typer.Typer(name="giveaways", help="Create, follow and end daily giveaways.", no_args_is_help=True)

GiveawayId = Annotated[str, typer.Argument(metavar="GIVEAWAY", help="The giveaway's id.")]
DrawId = Annotated[str, typer.Argument(metavar="DRAW", help="The draw's id.")]


@commands.command()
def create(
    name: str,
    currency: Annotated[str, typer.Argument(help="Of the prizes.")],
    prizes: Annotated[list[str], typer.Argument(help="Of each day, first place first, such as 250 100 50.")],
    reference: Annotated[str, typer.Option(help="Names the giveaway, so that a repeat makes no second one.")],
    start: Annotated[str | None, typer.Option(help="Such as 2026-01-31. By default, at once.")] = None,
    beacon: Annotated[
        bool | None, typer.Option(help="Mix in a drand round. By default, if the service has a relay.")
    ] = None,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Announce a giveaway, which is drawn and paid for every UTC day."""
    body = {"name": name, "start": start, "currency": currency, "prizes": prizes, "beacon": beacon}
    operator = Operator(url, keys_dir)
    operator.show("POST", "/v1/giveaways", body | {"reference": reference})
    warn_of_missing_rates(operator)


@commands.command("list")
def list_giveaways(
    cursor: str | None = None, limit: int = 20, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Print giveaways, the most recently made first."""
    Operator(url, keys_dir).show("GET", "/v1/giveaways", cursor=cursor, limit=limit)


@commands.command()
def draws(
    state: Annotated[str | None, typer.Option(help="open, frozen, drawn, cancelled or void.")] = None,
    cursor: str | None = None,
    limit: int = 20,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print draws, the most recently opened first."""
    Operator(url, keys_dir).show("GET", "/v1/draws", state=state, cursor=cursor, limit=limit)


@commands.command()
def export(draw: DrawId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print a draw's file for cutcard-verify."""
    typer.echo(Operator(url, keys_dir).send("GET", f"/v1/draws/{segment(draw)}/file").content, nl=False)


@commands.command()
def stop(giveaway: GiveawayId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Open no more days. Today's is still drawn."""
    Operator(url, keys_dir).show("POST", f"/v1/giveaways/{segment(giveaway)}/stop")


@commands.command()
def cancel(giveaway: GiveawayId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Open no more days, and cancel each draw that is not frozen, today's included."""
    Operator(url, keys_dir).show("POST", f"/v1/giveaways/{segment(giveaway)}/cancel")


@commands.command("cancel-draw")
def cancel_draw(draw: DrawId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Call off one day whose list is not frozen."""
    Operator(url, keys_dir).show("POST", f"/v1/draws/{segment(draw)}/cancel")
