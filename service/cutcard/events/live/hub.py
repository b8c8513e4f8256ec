"""This process's open streams, and what each has yet to send.

A stream either sends each of its player's events, or says that it may have missed some.
"""

import asyncio
from collections.abc import Callable
from itertools import chain
from typing import Any

from cutcard.base.errors import Code, RefusedError, UnavailableError
from cutcard.events.record import Event
from cutcard.store.base import Store
from cutcard_verify.protocol.encoding import Json

MOST_STREAMS = 2000
MOST_STREAMS_OF_A_PLAYER = 10
MOST_WAITING_EVENTS = 256
# Events are written for the operator, so a member stays private until it is named here.
_PLAYERS_MEMBERS = frozenset(
    {"player", "currency", "amount", "change", "state"}
    | {"round", "table", "deck_hash", "staked", "held", "returned", "counted", "bets", "returns"}
    | {"deposit", "withdrawal", "adjustment", "prize", "place", "claim"}
    | {"payment", "network", "transaction_id", "confirmations", "needed"}
)


def players_view(event: Event) -> Json:
    data = {name: value for name, value in event.data.items() if name in _PLAYERS_MEMBERS}
    return event.view() | {"data": data}


class Inbox:
    def __init__(self, player: str) -> None:
        self.player = player
        self.events: list[Json] = []
        self.has_missed = False
        self.is_ended = False
        self.has_news = asyncio.Event()

    def put(self, event: Json) -> None:
        if len(self.events) >= MOST_WAITING_EVENTS:
            self.events.clear()
            self.has_missed = True
        self.events.append(event)
        self.has_news.set()

    def take(self) -> tuple[list[Json], bool]:
        """The waiting events, and whether others may have been missed."""
        taken = self.events, self.has_missed
        self.events, self.has_missed = [], False
        self.has_news.clear()
        return taken


class Hub:
    def __init__(self) -> None:
        self.forward: Callable[[Event], None] | None = None
        """Passes on to the other nodes each player's event that this process commits."""
        self._inboxes: dict[str, set[Inbox]] = {}

    def follow(self, store: Store) -> None:
        if self._announce not in store.listeners:
            store.listeners.append(self._announce)

    def open(self, player: str) -> Inbox:
        if len(self._inboxes.get(player, ())) >= MOST_STREAMS_OF_A_PLAYER:
            detail = f"A player has at most {MOST_STREAMS_OF_A_PLAYER} live streams on a node. Close one."
            raise RefusedError(Code.RATE_LIMITED, detail, retry_after_s=5)
        if sum(map(len, self._inboxes.values())) >= MOST_STREAMS:
            raise UnavailableError("This node has no room for another live stream. Ask again.")
        inbox = Inbox(player)
        self._inboxes.setdefault(player, set()).add(inbox)
        return inbox

    def close(self, inbox: Inbox) -> None:
        self._inboxes[inbox.player].remove(inbox)
        if not self._inboxes[inbox.player]:
            del self._inboxes[inbox.player]

    def deliver(self, event: Event) -> None:
        for inbox in self._inboxes.get(event.data["player"], ()):
            inbox.put(players_view(event))

    def miss_all(self) -> None:
        for inbox in chain.from_iterable(self._inboxes.values()):
            inbox.has_missed = True
            inbox.has_news.set()

    def end_all(self) -> None:
        for inbox in chain.from_iterable(self._inboxes.values()):
            inbox.is_ended = True
            inbox.has_news.set()

    def _announce(self, announcements: list[Any]) -> None:
        for event in announcements:
            if isinstance(event, Event) and isinstance(event.data.get("player"), str):
                self.deliver(event)
                if self.forward:
                    self.forward(event)
