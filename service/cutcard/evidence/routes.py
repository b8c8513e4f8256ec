"""A player's signed balances, and their evidence."""

from typing import Annotated, Literal

from fastapi import Query
from starlette.responses import StreamingResponse

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import Hash
from cutcard.evidence.export import Evidence
from cutcard.evidence.shapes import SignedBalances
from cutcard.evidence.statements import balance_statement
from cutcard.house.signer import sign
from cutcard.http.call import JSON_LINES, Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import PlayerScope

routes = Routes("History")


@routes.add("GET /v1/statement", PlayerScope.READ)
async def get_statement(call: Call) -> SignedBalances:
    """The player's balances and the head of their ledger, signed by the house."""
    await hold_to_rate(call)
    return {"statement": await sign(call.house.keys, await balance_statement(call.house, call.player))}


@routes.add("GET /v1/evidence", PlayerScope.READ, [JSON_LINES])
async def export_evidence(
    call: Call,
    after: Annotated[
        int, Query(ge=0, lt=2**53, description="The `number` of an earlier statement, to go on from there.")
    ] = 0,
    head: Annotated[
        Hash | None, Query(description="That statement's `head`. If the ledger lacks it, you get everything.")
    ] = None,
    only: Annotated[
        Literal["entries"] | None, Query(description="Just the rotations, the entries and a statement.")
    ] = None,
) -> StreamingResponse:
    """A file for `cutcard-verify`: the player's ledger, proofs and withdrawals, and a fresh statement."""
    if bool(after) != bool(head):
        member = "head" if after else "after"
        detail = f"{member}: give both `after` and `head` from one statement, or neither."
        raise RefusedError(Code.INVALID_REQUEST, detail, member)
    await hold_to_rate(call)
    evidence = await Evidence.begin(call.house, call.player, after, head)
    return StreamingResponse(evidence.entries_only() if only else evidence.whole(), media_type=JSON_LINES)


async def hold_to_rate(call: Call) -> None:
    limiter = call.node.statement_limiter
    if limiter is None:
        return
    verdict = await limiter.count(f"statement/{call.player}")
    if not verdict.is_allowed:
        detail = f"A player may ask for {verdict.limit} statements in {limiter.limit.get_expiry()} s."
        raise RefusedError(Code.RATE_LIMITED, detail, retry_after_s=verdict.reset_s)
