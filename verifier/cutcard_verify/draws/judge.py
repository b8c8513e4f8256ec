"""Gathers authentic statements by draw, in any order, then judges each draw once."""

from collections import defaultdict
from typing import NamedTuple

from cutcard_verify.checks.errors import CheckError
from cutcard_verify.draws import beacon, conduct
from cutcard_verify.draws.pages import Pages
from cutcard_verify.draws.tickets import pseudonym
from cutcard_verify.history.findings import Findings, Place
from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.statements import (
    DRAW_CANCELLATION,
    DRAW_LIST,
    DRAW_OPENING,
    DRAW_PAGE,
    DRAW_RESULT,
)


class _Line(NamedTuple):
    digest: str
    place: Place
    statement: Json


class DrawJudge:
    def __init__(self, player: str | None, checks_beacon: bool) -> None:
        """`player` is an id or a pseudonym, whose tickets are looked for."""
        self._player = player
        self._checks_beacon = checks_beacon and beacon.can_check_signatures()
        self._pages = Pages()
        self._draws: dict[tuple[str, str], defaultdict[str, list[_Line]]] = {}

    def close(self) -> None:
        self._pages.close()

    def add(self, place: Place, statement: Json, digest: str) -> None:
        """Takes each statement once."""
        lines = self._draws.setdefault((statement["house"], statement["draw"]), defaultdict(list))
        if statement["type"] == DRAW_PAGE:
            self._pages[digest] = statement["entries"]
            statement = {}
        lines[statement.get("type", DRAW_PAGE)].append(_Line(digest, place, statement))

    def finish(self, findings: Findings) -> None:
        for (_, draw), lines in sorted(self._draws.items()):
            case = _Case(draw, lines, self._pages, self._checks_beacon)
            try:
                case.check()
            except CheckError as error:
                findings.add_error(case.place, error.code, f"{draw}: {error.message}")
            else:
                findings.warnings.update(case.warnings())
                findings.draws.append(case.summary(self._player))


class _Case:
    def __init__(
        self, draw: str, lines: defaultdict[str, list[_Line]], pages: Pages, checks_beacon: bool
    ) -> None:
        self._checks_beacon = checks_beacon
        self._draw, self._pages = draw, pages
        self._lines = defaultdict(list, {name: sorted(found) for name, found in lines.items()})
        self.place = min(line.place for found in lines.values() for line in found)
        """Of the statement that is being checked."""
        self._opening, self._list, self._result = map(self._first, (DRAW_OPENING, DRAW_LIST, DRAW_RESULT))

    def check(self) -> None:
        self._check_forks()
        self._check_links()
        self._turn_to(DRAW_OPENING)
        conduct.check_opening(self._opening)
        if self._list:
            self._turn_to(DRAW_LIST)
            conduct.check_list_time(self._opening, self._list)
            page_shares = conduct.check_entries(self._list, self._pages)
        if self._result:
            for line in self._lines[DRAW_RESULT]:
                self.place = line.place
                conduct.check_sources(self._opening, self._list, line.statement, self._checks_beacon)
            prizes = len(self._opening["prizes"])
            conduct.check_winners(prizes, self._list, self._result, self._pages, page_shares)

    def warnings(self) -> list[str]:
        is_cancelled = bool(self._lines[DRAW_CANCELLATION])
        results = [line.statement for line in self._lines[DRAW_RESULT]]
        raised = {
            "draw-no-beacon": not self._opening["beacon"] and not is_cancelled,
            "draw-beacon-unchecked": self._beacon_state() == "unchecked",
            "draw-late": self._list and conduct.is_late(self._opening, self._list),
            "draw-withheld": any(winner["withheld"] for result in results for winner in result["winners"]),
            "draw-cancelled": is_cancelled,
            "draw-unfinished": not self._result and not is_cancelled,
            "draw-restored": len(results) > 1,
        }
        return [code for code, is_raised in raised.items() if is_raised]

    def summary(self, player: str | None) -> Json:
        opening = self._opening
        unfinished = "cancelled" if self._lines[DRAW_CANCELLATION] else "frozen" if self._list else "open"
        places = enumerate(zip(self._result.get("winners", ()), opening["prizes"], strict=False), start=1)
        return {
            **{name: opening[name] for name in ("house", "draw", "start", "end", "currency")},
            **{name: self._list.get(name) for name in ("entrants", "tickets", "beacon_round")},
            "state": "drawn" if self._result else unfinished,
            "beacon": self._beacon_state(),
            "winners": [{"place": place, **winner, "prize": prize} for place, (winner, prize) in places],
            "player": self._find(player) if player and self._list else None,
        }

    def _beacon_state(self) -> str:
        if not self._opening["beacon"]:
            return "none"
        return "awaited" if not self._result else "checked" if self._checks_beacon else "unchecked"

    def _find(self, player: str) -> Json:
        derived = pseudonym(self._draw, player)
        entries = (entry for page in self._list["pages"] for entry in self._pages[page])
        name, tickets = next((entry for entry in entries if entry[0] in (derived, player)), (None, "0"))
        return {"pseudonym": name, "tickets": tickets}

    def _first(self, statement_type: str) -> Json:
        """Empty where there is none."""
        return next((line.statement for line in self._lines[statement_type]), {})

    def _turn_to(self, statement_type: str) -> None:
        self.place = self._lines[statement_type][-1].place

    def _check_forks(self) -> None:
        results = [line.statement for line in self._lines[DRAW_RESULT]]
        # A restore can lose a result. The house then signs the same outcome again, in its new epoch.
        is_repeated = len({result["epoch"] for result in results}) < len(results)
        forks = (
            (DRAW_OPENING, len(self._lines[DRAW_OPENING]) > 1, "different openings"),
            (DRAW_LIST, len(self._lines[DRAW_LIST]) > 1, "different lists"),
            (DRAW_RESULT, is_repeated or len(set(map(_outcome, results))) > 1, "different results"),
            (DRAW_CANCELLATION, self._list or results, "a cancellation of a frozen draw"),
        )
        for statement_type, is_forked, what in forks:
            if is_forked and self._lines[statement_type]:
                self._turn_to(statement_type)
                raise CheckError("fork", f"the house signed {what}")

    def _check_links(self) -> None:
        if not self._opening:
            raise CheckError("link", "its opening is missing")
        links = (
            (DRAW_LIST, "opening", DRAW_OPENING),
            (DRAW_CANCELLATION, "opening", DRAW_OPENING),
            (DRAW_RESULT, "list", DRAW_LIST),
        )
        for statement_type, member, target in links:
            for line in self._lines[statement_type]:
                self.place = line.place
                if not self._lines[target]:
                    raise CheckError("link", f"its {member} is missing")
                if line.statement[member] != self._lines[target][0].digest:
                    raise CheckError("fork", f"the house signed for another {member} than the one here")
        present = {line.digest for line in self._lines[DRAW_PAGE]}
        for number, page in enumerate(self._list.get("pages", ()), start=1):
            if page not in present:
                self._turn_to(DRAW_LIST)
                raise CheckError(
                    "link", f"page {number} of its list is missing, or is not the one signed for"
                )


def _outcome(result: Json) -> tuple[str, ...]:
    winners = (winner["pseudonym"] for winner in result["winners"])
    return result["list"], result["seed"], result["beacon_signature"], *winners
