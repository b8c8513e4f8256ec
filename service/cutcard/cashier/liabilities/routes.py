"""The liabilities report."""

from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator
from starlette.responses import StreamingResponse

from cutcard.base.fields import Time
from cutcard.base.spreadsheets import csv_chunks
from cutcard.books.movements import liabilities_at
from cutcard.cashier.liabilities.report import Liabilities, Liability, liabilities
from cutcard.http.call import Call
from cutcard.http.downloads import csv_download
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.promotions.reports.output import each
from cutcard_verify.protocol.encoding import parse_time

routes = Routes("Cashier")

_LAST_TIME = parse_time("9999-12-31T23:59:59.999Z")
_COVER_COLUMNS = ("holdings", "uncredited", "surplus")


def _within_the_calendar(time: int) -> int:
    if not 0 <= time <= _LAST_TIME:
        raise ValueError("a time lies in the years 1970 to 9999")
    return time


Moment = Annotated[Time, AfterValidator(_within_the_calendar)]
At = Annotated[
    Moment | None, Query(description="Only the ledger entries before this. `cover` is then empty.")
]


@routes.add("GET /v1/reports/liabilities", OperatorScope.REPORTS)
async def report_liabilities(call: Call, at: At = None) -> Liabilities:
    """What the house owes its players, as of one instant, and how far its wallets cover that."""
    return await (liabilities(call.house) if at is None else liabilities_at(call.house.store, at))


@routes.add("GET /v1/reports/liabilities.csv", OperatorScope.REPORTS, ["text/csv"])
async def report_liabilities_csv(call: Call, at: At = None) -> StreamingResponse:
    """The same, with a row for each currency."""
    report = await report_liabilities(call, at)
    rows = [
        {"time": report["time"], "currency": currency, **owed, **report["cover"].get(currency, {})}
        for currency, owed in report["liabilities"].items()
    ]
    columns = ["time", "currency", *Liability.__annotations__, *_COVER_COLUMNS]
    return csv_download("liabilities", csv_chunks(columns, each(rows)))
