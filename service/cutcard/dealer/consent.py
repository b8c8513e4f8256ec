"""Holds a player's signed bet to the request, and to the rules for what it reserves."""

import re

from cutcard.base.money import require_whole_units
from cutcard.dealer.rounds import Round
from cutcard.players.signatures import PlayerSigned, check_signed, wrong_signature
from cutcard_verify.games.game import IllegalPlay
from cutcard_verify.protocol.encoding import parse_amount

_NONCE = re.compile(r"[0-9a-f]{32}")


def signed_amount(signed: PlayerSigned, member: str) -> int:
    """Only in the protocol's one spelling, since a verifier reads no other."""
    try:
        return parse_amount(signed["statement"].get(member))
    except (TypeError, ValueError):
        raise wrong_signature(f'the statement\'s `{member}` must be an amount such as "2.5"') from None


def check_bet(new: Round, play_key: str | None, client_seed_hash: str | None) -> None:
    """Refuses unless this key signed for the round's bet, or there is neither a key nor a signature."""
    if new.signed_bet is None:
        check_signed(None, play_key, {})
        return
    nonce = new.signed_bet["statement"].get("nonce")
    if not isinstance(nonce, str) or not _NONCE.fullmatch(nonce):
        raise wrong_signature("the statement's `nonce` must be 32 lower-case hex digits")
    if client_seed_hash is None:
        raise wrong_signature("a signed bet is sealed, so the request needs its `client_seed_hash`")
    check_signed(new.signed_bet, play_key, new.bet_statement(client_seed_hash, nonce))
    try:
        new.game.check_reserved(new.bets, new.held)
    except IllegalPlay as illegal:
        raise wrong_signature(str(illegal)) from None
    require_whole_units(new.held, new.currency, "signed")
