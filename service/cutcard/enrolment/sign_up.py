"""Gives a new phrase an account: a new one where sign-up is open, or the one that an invitation names."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from cutcard.base.errors import Code, RefusedError
from cutcard.base.fields import TypedDict, about
from cutcard.base.identifiers import new_id
from cutcard.enrolment.invitations import find_invitation, mark_used, no_such_invitation
from cutcard.enrolment.key_changes import pending_change, require_no_change, start_change
from cutcard.enrolment.sign_in import SignedIn, SignIn, admit_device, signed_in_view
from cutcard.enrolment.signing_keys import (
    SigningKeys,
    key_owner,
    keys_are_taken,
    require_unclaimed,
    set_first_keys,
)
from cutcard.enrolment.terms import Terms, accepted_terms, current_terms
from cutcard.house.house import House
from cutcard.house.state import require_in_service, require_unfrozen
from cutcard.players.player import find_player
from cutcard.players.signatures import wrong_signature
from cutcard.players.signup import find_referrer, grant_demo_balances, insert_player


class SignUpPolicy(TypedDict):
    open: Annotated[bool, about("Whether anybody may sign up, with no invitation.")]
    terms: Terms | None
    url: Annotated[str | None, about("The operator's site, which gives out invitations.")]


@dataclass(frozen=True, slots=True)
class Applicant:
    keys: SigningKeys
    sign_in: SignIn
    terms: str | None

    def __post_init__(self) -> None:
        if self.sign_in.key != self.keys.withdrawal:
            raise wrong_signature("a sign-up is signed by its withdrawal key")

    @property
    def locks(self) -> list[str]:
        return [*self.keys.locks, self.sign_in.lock]


def sign_up_policy(house: House) -> SignUpPolicy:
    url = house.settings.sign_up_url
    return {
        "open": house.is_demo or house.settings.sign_up,
        "terms": current_terms(house.settings),
        "url": str(url) if url else None,
    }


async def sign_up(
    house: House,
    applicant: Applicant,
    name: str | None,
    referrer: str | None,
    hold_to_rate: Callable[[], Awaitable[None]],
) -> SignedIn:
    """A repeat signs in, even where sign-up has closed since. Only a new account counts towards the rate."""
    keys = applicant.keys
    if await key_owner(house.store, keys.withdrawal) is None:
        if not sign_up_policy(house)["open"]:
            raise RefusedError(Code.FORBIDDEN, "Sign-up is closed here. Ask the operator for an invitation.")
        # The phrase may have an account that the restore lost, and that a replay is about to bring back.
        await require_unfrozen(house.store)
        terms = accepted_terms(house.settings, applicant.terms)
        referrer_id = await find_referrer(house.store, referrer) if referrer else None
        await hold_to_rate()
        if created := await _open_account(house, applicant, name, referrer_id, terms):
            return created
    player = str(await key_owner(house.store, keys.withdrawal))
    async with house.transaction(player, *applicant.locks) as transaction:
        await require_in_service(transaction)
        if SigningKeys.of(await find_player(transaction, player)) != keys:
            raise keys_are_taken()
        return await admit_device(house, transaction, player, applicant.sign_in)


async def _open_account(
    house: House, applicant: Applicant, name: str | None, referrer: str | None, terms: str | None
) -> SignedIn | None:
    """None where another request has just made it."""
    player = new_id("ply")
    async with house.transaction(player, *applicant.locks) as transaction:
        if await key_owner(transaction, applicant.keys.withdrawal):
            return None
        await require_unclaimed(transaction, player, applicant.keys)
        now = house.clock()
        insert_player(transaction, player, name, referrer, None, now)
        await set_first_keys(house, transaction, player, applicant.keys, terms, now)
        if house.is_demo:
            await grant_demo_balances(transaction, player, now)
        return await admit_device(house, transaction, player, applicant.sign_in)


async def accept_invitation(house: House, applicant: Applicant, token: str) -> SignedIn:
    """One that replaces keys starts the wait, and signs nobody in."""
    keys = applicant.keys
    player = (await find_invitation(house.store, token, keys.withdrawal, house.clock())).player
    async with house.transaction(player, *applicant.locks) as transaction:
        await require_in_service(transaction)
        now = house.clock()
        invitation = await find_invitation(transaction, token, keys.withdrawal, now)
        if not invitation.is_used:
            await require_unclaimed(transaction, player, keys)
            mark_used(transaction, invitation, keys.withdrawal)
            if not invitation.replaces_keys:
                terms = accepted_terms(house.settings, applicant.terms)
                await set_first_keys(house, transaction, player, keys, terms, now)
            elif SigningKeys.of(await find_player(transaction, player)) == keys:
                raise RefusedError(Code.CONFLICT, "The account has these keys already. Sign in with them.")
            else:
                await require_no_change(transaction, player)  # A replay may have brought one back.
                start_change(transaction, player, keys, now)
        if SigningKeys.of(await find_player(transaction, player)) == keys:
            return await admit_device(house, transaction, player, applicant.sign_in)
        change = await pending_change(transaction, player)
        if change is None or change.keys != keys:
            raise no_such_invitation()
        return await signed_in_view(house, transaction, player)
