"""Rules for the account, the seat, and whatever happened at it while we were away."""

from cutcard.client.trust.verdicts import GO_ON, Verdict, require, rule
from cutcard_verify.protocol.encoding import Json


@rule
def judge_epoch(saved: str | None, offered: str) -> Verdict:
    """A restore rewrites the seats and the ledger, which must not be taken for cheating."""
    if saved is None or saved == offered:
        return GO_ON
    require(offered > saved, "epoch", f"it went back from the epoch {saved} to {offered}")
    message = (
        f"The house was restored from a backup at {offered}, and may have lost rounds and money. "
        "Check your balances against the journal."
    )
    return Verdict("surprise", "restored", message)


@rule
def judge_deck(expected: Json, saved: Json | None, offered: Json) -> Verdict:
    """`saved` and `offered` are commitments of one epoch."""
    for name in ("house", "player", "table"):
        found = offered[name]
        require(found == expected[name], name, f"the deck is for the {name} {found}, not {expected[name]}")
    is_under_our_rules = offered["rules"] == expected["rules"]
    require(is_under_our_rules, "rules", f"the deck is under other rules than those of {expected['table']}")
    if saved and saved != offered:
        message = f"it changed the deck {saved['number']}, which it had signed for"
        require(offered["number"] > saved["number"], "fork", message)
    return GO_ON


@rule
def judge_account(
    house: str,
    player: str,
    epoch: str,
    play_key: str,
    withdrawal_key: str | None,
    saved: Json | None,
    account: Json | None,
    change: Json | None,
) -> Verdict:
    """`saved` is the last account statement that we saw. A bot knows no `withdrawal_key`."""
    if account is None:
        require(not saved or saved["epoch"] != epoch, "account", "it dropped the keys that it had signed for")
        return Verdict("notice", "register", "The account has no signing keys.")
    for name, expected in (("house", house), ("player", player)):
        require(account[name] == expected, name, f"it signed for the keys of another {name}")
    if account["play_key"] != play_key or withdrawal_key not in (None, account["withdrawal_key"]):
        message = (
            "This account's signing keys are not those of your phrase or play secret. Either it belongs to "
            "another phrase, or its keys were changed. If you asked for no change, tell the operator."
        )
        return Verdict("surprise", "keys-changed", message)
    if change:
        message = (
            f"The operator is replacing this account's keys, from {change['effective']} on. "
            "If you did not ask for that, stop it with your recovery phrase."
        )
        return Verdict("notice", "key-change", message)
    return GO_ON


@rule
def judge_coverage(account: Json, commitment: Json) -> Verdict:
    """For a deck that was offered after the account statement. Unless that covers it, it promises nothing."""
    message = f"its statement of our keys leaves deck {commitment['number']} open to a bet that nobody signed"
    require(_is_after(commitment, account, or_current=True), "account", message)
    return GO_ON


@rule
def judge_elsewhere(
    commitment: Json,
    account: Json | None,
    play_key: str | None,
    ending: str | None,
    bet_key: str | None,
    was_refused: bool,
    former_key: bool,
) -> Verdict:
    """For a deck that has no bet from this device: `ending` is its record's, or None while it is in play."""
    where = f"Deck {commitment['number']} at {commitment['table']}"
    if ending == "reshuffled":
        # A signed bet is sealed, so the house gains nothing by a shuffle. A leak calls for one.
        if play_key or former_key:
            return GO_ON
    elif bet_key is None:
        is_before_keys = not account or not _is_after(commitment, account, or_current=True)
        require(is_before_keys, "consent", f"{where} has a bet that nobody signed")
    elif bet_key == play_key:
        return _judge_own_bet(where, ending, was_refused)
    elif play_key:
        # The deck that was current when the keys changed may hold a bet by the old one.
        is_before_keys = not account or not _is_after(commitment, account, or_current=False)
        require(is_before_keys, "player-key", f"{where} has a bet that was signed by a key other than ours")
        return Verdict("surprise", "other-key", f"{where} has a bet by another key, such as an earlier one.")
    message = (
        f"{where} was played or shuffled, and not from this journal. If that was not you, "
        "the house did it, or somebody has your API key."
    )
    return Verdict("surprise", "played-elsewhere", message)


def _judge_own_bet(where: str, ending: str | None, was_refused: bool) -> Verdict:
    if was_refused:
        return Verdict("surprise", "refused-bet", f"{where} has a bet of yours that the house had refused.")
    if ending == "expired":
        return Verdict("surprise", "expired", f"{where} expired: the house has no decision from its 90 days.")
    if ending == "voided":
        message = f"{where} was voided. If another device had sent its seed, the house knew the cards."
        return Verdict("surprise", "voided", message)
    if ending is None:
        message = (
            "This round was begun on another device. If you decided it there, that decision still binds."
        )
        return Verdict("notice", "resumed", message)
    return GO_ON


def _is_after(commitment: Json, account: Json, *, or_current: bool) -> bool:
    if commitment["epoch"] != account["epoch"]:
        return False
    current: int = account["decks"].get(commitment["table"], 0)
    return bool(commitment["number"] >= current if or_current else commitment["number"] > current)
