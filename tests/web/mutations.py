"""Seeded histories, honest and otherwise. Each maker gives the text of one file."""

import json

from tests.web.forger import NINETY_DAYS_ON, PACK, RULES, SETTLEMENTS, START, as_lines, digest

AMOUNTS = ["0", "10", "5", "2.5", "10.000000000000000001", "999999999999999999"]
BETS = ["ante", "play", "raise", "pair_plus", "six_card", "ante_bonus"]
TIMES = [START, NINETY_DAYS_ON, "2026-03-31T23:59:59.999Z"]
SEEDS = ["seed", "a:1", " a ", "é🂡", "\u2028", '"\\', "x" * 128]
ODD_VALUES = [None, True, 0, -1, 1.0, 2, "", "1.50", "0" * 64, "F" * 64, "\ud83c", "\x7f", [], {}, TIMES[1]]
THREE_CARD_RULES = {
    "ante_required": [True, False],
    "tie": ["push", "player"],
    "ante_bonus": [None, {}, {"straight_flush": 2, "straight": 3}],
    "ante_bonus_when": ["always", "play", "win"],
    "pair_plus": [None, {"flush": 7}, {"mini_royal": 9, "pair": 2}],
    "fold_loses_side_bets": [True, False],
    "six_card": [None, {"straight_flush": 3, "straight": 2}],
    "six_card_max_win": [None, {"BTC": "1"}, {"USDT": "7.5"}],
}
RED_DOG_RULES = {"decks": [2, 8], "spread": [[3], [5, 4, 2, 2, 1]], "three_of_a_kind": [1, 12]}


def honest(chance, house):
    seed = chance.choice([None, *SEEDS])
    sealed = seed is not None and chance.random() < 0.7
    return as_lines(house.proof(chance.choice(SETTLEMENTS), seed=seed, sealed=sealed))


def other_cards(chance, house):
    """The returns of one deal claimed for another, which is sometimes right."""
    case = chance.choice(SETTLEMENTS)
    cards = chance.sample(PACK[chance.choice([0, 32]) :], len(case["cards"].split()))
    return as_lines(house.proof(case | {"cards": " ".join(cards)}))


def other_rules(chance, house):
    case = chance.choice(SETTLEMENTS)
    options = RED_DOG_RULES if case["table"] == "red-dog" else THREE_CARD_RULES
    rules = {name: chance.choice(options[name]) for name in chance.sample(list(options), 2)}
    return as_lines(house.proof(case, rules=rules))


def signed_lie(chance, house):
    """Something false in a proof whose links and signatures are whole."""
    case = any_game(chance)
    lie = any_lie(chance, case)
    return as_lines(house.proof(case, sealed=chance.random() < 0.6, **lie))


def any_lie(chance, case):
    lies = {
        "record": {
            "bets": changed_amounts(chance, case["bets"]),
            "returns": changed_amounts(chance, case["returns"]),
            "decision": chance.choice([None, "play", "fold", "raise", "call", "split"]),
            "currency": chance.choice([None, "BTC", "XYZ"]),
            "client_seed": chance.choice([None, "other"]),
            "dealt": " ".join(case["cards"].split()[: chance.randrange(6)]),
            "deck": " ".join(chance.choice([PACK, PACK[1:], [*PACK[1:], "As"], [*PACK, ""], PACK * 2])),
            "salt": "0" * 64,
            "acceptance": None,
        },
        "acceptance": {"commitment": "0" * 64, "currency": "BTC", "bets": case["bets"]},
        "commitment": {"deck_hash": "0" * 64, "table": "other", "rules": digest(RULES["red-dog"])},
        "receipt": {"number": 3, "house": "other", "epoch": TIMES[1], "rules": "0" * 64, "previous": None},
    }
    part = chance.choices(list(lies), [9, 1, 1, 1])[0]
    name = chance.choice(list(lies[part]) + ["bets", "decision"] * 2 * (part == "record"))
    return {part: {name: lies[part][name]}}


def unfinished(chance, house):
    case = any_game(chance)
    record = unfinished_record(chance, case)
    sealed = chance.random() < (0.15 if record["ending"] == "reshuffled" else 0.8)
    return as_lines(house.proof(case, sealed=sealed, record=record))


def unfinished_record(chance, case):
    """A voided, expired or reshuffled deck, most of whose members are right for its ending."""
    ending = chance.choice(["voided", "expired", "reshuffled"])
    opening = {name: amount for name, amount in case["bets"].items() if name not in ("play", "raise")}
    shown = 2 if case["table"] == "red-dog" else 3 if ending == "voided" else 6
    right = {"bets": opening, "decision": None, "dealt": " ".join(case["cards"].split()[:shown])}
    right |= {
        "time": NINETY_DAYS_ON,
        "returns": opening if ending == "voided" else dict.fromkeys(opening, "0"),
    }
    if ending == "reshuffled":
        right |= {"bets": {}, "returns": {}, "currency": None, "client_seed": None, "dealt": ""}
    elif chance.random() < 0.25:
        right |= {"client_seed": None, "dealt": ""}
    return {name: value for name, value in right.items() if chance.random() < 0.88} | {"ending": ending}


def edited(chance, house):
    return as_lines(edit(chance, house.proof(any_game(chance))))


def edit(chance, line):
    """One member changed, removed or added after signing."""
    parent, name = chance.choice(list(_members(line)))
    action = chance.random()
    if action < 0.1:
        del parent[name]
    else:
        parent["extra" if action < 0.15 else name] = chance.choice(ODD_VALUES)
    return line


def damaged(chance, house):
    """One character of the file changed or lost."""
    text = json.dumps(house.proof(any_game(chance)), indent=chance.choice([None, 1]))
    at = chance.randrange(len(text))
    return text[:at] + chance.choice(["", "0", "a", " ", '"', ",", "\n"]) + text[at + 1 :]


def joined(chance, house):
    """Files joined end to end, which repeat a proof under fresh signatures or show only its commitment."""
    case, table = chance.choice(SETTLEMENTS), chance.choice([{}, {"table": "other"}])
    proofs = [house.proof(case, commitment=table) for _ in range(2)]
    parts = [as_lines(proofs[0]), as_lines(proofs), as_lines(proofs[1]["commitment"]), "\r\n", "\xa0\n"]
    return "".join(chance.choice(["", "\ufeff"]) + part for part in chance.sample(parts, 2))


def history(chance, house):
    """Several decks and bare statements, which may leave gaps, fork, or come from another epoch."""
    lines = []
    case = chance.choice(SETTLEMENTS)
    for _ in range(chance.randint(1, 3)):
        seat = {"number": chance.randint(1, 9), "epoch": chance.choices(TIMES, [6, 1, 0])[0]}
        proof = house.proof(case, seed=chance.choice(SEEDS), commitment=seat)
        rival = house.proof(case, seed=proof["record"]["client_seed"], commitment=seat, sealed=False)
        reversal = house.sign("reversal", record=digest(proof["record"]), reason="malfunction")
        forged = proof | {"receipt": rival["receipt"]}
        bare = [proof["commitment"], proof["acceptance"], proof["receipt"], reversal]
        lines += chance.choices(
            [proof, *bare, rival, forged], [8, 2, 3, 2, 1, 1, 0.5], k=chance.randint(1, 3)
        )
    chance.shuffle(lines)
    return as_lines(*lines) if chance.random() < 0.7 else json.dumps(lines, indent=2)


def any_game(chance):
    is_red_dog = chance.random() < 0.35
    return chance.choice([case for case in SETTLEMENTS if (case["table"] == "red-dog") == is_red_dog])


def changed_amounts(chance, amounts):
    name = chance.choice(BETS + list(amounts) * 2)
    others = {other: amount for other, amount in amounts.items() if other != name}
    return others if chance.random() < 0.3 else others | {name: chance.choice(AMOUNTS)}


def _members(parent):
    for name, value in parent.items():
        yield parent, name
        if isinstance(value, dict):
            yield from _members(value)
