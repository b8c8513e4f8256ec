"""Profit, movements, and each table's return."""

from typing import Annotated

from fastapi import Depends, Query
from starlette.responses import StreamingResponse

from cutcard.base.clock import END_OF_TIME_MS
from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Currency
from cutcard.base.money import CURRENCIES
from cutcard.base.spreadsheets import csv_chunks
from cutcard.books.movements import Movements, MovementsRow, read_movements
from cutcard.books.profit import GROUPS, Profit, ProfitReport, read_profit
from cutcard.cashier.liabilities.routes import Moment
from cutcard.http.call import Call
from cutcard.http.downloads import csv_download
from cutcard.http.routing import Routes
from cutcard.monitoring.bands import TableReturn, TableReturns, table_returns
from cutcard.players.api_keys.keys import OperatorScope
from cutcard.promotions.reports.output import each, json_chunks
from cutcard.promotions.reports.routes import EndDay, FirstDay, Id, read_question
from cutcard_verify.protocol.encoding import format_time

routes = Routes("Reports")


async def _asked_profit(
    call: Call,
    by: Annotated[
        list[str] | None,
        Query(max_length=8, description="Any of day, table and currency. By default, all three."),
    ] = None,
    start: FirstDay = None,
    end: EndDay = None,
    table: Id = None,
    currency: Currency | None = None,
) -> Profit:
    only = {"table": table and call.house.table(table).id, "currency": currency}
    return await read_profit(call.house.store, read_question(GROUPS, by, start, end, only))


AskedProfit = Annotated[Profit, Depends(_asked_profit)]


@routes.add("GET /v1/reports/profit", OperatorScope.REPORTS, ProfitReport, refusals=[Code.NOT_FOUND])
async def get_profit(profit: AskedProfit) -> StreamingResponse:
    """The games' win and the fees, less the costs, by the UTC day of each ledger entry. Streamed."""
    chunks = json_chunks({"revaluing": profit.is_revaluing}, profit.rows())
    return StreamingResponse(chunks, media_type="application/json")


@routes.add("GET /v1/reports/profit.csv", OperatorScope.REPORTS, ["text/csv"], refusals=[Code.NOT_FOUND])
async def get_profit_csv(profit: AskedProfit) -> StreamingResponse:
    """The same rows."""
    return csv_download("profit", csv_chunks(profit.columns, profit.rows()))


async def _asked_movements(
    call: Call,
    start: Annotated[Moment | None, Query(alias="from", description="By default, the beginning.")] = None,
    end: Annotated[Moment | None, Query(alias="to", description="Not included. By default, now.")] = None,
    currency: Currency | None = None,
) -> Movements:
    first, last = start or 0, END_OF_TIME_MS if end is None else end
    if last <= first:
        raise RefusedError(Code.INVALID_REQUEST, "to: it must be later than `from`.", "to")
    return {
        "from": None if start is None else format_time(start),
        "to": None if end is None else format_time(end),
        "rows": await read_movements(call.house.store, first, last, [currency] if currency else CURRENCIES),
    }


AskedMovements = Annotated[Movements, Depends(_asked_movements)]


@routes.add("GET /v1/reports/movements", OperatorScope.REPORTS)
async def get_movements(movements: AskedMovements) -> Movements:
    """For each currency: the opening liabilities, each kind of movement, and the closing liabilities."""
    return movements


@routes.add("GET /v1/reports/movements.csv", OperatorScope.REPORTS, ["text/csv"])
async def get_movements_csv(movements: AskedMovements) -> StreamingResponse:
    """The same rows."""
    return csv_download("movements", csv_chunks(list(MovementsRow.__annotations__), each(movements["rows"])))


@routes.add("GET /v1/reports/returns", OperatorScope.REPORTS)
async def get_table_returns(call: Call) -> TableReturns:
    """Each table's actual return, and the band in which chance should keep it."""
    return await table_returns(call.house.store)


@routes.add("GET /v1/reports/returns.csv", OperatorScope.REPORTS, ["text/csv"])
async def get_table_returns_csv(call: Call) -> StreamingResponse:
    """The same rows."""
    tables = (await table_returns(call.house.store))["tables"]
    return csv_download("returns", csv_chunks(list(TableReturn.__annotations__), each(tables)))
