"""The ways into `cutcard play`: a phrase, a play secret or an API key, and signing up for a phrase."""

import getpass
import secrets
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cutcard.client import Client, ClientError, PhraseError, RefusedError, new_phrase, sign_up, sign_up_terms
from cutcard.client.joining import check_invitation
from cutcard.client.phrase import read_phrase
from cutcard.terminal.screen import Screen
from cutcard_verify.command.reading import decoded

_WORDS_ASKED_BACK = 3
_LONGEST_PHRASE_FILE = 4096
_NEEDS_A_SECRET = "Set CUTCARD_API_KEY or CUTCARD_PLAY_SECRET, or use --phrase-file or --sign-up."


@dataclass(frozen=True, repr=False, kw_only=True)
class Entrance:
    url: str
    journal: Path
    house_key: Path | None
    retries: int
    api_key: str | None
    play_secret: str | None
    phrase_file: Path | None
    sign_up: bool
    invitation: str | None
    referrer: str | None
    take_up_phrase: bool

    @property
    def options(self) -> dict[str, Any]:
        return {"journal": self.journal, "house_key": self.house_key, "retries": self.retries}


def connect(entrance: Entrance, screen: Screen) -> Client | None:
    """None where a new phrase must wait to replace a lost one."""
    url, options = entrance.url, entrance.options
    phrase = _read_phrase_file(entrance.phrase_file) if entrance.phrase_file else None
    if entrance.sign_up or entrance.invitation:
        return _sign_up(entrance, phrase, screen)
    if entrance.take_up_phrase:
        return _take_up_phrase(entrance, phrase, screen)
    if phrase:
        return Client(url, phrase=phrase, **options)
    if entrance.play_secret:
        return Client(url, play_secret=entrance.play_secret, **options)
    try:
        return Client(url, entrance.api_key, **options)
    except RefusedError as refusal:
        if entrance.api_key or refusal.code != "unauthorized":
            raise
        if not sys.stdin.isatty():
            raise ClientError(f"{refusal} {_NEEDS_A_SECRET}") from None
    return _ask_for_a_secret(entrance, screen)


def _ask_for_a_secret(entrance: Entrance, screen: Screen) -> Client | None:
    screen.say("Type your 12 words on one line, a play secret or an API key. To sign up, just press Enter.")
    while typed := getpass.getpass("Your secret (not shown): ").strip():
        # Only an API key may be sent to the house, so anything else is taken for a phrase.
        if typed.startswith("ccp_"):
            return Client(entrance.url, typed, **entrance.options)
        if typed.lower().startswith("ccs_"):
            return Client(entrance.url, play_secret=typed, **entrance.options)
        try:
            return Client(entrance.url, phrase=typed, **entrance.options)
        except PhraseError as error:
            screen.complain(str(error))
    return _sign_up(entrance, None, screen)


def _sign_up(entrance: Entrance, phrase: str | None, screen: Screen) -> Client | None:
    url, invitation = entrance.url, entrance.invitation
    terms = sign_up_terms(url, retries=entrance.retries)
    if invitation and not phrase:
        # Nobody should write down twelve words for a link that is dead.
        check_invitation(url, invitation, retries=entrance.retries)
    if not (invitation or terms.open):
        where = f"at {terms.url}" if terms.url else "from its operator"
        raise ClientError(f"This house takes new players by a link. Get one {where}, and use --invitation.")
    if terms.text:
        for line in terms.text.expandtabs().splitlines():
            screen.say(line)
        if not screen.agrees("Do you accept these terms?"):
            raise ClientError("The terms were not accepted, so no account was made.")
    phrase = phrase or _make_phrase(screen)
    change = sign_up(
        url, phrase, terms=terms.hash, invitation=invitation, referrer=entrance.referrer, **entrance.options
    )
    if change:
        screen.say(f"The new phrase works from {change.effective}, unless the old one stops that.", "yellow")
        return None
    return Client(url, phrase=phrase, **entrance.options)


def _take_up_phrase(entrance: Entrance, phrase: str | None, screen: Screen) -> Client:
    if not entrance.api_key:
        raise ClientError("Set CUTCARD_API_KEY to the key of the account that is to take up a phrase.")
    # A wrong API key should show before the words are written down.
    Client(entrance.url, entrance.api_key, **entrance.options).close()
    screen.say("From now on this account will need the phrase to bet or withdraw.", "yellow")
    return Client(entrance.url, entrance.api_key, phrase=phrase or _make_phrase(screen), **entrance.options)


def _make_phrase(screen: Screen) -> str:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ClientError("A new phrase is shown only in a terminal. Otherwise give one with --phrase-file.")
    words = new_phrase().split()
    while True:
        with screen.passing():
            screen.say("Your recovery phrase. Write it down: it is not saved, and the house never sees it.")
            screen.say("Whoever has it can take your money. It is no wallet's phrase, so send it no coins.")
            for place, word in enumerate(words, 1):
                screen.say(f"  {place:2}. {word}", "bold")
            screen.ask("Press Enter when you have saved it")
        places = sorted(secrets.SystemRandom().sample(range(len(words)), _WORDS_ASKED_BACK))
        with screen.passing():
            if all(screen.ask(f"Word {place + 1}").lower() == words[place] for place in places):
                return " ".join(words)
            screen.ask("That is another word. Press Enter to see the phrase again")


def _read_phrase_file(path: Path) -> str:
    try:
        with path.open("rb") as source, decoded(source) as stream:
            return read_phrase(stream.read(_LONGEST_PHRASE_FILE))
    except OSError as error:
        raise ClientError(f"Cannot read the phrase's file: {error.strerror}.") from None
