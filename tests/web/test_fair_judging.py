"""The JavaScript verifier on what the vectors do not show: odd files, and signed forgeries."""

import json

import pytest
from playwright.async_api import Error

from tests.web.forger import EXPIRED, NINETY_DAYS_ON, UNDECIDED, VOIDED, WIN, Forger, as_lines, digest
from tests.web.pages import HOUSE_KEY, vector

pytestmark = pytest.mark.asyncio(loop_scope="session")

HOUSE = Forger()
HONEST = vector("honest-three-card")
FIRST = HONEST.split("\n")[0]


def codes(findings):
    return [finding["code"] for finding in findings]


UNREADABLE = {
    "repeated member": ('"number": 1,', '"number": 1, "\\u006eumber": 1,', "repeated"),
    "integer with a point": ('"number": 1,', '"number": 1.0,', "small integer"),
    "integer with an exponent": ('"number": 1,', '"number": 1e0,', "small integer"),
    "integer beyond a double": ('"number": 1,', '"number": 9007199254740993,', "small integer"),
    "flag for an integer": ('"number": 1,', '"number": true,', "positive integer"),
    "lone surrogate": ('"client_seed": "', '"client_seed": "\\ud83c', "lone surrogate"),
    "control character in a seed": ('"client_seed": "', '"client_seed": "\\u007f', "client_seed"),
    "seed over 128 bytes": ('"client_seed": "', '"client_seed": "' + "é" * 49, "client_seed"),
    "needless zero": ('"0.5"', '"0.50"', "amount"),
    "line end after an amount": ('"0.5"', '"0.5\\n"', "amount"),
    "no such day": ("2025-12-01", "2025-02-30", "epoch"),
    "prototype member": ('"number": 1,', '"number": 1, "__proto__": {},', "unknown member"),
    "missing member": ('"previous": null,', "", "previous"),
    "deep nesting": ('"number": 1,', '"number": ' + "[" * 100_000, "nested"),
    "huge value": ('"example"', '"' + "x" * 1_100_000 + '"', "longer than"),
    "giveaway draw": ("cutcard.proof.v1", "cutcard.draw.v1", "cutcard-verify"),
}


@pytest.mark.parametrize("name", UNREADABLE)
async def test_unreadable_line_is_named_and_the_rest_is_judged(judge, name):
    old, new, cause = UNREADABLE[name]
    report = await judge(HOUSE_KEY, f"{FIRST}\n\n{FIRST.replace(old, new, 1)}\n")
    [unreadable] = report["unreadable"]
    assert (report["exit"], report["proofs"], unreadable["line"]) == (2, 1, 3)
    assert cause in unreadable["message"]


async def test_layout_order_and_repeats_do_not_change_the_report(judge):
    values = [json.loads(line) for line in HONEST.splitlines()]
    clean = await judge(HOUSE_KEY, HONEST)
    assert (clean["ok"], clean["proofs"]) == (True, len(values))
    assert await judge(HOUSE_KEY, json.dumps(values, indent=2, sort_keys=True)) == clean
    assert await judge(HOUSE_KEY, "\ufeff" + HONEST.replace("\n", " \r\n\r\n")) == clean
    assert await judge(HOUSE_KEY, *(json.dumps(value, indent=1) for value in values[::-1]), HONEST) == clean


async def test_cut_off_pretty_file_is_one_problem(judge):
    report = await judge(HOUSE_KEY, json.dumps(json.loads(FIRST), indent=2)[:-2])
    assert [item["message"] for item in report["unreadable"]] == ["not JSON: the text ends too early"]


@pytest.mark.parametrize("text", ["", " \n", "[]"])
async def test_no_line_at_all_is_no_success(judge, text):
    assert (await judge(HOUSE_KEY, text))["exit"] == 2


@pytest.mark.parametrize(
    ("changes", "errors"),
    [
        ({}, []),
        ({"receipt": {"number": 3}}, ["link"]),
        ({"receipt": {"player": "other"}}, ["link"]),
        ({"acceptance": {"currency": "BTC"}}, ["acceptance"]),
        ({"record": {"client_seed": None}}, ["acceptance"]),
        ({"record": VOIDED}, []),
        ({"record": VOIDED | {"dealt": ""}}, ["dealt"]),
        ({"record": VOIDED | {"decision": "fold"}}, ["illegal"]),
        ({"record": EXPIRED | {"time": NINETY_DAYS_ON}}, []),
        ({"record": EXPIRED | {"time": "2026-03-31T23:59:59.999Z"}}, ["illegal"]),
        ({"record": UNDECIDED}, ["illegal"]),
        ({"record": {"bets": WIN["bets"] | {"pair_plus": "0"}}}, ["illegal"]),
        ({"record": {"bets": WIN["bets"] | {"six_card": "1"}}}, ["illegal"]),
        ({"record": {"returns": WIN["returns"] | {"ante_bonus": "0"}}}, ["payout"]),
        ({"record": {"returns": WIN["returns"] | {"ante": "20.000000000000000001"}}}, ["payout"]),
    ],
)
async def test_signed_record_is_held_to_the_rules(judge, changes, errors):
    report = await judge(HOUSE.pem, as_lines(HOUSE.proof(WIN, **changes)))
    assert (codes(report["errors"]), report["unreadable"]) == (errors, [])


async def test_saved_acceptance_exposes_a_record_that_leaves_it_out(judge):
    saved = HOUSE.proof(WIN)["acceptance"]
    report = await judge(HOUSE.pem, as_lines(HOUSE.proof(WIN, sealed=False)), as_lines(saved))
    assert [(error["code"], error["blame"]) for error in report["errors"]] == [("acceptance", "house")]


async def test_edited_line_is_evidence_of_nothing_else(judge):
    other = HOUSE.proof(WIN, seed="another")
    assert set(codes((await judge(HOUSE.pem, as_lines(HOUSE.proof(WIN), other)))["errors"])) == {"fork"}
    other["record"]["dealt"] = ""
    assert codes((await judge(HOUSE.pem, as_lines(HOUSE.proof(WIN), other)))["errors"]) == ["link"]


async def test_vast_gap_is_counted_at_once_and_fails_only_when_strict(judge):
    text = as_lines(HOUSE.proof(WIN), HOUSE.proof(WIN, seed="late", commitment={"number": 10**15}))
    report = await judge(HOUSE.pem, text)
    assert (report["exit"], codes(report["warnings"])) == (0, ["gap"])
    assert report["warnings"][0]["count"] == 10**15 - 2
    assert (await judge(HOUSE.pem, text, strict=True))["exit"] == 1


async def test_key_cannot_vouch_for_itself(judge):
    report = await judge(HOUSE_KEY, as_lines(HOUSE.sign("rotation", new_key=HOUSE.pem), HOUSE.proof(WIN)))
    assert codes(report["errors"]) == ["untrusted-key", "untrusted-key"]


async def test_key_loads_however_it_was_pasted_unless_it_is_short(judge):
    assert (await judge("\ufeff\n  " + HOUSE_KEY.replace("\n", " \r\n\r\n  "), FIRST))["ok"]
    assert (await judge(json.dumps(HOUSE_KEY), FIRST))["ok"]
    with pytest.raises(Error, match="1024 bits"):
        await judge(Forger(1024).pem, FIRST)


async def test_money_counts_a_round_once_and_leaves_out_reversed_ones(fair):
    undone = HOUSE.proof(WIN, seed="undone", commitment={"player": "other"})
    reversal = HOUSE.sign("reversal", record=digest(undone["record"]), reason="malfunction")
    totals = await fair(
        """const keys = await fair.KeyRing.fromPem(given[0]);
        const { totals } = await fair.judge([{ name: "", text: given[1] }], keys);
        return totals.map((sum) => [sum.rounds, ...[sum.staked, sum.returned].map(fair.formatAmount)]);""",
        [HOUSE.pem, as_lines(HOUSE.proof(WIN), HOUSE.proof(WIN), undone, reversal)],
    )
    assert totals == [[1, "20", "40"]]
