"""The verifier's rate against its floor, and its peak memory: python bench/verifier.py [PROOFS] [--signed]

The floor parses each line and checks its two new signatures, the acceptance and the receipt, on one core. In
a signed round it checks the player's too. The history is honest sealed rounds at all six tables in turn,
signed with RSA-3072. Each run has a fresh process, whose own start-up is left out, and the runs take turns so
that a busy machine slows them alike.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import os
import resource
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import rsa

from cutcard.client.secrets import PlayerKey
from cutcard_verify import cli
from cutcard_verify.command import workers
from cutcard_verify.games.odds import best_decision
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.shipped import SHIPPED_RULES
from cutcard_verify.protocol import signatures, statements
from cutcard_verify.protocol.cut import cut, deck_hash
from cutcard_verify.protocol.encoding import (
    COIN,
    Json,
    digest,
    format_amount,
    format_amounts,
    format_time,
    hash_text,
)
from cutcard_verify.protocol.player_signatures import is_signed_by_player


def honest_proofs(key: rsa.RSAPrivateKey, table: str, player: PlayerKey | None) -> Iterator[Json]:
    game, fingerprint = read_rules(SHIPPED_RULES[table]), signatures.fingerprint(key.public_key())
    seat = {"house": "bench", "epoch": format_time(0), "player": "bench", "table": table}

    def stamped(kind: str, **members: object) -> Json:
        return {"type": kind, "time": format_time(time.time_ns() // 10**6), **members}

    def signed(kind: str, **members: object) -> Json:
        statement = stamped(kind, key=fingerprint, **members)
        return {"statement": statement, "signature": signatures.sign(key, statement).hex()}

    def commit(number: int, previous: str | None) -> tuple[str, list[str], Json]:
        salt, deck = secrets.token_hex(32), secrets.SystemRandom().sample(game.deck, len(game.deck))
        members = {"rules": digest(game.document), "deck_hash": deck_hash(salt, " ".join(deck))}
        return salt, deck, signed(statements.COMMITMENT, **seat, **members, number=number, previous=previous)

    salt, deck, commitment = commit(1, None)
    while True:
        seed, bets = secrets.token_hex(16), {"ante": (1 + secrets.randbelow(100)) * COIN // 4}
        terms = {"commitment": digest(commitment["statement"]), "currency": "USDT"}
        offer = {**terms, "bets": format_amounts(bets), "client_seed_hash": hash_text(seed)}
        parts: Json = {"type": statements.PROOF, "rules": game.document, "commitment": commitment}
        if player:
            offer["reserved"] = format_amount(bets["ante"])
            parts["bet"] = player.sign({"type": statements.BET, **offer, "nonce": secrets.token_hex(16)})
            acceptance = signed(statements.ACCEPTANCE_V2, **offer, bet=digest(parts["bet"]))
        else:
            acceptance = signed(statements.ACCEPTANCE, **offer)
        cards = cut(deck, salt, seed)
        decision = best_decision(game, game.shown(cards)) if game.choices(cards, bets) else None
        bets = game.place(bets, decision) if decision else bets
        settlement = game.settle(cards, bets, decision, "USDT")
        record = stamped(
            statements.RECORD, **terms, acceptance=digest(acceptance["statement"]), ending="settled"
        )
        record |= {"salt": salt, "deck": " ".join(deck), "client_seed": seed, "decision": decision}
        record |= {"dealt": " ".join(settlement.dealt), "bets": format_amounts(bets)}
        record |= {"returns": format_amounts(settlement.returns)}
        if player:
            choice = _signed_decision(player, record, game.shown(cards))
            parts |= {"type": statements.PROOF_V2, "decision": choice}
            record |= {"type": statements.RECORD_V2, "signed_decision": choice and digest(choice)}
        salt, deck, receipt = commit(commitment["statement"]["number"] + 1, digest(record))
        yield parts | {"acceptance": acceptance, "record": record, "receipt": receipt}
        commitment = receipt


def _signed_decision(player: PlayerKey, record: Json, shown: list[str]) -> Json | None:
    if record["decision"] is None:
        return None
    statement = {"type": statements.DECISION, "acceptance": record["acceptance"], "dealt": " ".join(shown)}
    return player.sign(statement | {"decision": record["decision"], "amount": record["bets"].get("raise")})


def write_history(pem: Path, proofs: Path, count: int, *, signed: bool = False) -> None:
    key = rsa.generate_private_key(65537, 3072)
    pem.write_text(signatures.public_pem(key.public_key()))
    player = PlayerKey(secrets.token_bytes(32)) if signed else None
    seats = [honest_proofs(key, table, player) for table in SHIPPED_RULES]
    with proofs.open("w") as out:
        for index in range(count):
            print(json.dumps(next(seats[index % len(seats)]), separators=(",", ":")), file=out)


def floor(pem: Path, proofs: Path) -> None:
    key = signatures.load_public_key(pem.read_text())
    with proofs.open() as lines:
        for proof in map(json.loads, lines):
            verdicts = [signatures.is_signed_by(key, proof[role]) for role in ("acceptance", "receipt")]
            verdicts += [is_signed_by_player(proof[role]) for role in ("bet", "decision") if proof.get(role)]
            if not all(verdicts):
                raise RuntimeError("a signature in the honest history does not verify")


def verifier(pem: Path, proofs: Path, *options: str) -> None:
    with contextlib.redirect_stdout(io.StringIO()) as report:
        status = cli.main(["--strict", "--key", str(pem), *options, str(proofs)])
    if status != 0:
        raise RuntimeError(f"the honest history does not verify:\n{report.getvalue()}")


def measure(work: Callable[..., None], *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and the sum of the peak megabytes of this process and its workers."""
    started = time.perf_counter()
    work(*arguments)
    seconds = time.perf_counter() - started
    for worker in multiprocessing.active_children():
        worker.join()
    own, worker_peak = (
        resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    peak = own + workers.default_count() * worker_peak
    return seconds, peak * (1 if sys.platform == "darwin" else 1024) / 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure cutcard-verify against its floor.")
    parser.add_argument("proofs", type=int, nargs="?", default=5000)
    parser.add_argument("--turns", type=int, default=3, help="runs of each kind; the fastest counts")
    parser.add_argument("--signed", action="store_true", help="rounds that the player signs too")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        files = Path(folder, "house.pem"), Path(folder, "proofs.jsonl")
        write_history(*files, arguments.proofs, signed=arguments.signed)
        kinds = {
            "floor": (floor, *files),
            "--jobs 1": (verifier, *files, "--jobs=1"),
            "default": (verifier, *files),
        }
        turns = [
            [pool.submit(measure, *call).result() for call in kinds.values()] for _ in range(arguments.turns)
        ]
    best = dict(zip(kinds, map(min, zip(*turns, strict=True)), strict=True))
    print(f"{arguments.proofs:,} proofs{' of signed rounds' * arguments.signed}, {os.cpu_count()} cores")
    for kind, (seconds, megabytes) in best.items():
        rate, ratio = arguments.proofs / seconds, best["floor"][0] / seconds
        print(f"{kind:10}{rate:8,.0f} proofs a second   {ratio:.2f} of the floor   peak {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
