"""`cutcard terms`."""

from enum import StrEnum
from typing import Annotated

import typer

from cutcard.cli.operator import Operator, OperatorCommands

commands = OperatorCommands(name="terms", help="Each currency's fee, least amounts and automatic approval.")


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def _amount(description: str) -> object:
    return typer.Option(metavar="AMOUNT", help=description)


@commands.command("set")
def set_terms(
    operator: Operator,
    currency: str,
    network: Annotated[str | None, typer.Option(help="Needed for USDT: ethereum or tron.")] = None,
    deposits: Annotated[
        Switch | None, typer.Option(case_sensitive=False, help="Whether players get a deposit address.")
    ] = None,
    withdrawals: Annotated[
        Switch | None, typer.Option(case_sensitive=False, help="Whether players may ask for new ones.")
    ] = None,
    least_deposit: Annotated[str | None, _amount("Smaller payments wait until they add up to it.")] = None,
    least_withdrawal: Annotated[str | None, _amount("The fee is part of it.")] = None,
    fee: Annotated[str | None, _amount("Taken out of each withdrawal that is sent.")] = None,
    auto_approve_up_to: Annotated[
        str | None, _amount("The largest withdrawal that needs no person. 0 for none.")
    ] = None,
    auto_approve_daily: Annotated[
        str | None, _amount("The most that one player may withdraw in that way in 24 hours.")
    ] = None,
    instructions: Annotated[
        str | None, typer.Option(help='How to deposit where no teller serves. "" removes them.')
    ] = None,
) -> None:
    """Set terms of a currency, with amounts in whole coins. Those that you leave out stay as they are."""
    body = {
        "currency": currency,
        "network": network,
        "deposits": deposits and deposits is Switch.ON,
        "withdrawals": withdrawals and withdrawals is Switch.ON,
        "least_deposit": least_deposit,
        "least_withdrawal": least_withdrawal,
        "fee": fee,
        "auto_approve_up_to": auto_approve_up_to,
        "auto_approve_daily": auto_approve_daily,
        "instructions": instructions,
    }
    operator.show("POST", "/v1/cashier/terms", body)


@commands.command("list")
def list_terms(operator: Operator, currency: str | None = None) -> None:
    """Print the terms of each currency on each of its networks."""
    operator.show("GET", "/v1/cashier/terms", currency=currency)
