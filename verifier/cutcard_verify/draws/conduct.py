"""Checks the house's conduct in one draw, whose statements are authentic and name each other."""

from collections.abc import Sequence

from cutcard_verify.checks.errors import CheckError
from cutcard_verify.draws import beacon
from cutcard_verify.draws.drum import Drum
from cutcard_verify.draws.pages import Pages
from cutcard_verify.draws.tickets import parse_tickets
from cutcard_verify.protocol.encoding import Json, hash_text, parse_time


def _require(holds: bool, code: str, message: str) -> None:
    if not holds:
        raise CheckError(code, message)


def check_opening(opening: Json) -> None:
    signed, start, end = (parse_time(opening[name]) for name in ("time", "start", "end"))
    _require(signed < start, "draw-time", "the opening was not signed before its day began")
    _require(start < end, "draw-time", "the day does not end after it starts")
    if opening["beacon"]:
        appears = beacon.round_time(opening["beacon"]["round"])
        _require(end < appears, "draw-time", "the opening names a round that comes before its day is over")


def is_late(opening: Json, listing: Json) -> bool:
    return bool(opening["beacon"]) and listing["beacon_round"] != opening["beacon"]["round"]


def check_list_time(opening: Json, listing: Json) -> None:
    signed, number = parse_time(listing["time"]), listing["beacon_round"]
    _require(parse_time(opening["end"]) <= signed, "draw-time", "the list was signed before its day was over")
    agrees = (number is None) == (opening["beacon"] is None)
    _require(agrees, "draw-beacon", "the list and the opening disagree on whether there is a beacon")
    if number is not None:
        notice = beacon.round_time(number) - signed
        _require(notice > 0, "draw-time", "the list was not signed before its beacon round")
        is_enough = notice >= beacon.NOTICE_MS or not is_late(opening, listing)
        _require(is_enough, "draw-time", "the list names a new round that is less than an hour ahead")


def check_entries(listing: Json, pages: Pages) -> list[int]:
    """Gives each page's shares."""
    page_shares, entrants, previous = [], 0, ""
    for page in listing["pages"]:
        shares = []
        for name, tickets in pages[page]:
            _require(previous < name, "draw-list", f"{name} is listed twice, or out of order")
            shares.append(parse_tickets(tickets))
            previous = name
        _require(all(shares), "draw-list", "an entrant is listed with no tickets")
        page_shares.append(sum(shares))
        entrants += len(shares)
    adds_up = (entrants, sum(page_shares)) == (listing["entrants"], parse_tickets(listing["tickets"]))
    _require(adds_up, "draw-list", "the pages do not add up to the list's entrants and tickets")
    return page_shares


def check_sources(opening: Json, listing: Json, result: Json, checks_beacon: bool) -> None:
    number, signature = listing["beacon_round"], result["beacon_signature"]
    earliest = beacon.round_time(number) if number else parse_time(listing["time"])
    _require(earliest <= parse_time(result["time"]), "draw-time", "the result predates its list or its round")
    is_committed = hash_text(result["seed"]) == opening["seed_hash"]
    _require(is_committed, "draw-seed", "the seed is not the one whose hash the opening holds")
    agrees = (number is None) == (signature is None)
    _require(agrees, "draw-beacon", "the result and the list disagree on whether there is a beacon")
    if number and checks_beacon:
        is_genuine = beacon.is_round_signature(beacon.PUBLIC_KEY, number, signature)
        _require(
            is_genuine, "draw-beacon", f"the beacon's signature is not that of quicknet's round {number}"
        )


def check_winners(prizes: int, listing: Json, result: Json, pages: Pages, page_shares: Sequence[int]) -> None:
    drum = Drum(result["seed"], result["beacon_signature"], page_shares)
    for page in drum.spins(prizes):
        drum.take(pages[listing["pages"][page]])
    named = [winner["pseudonym"] for winner in result["winners"]]
    _require(named == drum.winners, "draw-winners", f"the draw gives {', '.join(drum.winners) or 'nobody'}")
