"""What the house signs about the player's money, on the screen."""

from pathlib import Path

from cutcard.client import Client, ClientError, RefusedError, UnreachableError
from cutcard.client.inclusion import is_from_before_statements
from cutcard.terminal.screen import Screen


def show_signed_balances(client: Client, screen: Screen) -> None:
    try:
        owed = client.signed_balances()
    except (RefusedError, UnreachableError) as error:
        if not is_from_before_statements(error):
            screen.say(f"The house would not sign your balances: {error}", "yellow")
        return
    amounts = ", ".join(f"{amount:f} {currency}" for currency, amount in sorted(owed.items()))
    screen.say(f"The house has signed that it owes you {amounts or 'nothing'}.")


def save_evidence(client: Client, screen: Screen, path: Path) -> None:
    if path.exists():
        raise ClientError(f"{path} exists. Name a new file for the evidence.")
    entries = client.export_evidence(path)
    screen.say(f"Saved your evidence, with {entries:,} ledger {'entry' if entries == 1 else 'entries'}.")
