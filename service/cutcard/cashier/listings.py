"""Pages of the cashier's records, newest first."""

from cutcard.cashier.adjustments.adjustments import Adjustment
from cutcard.cashier.deposits.deposits import Deposit
from cutcard.cashier.withdrawals.withdrawal import Withdrawal, withdrawal_views
from cutcard.store.base import Reader
from cutcard.store.paging import Page, matching, newest_first
from cutcard.store.references import SPELLINGS, reference_key
from cutcard_verify.protocol.encoding import Json


async def cashier_page(
    reader: Reader, table: str, page: Page, reference: str | None = None, **wanted: str | None
) -> Json:
    """Each keyword that is not None is a column, and the value that it must have."""
    select, arguments = matching(table, **wanted)
    if reference is not None:
        select += f" AND reference IN ({SPELLINGS})"
        arguments += [table, reference_key(reference)]
    rows, following = await newest_first(reader, select, *arguments, page=page)
    if table == "withdrawals":
        views = await withdrawal_views(reader, [Withdrawal.from_row(row) for row in rows])
    else:
        views = [(Deposit if table == "deposits" else Adjustment).from_row(row).view() for row in rows]
    return {table: views, "next": following}
