"""Seeded histories of signed rounds, honest and otherwise. Each maker gives the text of one file."""

from tests.web.forger import FAR_AHEAD, PLAYER, START, STRANGER, as_lines, digest
from tests.web.mutations import (
    AMOUNTS,
    ODD_VALUES,
    TIMES,
    any_game,
    any_lie,
    changed_amounts,
    edit,
    unfinished_record,
)
from tests.web.pages import evidence_line, relay_line

OTHER_HASH = "0" * 64
# The neutral point as the key and as R, with S zero: a lax library takes this for any message.
NEUTRAL = {"key": "01" + "00" * 31, "signature": "01" + "00" * 63}


def false_record(chance, house):
    """The lies of an unsigned round, with the player's statements made to match them or left true."""
    case = any_game(chance)
    true_choice = {"decision": case["decision"], "amount": case["bets"].get("raise")}
    decision = chance.choice([{}, true_choice])
    return as_lines(house.proof(case, player=PLAYER, decision=decision, **any_lie(chance, case)))


def false_consent(chance, house):
    """Up to two lies about what the player signed, in a proof that the house signed anew."""
    case = any_game(chance)
    lies = dict(_consent_lie(chance, case) for _ in range(chance.randint(0, 2)))
    return as_lines(house.proof(case, player=chance.choice([PLAYER, PLAYER, STRANGER]), **lies))


def timed_out(chance, house):
    case = any_game(chance)
    record = unfinished_record(chance, case)
    if chance.random() < 0.5:
        record["time"] = chance.choice([*TIMES, FAR_AHEAD, FAR_AHEAD])
    if record["ending"] == "voided" and chance.random() < 0.5:
        record |= {"client_seed": None, "dealt": ""}
    decision = chance.choice([{}, {}, {}, None, {"decision": case["decision"]}])
    return as_lines(house.proof(case, player=PLAYER, record=record, decision=decision))


def misshapen(chance, house):
    """A member of the wrong type or spelling, which everyone signed all the same."""
    names = {
        "bet": ["type", "key", "commitment", "currency", "bets", "reserved", "nonce", "time"],
        "decision": ["type", "key", "acceptance", "dealt", "decision", "amount"],
        "acceptance": ["type", "reserved", "bet"],
        "record": ["acceptance", "signed_decision"],
        "account": ["house", "epoch", "play_key", "withdrawal_key", "decks"],
    }
    part = chance.choice(list(names))
    value = chance.choice([odd for odd in ODD_VALUES if odd != "\ud83c"])
    change = {chance.choice(names[part]): value}
    if part == "account":
        return as_lines(house.account(**chance.choice([change, {"decks": {"red-dog": value}}])))
    return as_lines(house.proof(any_game(chance), player=PLAYER, **{part: change}))


def edited_line(chance, house):
    proof = house.proof(any_game(chance), player=PLAYER)
    line = chance.choice([proof, chance.choice(_bare_lines(chance, house, proof))])
    return as_lines(edit(chance, line))


def swapped_parts(chance, house):
    case = any_game(chance)
    proof = house.proof(case, player=PLAYER)
    other = house.proof(case, player=chance.choice([None, STRANGER]))
    part = chance.choice(["type", "bet", "acceptance", "decision", "record", "receipt"])
    return as_lines(proof | {part: other.get(part)})


def journal(chance, house):
    """Signed and unsigned rounds among account statements, and what a client saves beside them."""
    lines = []
    case = any_game(chance)
    for _ in range(chance.randint(1, 3)):
        seat = {"number": chance.randint(1, 6), "player": chance.choices(["ply", "other"], [5, 1])[0]}
        player = chance.choices([PLAYER, STRANGER], [4, 1])[0]
        seed = f"seed {seat['number']}"
        lie = dict([_consent_lie(chance, case)]) if chance.random() < 0.3 else {}
        proof = house.proof(case, seed=seed, commitment=seat, player=player, **lie)
        unsigned = house.proof(case, seed=seed, commitment=seat)
        lines += chance.choice([[proof], [proof], [unsigned], [proof["bet"], proof["acceptance"]]])
        lines += chance.sample(_bare_lines(chance, house, proof), chance.randint(0, 2))
        lines += [_any_account(chance, house, case["table"])] * (chance.random() < 0.4)
    chance.shuffle(lines)
    return as_lines(*lines)


def _consent_lie(chance, case):
    bad_signatures = [{"signer": STRANGER}, {"signer": STRANGER, "key": STRANGER.hex}, NEUTRAL]
    terms = [
        {"commitment": OTHER_HASH},
        {"currency": "XYZ"},
        {"bets": changed_amounts(chance, case["bets"])},
        {"client_seed_hash": OTHER_HASH},
        {"reserved": chance.choice(AMOUNTS)},
    ]
    choices = [
        None,
        {"acceptance": OTHER_HASH},
        {"dealt": " ".join(chance.sample(case["cards"].split(), 2))},
        {"dealt": case["cards"]},
        {"decision": chance.choice(["play", "fold", "raise", "call", "split"])},
        {"amount": chance.choice([None, *AMOUNTS])},
    ]
    lies = {
        "bet": bad_signatures + terms,
        "acceptance": [*terms, {"bet": OTHER_HASH}],
        "decision": bad_signatures + choices,
        "reserved": [*AMOUNTS, *case["bets"].values()],
        "record": [{"signed_decision": None}, {"signed_decision": OTHER_HASH}, {"decision": None}],
    }
    part = chance.choices(list(lies), [3, 2, 4, 2, 1])[0]
    return part, chance.choice(lies[part])


def _any_account(chance, house, table):
    changes = {
        "decks": chance.choice([{}, {table: chance.randint(1, 7)}, {table: 7}]),
        "epoch": chance.choices([START, TIMES[1]], [5, 1])[0],
    }
    changes |= chance.choice([{}, {}, {"play_key": STRANGER.hex}, {"withdrawal_key": STRANGER.hex}])
    return house.account(**changes)


def _bare_lines(chance, house, proof):
    request = {"house": "test", "player": "ply", "currency": "USDT", "address": "0x1", "reference": "r"}
    lines = [
        *(proof[part] for part in ("commitment", "bet", "acceptance", "decision")),
        STRANGER.sign("withdrawal", **request, amount="1", fee="0"),
        house.sign("reversal", record=digest(proof["record"]), reason="malfunction"),
        house.account(),
        evidence_line(seen={"reply": chance.choice([*ODD_VALUES, 1.5, 2**64])}),
        relay_line(signed=proof["decision"]),
    ]
    return [line for line in lines if line is not None]
