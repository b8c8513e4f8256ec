"""Coins in and out, at the prompt."""

import secrets

from cutcard.client import (
    CashierTerms,
    Client,
    ClientError,
    DepositAddress,
    Payment,
    UnreachableError,
    Withdrawal,
)
from cutcard.client.amounts import read_amount, to_decimal
from cutcard.terminal.screen import Screen

_EXCLUDED = "You are on a break, self-excluded, suspended or closed. What you send cannot be bet."
_AT_LIMIT = "You are at your deposit limit. What you send cannot be bet, only withdrawn."
_PAYMENT_STATES = {
    "too-small": "under the least deposit, so it waits for more",
    "gone": "dropped from the chain",
    "reversed": "credited and then taken back",
}


def deposit(client: Client, screen: Screen, currency: str, typed_network: str | None) -> None:
    if client.house.startswith("demo-"):
        raise ClientError("This house has play money, and takes no deposits.")
    network, terms = _choose_network(client.cashier_terms(currency), currency, typed_network)
    is_by_hand = terms.confirmations is None and terms.instructions
    given = None if is_by_hand else client.deposit_address(currency, network)
    warning = _EXCLUDED if client.is_excluded() else given and given.withdraw_only and _AT_LIMIT
    if warning:
        screen.say(f"  {warning}", "bold yellow")
        if not screen.agrees("Show how to deposit all the same?"):
            return
    screen.say(f"  Send only {currency}, on {_name_network(client, network).upper()}.", "bold")
    if given:
        _show_address(screen, given)
    else:
        for line in (terms.instructions or "").splitlines():
            screen.say(f"  {line}")


def list_payments(client: Client, screen: Screen) -> None:
    for line in list(map(_describe_payment, client.payments())) or ["  None yet."]:
        screen.say(line)


def withdraw(client: Client, screen: Screen, currency: str, typed_amount: str, address: str) -> None:
    amount = to_decimal(read_amount(typed_amount))
    quote = client.quote_withdrawal(currency, amount, address)
    screen.say(f"  The fee is {quote.fee:f} {currency}, so {quote.payout:f} {currency} will arrive.")
    where = f"{address} on {_name_network(client, quote.network)}"
    if not screen.agrees(f"Withdraw {amount:f} {currency} to {where}?"):
        screen.say("  Nothing was sent.")
        return
    try:
        made = client.withdraw(currency, amount, address, reference=secrets.token_hex(16), fee=quote.fee)
    except UnreachableError as error:
        raise ClientError(f"{error} It may have been made: type withdrawals before you try again.") from None
    screen.say(_describe_withdrawal(made))


def list_withdrawals(client: Client, screen: Screen) -> None:
    for line in list(map(_describe_withdrawal, client.withdrawals())) or ["  None yet."]:
        screen.say(line)


def _choose_network(
    by_network: dict[str, CashierTerms], currency: str, typed: str | None
) -> tuple[str, CashierTerms]:
    """Never guesses between two networks, since coins on the wrong one are lost."""
    offered = {network: terms for network, terms in by_network.items() if terms.deposits}
    if not offered:
        raise ClientError(f"This house takes no deposits of {currency} at present.")
    chosen = [(network, terms) for network, terms in offered.items() if typed in (None, network)]
    if len(chosen) != 1:
        raise ValueError(f"for {currency}, type " + " or ".join(f"deposit {network}" for network in offered))
    return chosen[0]


def _name_network(client: Client, network: str) -> str:
    return f"{network} test net" if client.test_nets else network


def _show_address(screen: Screen, given: DepositAddress) -> None:
    screen.qr_code(given.address)
    screen.say(f"  {given.address}", "bold")
    if given.least_deposit:
        screen.say(f"  Least deposit: {given.least_deposit:f} {given.currency}. Less waits until it adds up.")
    if given.confirmations is not None:
        screen.say(f"  Confirmations needed: {given.confirmations}. Type deposits to follow them.")


def _describe_payment(payment: Payment) -> str:
    state = _PAYMENT_STATES.get(payment.state, payment.state)
    if payment.state in ("confirming", "reversed"):
        state += f", {payment.confirmations} of {payment.needed or 'the needed'} confirmations"
    what = f"{payment.amount:f} {payment.currency} on {payment.network}"
    return f"  {payment.time[:10]}  {what}: {state}, {payment.transaction_id}"


def _describe_withdrawal(withdrawal: Withdrawal) -> str:
    what = f"{withdrawal.amount:f} {withdrawal.currency} to {withdrawal.address} on {withdrawal.network}"
    if withdrawal.fee:
        what += f" ({withdrawal.payout:f} after the fee)"
    outcome = filter(None, [withdrawal.state, withdrawal.transaction_id, withdrawal.reason])
    return f"  {withdrawal.time[:10]}  {what}: {', '.join(outcome)}"
