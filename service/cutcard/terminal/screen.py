"""Draws the table. All text is escaped and none is read as markup, so the house cannot drive the terminal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from itertools import zip_longest

import segno
from rich.console import Console
from rich.text import Text

from cutcard.cli.output import printable
from cutcard.client import Balance, LedgerEntry, Round, TableInfo
from cutcard_verify.games.hands import name_hand, name_row, six_card_row, strength
from cutcard_verify.games.red_dog import RedDog
from cutcard_verify.games.rules import read_rules
from cutcard_verify.games.three_card import ThreeCardPoker

_SUITS = {"c": ("♣", "green4"), "d": ("♦", "blue3"), "h": ("♥", "red3"), "s": ("♠", "grey0")}
_HALF_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_BET_NAMES = {"six_card": "6 Card Bonus"}
_ACCOUNT_LABELS = {"available": "", "held": " held", "withdraw_only": " to withdraw only"}


def name_bet(bet: str) -> str:
    return _BET_NAMES.get(bet) or name_row(bet).title()


def describe_bets(bets: Mapping[str, Decimal]) -> str:
    return ", ".join(f"{name_bet(bet)} {amount:f}" for bet, amount in bets.items() if amount)


class Screen:
    def __init__(self) -> None:
        self._console = Console(soft_wrap=True)
        self._errors = Console(soft_wrap=True, stderr=True)

    def say(self, text: str = "", style: str = "") -> None:
        self._console.print(Text(printable(text), style))

    def complain(self, text: str) -> None:
        self._errors.print(Text(printable(text), "bold red"))

    def ask(self, question: str) -> str:
        return input(f"{printable(question)} > ").strip()

    def agrees(self, question: str) -> bool:
        return self.ask(f"{question} Type yes or no").lower() in ("y", "yes")

    @contextmanager
    def passing(self) -> Iterator[None]:
        """What is shown in this block leaves the screen with it, and stays out of the scrollback."""
        self._console.set_alt_screen(True)
        try:
            yield
        finally:
            self._console.set_alt_screen(False)

    def qr_code(self, text: str) -> None:
        """A scanner needs dark on light, so it is left out where the colours cannot be set."""
        console = self._console
        if console.color_system and not console.no_color and console.encoding.startswith("utf"):
            rows = list(segno.make_qr(text).matrix_iter())
            for upper, lower in zip_longest(rows[::2], rows[1::2], fillvalue=()):
                line = "".join(_HALF_BLOCKS[pair] for pair in zip_longest(upper, lower, fillvalue=0))
                console.print(Text("  ").append(line, "grey0 on grey100"))

    def tables(self, tables: Iterable[TableInfo]) -> None:
        for number, table in enumerate(tables, 1):
            self.say(f"  {number}  {table.id:22} {_edges(table)}{'' if table.open else '  (closed)'}")

    def rules(self, table: TableInfo, currency: str) -> None:
        self.say(f"{table.id}: {_edges(table)}", "bold")
        for bet, (least, most) in table.limits.get(currency, {}).items():
            self.say(f"  {name_bet(bet)}: {least:f} to {most:f} {currency}")

    def paytables(self, table: TableInfo) -> None:
        for name, rule in table.rules.items():
            if isinstance(rule, dict):
                self.say(f"  {name_bet(name)}: " + ", ".join(f"{name_row(row)} {rule[row]}" for row in rule))
            elif rule is not None:
                self.say(f"  {name_bet(name)}: {rule}")

    def balances(self, balances: Mapping[str, Balance]) -> None:
        for currency, balance in balances.items():
            self.say(f"  {currency:5} {_describe_balance(balance)}")

    def ledger_entries(self, entries: Iterable[LedgerEntry]) -> None:
        for entry in entries:
            moved = ((getattr(entry.change, name), label) for name, label in _ACCOUNT_LABELS.items())
            change = ", ".join(f"{amount:+f} {entry.currency}{label}" for amount, label in moved if amount)
            why = f": {entry.reason}" if entry.reason else ""
            self.say(f"  Also in your ledger: {entry.cause} {change} ({entry.subject}){why}", "yellow")

    def round(self, hand: Round, table: TableInfo) -> None:
        game = read_rules(table.rules)
        if hand.notice:
            self.say(f"  {hand.notice}", "yellow")
        if isinstance(game, RedDog) and hand.cards["board"]:
            self._red_dog(hand, game)
        elif isinstance(game, ThreeCardPoker) and hand.cards["player"]:
            self._three_card(hand, game)
        if hand.returns is not None:
            self._result(hand, hand.returns)

    def _three_card(self, hand: Round, game: ThreeCardPoker) -> None:
        player, dealer = hand.cards["player"], hand.cards["dealer"]
        self._cards("You", player, name_hand(player))
        note = name_hand(dealer) if dealer else ""
        if hand.decision == "play":
            note += f" ({game.showdown(strength(player), strength(dealer)).value})"
        self._cards("Dealer", dealer, note)
        if dealer and "six_card" in hand.bets:
            self.say(f"  All six: {name_row(six_card_row(player + dealer) or 'less than three of a kind')}")

    def _red_dog(self, hand: Round, game: RedDog) -> None:
        board = hand.cards["board"]
        if hand.spread:
            note = f"spread {hand.spread}, pays {game.spread_odds(hand.spread)} to 1"
        elif len(board) == 2:
            note = "neighbours: a push"
        else:
            note = "three of a kind" if board[0][0] == board[2][0] else "a pair: a push"
        self._cards("Board", board, note, places=3 if hand.actions else len(board))

    def _cards(self, label: str, cards: list[str], note: str, places: int = 3) -> None:
        can_draw_suits = self._console.encoding.startswith("utf")
        line = Text(f"  {label:7}")
        for rank, suit in map(tuple, cards):
            symbol, colour = _SUITS[suit]
            face = rank.replace("T", "10") + (symbol if can_draw_suits else suit)
            line.append(f" {face:>3} ", f"bold {colour} on grey100").append(" ")
        for _ in range(places - len(cards)):
            line.append("  ?  ", "grey100 on dark_red").append(" ")
        self._console.print(line.append(f" {note}"))

    def _result(self, hand: Round, returns: Mapping[str, Decimal]) -> None:
        for bet in {**hand.bets, **returns}:
            stake = f"{hand.bets[bet]:f}" if bet in hand.bets else ""
            self.say(f"  {name_bet(bet):13}{stake:>10}  returned {returns[bet]:f}")
        net = hand.net or Decimal(0)
        verdict, style = ("Won", "bold green") if net > 0 else ("Lost", "bold red")
        result = f"{verdict} {net.copy_abs():f} {hand.currency}" if net else "Even"
        ending = "" if hand.state == "settled" else f" ({hand.state})"
        self.say(f"  {result}{ending}. Balance {_describe_balance(hand.balance)}", style if net else "bold")
        self.ledger_entries(hand.other_changes)
        if hand.verified:
            mark = "✓" if self._console.encoding.startswith("utf") else "OK,"
            self.say(f"  {mark} verified: signatures, deck, cut, cards, payout and balance", "green")


def _edges(table: TableInfo) -> str:
    edges = (f"{name_bet(bet)} {float(edge):.2%}" for bet, edge in table.house_edge.items())
    return f"house edge {', '.join(edges)}"


def _describe_balance(balance: Balance) -> str:
    return f"{balance.available:f}" + (f", and {balance.held:f} held" if balance.held else "")
