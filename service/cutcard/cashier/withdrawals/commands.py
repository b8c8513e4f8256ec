"""`cutcard withdrawals`."""

from typing import Annotated

import typer

from cutcard.cli.operator import AsCsv, From, Operator, OperatorCommands, To, segment

commands = OperatorCommands(name="withdrawals", help="Approve, reject and pay withdrawals.")

WithdrawalId = Annotated[str, typer.Argument(metavar="WITHDRAWAL", help="The withdrawal's id.")]
Payer = Annotated[str, typer.Option(help="Who pays: the same name in the claim and in its report.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def _path(withdrawal: str, step: str) -> str:
    return f"/v1/withdrawals/{segment(withdrawal)}/{step}"


@commands.command("list")
def list_withdrawals(
    operator: Operator,
    state: Annotated[str | None, typer.Option(help="Such as pending, approved or claimed.")] = None,
    player: str | None = None,
    network: Annotated[str | None, typer.Option(help="Such as litecoin or ethereum.")] = None,
    currency: str | None = None,
    start: From = None,
    end: To = None,
    cursor: str | None = None,
    limit: int = 100,
    as_csv: AsCsv = False,
) -> None:
    """Print withdrawals, newest first."""
    filters = {"state": state, "player": player, "network": network}
    filters |= {"currency": currency, "from": start, "to": end}
    operator.show_list("/v1/cashier/withdrawals", filters, cursor, limit, as_csv)


@commands.command()
def show(operator: Operator, withdrawal: WithdrawalId) -> None:
    """Print one withdrawal."""
    operator.show("GET", f"/v1/cashier/withdrawals/{segment(withdrawal)}")


@commands.command()
def approve(operator: Operator, withdrawal: WithdrawalId) -> None:
    """Let a payer claim a pending withdrawal."""
    operator.show("POST", _path(withdrawal, "approve"))


@commands.command()
def reject(operator: Operator, withdrawal: WithdrawalId, reason: Reason) -> None:
    """Refuse an unclaimed withdrawal, and release its hold."""
    operator.show("POST", _path(withdrawal, "reject"), {"reason": reason})


@commands.command()
def claim(operator: Operator, withdrawal: WithdrawalId, payer: Payer) -> None:
    """Take an approved withdrawal, before paying its `payout`."""
    operator.show("POST", _path(withdrawal, "claim"), {"payer": payer})


@commands.command()
def sent(
    operator: Operator,
    withdrawal: WithdrawalId,
    payer: Payer,
    transaction_id: Annotated[str, typer.Option(help="The payment's id on its chain.")],
) -> None:
    """Report that a claimed withdrawal was paid."""
    body = {"payer": payer, "transaction_id": transaction_id}
    operator.show("POST", _path(withdrawal, "sent"), body)


@commands.command()
def failed(operator: Operator, withdrawal: WithdrawalId, payer: Payer, reason: Reason) -> None:
    """Report that a claimed withdrawal will never be paid, and release its hold."""
    operator.show("POST", _path(withdrawal, "failed"), {"payer": payer, "reason": reason})
