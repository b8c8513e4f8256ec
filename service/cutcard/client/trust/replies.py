"""Rules for a request that did not succeed, and for a statement that did not verify."""

from typing import Any

from cutcard.client.trust.rounds import TOO_LATE, is_signed, is_too_late_for_seed
from cutcard.client.trust.verdicts import Verdict, require, rule
from cutcard_verify.protocol.encoding import Json, parse_amount

ABOUT_THE_API_KEY = ("unauthorized", "forbidden")
"""The house gives these before it looks for a repeat, so an earlier attempt may still have succeeded."""


def judge_reply(status: int, content_type: str | None, body: Any) -> Verdict:
    """Only the house's own refusal counts as one. A firewall or a proxy may have sent anything else."""
    if status >= 500 or status in (408, 429):
        return Verdict("retry", "no-answer", f"status {status}")
    is_problem = (content_type or "").split(";")[0].strip().lower() == "application/problem+json"
    has_reason = isinstance(body, dict) and all(type(body.get(name)) is str for name in ("code", "detail"))
    if status >= 400 and is_problem and has_reason:
        return Verdict("notice", "refused", body["detail"])
    return Verdict("retry", "no-answer", f"status {status} came, and not from a Cutcard house")


def judge_failed_check(code: str, published: bool) -> Verdict:
    """`published`: the house lists the signer, as it does after replacing a key that leaked."""
    if code == "untrusted-key" and published:
        message = (
            "No pinned key vouches for the house's signature. Either this is not the house, or it has "
            "replaced a key that leaked. Get its key from the operator by another way, and pin that with "
            "--house-key. The check said"
        )
        return Verdict("surprise", code, message)
    return Verdict("fault", code, "a check failed")


@rule
def judge_refusal(
    step: str, code: str, wager: Json, state: str | None, available: str | None, now: int
) -> Verdict:
    """By now the house knows the cards, so it may refuse only for a reason that we can see too.

    `step` is "seed" or "decision". `state` and `available` are from the round, as looked up afterwards.
    """
    if code in ABOUT_THE_API_KEY:
        return Verdict("notice", "key-refused", "The house does not take this API key.")
    if state != ("sealed" if step == "seed" else "open"):
        return Verdict("notice", "moved-on", "The round had moved on.")
    if step == "seed":
        require(is_too_late_for_seed(wager, now), "seed", f"it was sent the seed, and refused it ({code})")
        return TOO_LATE
    raised = wager["raised"]
    require(code in _excuses(wager), "decision", f"it offered {wager['decision']}, and refused it ({code})")
    if code == "insufficient-funds" and parse_amount(available or "0") >= parse_amount(raised):
        message = (
            f"A raise of {raised} was refused for lack of funds, yet {available} is available. "
            "Unless that has only just come, the refusal was false."
        )
        return Verdict("surprise", "refused", message)
    return Verdict("notice", "refused", "The raise was refused. Call, or raise less.")


def _excuses(wager: Json) -> list[str]:
    if is_signed(wager) or wager["raised"] is None:
        return []
    # Part of the Ante may be finer than its currency.
    is_partial = wager["raised"] != wager["bets"]["ante"]
    return ["player-limit", "insufficient-funds", *(["invalid-request"] if is_partial else [])]
