"""Turnover reports."""

from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from pydantic import BeforeValidator
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Currency, TypedDict
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.players.player import find_player
from cutcard.promotions.progress import CountingProgress, progress_view
from cutcard.promotions.reports.reports import GROUPS, Report, TurnoverRow

routes = Routes("Reports")


def _date(text: object) -> date:
    try:
        return date.fromisoformat(str(text).strip())
    except ValueError:
        raise ValueError("a day is written as 2026-01-31, and is in UTC") from None


Day = Annotated[date, BeforeValidator(_date)]


class TurnoverReport(TypedDict):
    counting: CountingProgress
    rows: list[TurnoverRow]


async def _asked_report(
    call: Call,
    by: Annotated[
        list[str] | None,
        Query(max_length=8, description="Any of day, player, table and currency. By default, all four."),
    ] = None,
    start: Annotated[Day | None, Query(alias="from", description="The first day.")] = None,
    end: Annotated[Day | None, Query(alias="to", description="The day after the last.")] = None,
    player: Annotated[str | None, Query(max_length=64)] = None,
    table: Annotated[str | None, Query(max_length=64)] = None,
    currency: Currency | None = None,
) -> Report:
    groups = _groups(by or [], currency)
    if start and end and end <= start:
        detail = "to: it must be later than `from`, since it is the day after the last."
        raise RefusedError(Code.INVALID_REQUEST, detail, "to")
    only = {
        "player": player and (await find_player(call.house.store, player)).id,
        "table": table and call.house.table(table).id,
        "currency": currency,
    }
    wanted = {group: value for group, value in only.items() if value}
    return Report(groups, wanted, (start or date.min).isoformat(), (end or date.max).isoformat())


def _groups(by: list[str], currency: str | None) -> tuple[str, ...]:
    names = " ".join(by).lower().replace(",", " ").split() or list(GROUPS)
    if not set(names) <= set(GROUPS):
        raise RefusedError(Code.INVALID_REQUEST, f"by: give any of {', '.join(GROUPS)}.", "by")
    return tuple(dict.fromkeys([*names, "currency"] if currency else names))


AskedReport = Annotated[Report, Depends(_asked_report)]


@routes.add("GET /v1/reports/turnover", OperatorScope.REPORTS, TurnoverReport, refusals=[Code.NOT_FOUND])
async def get_turnover(call: Call, report: AskedReport) -> StreamingResponse:
    """Settled rounds less reversed ones, by their UTC day of settlement. Streamed."""
    return StreamingResponse(report.as_json(call.house.store), media_type="application/json")


@routes.add("GET /v1/reports/turnover.csv", OperatorScope.REPORTS, ["text/csv"], refusals=[Code.NOT_FOUND])
async def get_turnover_csv(call: Call, report: AskedReport) -> StreamingResponse:
    """The same rows. `Cutcard-Counted-Through` and `Cutcard-Events-Behind` say how far counting has got."""
    progress = await progress_view(call.house.store)
    headers = {
        "Content-Disposition": 'attachment; filename="turnover.csv"',
        "Cutcard-Counted-Through": progress["counted_through"] or "",
        "Cutcard-Events-Behind": str(progress["events_behind"]),
    }
    return StreamingResponse(report.as_csv(call.house.store), media_type="text/csv", headers=headers)
