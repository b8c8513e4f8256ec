"""Reading a rules document. It has exactly its game's members, since its digest is signed."""

from copy import deepcopy
from typing import Any

from cutcard_verify.games.game import Game
from cutcard_verify.games.hands import SIX_CARD_ROWS, THREE_CARD_ROWS
from cutcard_verify.games.red_dog import RedDog
from cutcard_verify.games.three_card import ThreeCardPoker
from cutcard_verify.protocol import shapes

MAXIMUM_DECKS = 8

_ODDS = shapes.integer(1)


def _paytable(rows: tuple[str, ...]) -> shapes.Shape:
    return shapes.nullable(shapes.map_of(shapes.one_of(*rows), _ODDS))


_THREE_CARD_POKER = shapes.exactly(
    {
        "game": shapes.text,
        "ante_required": shapes.boolean,
        "tie": shapes.one_of("push", "player"),
        "ante_bonus": _paytable(THREE_CARD_ROWS),
        "ante_bonus_when": shapes.one_of("always", "play", "win"),
        "pair_plus": _paytable(THREE_CARD_ROWS),
        "fold_loses_side_bets": shapes.boolean,
        "six_card": _paytable(SIX_CARD_ROWS),
        "six_card_max_win": shapes.nullable(shapes.map_of(shapes.ascii_name, shapes.amount)),
    }
)
_RED_DOG = shapes.exactly(
    {
        "game": shapes.text,
        "decks": shapes.integer(1, MAXIMUM_DECKS),
        "spread": shapes.list_of(_ODDS, at_least=1),
        "three_of_a_kind": _ODDS,
    }
)


def read_rules(document: Any) -> Game:
    """The game that a document describes, or a ValueError that names the member at fault."""
    if type(document) is not dict:
        raise ValueError("must be an object")
    if document.get("game") == "three-card-poker":
        _THREE_CARD_POKER(document)
        return ThreeCardPoker(deepcopy(document))
    if document.get("game") == "red-dog":
        _RED_DOG(document)
        return RedDog(deepcopy(document))
    raise shapes.ShapeError("game", "must be three-card-poker or red-dog")
