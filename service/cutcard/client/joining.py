"""Getting an account. Once it exists, `Client(url, phrase=...)` plays with it."""

from os import PathLike
from pathlib import Path

from cutcard.client.errors import reading_replies
from cutcard.client.identity import Door
from cutcard.client.models import KeyChange, SignUpTerms, key_change_from
from cutcard.client.phrase import read_phrase
from cutcard.client.pins import Pins
from cutcard.client.secrets import Secrets
from cutcard.client.transport import Transport, require_sendable
from cutcard_verify.protocol.encoding import hash_text


def sign_up_terms(url: str, *, retries: int | None = None, timeout: float = 30) -> SignUpTerms:
    transport = Transport(url, retries, timeout)
    with transport.http, reading_replies():
        policy = transport.get("/v1/sign-up")
        text = policy["terms"] and policy["terms"]["text"]
        return SignUpTerms(open=policy["open"], url=policy["url"], text=text, hash=text and hash_text(text))


def check_invitation(url: str, invitation: str, *, retries: int | None = None, timeout: float = 30) -> None:
    """Raises RefusedError for a link that is used or has expired, and uses nothing up."""
    transport = Transport(url, retries, timeout)
    with transport.http:
        transport.post("/v1/invitations/check", {"invitation": _token_of(invitation)})


def sign_up(
    url: str,
    phrase: str,
    *,
    name: str | None = None,
    referrer: str | None = None,
    terms: str | None = None,
    invitation: str | None = None,
    journal: str | PathLike[str] = "journal",
    house_key: str | PathLike[str] | None = None,
    retries: int | None = None,
    timeout: float = 30,
) -> KeyChange | None:
    """Gives the phrase an account, and is safe to repeat. Save the phrase first: nothing here does.

    `terms` is the hash of the terms that the player accepts. `invitation` is the operator's link, or its last
    part. Where that replaces a lost phrase, the result says from when the new one works.
    """
    phrase = read_phrase(phrase)
    token = invitation and _token_of(invitation)
    details = {"name": name, "referrer": referrer, "terms": terms, "invitation": token}
    require_sendable(details)
    transport = Transport(url, retries, timeout)
    with transport.http, reading_replies():
        pins = Pins(Path(journal).absolute(), transport, None if house_key is None else Path(house_key))
        with pins.editing() as saved:
            change = key_change_from(Door(transport, pins, saved).sign_up(phrase, details)["change"])
    is_to_this_phrase = change and change.play_key == Secrets.from_phrase(phrase, pins.house).play.key.hex
    return change if is_to_this_phrase else None


def _token_of(invitation: str) -> str:
    return invitation.strip().rstrip("/").rpartition("/")[2]
