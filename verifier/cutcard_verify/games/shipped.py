"""The rules of the tables that ship. Proofs carry their digests, so no value here may ever change."""

from cutcard_verify.protocol.encoding import Json

_THREE_CARD: Json = {
    "game": "three-card-poker",
    "ante_required": True,
    "tie": "push",
    "ante_bonus": {"straight_flush": 9, "three_of_a_kind": 8, "straight": 1},
    "ante_bonus_when": "always",
    "pair_plus": {"straight_flush": 40, "three_of_a_kind": 30, "straight": 6, "flush": 4, "pair": 1},
    "fold_loses_side_bets": False,
    "six_card": None,
    "six_card_max_win": None,
}
_CLASSIC: Json = _THREE_CARD | {
    "ante_bonus": {"straight_flush": 5, "three_of_a_kind": 4, "straight": 1},
    "ante_bonus_when": "play",
    "fold_loses_side_bets": True,
}
_TIES_WIN: Json = _CLASSIC | {"ante_required": False, "tie": "player", "fold_loses_side_bets": False}
_MINI_ROYAL: Json = _TIES_WIN | {
    "ante_bonus": {"mini_royal": 10, "straight_flush": 5, "three_of_a_kind": 4, "straight": 1},
    "pair_plus": {
        "mini_royal": 100,
        "straight_flush": 50,
        "three_of_a_kind": 30,
        "straight": 6,
        "flush": 3,
        "pair": 1,
    },
}
_SIX_BONUS: Json = _MINI_ROYAL | {
    "tie": "push",
    "ante_bonus_when": "win",
    "six_card": {
        "royal_flush": 1000,
        "straight_flush": 200,
        "four_of_a_kind": 50,
        "full_house": 25,
        "flush": 15,
        "straight": 10,
        "three_of_a_kind": 5,
    },
    "six_card_max_win": {
        "ETH": "250",
        "BTC": "5",
        "TRX": "3000000",
        "USDT": "50000",
        "DOGE": "15000000",
        "LTC": "1500",
        "UNI": "20000",
        "APE": "35000",
        "CRV": "150000",
    },
}

SHIPPED_RULES: dict[str, Json] = {
    "three-card": _THREE_CARD,
    "three-card-classic": _CLASSIC,
    "three-card-ties-win": _TIES_WIN,
    "three-card-mini-royal": _MINI_ROYAL,
    "three-card-six-bonus": _SIX_BONUS,
    "red-dog": {"game": "red-dog", "decks": 1, "spread": [5, 4, 2, 1], "three_of_a_kind": 11},
}
