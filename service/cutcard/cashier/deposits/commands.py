"""`cutcard deposit` and `cutcard deposits`."""

from typing import Annotated

import typer

from cutcard.cli.operator import AsCsv, From, Operator, OperatorCommands, To, segment

commands = OperatorCommands()
deposits = OperatorCommands(
    name="deposits", help="Deposits, the payments behind them, and deposit addresses."
)
commands.add_typer(deposits)


@commands.command()
def deposit(
    operator: Operator,
    player: Annotated[str, typer.Argument(help="The player's id.")],
    amount: Annotated[str, typer.Argument(help="In whole coins, such as 0.5.")],
    currency: str,
    reference: Annotated[str, typer.Option(help="Names the payment, so that a repeat credits nothing.")],
) -> None:
    """Credit money that has arrived."""
    body = {"currency": currency, "amount": amount, "reference": reference}
    operator.show("POST", f"/v1/players/{segment(player)}/deposits", body)


@deposits.command("list")
def list_deposits(
    operator: Operator,
    player: str | None = None,
    reference: str | None = None,
    state: Annotated[str | None, typer.Option(help="credited or reversed.")] = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 100,
    as_csv: AsCsv = False,
) -> None:
    """Print deposits, newest first."""
    filters = {"player": player, "reference": reference, "state": state}
    filters |= {"currency": currency, "from": start, "to": end}
    operator.show_list("/v1/cashier/deposits", filters, cursor, limit, as_csv)


@deposits.command()
def reverse(
    operator: Operator,
    deposit_id: Annotated[str, typer.Argument(metavar="DEPOSIT", help="The deposit's id.")],
    reason: Annotated[str, typer.Option(help="Why. The player sees it.")],
) -> None:
    """Take back a deposit whose payment was undone."""
    operator.show("POST", f"/v1/deposits/{segment(deposit_id)}/reverse", {"reason": reason})


@deposits.command()
def payments(
    operator: Operator,
    player: str | None = None,
    network: str | None = None,
    state: Annotated[str | None, typer.Option(help="Such as confirming, too-small or no-owner.")] = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 100,
    as_csv: AsCsv = False,
) -> None:
    """Print the payments to deposit addresses, newest first."""
    filters = {"player": player, "network": network, "state": state}
    filters |= {"currency": currency, "from": start, "to": end}
    operator.show_list("/v1/cashier/payments", filters, cursor, limit, as_csv)


@deposits.command()
def addresses(
    operator: Operator,
    player: str | None = None,
    network: str | None = None,
    address: str | None = None,
    state: Annotated[str | None, typer.Option(help="spare, assigned or set-aside.")] = None,
    cursor: str | None = None,
    limit: int = 100,
    as_csv: AsCsv = False,
) -> None:
    """Print deposit addresses, newest first, and the count of spares."""
    filters = {"player": player, "network": network, "address": address, "state": state}
    operator.show_list("/v1/cashier/deposit-addresses", filters, cursor, limit, as_csv)
