"""One run of `cutcard play`, from connecting to the exit status."""

import shlex
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cutcard.client import CheatingError, Client, ClientError, StoppedError, UnreachableError
from cutcard.client.files import set_aside
from cutcard.client.pins import DEMO_RESET
from cutcard.terminal.account import warn_of_key_change
from cutcard.terminal.joining import Entrance, connect
from cutcard.terminal.prompts import converse
from cutcard.terminal.screen import Screen
from cutcard.terminal.sitting import Sitting
from cutcard.terminal.statements import save_evidence, show_signed_balances

FAILED, CHEATED, _SURPRISED, _INTERRUPTED = 1, 3, 4, 130


@dataclass(frozen=True, repr=False)
class Visit:
    entrance: Entrance
    acknowledge: bool
    table: str
    currency: str
    stakes: dict[str, str | None]
    seal: bool
    auto: int | None
    evidence: Path | None


def run(visit: Visit) -> int:
    screen, sitting = Screen(), None
    try:
        if client := _connect_afresh_if_asked(visit, screen):
            with client:
                sitting = Sitting(client, screen, visit.currency, seal=visit.seal)
                _play_or_note_stall(visit, sitting)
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
        return FAILED
    finally:
        if sitting:
            _take_leave(sitting)
    return 0


def _connect_afresh_if_asked(visit: Visit, screen: Screen) -> Client | None:
    try:
        return connect(visit.entrance, screen)
    except StoppedError as stop:
        if not (visit.acknowledge and stop.code == DEMO_RESET):
            raise
        screen.say(f"The old journals are kept in {_short(set_aside(stop.evidence.parent))}.", "yellow")
    return connect(visit.entrance, screen)


def _play_or_note_stall(visit: Visit, sitting: Sitting) -> None:
    try:
        _play(visit, sitting)
    except UnreachableError:
        with suppress(ClientError):  # No signed round is waiting on the house.
            evidence = sitting.client.write_evidence(sitting.table_id or visit.table)
            sitting.screen.say("If the house stays silent, publish this file. Anybody can then hand it in:")
            sitting.screen.say(shlex.join(["cutcard", "relay", _short(evidence)]))
        raise


def _play(visit: Visit, sitting: Sitting) -> None:
    client, screen = sitting.client, sitting.screen
    screen.say(f"House {client.house}{' (play money)' * client.house.startswith('demo-')}", "bold")
    if client.test_nets:
        screen.say("Test nets: coins here have no value. Never send real ones.", "bold yellow")
    screen.say(f"Player {client.player}")
    if client.first_use:
        screen.say("First visit. Compare the key now pinned with the one the operator publishes:", "yellow")
        for fingerprint in client.pinned_keys:
            screen.say(f"  {fingerprint}", "yellow")
    warn_of_key_change(client, screen)
    if visit.acknowledge:
        client.acknowledge()
    if visit.evidence:
        save_evidence(client, screen, visit.evidence)
        sitting.evidence = visit.evidence
        return
    sitting.sit(visit.table)
    sitting.choose_currency(sitting.currency)
    sitting.stakes = sitting.with_stakes(visit.stakes)
    if balance := sitting.balances().get(sitting.currency):
        screen.say(f"  Balance: {balance.available:f} {sitting.currency}")
    sitting.show_inclusion()
    if visit.auto:
        sitting.play_best(visit.auto)
    else:
        with suppress(EOFError):
            converse(sitting)
    screen.say()
    show_signed_balances(client, screen)
    sitting.show_inclusion()


def _report_stop(stop: StoppedError, screen: Screen, sitting: Sitting | None) -> int:
    screen.complain(f"cutcard: {stop}")
    if stop.code == DEMO_RESET:
        screen.complain("Run this again with --acknowledge, which does that for you.")
    elif sitting:
        screen.complain("Play has stopped. To go on all the same, run this again with --acknowledge.")
    return CHEATED if isinstance(stop, CheatingError) else _SURPRISED


def _take_leave(sitting: Sitting) -> None:
    client, screen = sitting.client, sitting.screen
    files = [client.journal_path, *filter(None, [sitting.evidence])]
    if not any(path.stat().st_size for path in files):
        return
    screen.say()
    if sitting.rounds:
        screen.say(sitting.summary(), "bold")
    if sitting.table_id and sitting.open_round:
        screen.say(f"Your round is unfinished. Resume it with --table {sitting.table_id}.", "yellow")
    screen.say("Check the journal yourself, offline:")
    keys = ["--key", _short(client.key_path), *(["--player-key", client.play_key] if client.play_key else [])]
    screen.say(shlex.join(["cutcard-verify", *keys, *map(_short, files)]))


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
