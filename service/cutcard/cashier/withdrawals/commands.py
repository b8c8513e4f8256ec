"""`cutcard withdrawals`."""

from typing import Annotated

import typer

from cutcard.cli.local import KeysDir
from cutcard.cli.operator import DEFAULT_URL, Operator, Url, segment

commands = typer.Typer(name="withdrawals", help="Approve, reject and pay withdrawals.", no_args_is_help=True)

WithdrawalId = Annotated[str, typer.Argument(metavar="WITHDRAWAL", help="The withdrawal's id.")]
Payer = Annotated[str, typer.Option(help="Who pays: the same name in the claim and in its report.")]
Reason = Annotated[str, typer.Option(help="Why. The player sees it.")]


def _path(withdrawal: str, step: str) -> str:
    return f"/v1/withdrawals/{segment(withdrawal)}/{step}"


@commands.command("list")
def list_withdrawals(
    state: Annotated[str | None, typer.Option(help="Such as pending, approved or claimed.")] = None,
    player: str | None = None,
    cursor: str | None = None,
    limit: int = 100,
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Print withdrawals, newest first."""
    operator = Operator(url, keys_dir)
    operator.show("GET", "/v1/cashier/withdrawals", state=state, player=player, cursor=cursor, limit=limit)


@commands.command()
def show(withdrawal: WithdrawalId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Print one withdrawal."""
    Operator(url, keys_dir).show("GET", f"/v1/cashier/withdrawals/{segment(withdrawal)}")


@commands.command()
def approve(withdrawal: WithdrawalId, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Let a payer claim a pending withdrawal."""
    Operator(url, keys_dir).show("POST", _path(withdrawal, "approve"))


@commands.command()
def reject(
    withdrawal: WithdrawalId, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Refuse an unclaimed withdrawal, and release its hold."""
    Operator(url, keys_dir).show("POST", _path(withdrawal, "reject"), {"reason": reason})


@commands.command()
def claim(withdrawal: WithdrawalId, payer: Payer, url: Url = DEFAULT_URL, keys_dir: KeysDir = None) -> None:
    """Take an approved withdrawal, before paying it."""
    Operator(url, keys_dir).show("POST", _path(withdrawal, "claim"), {"payer": payer})


@commands.command()
def sent(
    withdrawal: WithdrawalId,
    payer: Payer,
    transaction_id: Annotated[str, typer.Option(help="The payment's id on its chain.")],
    url: Url = DEFAULT_URL,
    keys_dir: KeysDir = None,
) -> None:
    """Report that a claimed withdrawal was paid."""
    body = {"payer": payer, "transaction_id": transaction_id}
    Operator(url, keys_dir).show("POST", _path(withdrawal, "sent"), body)


@commands.command()
def failed(
    withdrawal: WithdrawalId, payer: Payer, reason: Reason, url: Url = DEFAULT_URL, keys_dir: KeysDir = None
) -> None:
    """Report that a claimed withdrawal will never be paid, and release its hold."""
    Operator(url, keys_dir).show("POST", _path(withdrawal, "failed"), {"payer": payer, "reason": reason})
