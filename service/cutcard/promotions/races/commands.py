"""`cutcard races`."""

from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment
from cutcard.promotions.rates.commands import warn_of_missing_rates

commands = OperatorCommands(name="races", help="Create, follow and cancel bet races.")

RaceId = Annotated[str, typer.Argument(metavar="RACE", help="The race's id.")]


@commands.command()
def create(
    operator: Operator,
    name: str,
    currency: Annotated[str, typer.Argument(help="Of the prizes.")],
    prizes: Annotated[list[str], typer.Argument(help="First place first, such as 500 250 100.")],
    end: Annotated[
        str, typer.Option(help="Such as 2026-01-31T18:00Z. A bare date is its first moment in UTC.")
    ],
    reference: Annotated[str, typer.Option(help="Names the race, so that a repeat makes no second one.")],
    start: Annotated[str | None, typer.Option(help="Never in the past. By default, at once.")] = None,
    repeat: Annotated[str | None, typer.Option(help="daily, weekly or monthly, until `races stop`.")] = None,
    public: Annotated[bool, typer.Option("--public", help="Let anyone read its leaderboard.")] = False,
) -> None:
    """Announce a race. It closes and pays by itself."""
    body = {"name": name, "start": start, "end": end, "currency": currency, "prizes": prizes}
    operator.show("POST", "/v1/races", body | {"reference": reference, "repeat": repeat, "public": public})
    warn_of_missing_rates(operator)


@commands.command("list")
def list_races(
    operator: Operator,
    state: Annotated[str | None, typer.Option(help="open, closed or cancelled.")] = None,
    cursor: str | None = None,
    limit: int = 20,
) -> None:
    """Print races, the most recently made first."""
    operator.show("GET", "/v1/races", state=state, cursor=cursor, limit=limit)


@commands.command()
def standings(operator: Operator, race: RaceId, cursor: str | None = None, limit: int = 20) -> None:
    """Print a race's ranks, with the players' ids."""
    operator.show("GET", f"/v1/races/{segment(race)}/standings", cursor=cursor, limit=limit)


@commands.command()
def cancel(operator: Operator, race: RaceId) -> None:
    """End a race that has not closed. Nobody wins it. If it repeats, the next one still runs."""
    operator.show("POST", f"/v1/races/{segment(race)}/cancel")


@commands.command()
def stop(operator: Operator, race: RaceId) -> None:
    """Stop a race repeating. One that has begun runs to its end."""
    operator.show("POST", f"/v1/races/{segment(race)}/stop")


@commands.command()
def visibility(
    operator: Operator, race: RaceId, public: Annotated[bool, typer.Option("--public/--private")]
) -> None:
    """Say whether anyone may read the leaderboard, of this race and of its series."""
    operator.show("POST", f"/v1/races/{segment(race)}/visibility", {"public": public})
