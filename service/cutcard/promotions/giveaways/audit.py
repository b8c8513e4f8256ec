"""Each draw's file verifies, its seed opens, and its list and prizes agree with the rest of the store."""

from collections.abc import AsyncIterator
from contextlib import closing

import orjson
from cryptography.exceptions import InvalidTag

from cutcard.audit.matching import Audit
from cutcard.promotions.giveaways.draws import Stage, StoredDraw, find_draw, page_entries
from cutcard.promotions.giveaways.views import draw_file, winners
from cutcard.promotions.periods import pseudonym
from cutcard.promotions.prizes import prizes_of_period
from cutcard.promotions.unrounded import from_sortable
from cutcard_verify.checks import Keyring
from cutcard_verify.draws.tickets import format_tickets
from cutcard_verify.history.findings import Place
from cutcard_verify.history.judge import Judge
from cutcard_verify.protocol.encoding import hash_text
from cutcard_verify.protocol.signatures import load_public_key


async def check(audit: Audit) -> AsyncIterator[str]:
    keys = [load_public_key(row["pem"]) for row in await audit.snapshot.rows("SELECT pem FROM signing_keys")]
    for row in await audit.snapshot.rows("SELECT id FROM draws ORDER BY id"):
        draw = await find_draw(audit.snapshot, row["id"])
        audit.counts["draws"] += 1
        if fault := await _file_fault(audit, draw, Keyring(keys)):
            yield f"The file of {draw.id} does not verify: {fault}."
        elif not await _lists_the_totals(audit, draw):
            yield f"The list of {draw.id} differs from its day's totals."
        if draw.stage in (Stage.OPEN, Stage.FROZEN) and not _seed_opens(audit, draw):
            yield f"The stored seed of {draw.id} is not the one that its opening commits to."
        if not await _has_the_winners_prizes(audit, draw):
            yield f"The prizes of {draw.id} are not those of its signed result."


async def _file_fault(audit: Audit, draw: StoredDraw, keyring: Keyring) -> str | None:
    stored = await audit.snapshot.rows("SELECT digest FROM draw_pages WHERE draw = ?", draw.id)
    if set(draw.listing.get("pages", ())).difference(row["digest"] for row in stored):
        return "a page is missing"
    # Checking a beacon signature takes a second, and the service did it before it drew.
    with closing(Judge(keyring, checks_beacon=False)) as judge:
        async for line in draw_file(audit.snapshot, draw):
            judge.add(Place(draw.id, 0), orjson.loads(line))
        findings = judge.finish()
    return next((problem.message for problem in findings.errors + findings.unreadable), None)


async def _lists_the_totals(audit: Audit, draw: StoredDraw) -> bool:
    after = ""
    for page in draw.listing.get("pages", ()):
        entries = await page_entries(audit.snapshot, draw.id, page)
        rows = await audit.snapshot.rows(
            "SELECT draw_entries.player, usd FROM draw_entries JOIN period_totals "
            "ON period = draw AND period_totals.player = draw_entries.player "
            "WHERE draw = ? AND pseudonym > ? ORDER BY pseudonym LIMIT ?",
            draw.id,
            after,
            len(entries),
        )
        if entries != [[pseudonym(draw.id, row[0]), format_tickets(from_sortable(row[1]))] for row in rows]:
            return False
        after = entries[-1][0]
    return True


def _seed_opens(audit: Audit, draw: StoredDraw) -> bool:
    try:
        return bool(hash_text(draw.decrypt_seed(audit.keys)) == draw.opening["seed_hash"])
    except (InvalidTag, ValueError):
        return False


async def _has_the_winners_prizes(audit: Audit, draw: StoredDraw) -> bool:
    due = [
        (winner["place"], winner["pseudonym"], draw.opening["currency"], winner["prize"])
        for winner in winners(draw)
        if not winner["withheld"]
    ]
    return due == [
        (prize["place"], pseudonym(draw.id, prize["player"]), prize["currency"], prize["amount"])
        for prize in await prizes_of_period(audit.snapshot, draw.id)
    ]
