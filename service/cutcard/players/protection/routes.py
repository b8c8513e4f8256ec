"""Limits, pace, cool-off and self-exclusion. Each route has a player's form and an operator's."""

from typing import Self

from pydantic import Field, StrictBool, model_validator

from cutcard.base.errors import Code
from cutcard.base.fields import Amount, AmountText, Body, Currency, Time, TimeText
from cutcard.http.call import Call, Reply
from cutcard.http.routing import Routes
from cutcard.players.api_keys.keys import OperatorScope, PlayerScope
from cutcard.players.protection.changes import change_limit
from cutcard.players.protection.exclusions import COOL_OFF, MOST_DAYS, SELF_EXCLUSION, start_exclusion
from cutcard.players.protection.limits import PACE, LimitName
from cutcard.players.protection.overview import protection_view
from cutcard.players.protection.pace import LONGEST_PACE_S
from cutcard.players.protection.shapes import Exclusions, LimitFacts, LimitKind, LimitPeriod, PaceFacts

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
    days: int | None = Field(None, strict=True, ge=1, le=MOST_DAYS[COOL_OFF])
    until: Time | None = Field(None, description="In place of `days`.")

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if sum(value is not None and value is not False for _, value in self) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
        return self


class SelfExclusionRequest(CoolOffRequest):
    days: int | None = Field(None, strict=True, ge=1, le=MOST_DAYS[SELF_EXCLUSION])
    permanent: StrictBool = Field(False, description="In place of `days`.")


class LimitWithUsage(LimitFacts):
    used: AmountText = Field(description="Unfinished rounds count as lost, their held Play bets too.")
    remaining: AmountText = Field(description="Under a loss limit, the period's net winnings add to it.")
    resets: TimeText


class Protection(Exclusions):
    limits: list[LimitWithUsage]
    paces: list[PaceFacts]
    seconds_between_rounds: int = Field(description="The longest of `paces` and the house's own.")


def _setter(call: Call) -> str:
    return "player" if call.caller and call.caller.player else "operator"


async def _change(call: Call, player: str, wanted: int | None, *name: str) -> Reply:
    scopes = call.caller.scopes if call.caller else frozenset()
    may_loosen = _setter(call) == "operator" or PlayerScope.WITHDRAW in scopes
    await change_limit(call.house, LimitName(player, _setter(call), *name), wanted, may_loosen)
    return Reply(await protection_view(call.house, player))


async def _exclude(call: Call, player: str, kind: str, body: CoolOffRequest) -> Reply:
    await start_exclusion(call.house, player, kind, _setter(call), body.days, body.until)
    return Reply(await protection_view(call.house, player))


@routes.add("GET /v1/limits", PlayerScope.READ, Protection)
async def get_own_limits(call: Call) -> Reply:
    """Your limits with how much of each is used, your pace, and any cool-off or self-exclusion."""
    return Reply(await protection_view(call.house, call.player))


@routes.add("POST /v1/limits", PlayerScope.PLAY, Protection)
async def set_own_limit(call: Call, body: LimitRequest) -> Reply:
    """A new or tighter limit holds at once. A looser one waits 24 hours, and needs `withdraw` too."""
    return await _change(call, call.player, body.amount, body.kind, body.period, body.currency)


@routes.add("POST /v1/limits/remove", PlayerScope.PLAY, Protection)
async def remove_own_limit(call: Call, body: LimitRemovalRequest) -> Reply:
    """Removes a limit that you set, after 24 hours. Needs the scope `withdraw` too."""
    return await _change(call, call.player, None, body.kind, body.period, body.currency)


@routes.add("POST /v1/pace", PlayerScope.PLAY, Protection)
async def set_own_pace(call: Call, body: PaceRequest) -> Reply:
    """The least time between your rounds. A shorter one waits 24 hours, and needs `withdraw` too."""
    return await _change(call, call.player, body.seconds or None, PACE)


@routes.add("POST /v1/cool-off", PlayerScope.PLAY, Protection, refusals=[Code.CONFLICT])
async def start_own_cool_off(call: Call, body: CoolOffRequest) -> Reply:
    """A short break from betting, which nobody can shorten. You can still finish rounds and withdraw."""
    return await _exclude(call, call.player, COOL_OFF, body)


@routes.add("POST /v1/self-exclusion", PlayerScope.PLAY, Protection, refusals=[Code.CONFLICT])
async def start_own_self_exclusion(call: Call, body: SelfExclusionRequest) -> Reply:
    """A long or permanent end to betting, which nobody can shorten. You can still withdraw."""
    return await _exclude(call, call.player, SELF_EXCLUSION, body)


@routes.add("GET /v1/players/{player_id}/limits", OperatorScope.PLAYERS, Protection)
async def get_player_limits(call: Call, player_id: str) -> Reply:
    """A player's limits with their usage, pace, and any cool-off or self-exclusion."""
    return Reply(await protection_view(call.house, player_id))


@routes.add("POST /v1/players/{player_id}/limits", OperatorScope.PLAYERS, Protection)
async def set_player_limit(call: Call, player_id: str, body: LimitRequest) -> Reply:
    """The operator's limit, which holds beside the player's own. A looser one waits 24 hours."""
    return await _change(call, player_id, body.amount, body.kind, body.period, body.currency)


@routes.add("POST /v1/players/{player_id}/limits/remove", OperatorScope.PLAYERS, Protection)
async def remove_player_limit(call: Call, player_id: str, body: LimitRemovalRequest) -> Reply:
    """Removes a limit that the operator set, after 24 hours."""
    return await _change(call, player_id, None, body.kind, body.period, body.currency)


@routes.add("POST /v1/players/{player_id}/pace", OperatorScope.PLAYERS, Protection)
async def set_player_pace(call: Call, player_id: str, body: PaceRequest) -> Reply:
    """The operator's least time between a player's rounds. A shorter one waits 24 hours."""
    return await _change(call, player_id, body.seconds or None, PACE)


@routes.add(
    "POST /v1/players/{player_id}/cool-off", OperatorScope.PLAYERS, Protection, refusals=[Code.CONFLICT]
)
async def start_player_cool_off(call: Call, player_id: str, body: CoolOffRequest) -> Reply:
    """Starts or lengthens a player's cool-off. Nobody can shorten it."""
    return await _exclude(call, player_id, COOL_OFF, body)


@routes.add(
    "POST /v1/players/{player_id}/self-exclusion", OperatorScope.PLAYERS, Protection, refusals=[Code.CONFLICT]
)
async def start_player_self_exclusion(call: Call, player_id: str, body: SelfExclusionRequest) -> Reply:
    """Starts or lengthens a player's self-exclusion. Nobody can shorten it."""
    return await _exclude(call, player_id, SELF_EXCLUSION, body)
