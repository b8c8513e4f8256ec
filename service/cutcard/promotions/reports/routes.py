"""Turnover reports."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated

from fastapi import Depends, Query
from pydantic import BeforeValidator
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Currency, TypedDict
from cutcard.http.call import Call
from cutcard.http.downloads import csv_download
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.players.player import find_player
from cutcard.promotions.progress import CountingProgress, progress_view
from cutcard.promotions.reports.reports import GROUPS, Question, Report, TurnoverRow

routes = Routes("Reports")


def _date(text: object) -> date:
    try:
        return date.fromisoformat(str(text).strip())
    except ValueError:
        raise ValueError("a day is written as 2026-01-31, and is in UTC") from None


Day = Annotated[date, BeforeValidator(_date)]
FirstDay = Annotated[Day | None, Query(alias="from", description="The first day.")]
EndDay = Annotated[Day | None, Query(alias="to", description="The day after the last.")]
Id = Annotated[str | None, Query(max_length=64)]


class TurnoverReport(TypedDict):
    counting: CountingProgress
    rows: list[TurnoverRow]


async def _asked_report(
    call: Call,
    by: Annotated[
        list[str] | None,
        Query(max_length=8, description="Any of day, player, table and currency. By default, all four."),
    ] = None,
    start: FirstDay = None,
    end: EndDay = None,
    player: Id = None,
    table: Id = None,
    currency: Currency | None = None,
) -> Report:
    only = {
        "player": player and (await find_player(call.house.store, player)).id,
        "table": table and call.house.table(table).id,
        "currency": currency,
    }
    return Report(read_question(GROUPS, by, start, end, only))


def read_question(
    groups: Sequence[str],
    by: list[str] | None,
    start: date | None,
    end: date | None,
    only: Mapping[str, str | None],
) -> Question:
    names = " ".join(by or []).lower().replace(",", " ").split() or list(groups)
    if not set(names) <= set(groups):
        raise RefusedError(Code.INVALID_REQUEST, f"by: give any of {', '.join(groups)}.", "by")
    if start and end and end <= start:
        detail = "to: it must be later than `from`, since it is the day after the last."
        raise RefusedError(Code.INVALID_REQUEST, detail, "to")
    return Question(
        by=tuple(dict.fromkeys([*names, "currency"] if only["currency"] else names)),
        only={group: value for group, value in only.items() if value},
        first_day=(start or date.min).isoformat(),
        end_day=(end or date.max).isoformat(),
    )


AskedReport = Annotated[Report, Depends(_asked_report)]


@routes.add("GET /v1/reports/turnover", OperatorScope.REPORTS, TurnoverReport, refusals=[Code.NOT_FOUND])
async def get_turnover(call: Call, report: AskedReport) -> StreamingResponse:
    """Settled rounds less reversed ones, by their UTC day of settlement. Streamed."""
    return StreamingResponse(report.as_json(call.house.store), media_type="application/json")


@routes.add("GET /v1/reports/turnover.csv", OperatorScope.REPORTS, ["text/csv"], refusals=[Code.NOT_FOUND])
async def get_turnover_csv(call: Call, report: AskedReport) -> StreamingResponse:
    """The same rows, without `players`.

    `Cutcard-Counted-Through` and `Cutcard-Events-Behind` say how far counting has got.
    """
    progress = await progress_view(call.house.store)
    download = csv_download("turnover", report.as_csv(call.house.store))
    download.headers["Cutcard-Counted-Through"] = progress["counted_through"] or ""
    download.headers["Cutcard-Events-Behind"] = str(progress["events_behind"])
    return download
