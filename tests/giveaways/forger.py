"""Honest and forged draws, with their right verdicts.

`python -m tests.giveaways.forger FOLDER` writes them as vectors, signed by a key that is then forgotten.
"""

import json
import sys
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

from cutcard_verify.protocol.encoding import digest, hash_text
from tests.giveaways.support import winners_by_the_manual
from tests.verifier.house import house
from tests.verifier.running import as_lines

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
# As drand published them. Round 1000 appeared at 2023-08-23T15:59:24Z.
ROUND_1000 = (
    "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39"
)
ROUND_42 = "95a9f9f5b231b7714de1553105d8ffdf3dcda24cfdb1e689319bccf79a9c8ce430a91b811fbfaf763900bc998b5d686a"

DRAW, SEED = "draw_1", "5e" * 32
TICKETS = {
    "plr_a": "100",
    "plr_b": "0.000000000000000000000000000000000001",
    "plr_c": "62.5",
    "plr_d": "37.5",
}
ENTRIES = sorted(
    [sha256(f"{DRAW}:{player}".encode()).hexdigest()[:16], each] for player, each in TICKETS.items()
)


def at(time):
    return f"2023-08-23T{time}Z"


def sign(kind, **members):
    return house().sign(f"cutcard.draw-{kind}.v1", {"house": "demo-1", "draw": DRAW} | members)


def draw(beacon=False, entries=ENTRIES, page_size=3, opening=(), listing=(), result=()):
    """The opening, the list, the result and the pages. All that follows a change is made to fit it."""
    terms = {
        "time": at("00:00:00.000"),
        "start": at("00:00:00.001"),
        "end": at("14:00:00.000"),
        "seed_hash": hash_text(SEED),
        "currency": "USDT",
        "prizes": ["250", "100"],
        "beacon": {"chain": QUICKNET, "round": 1000} if beacon else None,
    } | dict(opening)
    opened = sign("opening", **terms)
    pages = [
        sign("page", time=at("14:00:05.000"), entries=entries[first : first + page_size])
        for first in range(0, len(entries), page_size)
    ]
    whole, fraction = divmod(int(sum(Fraction(tickets) for _, tickets in entries) * 10**36), 10**36)
    facts = {
        "time": at("14:00:05.000"),
        "opening": digest(opened["statement"]),
        "pages": [digest(page["statement"]) for page in pages],
        "entrants": len(entries),
        "tickets": f"{whole}.{fraction:036d}".rstrip("0").rstrip("."),
        "beacon_round": 1000 if beacon else None,
    }
    listed = sign("list", **facts | dict(listing))
    outcome = {
        "time": at("15:59:24.000"),
        "epoch": "2023-01-01T00:00:00.000Z",
        "list": digest(listed["statement"]),
        "seed": SEED,
        "beacon_signature": ROUND_1000 if beacon else None,
    } | dict(result)
    names = winners_by_the_manual(entries, outcome["seed"], outcome["beacon_signature"], len(terms["prizes"]))
    winners = [{"pseudonym": name, "withheld": False} for name in names]
    return [opened, listed, sign("result", **{"winners": winners} | outcome), *pages]


def edited(lines, index, **changes):
    line = lines[index] | {"statement": lines[index]["statement"] | changes}
    return [*lines[:index], line, *lines[index + 1 :]]


def cases():
    """Each name with its lines, its errors and its warnings, for a verifier that checks the beacon."""
    plain, mixed, no_beacon = draw(), draw(beacon=True), ["draw-no-beacon"]
    first, second = plain[2]["statement"]["winners"]
    cancellation = sign("cancellation", time=at("10:00:00.000"), opening=digest(plain[0]["statement"]))
    early_round, richer = (
        {"beacon": {"chain": QUICKNET, "round": 42}},
        [[ENTRIES[0][0], "9000"], *ENTRIES[1:]],
    )
    later_epoch, withheld = {"epoch": at("15:00:00.000")}, {"winners": [first | {"withheld": True}, second]}
    warned = {
        "honest": (mixed, []),
        "honest-no-beacon": (plain, no_beacon),
        "honest-nobody": (draw(entries=[]), no_beacon),
        "honest-more-prizes-than-entrants": (draw(opening={"prizes": ["1"] * 5}), no_beacon),
        "unfinished": (mixed[:2] + mixed[3:], ["draw-unfinished"]),
        "late": (draw(True, opening=early_round, listing={"time": at("14:59:24.000")}), ["draw-late"]),
        "withheld": (draw(result=withheld), [*no_beacon, "draw-withheld"]),
        "cancelled": ([plain[0], cancellation], ["draw-cancelled"]),
        "restored": ([*plain, draw(result=later_epoch)[2]], [*no_beacon, "draw-restored"]),
    }
    failed = {
        "edited-seed": (edited(plain, 2, seed="00" * 32), ["signature"]),
        "edited-winner": (edited(plain, 2, winners=[second, first]), ["signature"]),
        "edited-beacon": (edited(mixed, 2, beacon_signature=ROUND_42), ["signature"]),
        "edited-page": (edited(plain, 3, entries=richer[:3]), ["link", "signature"]),
        "replaced-page": ([*plain[:3], *draw(entries=richer)[3:]], ["link"]),
        "missing-opening": (plain[1:], ["link"]),
        "missing-list": (plain[:1] + plain[2:], ["link"]),
        "other-seed": (draw(result={"seed": "00" * 32}), ["draw-seed"]),
        "other-beacon": (draw(True, result={"beacon_signature": ROUND_42}), ["draw-beacon"]),
        "beacon-left-out": (draw(True, result={"beacon_signature": None}), ["draw-beacon"]),
        "beacon-dropped": (draw(opening=early_round), ["draw-beacon"]),
        "other-winner": (draw(result={"winners": [second, first]}), ["draw-winners"]),
        "winner-left-out": (draw(result={"winners": [first]}), ["draw-winners"]),
        "list-out-of-order": (draw(entries=ENTRIES[::-1]), ["draw-list"]),
        "listed-twice": (draw(entries=[*ENTRIES[:3], *ENTRIES[2:]]), ["draw-list"]),
        "wrong-total": (draw(listing={"tickets": "200"}), ["draw-list"]),
        "opened-late": (draw(opening={"time": at("00:00:00.001")}), ["draw-time"]),
        "round-within-the-day": (draw(True, opening={"end": at("15:59:24.000")})[:1], ["draw-time"]),
        "list-before-the-end": (draw(listing={"time": at("13:59:59.999")}), ["draw-time"]),
        "list-after-its-round": (draw(True, listing={"time": at("15:59:24.000")}), ["draw-time"]),
        "late-without-notice": (
            draw(True, opening=early_round, listing={"time": at("14:59:24.001")}),
            ["draw-time"],
        ),
        "result-before-its-round": (draw(True, result={"time": at("15:59:23.999")}), ["draw-time"]),
        "two-openings": ([*plain, draw(opening={"prizes": ["1"]})[0]], ["fork"]),
        "two-lists": ([*plain, *draw(entries=richer)[1::2]], ["fork"]),
        "two-results": ([*plain, draw(result=withheld)[2]], ["fork"]),
        "two-outcomes": ([*plain, draw(result=later_epoch | {"winners": [first]})[2]], ["fork"]),
        "result-of-another-list": ([*plain[:2], draw(entries=richer)[2], *plain[3:]], ["fork"]),
        "cancelled-when-frozen": ([*plain[:2], *plain[3:], cancellation], ["fork"]),
    }
    return {name: (lines, [], warnings) for name, (lines, warnings) in warned.items()} | {
        name: (lines, errors, None) for name, (lines, errors) in failed.items()
    }


def write_vectors(folder):
    folder.mkdir()
    (folder / "house.pem").write_text(house().pem)
    expected = {}
    for name, (lines, errors, warnings) in cases().items():
        (folder / f"{name}.jsonl").write_bytes(as_lines(lines))
        verdict = {"exit": 1, "errors": errors} if errors else {"exit": 0, "errors": [], "warnings": warnings}
        expected[f"{name}.jsonl"] = verdict
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    write_vectors(Path(sys.argv[1]))
