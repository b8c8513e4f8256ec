"""The JavaScript verifier and `cutcard-verify`, as a black box, judge seeded histories alike."""

import json
import random
from importlib.metadata import entry_points

import pytest

from tests.web import mutations, signed_mutations
from tests.web.forger import PLAYER, SETTLEMENTS, Forger, as_lines

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUSE = Forger()
CASES_EACH = 150
# What each maker must reach, lest the two agree only on refusing everything.
REACHED = {
    mutations.honest: {"ok", "uncut", "unsealed"},
    mutations.other_cards: {"ok", "payout"},
    mutations.other_rules: {"ok", "unknown-rules", "illegal", "payout"},
    mutations.signed_lie: {"link", "deck-hash", "deck", "acceptance", "dealt", "illegal", "payout"},
    mutations.unfinished: {"ok", "voided", "expired", "acceptance", "dealt", "illegal", "payout"},
    mutations.edited: {"unreadable", "signature", "rules", "link"},
    mutations.damaged: {"unreadable", "signature"},
    mutations.joined: {"ok", "unreadable", "unknown-rules"},
    mutations.history: {"ok", "fork", "gap", "seed-reused", "unsettled", "restored", "voided", "acceptance"},
    signed_mutations.false_record: {"ok", "link", "acceptance", "dealt", "consent", "illegal", "payout"},
    signed_mutations.false_consent: {"ok", "link", "acceptance", "consent", "illegal", "player-key"},
    signed_mutations.timed_out: {"ok", "voided", "expired", "dated-ahead", "consent", "illegal"},
    signed_mutations.misshapen: {"unreadable", "consent"},
    signed_mutations.edited_line: {"unreadable", "signature", "link", "unproved"},
    signed_mutations.swapped_parts: {"unreadable", "link"},
    signed_mutations.journal: {"ok", "consent", "acceptance", "fork", "rekeyed", "restored", "unproved"},
}


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Calls the installed command in this process, since starting Python would take most of the time."""
    [entry] = entry_points(group="console_scripts", name="cutcard-verify")
    key, history = tmp_path / "house.pem", tmp_path / "history.jsonl"
    key.write_text(HOUSE.pem)

    def run(text, player_keys=()):
        flags = [f"--player-key={player_key}" for player_key in player_keys]
        monkeypatch.setattr("sys.argv", [entry.name, "--key", str(key), *flags, "--json", str(history)])
        history.write_bytes(text.encode())
        with pytest.raises(SystemExit) as stopped:
            raise SystemExit(entry.load()())
        return {"exit": stopped.value.code or 0} | json.loads(capsys.readouterr().out)

    return run


def verdict(report):
    return {
        "exit": report["exit"],
        "proofs": report["proofs"],
        "errors": {(error["code"], error["blame"]) for error in report["errors"]},
        "warnings": {warning["code"] for warning in report["warnings"]},
        "unreadable": bool(report["unreadable"]),
    }


@pytest.mark.parametrize("make", REACHED, ids=lambda make: make.__name__)
async def test_verifiers_agree(judge, command, make):
    reached = set()
    for seed in range(CASES_EACH):
        text = make(random.Random(seed), HOUSE)
        player_keys = [PLAYER.hex] if seed % 2 else []
        report = await judge(HOUSE.pem, text, player_keys=player_keys)
        assert verdict(report) == verdict(command(text, player_keys)), f"seed {seed}"
        reached |= {finding["code"] for finding in report["errors"] + report["warnings"]}
        reached |= {name for name in ("ok", "unreadable") if report[name]}
    assert reached >= REACHED[make]


async def test_verifiers_agree_that_a_tie_won_by_the_player_earns_a_bonus_paid_on_wins(judge, command):
    case = {"table": "three-card", "cards": "4c 5d 6h 4d 5h 6s", "currency": "USDT", "decision": "play"}
    case |= {"bets": {"ante": "1", "play": "1"}, "returns": {"ante": "2", "play": "2", "ante_bonus": "1"}}
    text = as_lines(HOUSE.proof(case, rules={"tie": "player", "ante_bonus_when": "win"}))
    assert ((await judge(HOUSE.pem, text))["exit"], command(text)["exit"]) == (0, 0)


async def test_verifiers_agree_on_whom_a_chain_of_rotations_trusts(judge, command):
    chance = random.Random(0)
    houses = [HOUSE, Forger(), Forger()]
    rotations = [old.sign("rotation", new_key=new.pem) for old in houses for new in houses if old is not new]
    rotations.append(rotations[0] | {"signature": rotations[1]["signature"]})
    proof = houses[-1].proof(SETTLEMENTS[0])
    exits = set()
    for _ in range(40):
        text = as_lines(proof, *chance.sample(rotations, 3))
        found = verdict(await judge(HOUSE.pem, text))
        assert found == verdict(command(text))
        exits.add(found["exit"])
    assert exits == {0, 1}
