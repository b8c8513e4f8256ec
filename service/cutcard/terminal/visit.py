"""One run of `cutcard play`, from connecting to the exit status."""

import getpass
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cutcard.client import CheatingError, Client, ClientError, RefusedError, StoppedError, UnreachableError
from cutcard.client.files import set_aside
from cutcard.client.pins import DEMO_RESET
from cutcard.terminal.prompts import converse
from cutcard.terminal.screen import Screen
from cutcard.terminal.sitting import Sitting

_FAILED, _CHEATED, _SURPRISED, _INTERRUPTED = 1, 3, 4, 130


@dataclass(frozen=True, repr=False)
class Visit:
    connect: Callable[[str | None], Client]
    api_key: str | None
    acknowledge: bool
    table: str
    currency: str
    stakes: dict[str, str | None]
    seal: bool
    auto: int | None


def run(visit: Visit) -> int:
    screen, sitting = Screen(), None
    try:
        with _connect_afresh_if_asked(visit, screen) as client:
            sitting = Sitting(client, screen, visit.currency, seal=visit.seal)
            _play(visit, sitting)
    except EOFError:
        screen.say()
    except KeyboardInterrupt:
        screen.say()
        return _INTERRUPTED
    except StoppedError as stop:
        return _report_stop(stop, screen, sitting)
    except (ClientError, ValueError) as error:
        is_resumable = sitting and isinstance(error, UnreachableError)
        screen.complain(f"cutcard: {error}{' Run this again to resume.' if is_resumable else ''}")
        return _FAILED
    finally:
        if sitting:
            _take_leave(sitting)
    return 0


def _connect_afresh_if_asked(visit: Visit, screen: Screen) -> Client:
    try:
        return _connect(visit)
    except StoppedError as stop:
        if not (visit.acknowledge and stop.code == DEMO_RESET):
            raise
        screen.say(f"The old journals are kept in {_short(set_aside(stop.evidence.parent))}.", "yellow")
    return _connect(visit)


def _connect(visit: Visit) -> Client:
    try:
        return visit.connect(visit.api_key)
    except RefusedError as refusal:
        if visit.api_key or refusal.code != "unauthorized":
            raise
        if not sys.stdin.isatty():
            raise ClientError(f"{refusal} Set CUTCARD_API_KEY.") from None
    return visit.connect(getpass.getpass("API key (not shown): "))


def _play(visit: Visit, sitting: Sitting) -> None:
    client, screen = sitting.client, sitting.screen
    screen.say(f"House {client.house}{' (play money)' * client.house.startswith('demo-')}", "bold")
    screen.say(f"Player {client.player}")
    if client.first_use:
        screen.say("First visit. Compare the key now pinned with the one the operator publishes:", "yellow")
        for fingerprint in client.pinned_keys:
            screen.say(f"  {fingerprint}", "yellow")
    if visit.acknowledge:
        client.acknowledge()
    sitting.sit(visit.table)
    sitting.choose_currency(sitting.currency)
    sitting.stakes = sitting.with_stakes(visit.stakes)
    if balance := sitting.balances().get(sitting.currency):
        screen.say(f"  Balance: {balance.available:f} {sitting.currency}")
    if visit.auto:
        sitting.play_best(visit.auto)
    else:
        converse(sitting)


def _report_stop(stop: StoppedError, screen: Screen, sitting: Sitting | None) -> int:
    screen.complain(f"cutcard: {stop}")
    if stop.code == DEMO_RESET:
        screen.complain("Run this again with --acknowledge, which does that for you.")
    elif sitting:
        screen.complain("Play has stopped. To go on all the same, run this again with --acknowledge.")
    return _CHEATED if isinstance(stop, CheatingError) else _SURPRISED


def _take_leave(sitting: Sitting) -> None:
    client, screen = sitting.client, sitting.screen
    if not client.journal_path.stat().st_size:
        return
    screen.say()
    if sitting.rounds:
        screen.say(sitting.summary(), "bold")
    if hasattr(sitting, "table") and sitting.open_round:
        screen.say(f"Your round is unfinished. Resume it with --table {sitting.table.info.id}.", "yellow")
    screen.say("Check the journal yourself, offline:")
    screen.say(shlex.join(["cutcard-verify", "--key", _short(client.key_path), _short(client.journal_path)]))


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
