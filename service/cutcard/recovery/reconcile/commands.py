"""`cutcard reconcile`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands, segment
from cutcard.cli.output import print_json, printable

commands = OperatorCommands(name="reconcile", help="Bring a restored house up to date.")

_PATH = "/v1/reconciliation"


@commands.command()
def status(operator: Operator) -> None:
    """Print what is outstanding."""
    operator.show("GET", _PATH)


@commands.command()
def replay(
    operator: Operator,
    file: Annotated[
        Path,
        typer.Argument(help="Your copy of the feed: events or pages of them, as JSON Lines or an array."),
    ],
    house: Annotated[
        str | None, typer.Option(help="This house's id: your word that a feed kept from 1.0.0 is its own.")
    ] = None,
) -> None:
    """Do again what the restore lost. Safe to repeat. Exit 1 where an event failed."""
    from cutcard.recovery.epochs import OVERLAP_MS
    from cutcard.recovery.reconcile.kept_feed import batches, kept_events
    from cutcard.recovery.replay import NEED_NOTHING
    from cutcard_verify.protocol.encoding import parse_time

    oldest = parse_time(operator.send("GET", _PATH).json()["lost_since"]) - OVERLAP_MS
    totals, unhandled = Counter(replayed=0, skipped=0, failed=0), Counter[str]()
    for batch in batches(event for event in kept_events(file, oldest) if event["type"] not in NEED_NOTHING):
        outcome = operator.send("POST", f"{_PATH}/events", {"events": batch, "house": house}).json()
        house = outcome["house"]
        totals.update(replayed=outcome["replayed"], skipped=outcome["skipped"], failed=len(outcome["failed"]))
        unhandled.update(outcome["unhandled"])
        for failure in outcome["failed"]:
            typer.echo(printable("{event} ({type}): {detail}".format(**failure)), err=True)
    print_json({**totals, "unhandled": unhandled})
    raise typer.Exit(1 if totals["failed"] else 0)


@commands.command()
def paid(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="The player's id.")],
    amount: Annotated[str, typer.Argument(help="In whole coins, such as 0.5, with the fee.")],
    currency: str,
    address: Annotated[str, typer.Option(help="Where it went.")],
    reference: Annotated[str, typer.Option(help="The player's own, which then never pays again.")],
    transaction_id: Annotated[str, typer.Option(help="The payment's id on its chain.")],
    fee: Annotated[
        str | None, typer.Option(help="The part of AMOUNT that the house kept, if the store may not know it.")
    ] = None,
) -> None:
    """Record a withdrawal that was paid since the backup, whether or not the store knows it."""
    body = {"currency": currency, "amount": amount, "address": address, "reference": reference}
    path = f"{_PATH}/players/{segment(player)}/paid"
    operator.show("POST", path, {**body, "fee": fee, "transaction_id": transaction_id})


@commands.command()
def unpaid(operator: Operator, withdrawals: Annotated[list[str], typer.Argument(help="Their ids.")]) -> None:
    """Record that open withdrawals have not been paid, so that they go on after the freeze."""
    operator.show("POST", f"{_PATH}/unpaid", {"withdrawals": withdrawals})


@commands.command()
def unfreeze(
    operator: Operator,
    confirmed: Annotated[
        list[str], typer.Argument(help="What you have reconciled: withdrawals deposits keys exclusions.")
    ],
) -> None:
    """Let bets and payouts go on."""
    operator.show("POST", f"{_PATH}/unfreeze", {"confirmed": confirmed})
