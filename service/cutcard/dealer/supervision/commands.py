"""`cutcard open`, `cutcard close` and `cutcard rounds`."""

from typing import Annotated

import typer

from cutcard.cli.operator import From, Operator, OperatorCommands, To, segment

commands = OperatorCommands()
rounds = OperatorCommands(name="rounds", help="List rounds, and correct them after a malfunction.")
commands.add_typer(rounds)

Table = Annotated[str | None, typer.Argument(help="A table's id. Leave it out for the whole house.")]
RoundId = Annotated[str, typer.Argument(metavar="ROUND", help="The round's id.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def _path(table: str | None) -> str:
    return "/v1/house" if table is None else f"/v1/tables/{segment(table)}"


@commands.command()
def close(operator: Operator, table: Table = None) -> None:
    """Stop new bets. Sealed and dealt rounds still finish."""
    operator.show("POST", f"{_path(table)}/close")


@commands.command("open")
def reopen(operator: Operator, table: Table = None) -> None:
    """Take bets again."""
    operator.show("POST", f"{_path(table)}/open")


@rounds.command("list")
def list_rounds(
    operator: Operator,
    player: str,
    table: str | None = None,
    state: Annotated[str | None, typer.Option(help="Such as open, settled or reversed.")] = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 10,
) -> None:
    """Print a player's rounds, newest first."""
    filters = {"table": table, "state": state, "currency": currency, "from": start, "to": end}
    operator.show("GET", f"/v1/players/{segment(player)}/rounds", None, **filters, cursor=cursor, limit=limit)


@rounds.command()
def show(operator: Operator, round_id: RoundId) -> None:
    """Print one round, with its player and its proof."""
    operator.show("GET", f"/v1/rounds/{segment(round_id)}")


@rounds.command()
def void(operator: Operator, round_id: RoundId, reason: Reason) -> None:
    """End an unfinished round that is not signed, and return every stake."""
    operator.show("POST", f"/v1/rounds/{segment(round_id)}/void", {"reason": reason})


@rounds.command()
def reverse(operator: Operator, round_id: RoundId, reason: Reason) -> None:
    """Undo a settled round's stakes and returns."""
    operator.show("POST", f"/v1/rounds/{segment(round_id)}/reverse", {"reason": reason})
