"""`cutcard rates`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands
from cutcard.cli.output import printable

if TYPE_CHECKING:
    from cutcard.promotions.rates.preview import RatePreview

commands = OperatorCommands(name="rates", help="The USD rates that promotions count by.")


@commands.command("set")
def set_rates(
    operator: Operator,
    rates: Annotated[list[str], typer.Argument(help="US dollars for one coin, such as BTC=60000 USDT=1.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask about a first or unusual rate.")] = False,
) -> None:
    """Set rates from now on. A currency's first rate also values the rounds that waited for it."""
    given = {currency: rate for currency, _, rate in (pair.partition("=") for pair in rates)}
    if len(given) < len(rates) or not all(given.values()):
        raise typer.BadParameter("give each currency once, as in BTC=60000")
    previews = operator.send("POST", "/v1/rates/preview", {"rates": given}).json()["rates"]
    if effects := [line for preview in previews if preview["unusual"] for line in _effect(preview)]:
        _confirm(effects, yes)
    operator.show("POST", "/v1/rates", {"rates": given})


@commands.command()
def correct(
    operator: Operator,
    currency: str,
    wrong: Annotated[str, typer.Argument(help="The rate to replace.")],
    rate: Annotated[str, typer.Argument(help="What it should have been.")],
    reason: Annotated[str, typer.Option(help="For the operator log and the event.")],
    start: Annotated[
        str | None, typer.Option("--from", help="The wrong rate's, if the history has it more than once.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Replace a wrong rate. Reports and open races and giveaways are revalued, and closed ones stand."""
    effect = f"Every {currency} round that counts at ${wrong} would count at ${rate}, past rounds included."
    _confirm([effect], yes)
    body = {"currency": currency, "wrong": wrong, "rate": rate, "from": start, "reason": reason}
    operator.show("POST", "/v1/rates/corrections", body)


@commands.command("list")
def list_rates(operator: Operator) -> None:
    """Print each currency's newest rate, and the currencies that have none."""
    operator.show("GET", "/v1/rates")


@commands.command()
def history(
    operator: Operator, currency: str | None = None, cursor: str | None = None, limit: int = 100
) -> None:
    """Print the rates that there have been, newest first."""
    operator.show("GET", "/v1/rates/history", currency=currency, cursor=cursor, limit=limit)


def _confirm(effects: list[str], yes: bool) -> None:
    typer.echo("\n".join(map(printable, effects)), err=True)
    if not yes and sys.stdin.isatty() and sys.stdout.isatty():
        typer.confirm("Go ahead?", abort=True, err=True)


def _effect(preview: "RatePreview") -> list[str]:
    currency, rate, last = preview["currency"], preview["rate"], preview["last"]
    if last is None:
        return [
            f"First rate: 1 {currency} counts as ${rate}. Rounds waiting: {preview['waiting_rounds']}. "
            f"Their {preview['waiting_counted']} {currency} would count as ${preview['waiting_usd']}.",
            *(
                f"{period} is over and waits for this rate. It closes 10 minutes after the rate is set."
                for period in preview["ended_periods"]
            ),
        ]
    old, command = last["rate"], f"cutcard rates correct {currency}"
    return [
        f"Far from the last rate: 1 {currency} would count as ${rate} from now on, not ${old}.",
        f"If you set ${rate} by mistake, undo it with: {command} {rate} {old} --reason TEXT",
        f"If ${old} was the mistake, earlier rounds keep it until you run: "
        f"{command} {old} {rate} --from {last['from']} --reason TEXT",
    ]


def warn_of_missing_rates(operator: Operator) -> None:
    """For the commands that announce a race or a giveaway."""
    if missing := operator.send("GET", "/v1/rates").json()["missing"]:
        warning = (
            f"Warning: there is no USD rate for {', '.join(missing)}. One round in any of them holds up "
            "the result and the prizes until it has one. Use `cutcard rates set`."
        )
        typer.echo(printable(warning), err=True)
