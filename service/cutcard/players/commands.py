"""`cutcard players`."""

from typing import Annotated

import typer

from cutcard.cli.operator import From, Operator, OperatorCommands, To, segment

commands = OperatorCommands(name="players", help="Make and manage players.")

Player = Annotated[str, typer.Argument(help="The player's id.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def player_path(player: str, rest: str = "") -> str:
    return f"/v1/players/{segment(player)}{rest}"


@commands.command()
def add(
    operator: Operator,
    name: Annotated[str | None, typer.Argument(help="A name for your own use.")] = None,
    referrer: Annotated[str | None, typer.Option(help="Another player's id or referral code.")] = None,
    reference: Annotated[str | None, typer.Option(help="Your own id, which makes a repeat safe.")] = None,
) -> None:
    """Make a player, and print their id and API key."""
    body = {"name": name, "referrer": referrer, "reference": reference}
    operator.show("POST", "/v1/players", body)


@commands.command()
def search(
    operator: Operator,
    text: Annotated[str | None, typer.Argument(help="An id or code, or part of a name or reference.")] = None,
    state: Annotated[str | None, typer.Option(help="active, suspended or closed.")] = None,
    cursor: str | None = None,
    limit: int = 100,
) -> None:
    """Print players, newest first."""
    operator.show("GET", "/v1/players", search=text, state=state, cursor=cursor, limit=limit)


@commands.command()
def show(operator: Operator, player: Player) -> None:
    """Print one account, with its balances."""
    operator.show("GET", player_path(player))


@commands.command()
def summary(operator: Operator, player: Player) -> None:
    """Print what a player has deposited, withdrawn, staked and got back, and what they owe."""
    operator.show("GET", player_path(player, "/summary"))


@commands.command()
def ledger(
    operator: Operator,
    player: Player,
    subject: Annotated[str | None, typer.Option(help="The id of a round, deposit or withdrawal.")] = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 100,
) -> None:
    """Print a player's ledger, newest first."""
    filters = {"subject": subject, "currency": currency, "from": start, "to": end}
    operator.show("GET", player_path(player, "/ledger/latest"), None, **filters, cursor=cursor, limit=limit)


@commands.command()
def evidence(operator: Operator, player: Player) -> None:
    """Print a player's evidence, for cutcard-verify."""
    typer.echo(operator.send("GET", player_path(player, "/evidence")).content, nl=False)


@commands.command()
def invite(
    operator: Operator,
    player: Player,
    replace_keys: Annotated[
        bool, typer.Option("--replace-keys", help="For a lost phrase. The change takes 72 hours.")
    ] = False,
) -> None:
    """Print a one-time link that hands an account to a new recovery phrase."""
    operator.show("POST", player_path(player, "/invitations"), {"replaces_keys": replace_keys})


@commands.command()
def uninvite(operator: Operator, player: Player) -> None:
    """End a player's link, and stop a change of keys that is under way."""
    operator.show("POST", player_path(player, "/invitations/cancel"))


@commands.command()
def signing_keys(operator: Operator, player: Player) -> None:
    """Print a player's signing keys, and any change of them that is under way."""
    operator.show("GET", player_path(player, "/signing-keys"))


@commands.command()
def suspend(operator: Operator, player: Player, reason: Reason) -> None:
    """Stop a player's bets and withdrawals for now."""
    operator.show("POST", player_path(player, "/suspend"), {"reason": reason})


@commands.command()
def reinstate(operator: Operator, player: Player, reason: Reason) -> None:
    """End a suspension."""
    operator.show("POST", player_path(player, "/reinstate"), {"reason": reason})


@commands.command()
def close(operator: Operator, player: Player, reason: Reason) -> None:
    """Stop a player's bets for good. They can still withdraw."""
    operator.show("POST", player_path(player, "/close"), {"reason": reason})
