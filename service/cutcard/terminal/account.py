"""What a player can do with their account at the prompt."""

import secrets

from cutcard.client import Client, ClientError, UnreachableError, Withdrawal
from cutcard.client.amounts import read_amount, to_decimal
from cutcard.terminal.screen import Screen


def warn_of_key_change(client: Client, screen: Screen) -> None:
    if client.key_change:
        screen.complain("If you did not ask for that change, sign in with your phrase and type stop-change.")


def stop_key_change(client: Client, screen: Screen) -> None:
    client.stop_key_change()
    screen.say("  No change of keys is under way. Your phrase stays in force.", "green")


def show_secrets(client: Client, screen: Screen) -> None:
    if not client.play_secret:
        raise ClientError("This account plays with an API key alone. To change that, use --take-up-phrase.")
    with screen.passing():
        if client.demo_phrase:
            screen.say(f"Recovery phrase: {client.demo_phrase}")
        screen.say(f"Play secret: {client.play_secret}")
        screen.say("A bot that has the play secret can bet your whole balance, and cannot withdraw.")
        screen.ask("Press Enter to go on")


def withdraw(client: Client, screen: Screen, currency: str, typed_amount: str, address: str) -> None:
    amount = to_decimal(read_amount(typed_amount))
    if not screen.agrees(f"Send {amount:f} {currency} to {address}?"):
        screen.say("  Nothing was sent.")
        return
    try:
        screen.say(_describe(client.withdraw(currency, amount, address, reference=secrets.token_hex(16))))
    except UnreachableError as error:
        raise ClientError(f"{error} It may have been made: type withdrawals before you try again.") from None


def list_withdrawals(client: Client, screen: Screen) -> None:
    for line in list(map(_describe, client.withdrawals())) or ["  None yet."]:
        screen.say(line)


def _describe(withdrawal: Withdrawal) -> str:
    what = f"{withdrawal.amount:f} {withdrawal.currency} to {withdrawal.address} on {withdrawal.network}"
    outcome = filter(None, [withdrawal.state, withdrawal.transaction_id, withdrawal.reason])
    return f"  {withdrawal.time[:10]}  {what}: {', '.join(outcome)}"
