"""What a rule can say."""

from collections.abc import Callable
from functools import wraps
from typing import Literal, NamedTuple, ParamSpec

Seen = ParamSpec("Seen")


class Verdict(NamedTuple):
    """A notice is only told. A surprise may be honest, and waits for the player. A fault is never honest."""

    kind: Literal["go-on", "retry", "notice", "surprise", "fault"]
    code: str | None = None
    message: str = ""


GO_ON = Verdict("go-on")


class _FaultError(Exception):
    pass


def require(holds: object, code: str, message: str) -> None:
    """Within a rule: unless this holds, the verdict is a fault."""
    if not holds:
        raise _FaultError(code, message)


def rule(judge: Callable[Seen, Verdict]) -> Callable[Seen, Verdict]:
    """Lets a function use `require`."""

    @wraps(judge)
    def judge_or_fault(*seen: Seen.args, **named: Seen.kwargs) -> Verdict:
        try:
            return judge(*seen, **named)
        except _FaultError as fault:
            return Verdict("fault", *fault.args)

    return judge_or_fault
