"""One JSON Lines file that the verifiers read, and that the player can publish.

Its first line is the player's own unsigned account. It holds no secret, and no seed that was never sent.
"""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from cutcard.client import files
from cutcard.client.journal import Journal, Seat
from cutcard_verify.checks import Keyring
from cutcard_verify.history.findings import Findings, Place
from cutcard_verify.history.judge import Judge
from cutcard_verify.protocol.encoding import Json, canonical
from cutcard_verify.protocol.statements import EVIDENCE, RELAY

_UNPROVED = "Signatures cannot show this fault."
_LONGEST_QUOTE = 200_000


def signed_lines(journal: Journal, seat: Seat) -> list[Json]:
    """What has been signed for a seat's current deck."""
    wager = seat.wager
    of_wager = [wager.bet, wager.acceptance, journal.signed_decision(wager)] if wager else []
    return [seat.commitment, *filter(None, of_wager)]


def relay_line(journal: Journal, seat: Seat, url: str) -> Json | None:
    """With it anybody can hand in a signed round's seed and decision."""
    wager = seat.wager
    if not (wager and wager.bet and wager.seed and (wager.seed_sent or wager.shown)):
        return None
    signed = journal.signed_decision(wager)
    return {"type": RELAY, "url": url, "round": wager.round, "client_seed": wager.seed, "signed": signed}


def describe_seat(seat: Seat) -> Json:
    saved = asdict(seat)
    if seat.wager and not seat.wager.seed_sent:
        saved["wager"]["seed"] = None
    return saved


def quote_replies(replies: Json) -> dict[str, str]:
    """As text, so that nothing that the house sends can make the file unreadable."""
    return {name: json.dumps(reply)[:_LONGEST_QUOTE] for name, reply in replies.items()}


def write_evidence(path: Path, code: str, summary: str, seen: Json, lines: list[Json], keys: Keyring) -> None:
    if not verify(lines, keys).errors:
        summary = f"{_UNPROVED} {summary}"
    first = json.dumps({"type": EVIDENCE, "summary": summary, "code": code, "seen": seen}).encode()
    with files.replacing(path) as draft:
        draft.writelines(line + b"\n" for line in [first, *dict.fromkeys(map(canonical, lines))])


def verify(lines: list[Json], keys: Keyring) -> Findings:
    with closing(Judge(Keyring(keys.keys))) as judge:
        for number, line in enumerate(lines, 1):
            judge.add(Place("evidence", number), line)
        return judge.finish()
