"""What a player can do with their account at the prompt."""

from cutcard.client import Client, ClientError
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
