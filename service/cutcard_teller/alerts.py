"""What a person should look at."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cutcard_teller.chain import CannotSendError, TroubleError


class Alert(NamedTuple):
    """The house takes other words for a new alert, so a message holds no number that keeps changing."""

    code: str
    message: str


def alert_about(subject: str, trouble: TroubleError) -> Alert:
    return Alert(trouble.code, f"{subject}: {trouble}")


def contained(subject: str, work: Iterable[Alert]) -> Iterator[Alert]:
    """Runs a generator. Trouble with this one transfer becomes an alert, so that the rest go on."""
    try:
        yield from work
    except CannotSendError as trouble:
        yield alert_about(subject, trouble)
