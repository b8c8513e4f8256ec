"""Reads a stalled round from a published file. Anybody may have written the file, so nothing is believed."""

from dataclasses import dataclass
from pathlib import Path

from cutcard.client.errors import ClientError
from cutcard_verify.checks import CheckError, Keyring, UnreadableError
from cutcard_verify.checks.consent import check_accepted_bet
from cutcard_verify.checks.errors import require_shape
from cutcard_verify.command.reading import Damage, decoded, read_values
from cutcard_verify.protocol import schema
from cutcard_verify.protocol.encoding import Json, digest, hash_text
from cutcard_verify.protocol.statements import ACCEPTANCE_V2, BET, COMMITMENT, RELAY

_LARGEST_FILE_BYTES = 64 * 2**20
_SHAPES = {
    COMMITMENT: schema.SIGNED[COMMITMENT],
    ACCEPTANCE_V2: schema.SIGNED[ACCEPTANCE_V2],
    BET: schema.PLAYER_SIGNED[BET],
    RELAY: schema.UNSIGNED[RELAY],
}
_HASH_DIGITS_IN_A_ROUND_ID = 24


@dataclass(frozen=True)
class StalledRound:
    url: str
    id: str
    seed: str
    commitment: Json
    bet: Json
    acceptance: Json
    decision: Json | None

    def check(self, keyring: Keyring) -> None:
        """The house answers a made-up round with `not-found`, which must not pass for a refusal."""
        try:
            keyring.check_statement(self.commitment, COMMITMENT)
            keyring.check_statement(self.acceptance, ACCEPTANCE_V2)
        except CheckError as error:
            raise ClientError(f"This file is not signed by this house: {error}.") from None
        try:
            check_accepted_bet(self.bet, self.acceptance["statement"])
        except CheckError as error:
            raise ClientError(f"No relay is needed, since cutcard-verify shows it: {error}.") from None


def read_stalled_round(path: Path) -> StalledRound:
    lines = _read_lines(path)
    if not lines[RELAY]:
        raise ClientError(f"{path} has no relay line. Only a signed round that is unfinished has one.")
    if len(lines[RELAY]) > 1:
        raise ClientError(f"{path} has {len(lines[RELAY])} relay lines. Give each round a file of its own.")
    (relay,) = lines[RELAY].values()
    commitments = {digest(signed["statement"]): signed for signed in lines[COMMITMENT].values()}
    for acceptance in lines[ACCEPTANCE_V2].values():
        terms = acceptance["statement"]
        commitment, bet = commitments.get(terms["commitment"]), lines[BET].get(terms["bet"])
        is_sealed_with_it = terms["client_seed_hash"] == hash_text(relay["client_seed"])
        if commitment and bet and is_sealed_with_it and _round_id(commitment) == relay["round"]:
            return StalledRound(
                relay["url"],
                relay["round"],
                relay["client_seed"],
                commitment,
                bet,
                acceptance,
                relay["signed"],
            )
    raise ClientError(f"{path} lacks the commitment, bet and acceptance that go with its round and seed.")


def _round_id(commitment: Json) -> str:
    return f"rnd_{commitment['statement']['deck_hash'][:_HASH_DIGITS_IN_A_ROUND_ID]}"


def _read_lines(path: Path) -> dict[str, dict[str, Json]]:
    """The lines that a relay needs, by type and then by digest."""
    lines: dict[str, dict[str, Json]] = {kind: {} for kind in _SHAPES}
    try:
        if path.stat().st_size > _LARGEST_FILE_BYTES:
            raise ClientError(f"{path} is over 64 MiB, which no file of evidence is.")
        with path.open("rb") as source, decoded(source) as stream:
            for number, line in read_values(stream):
                if kind := _needed_type(line, f"{path}, line {number}"):
                    lines[kind][digest(line)] = line
    except OSError as error:
        raise ClientError(f"Cannot read {path}: {error.strerror}.") from None
    return lines


def _needed_type(line: Json | Damage, place: str) -> str | None:
    if isinstance(line, Damage):
        raise ClientError(f"{place}: {line.message}.")
    statement = line.get("statement")
    kind = str((statement if isinstance(statement, dict) else line).get("type"))
    if kind not in _SHAPES:
        return None
    try:
        require_shape(_SHAPES[kind], line)
    except UnreadableError as error:
        raise ClientError(f"{place}: {error}.") from None
    return kind
