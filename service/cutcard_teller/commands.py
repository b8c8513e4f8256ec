"""`cutcard-teller`. Every expected failure is one line and the exit status 1."""

import getpass
import json
import logging
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from cutcard.client.errors import ClientError
from cutcard.client.phrase import PhraseError, new_phrase, read_phrase
from cutcard_teller import screening, transfers
from cutcard_teller.chain import TroubleError
from cutcard_teller.keys import load_phrase, require_long_enough, save_phrase, seed_of
from cutcard_teller.opening import initialise, open_house, open_state, open_teller
from cutcard_teller.outcomes import reconcile_commands
from cutcard_teller.running import run_until_stopped
from cutcard_teller.settings import Settings, read_settings
from cutcard_teller.state import SetupError, now
from cutcard_teller.teller import REPORT_EVERY_MS
from cutcard_verify.command.terminal import printable
from cutcard_verify.protocol.encoding import Json, format_amount, parse_time

SettingsPath = Annotated[
    Path, typer.Option("--settings", envvar="CUTCARD_TELLER_SETTINGS", help="The settings file.")
]
_DEFAULT_PATH = Path("teller.toml")
_STALE_AFTER_MS = 3 * REPORT_EVERY_MS

# Typer's own tracebacks can show local variables, which here include keys.
commands = typer.Typer(
    name="cutcard-teller",
    help="Credits a Cutcard house's deposits and pays its withdrawals.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@commands.command()
def init(
    path: SettingsPath = _DEFAULT_PATH,
    from_phrase: Annotated[
        bool, typer.Option("--from-phrase", help="Read the phrase of your backup from standard input.")
    ] = False,
) -> None:
    """Make the keys and the state where they are missing, and check each node. Safe to repeat."""
    settings = read_settings(path)
    settings.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _alone(settings):
        phrase, is_new = _phrase_to_use(settings, from_phrase)
        seed = seed_of(phrase) if phrase else None
        is_first = not settings.state_path.exists()
        try:
            networks = {name: _initialise(settings, name, seed, is_new) for name in settings.chains}
            if phrase and not settings.keys_path.exists():
                save_phrase(settings.keys_path, phrase, settings.passphrase())
        except BaseException:
            if is_first:  # It holds nothing but its tie to keys that were not kept.
                settings.state_path.unlink(missing_ok=True)
            raise
    _print({"phrase": phrase, "networks": networks} if is_new else {"networks": networks})
    if is_new:
        typer.echo(
            "Write down the phrase and each start_height. The phrase alone spends every coin.", err=True
        )


def _phrase_to_use(settings: Settings, is_typed: bool) -> tuple[str | None, bool]:
    """The phrase, and whether it has just been made."""
    if settings.general.watch_only:
        if is_typed:
            raise SetupError("A teller that only watches takes no phrase.")
        return None, False
    passphrase = settings.passphrase()
    typed = _ask_for_phrase() if is_typed else None
    if settings.keys_path.exists():
        kept = load_phrase(settings.keys_path, passphrase)
        if typed not in (None, kept):
            raise SetupError(f"This is not the phrase in {settings.keys_path}, which has been left as it is.")
        return kept, False
    if settings.state_path.exists() and not typed:
        raise SetupError(
            f"{settings.folder} has a state but no keys. Run `cutcard-teller init --from-phrase`. "
            "If the first `init` was cut short before it printed a phrase, move the folder away instead."
        )
    require_long_enough(passphrase)
    return typed or new_phrase(), typed is None


def _ask_for_phrase() -> str:
    return read_phrase(getpass.getpass("Phrase: ") if sys.stdin.isatty() else sys.stdin.read())


def _initialise(settings: Settings, network: str, seed: bytes | None, is_new_seed: bool) -> Json:
    try:
        return initialise(settings, network, seed, is_new_seed)
    except TroubleError as trouble:
        raise SetupError(f"{network}: {trouble}") from None


@commands.command()
def run(path: SettingsPath = _DEFAULT_PATH) -> None:
    """Credit deposits and pay withdrawals, until SIGTERM or Ctrl-C."""
    settings = read_settings(path)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("cutcard_teller").setLevel(logging.INFO)
    is_watch_only = settings.general.watch_only
    seed = None if is_watch_only else seed_of(load_phrase(settings.keys_path, settings.passphrase()))
    with ExitStack() as stack:
        tellers = [
            stack.enter_context(closing(open_teller(settings, name, seed))) for name in settings.chains
        ]
        with _alone(settings):
            run_until_stopped(tellers, settings.general)


@commands.command()
def status(path: SettingsPath = _DEFAULT_PATH) -> None:
    """Show how each network stands. The exit status is 0 only if all are ready, with no alert.

    network_fees is what has been paid since the teller's state was made.
    """
    settings = read_settings(path)
    networks = {}
    for network in settings.chains:
        with closing(open_state(settings, network)) as state:
            last = state.fact("status") or {"ready": False, "alerts": [], "time": None}
            if last["time"] is None or now() - parse_time(last["time"]) > _STALE_AFTER_MS:
                silent = {"code": "teller-silent", "message": "No pass has ended in the last three minutes."}
                last |= {"ready": False, "alerts": [silent, *last["alerts"]]}
            networks[network] = last | {
                "start_height": state.start_height,
                "network_fees": format_amount(state.fees()),
            }
    _print({"networks": networks})
    if not all(each["ready"] and not each["alerts"] for each in networks.values()):
        raise typer.Exit(1)


@commands.command()
def allow(
    withdrawal: Annotated[str, typer.Argument(help="Its id, from the alert.")],
    path: SettingsPath = _DEFAULT_PATH,
) -> None:
    """Let the teller pay one withdrawal that it holds back for its signature, a cap or a restore."""
    settings = read_settings(path)
    with closing(open_state(settings, next(iter(settings.chains)))) as state:
        typer.echo(f"Allowed: {printable(screening.allow(state, withdrawal.strip()))}")


@commands.command()
def give_up(
    transfer: Annotated[str, typer.Argument(help="Its id, from the alert `transfer-stranded`.")],
    path: SettingsPath = _DEFAULT_PATH,
) -> None:
    """End a stranded transfer as failed. If its coin then comes back, the player may be paid twice."""
    settings, transfer = read_settings(path), transfer.strip()
    for network in settings.chains:
        with closing(open_state(settings, network)) as state:
            if transfers.give_up(state, transfer):
                typer.echo(f"The next pass ends {printable(transfer)} as failed, if it is still stranded.")
                return
    raise SetupError(f"The teller has no transfer {transfer} under way.")


@commands.command()
def reconcile(path: SettingsPath = _DEFAULT_PATH) -> None:
    """After a restore of the house, print the commands that record the payouts that it lacks."""
    settings = read_settings(path)
    for network in settings.chains:
        with closing(open_state(settings, network)) as state, closing(open_house(settings, state)) as house:
            house.greet()
            for command in reconcile_commands(state, house):
                typer.echo(printable(command))


@commands.command("phrase")
def show_phrase(path: SettingsPath = _DEFAULT_PATH) -> None:
    """Print the phrase from which every key comes, to back it up."""
    settings = read_settings(path)
    typer.echo(load_phrase(settings.keys_path, settings.passphrase()))


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    try:
        lock = FileLock(settings.folder / "lock", mode=0o600).acquire(timeout=0)
    except Timeout:
        raise SetupError(f"Another teller is using {settings.folder}. Stop that one first.") from None
    with lock:
        yield


def _print(document: Json) -> None:
    typer.echo(json.dumps(document, indent=2))


def main() -> None:
    try:
        commands()
    except (SetupError, TroubleError, ClientError, PhraseError, OSError, sqlite3.Error) as error:
        typer.echo(f"cutcard-teller: {printable(str(error))}", err=True)
        raise SystemExit(1) from None
