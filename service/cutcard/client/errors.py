"""What can go wrong. A message may quote the house, so each is escaped and safe to print."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cutcard.client.models import Round
from cutcard_verify.command.terminal import printable

_LONGEST_MESSAGE = 2000


def safe_to_print(message: str) -> str:
    return printable(message[:_LONGEST_MESSAGE])


class ClientError(Exception):
    """The base of every error of the client's."""

    def __init__(self, message: str) -> None:
        super().__init__(safe_to_print(message))


class RefusedError(ClientError):
    """The house said no, and nothing changed. `code` is the API's, such as "insufficient-funds"."""

    def __init__(self, message: str, code: str, status: int, member: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = status
        self.member = member


class UnreachableError(ClientError):
    """No usable answer came, so the outcome is unknown. Sitting down again takes up the request."""


class JournalError(ClientError):
    """The journal's folder is in use, damaged or cannot be written."""


class StoppedError(ClientError):
    """Play has stopped, across restarts too, until `Client.acknowledge` is called."""

    def __init__(self, message: str, code: str, evidence: Path) -> None:
        super().__init__(f"{message} Evidence: {evidence}")
        self.code = code
        self.evidence = evidence
        self.round: Round | None = None
        """The round that had just ended and passed its checks, if the stop kept it from being returned."""


class CheatingError(StoppedError):
    """The house broke its word."""


class SurpriseError(StoppedError):
    """Something happened unasked that an honest house may also do. Only the player can tell which."""


class BreachError(Exception):
    """A failed check, on its way to being recorded and raised as a CheatingError."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def require(holds: object, code: str, message: str) -> None:
    if not holds:
        raise BreachError(code, message)


@contextmanager
def reading_replies() -> Iterator[None]:
    """A reply of the wrong shape accuses nobody, since a proxy may have sent it."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise UnreachableError(f"The reply is not what a Cutcard house sends ({error!r}).") from error
