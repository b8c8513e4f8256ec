"""The ways in which the service says no. Codes are public; HTTP statuses are the API's business."""

from enum import StrEnum


class Code(StrEnum):
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not-found"
    METHOD_NOT_ALLOWED = "method-not-allowed"
    INSUFFICIENT_FUNDS = "insufficient-funds"
    STALE_DECK = "stale-deck"
    ROUND_OPEN = "round-open"
    CONFLICT = "conflict"
    TABLE_CLOSED = "table-closed"
    HOUSE_FROZEN = "house-frozen"
    ACCOUNT_RESTRICTED = "account-restricted"
    PLAYER_LIMIT = "player-limit"
    TOO_LARGE = "too-large"
    RATE_LIMITED = "rate-limited"
    UNAVAILABLE = "unavailable"
    BET_LIMIT = "bet-limit"
    WRONG_SEED = "wrong-seed"
    SIGNATURE_REQUIRED = "signature-required"
    WRONG_SIGNATURE = "wrong-signature"
    INVALID_REQUEST = "invalid-request"
    INTERNAL = "internal"


class RefusedError(Exception):
    """A request that is turned down. Raised inside a transaction, it undoes all of it."""

    def __init__(
        self, code: Code, detail: str, member: str | None = None, retry_after_s: int | None = None
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.member = member
        self.retry_after_s = retry_after_s


class UnavailableError(RefusedError):
    """The store did not answer. Unlike other refusals, this one leaves the outcome unknown."""

    def __init__(self, detail: str = "The store is unavailable. Send the same request again.") -> None:
        super().__init__(Code.UNAVAILABLE, detail, retry_after_s=1)


class SetupError(Exception):
    """Settings, keys or a store that the program will not run with. The message says what to do."""
