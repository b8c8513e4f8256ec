"""The `cutcard-verify` command. It makes no connection, and ends with a status, never a traceback."""

import argparse
import io
import json
import os
import re
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from cutcard_verify import __version__
from cutcard_verify.checks import Keyring, Proof
from cutcard_verify.command import report, workers
from cutcard_verify.command.explain import explain
from cutcard_verify.command.reading import Damage, decoded, read_keys, read_proof_file
from cutcard_verify.command.terminal import Progress, buffer_stdout, silence_stdout, write_lines
from cutcard_verify.history.findings import Findings, Place
from cutcard_verify.history.judge import Judge

_WRONG_CALL = 2
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    buffer_stdout()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_intermixed_args(argv)
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        write_lines(["cutcard-verify: interrupted, with no verdict"], sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        silence_stdout()
        return _BROKEN_PIPE
    except (OSError, sqlite3.Error) as error:
        write_lines([f"cutcard-verify: could not write the report or a temporary file: {error}"], sys.stderr)
        silence_stdout()
        return _WRONG_CALL


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cutcard-verify",
        description="Check, offline, that a Cutcard house dealt and paid as it promised.",
        epilog="Exit status: 0 all holds; 1 a check failed; 2 a wrong call, or unreadable or empty input; "
        "130 Ctrl-C; 141 a closed pipe.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "files",
        metavar="FILE",
        nargs="+",
        help="proofs and signed statements, judged together; - is standard input",
    )
    parser.add_argument(
        "--key",
        metavar="PEM",
        type=Path,
        action="append",
        required=True,
        help="a file with one or more of the house's public keys to trust; may be repeated",
    )
    parser.add_argument(
        "--player-key",
        metavar="HEX",
        type=_player_key,
        action="append",
        default=[],
        help="your public play key: a bet that another key signed fails; may be repeated",
    )
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--player",
        metavar="ID",
        type=_player,
        help="your player id, or a pseudonym: find its tickets in each giveaway draw",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        choices=range(1, workers.MAXIMUM_WORKERS + 1),
        default=workers.default_count(),
        help="processes that check a long history; by default, one for each core",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the findings as one JSON object")
    output.add_argument("--explain", action="store_true", help="walk through each proof, card by card")
    return parser


def _player(typed: str) -> str:
    if not (typed.isascii() and typed.strip()):
        raise argparse.ArgumentTypeError("give a player's id or a pseudonym, as the house spells it")
    return typed.strip().lower()


def _player_key(typed: str) -> str:
    key = typed.strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", key):
        # What was typed may be a secret, so it is not quoted.
        raise argparse.ArgumentTypeError("give a public play key, which is 64 hex digits, and never a secret")
    return key


def _run(arguments: argparse.Namespace) -> int:
    findings = Findings()
    keyring = _read_keyring(arguments.key, findings)
    if not findings.unreadable:
        findings = _judge_files(arguments, keyring)
    status = findings.exit_status(strict=arguments.strict)
    if arguments.json:
        print(json.dumps(report.as_json(findings, status)), flush=True)
    else:
        write_lines(report.as_text(findings, status), sys.stdout)
    return status


def _read_keyring(paths: list[Path], findings: Findings) -> Keyring:
    keys = []
    for path in paths:
        try:
            keys += read_keys(path)
        except (OSError, ValueError) as error:
            findings.add_unreadable(Place(str(path), 0), f"--key: {_reason(error)}")
    return Keyring(keys)


def _judge_files(arguments: argparse.Namespace, keyring: Keyring) -> Findings:
    explaining = arguments.explain
    observer = _print_explanation if explaining else None
    with (
        closing(Judge(keyring, observer, player=arguments.player, player_keys=arguments.player_key)) as judge,
        closing(Progress(enabled=sys.stderr.isatty() and not explaining)) as progress,
    ):
        names = dict.fromkeys(arguments.files)
        lines = (line for name in names for line in _read_file(name, judge.findings, progress))
        for place, value in workers.prechecked(lines, keyring, 1 if explaining else arguments.jobs):
            judge.add(place, value)
        return judge.finish()


def _read_file(name: str, findings: Findings, progress: Progress) -> Iterator[workers.Line]:
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as source, decoded(source) as stream:
            size = os.fstat(source.fileno()).st_size if source.seekable() else 0
            for line, value in read_proof_file(stream):
                if isinstance(value, Damage):
                    findings.add_unreadable(Place(name, line), value.message)
                else:
                    yield Place(name, line), value
                if progress.is_due():
                    progress.draw(findings.proofs, min(source.tell() / size, 1) if size else None)
    except (OSError, UnicodeError) as error:
        findings.add_unreadable(Place(name, 0), _reason(error))


def _print_explanation(place: Place, proof: Proof, failure: tuple[str, str] | None) -> None:
    write_lines(explain(place, proof, failure), sys.stdout)


def _reason(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "the file is cut short, or is not UTF-8 or UTF-16 text"
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
