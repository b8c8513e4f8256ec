"""Limits, pace, cool-off and self-exclusion. Each route has a player's form and an operator's."""

from typing import Self

from pydantic import Field, StrictBool, model_validator

from cutcard.base.errors import Code
from cutcard.base.fields import Amount, Body, Currency, Time
from cutcard.http.call import Call
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import READS_PLAYERS, OperatorScope, PlayerScope
from cutcard.players.api_keys.routes import caller_of
from cutcard.players.protection.events import ExclusionKind, LimitKind, LimitPeriod, Setter
from cutcard.players.protection.exclusions import MOST_DAYS, start_exclusion
from cutcard.players.protection.limits import PACE, LimitName, change_limit
from cutcard.players.protection.pace import LONGEST_PACE_S
from cutcard.players.protection.usage import Protection, protection_view

routes = Routes("Player protection")


class LimitRemovalRequest(Body):
    kind: LimitKind
    period: LimitPeriod = Field(description="A calendar period in UTC. A week begins on Monday.")
    currency: Currency


class LimitRequest(LimitRemovalRequest):
    amount: Amount


class PaceRequest(Body):
    seconds: int = Field(strict=True, ge=0, le=LONGEST_PACE_S, description="From bet to bet. 0 removes it.")


class CoolOffRequest(Body):
    days: int | None = Field(None, strict=True, ge=1, le=MOST_DAYS["cool_off"])
    until: Time | None = Field(None, description="In place of `days`, which counts anew from each repeat.")

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if sum(value is not None and value is not False for _, value in self) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
        return self


class SelfExclusionRequest(CoolOffRequest):
    days: int | None = Field(None, strict=True, ge=1, le=MOST_DAYS["self_exclusion"])
    permanent: StrictBool = Field(False, description="In place of `days`.")


def _setter(call: Call) -> Setter:
    return "player" if caller_of(call).player else "operator"


async def _change(call: Call, player: str, wanted: int | None, *name: str) -> Protection:
    may_loosen = _setter(call) == "operator" or PlayerScope.WITHDRAW in caller_of(call).scopes
    await change_limit(call.house, LimitName(player, _setter(call), *name), wanted, may_loosen)
    return await protection_view(call.house, player)


async def _exclude(call: Call, player: str, kind: ExclusionKind, body: CoolOffRequest) -> Protection:
    await start_exclusion(call.house, player, kind, _setter(call), body.days, body.until)
    return await protection_view(call.house, player)


@routes.add("GET /v1/limits", PlayerScope.READ)
async def get_own_limits(call: Call) -> Protection:
    """Your limits with how much of each is used, your pace, and any cool-off or self-exclusion."""
    return await protection_view(call.house, call.player)


@routes.add("POST /v1/limits", PlayerScope.PLAY)
async def set_own_limit(call: Call, body: LimitRequest) -> Protection:
    """A new or tighter limit holds at once. A looser one waits 24 hours, and needs `withdraw` too."""
    return await _change(call, call.player, body.amount, body.kind, body.period, body.currency)


@routes.add("POST /v1/limits/remove", PlayerScope.PLAY)
async def remove_own_limit(call: Call, body: LimitRemovalRequest) -> Protection:
    """Removes a limit that you set, after 24 hours. Needs the scope `withdraw` too."""
    return await _change(call, call.player, None, body.kind, body.period, body.currency)


@routes.add("POST /v1/pace", PlayerScope.PLAY)
async def set_own_pace(call: Call, body: PaceRequest) -> Protection:
    """The least time between your rounds. A shorter one waits 24 hours, and needs `withdraw` too."""
    return await _change(call, call.player, body.seconds or None, PACE)


@routes.add("POST /v1/cool-off", PlayerScope.PLAY, refusals=[Code.CONFLICT])
async def start_own_cool_off(call: Call, body: CoolOffRequest) -> Protection:
    """A short break from betting, which nobody can shorten. You can still finish rounds and withdraw."""
    return await _exclude(call, call.player, "cool_off", body)


@routes.add("POST /v1/self-exclusion", PlayerScope.PLAY, refusals=[Code.CONFLICT])
async def start_own_self_exclusion(call: Call, body: SelfExclusionRequest) -> Protection:
    """A long or permanent end to betting, which nobody can shorten. You can still withdraw."""
    return await _exclude(call, call.player, "self_exclusion", body)


@routes.add("GET /v1/players/{player_id}/limits", READS_PLAYERS)
async def get_player_limits(call: Call, player_id: str) -> Protection:
    """A player's limits with their usage, pace, and any cool-off or self-exclusion."""
    return await protection_view(call.house, player_id)


@routes.add("POST /v1/players/{player_id}/limits", OperatorScope.PLAYERS)
async def set_player_limit(call: Call, player_id: str, body: LimitRequest) -> Protection:
    """The operator's limit, which holds beside the player's own. A looser one waits 24 hours."""
    return await _change(call, player_id, body.amount, body.kind, body.period, body.currency)


@routes.add("POST /v1/players/{player_id}/limits/remove", OperatorScope.PLAYERS)
async def remove_player_limit(call: Call, player_id: str, body: LimitRemovalRequest) -> Protection:
    """Removes a limit that the operator set, after 24 hours."""
    return await _change(call, player_id, None, body.kind, body.period, body.currency)


@routes.add("POST /v1/players/{player_id}/pace", OperatorScope.PLAYERS)
async def set_player_pace(call: Call, player_id: str, body: PaceRequest) -> Protection:
    """The operator's least time between a player's rounds. A shorter one waits 24 hours."""
    return await _change(call, player_id, body.seconds or None, PACE)


@routes.add("POST /v1/players/{player_id}/cool-off", OperatorScope.PLAYERS, refusals=[Code.CONFLICT])
async def start_player_cool_off(call: Call, player_id: str, body: CoolOffRequest) -> Protection:
    """Starts or lengthens a player's cool-off. Nobody can shorten it."""
    return await _exclude(call, player_id, "cool_off", body)


@routes.add("POST /v1/players/{player_id}/self-exclusion", OperatorScope.PLAYERS, refusals=[Code.CONFLICT])
async def start_player_self_exclusion(call: Call, player_id: str, body: SelfExclusionRequest) -> Protection:
    """Starts or lengthens a player's self-exclusion. Nobody can shorten it."""
    return await _exclude(call, player_id, "self_exclusion", body)
