"""What a person should look at."""

from typing import NamedTuple

from cutcard_teller.chain import TroubleError


class Alert(NamedTuple):
    """The house takes other words for a new alert, so a message holds no number that keeps changing."""

    code: str
    message: str


def alert_about(subject: str, trouble: TroubleError) -> Alert:
    return Alert(trouble.code, f"{subject}: {trouble}")
