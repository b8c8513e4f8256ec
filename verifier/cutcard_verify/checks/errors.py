"""The two ways a line can fail. Messages may quote the line, so escape them before showing them."""

from typing import Any

from cutcard_verify.protocol.shapes import Shape

FILE_ERRORS = ("untrusted-key", "signature", "rules", "link", "player-key")
"""Anyone can cause these by editing a file or giving the wrong key, so they never accuse the house."""

HOUSE_ERRORS = ("deck-hash", "deck", "acceptance", "dealt", "consent", "illegal", "payout", "fork")

DRAW_ERRORS = ("draw-time", "draw-list", "draw-seed", "draw-beacon", "draw-winners")
"""The house's too."""


MONEY_FILE_ERRORS = ("unlinked", "missing")
MONEY_HOUSE_ERRORS = (
    "ledger-fork",
    "ledger-sum",
    "booking",
    "withdrawal",
    "root-fork",
    "negative",
    "inclusion-path",
    "inclusion-amount",
    "inclusion-stale",
)


def blame_for(code: str) -> str:
    return "file" if code in FILE_ERRORS or code in MONEY_FILE_ERRORS else "house"


class UnreadableError(ValueError):
    """The value is not a proof or a signed statement as the protocol spells them."""


class CheckError(ValueError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.blame = blame_for(code)
        self.message = message


def require_shape(shape: Shape, value: Any) -> None:
    try:
        shape(value)
    except ValueError as error:
        raise UnreadableError(str(error)) from None
