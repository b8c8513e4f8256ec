"""Reads what the player types, and does it. A slip costs one line of explanation, and never a bet."""

from cutcard.client import ClientError, JournalError, Round, StoppedError, UnreachableError
from cutcard.terminal import account, cashier
from cutcard.terminal.screen import describe_bets
from cutcard.terminal.sitting import Sitting

_BETS = ("ante", "pair_plus", "six_card")
_ACCOUNT_WORDS = ("deposit", "deposits", "withdraw", "withdrawals", "secret", "stop-change")
_HELP = """\
  Enter        bet as shown
  10 5 1       bet Ante 10, Pair Plus 5 and 6 Card Bonus 1; side bets may be left out
  s, shuffle   throw this deck away, and check it
  t, table     list the tables; `t red-dog` or `t 6` moves
  c, currency  show balances; `c eth` changes currency
  r, rules     limits and paytables
  deposit      show your address for this currency; `deposits` lists what was sent to it
  withdraw     `withdraw 25 ADDRESS` sends from this currency; `withdrawals` lists them
  secret       show the play secret for a bot
  stop-change  stop a change of your keys that you did not ask for
  q, quit      leave; an unfinished round waits for you"""


def converse(sitting: Sitting) -> None:
    """Returns when the player leaves."""
    sitting.screen.say("Enter bets as shown. Or type amounts, table, currency, deposit, rules, help or quit.")
    while True:
        hand = sitting.open_round
        typed = sitting.screen.ask(_decision_prompt(hand) if hand else _bet_prompt(sitting)).split()
        # Only an address keeps its case.
        words = [word.lower() for word in typed[:2]] + typed[2:]
        if words in (["q"], ["quit"], ["exit"]):
            return
        try:
            if words and words[0] in _ACCOUNT_WORDS:
                _manage_account(sitting, words)
            elif hand:
                _decide(sitting, hand, words)
            else:
                _obey(sitting, words)
        except (StoppedError, UnreachableError, JournalError):
            raise
        except (ClientError, ValueError) as error:
            sitting.screen.complain(str(error))


def _bet_prompt(sitting: Sitting) -> str:
    sitting.show_deck()
    return f"Bet [{describe_bets(sitting.stakes)} {sitting.currency}]"


def _decision_prompt(hand: Round) -> str:
    choices = (f"({action[0]}){action[1:]}" + " [amount]" * (action == "raise") for action in hand.actions)
    return f"{' or '.join(choices)}? Best is {hand.best_action}"


def _decide(sitting: Sitting, hand: Round, words: list[str]) -> None:
    chosen = [action for action in hand.actions if words and words[0] in (action, action[0])]
    if not chosen or len(words) > 2:
        raise ValueError(f"type {' or '.join(hand.actions)}, or quit to finish this round later")
    sitting.show(sitting.table.decide(chosen[0], *words[1:]))


def _manage_account(sitting: Sitting, words: list[str]) -> None:
    client, screen = sitting.client, sitting.screen
    match words:
        case ["deposit"]:
            cashier.deposit(client, screen, sitting.currency, None)
        case ["deposit", network, *_]:
            cashier.deposit(client, screen, sitting.currency, network)
        case ["deposits", *_]:
            cashier.list_payments(client, screen)
        case ["withdraw", amount, address]:
            cashier.withdraw(client, screen, sitting.currency, amount, address)
        case ["withdraw", *_]:
            raise ValueError("type withdraw, the amount and the address")
        case ["withdrawals", *_]:
            cashier.list_withdrawals(client, screen)
        case ["secret", *_]:
            account.show_secrets(client, screen)
        case ["stop-change", *_]:
            account.stop_key_change(client, screen)


def _obey(sitting: Sitting, words: list[str]) -> None:
    match words:
        case []:
            sitting.show(sitting.bet(sitting.stakes))
        case [first, *_] if not first[0].isalpha() and first != "?" and len(words) <= len(_BETS):
            typed = dict(zip(_BETS, [*words, "0", "0"], strict=False))
            sitting.show(sitting.bet(sitting.with_stakes(typed)))
        case ["s" | "shuffle"]:
            sitting.table.shuffle()
            sitting.screen.say("  Shuffled. The old deck was the one promised.", "green")
        case ["t" | "table" | "tables"]:
            sitting.screen.tables(sitting.client.tables().values())
        case ["t" | "table", name]:
            numbered = {str(number): table for number, table in enumerate(sitting.client.tables(), 1)}
            sitting.sit(numbered.get(name, name))
            sitting.choose_currency(sitting.currency)
        case ["c" | "currency" | "b" | "balance"]:
            sitting.screen.balances(sitting.balances())
        case ["c" | "currency", code]:
            sitting.choose_currency(code.upper())
            sitting.screen.rules(sitting.table.info, sitting.currency)
        case ["r" | "rules"]:
            sitting.screen.rules(sitting.table.info, sitting.currency)
            sitting.screen.paytables(sitting.table.info)
        case _:
            for line in _HELP.splitlines():
                sitting.screen.say(line)
