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
from cutcard.http.paths import player_exists
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.players.api_keys.routes import caller_of

routes = Routes("History")

After = Annotated[
    int, Query(ge=0, lt=2**53, description="The `number` of an earlier statement, to go on from there.")
]
Head = Annotated[
    Hash | None, Query(description="That statement's `head`. If the ledger lacks it, you get everything.")
]
Only = Annotated[
    Literal["entries"] | None,
    Query(
        description="Just the rotations, the entries and a statement: enough to check an inclusion, "
        "but not for `cutcard-verify`."
    ),
]


@routes.add("GET /v1/statement", PlayerScope.READ)
async def get_statement(call: Call) -> SignedBalances:
    """The player's balances and the head of their ledger, signed by the house."""
    await hold_to_rate(call)
    return {"statement": await sign(call.house.keys, await balance_statement(call.house, call.player))}


@routes.add("GET /v1/evidence", PlayerScope.READ, [JSON_LINES])
async def export_evidence(
    call: Call, after: After = 0, head: Head = None, only: Only = None
) -> StreamingResponse:
    """A file for `cutcard-verify`: the player's ledger, proofs and withdrawals, and a fresh statement."""
    return await _export(call, call.player, after, head, only)


@routes.add("GET /v1/players/{player_id}/evidence", OperatorScope.SUPPORT, [JSON_LINES])
async def export_player_evidence(
    call: Call, player_id: str, after: After = 0, head: Head = None, only: Only = None
) -> StreamingResponse:
    """The file that the player gets from `GET /v1/evidence`."""
    await player_exists(call)
    return await _export(call, player_id, after, head, only)


async def _export(
    call: Call, player: str, after: int, head: str | None, only: str | None
) -> StreamingResponse:
    if bool(after) != bool(head):
        member = "head" if after else "after"
        detail = f"{member}: give both `after` and `head` from one statement, or neither."
        raise RefusedError(Code.INVALID_REQUEST, detail, member)
    await hold_to_rate(call)
    evidence = await Evidence.begin(call.house, player, after, head)
    return StreamingResponse(evidence.entries_only() if only else evidence.whole(), media_type=JSON_LINES)


async def hold_to_rate(call: Call) -> None:
    limiter = call.node.statement_limiter
    if limiter is None:
        return
    # An operator's key has a share of its own, and uses up no player's.
    caller = caller_of(call)
    verdict = await limiter.count(f"statement/{caller.player or caller.key_id}")
    if not verdict.is_allowed:
        detail = f"You may ask for {verdict.limit} statements in {limiter.limit.get_expiry()} s."
        raise RefusedError(Code.RATE_LIMITED, detail, retry_after_s=verdict.reset_s)
