"""An account with signing keys withdraws only by its withdrawal key."""

import json

import pytest

from cutcard.base.clock import HOUR_MS
from cutcard_verify.protocol.player_signatures import is_signed_by_player
from tests.cashier.steps import ADDRESS, take_steps, try_withdraw, withdraw
from tests.support.api import refusal
from tests.support.houses import audit_findings
from tests.support.signing import SigningPlayer, signing_player

PATH = "/v1/withdrawals"
OTHER_ADDRESS = "0x" + "5e" * 20


@pytest.fixture
async def signer(api):
    return await signing_player(api)


async def test_the_payer_can_check_the_request_as_it_came(api, signer):
    body = signer.withdrawal_body("40", ADDRESS, reference="é 1")
    made = await signer.post(PATH, body | {"amount": "40.0", "address": f" {ADDRESS}"})
    claimed = await take_steps(api, made, "approve", "claim")
    assert claimed["signed"] == body["signed"]
    assert is_signed_by_player(claimed["signed"])
    assert claimed["withdrawal_key"] == signer.secrets.withdrawal.hex
    assert (await api.events("withdrawal.approved"))[0]["data"]["signed"] == body["signed"]


async def test_neither_an_api_key_nor_a_play_secret_withdraws(api, signer):
    assert refusal(await try_withdraw(signer, "5")) == (403, "signature-required")
    body, stranger = signer.withdrawal_body("5", ADDRESS), await signing_player(api)
    statement = {name: value for name, value in body["signed"]["statement"].items() if name != "key"}
    by_play_key = signer.secrets.play.key.sign(statement)
    for signed in (
        by_play_key,
        stranger.secrets.withdrawal.sign(statement),
        {**body["signed"], "signature": by_play_key["signature"]},
    ):
        assert refusal(await signer.send("POST", PATH, body | {"signed": signed})) == (422, "wrong-signature")
    assert (await signer.balance())["held"] == "0"


async def test_a_signature_is_for_one_request_alone(signer):
    seen = signer.withdrawal_body("5", ADDRESS)
    changed = [{"amount": "6"}, {"address": OTHER_ADDRESS}, {"reference": "again"}, {"currency": "ETH"}]
    odd = [
        {"house": "house-other"},
        {"player": "ply_1"},
        {"fee": "0.0"},
        {"fee": None},
        {"type": "cutcard.bet.v1"},
        {"a": None},
    ]
    bodies = [seen | each for each in changed] + [
        signer.withdrawal_body("5", ADDRESS, **each) for each in odd
    ]
    for body in bodies:
        assert refusal(await signer.send("POST", PATH, body)) == (422, "wrong-signature")
    made = await take_steps(signer, await signer.post(PATH, seen), "cancel")
    assert await signer.post(PATH, seen) == made
    assert refusal(await signer.send("POST", PATH, seen | {"signed": None})) == (403, "signature-required")
    other = signer.withdrawal_body("6", ADDRESS, reference=seen["reference"])
    assert refusal(await signer.send("POST", PATH, other)) == (409, "conflict")
    assert (await signer.balance())["held"] == "0"


async def test_a_request_from_before_the_keys_may_be_repeated(house, player, clock):
    signer = SigningPlayer(player, house.id)
    early = await signer.send("POST", PATH, signer.withdrawal_body("5", ADDRESS))
    assert refusal(early) == (422, "wrong-signature")
    made = await withdraw(player, "5", reference="first")
    assert (made["signed"], made["withdrawal_key"]) == (None, None)
    clock.advance(HOUR_MS)
    await signer.register()
    assert (await withdraw(player, "5", reference="first"))["id"] == made["id"]


@pytest.mark.damages_the_store
@pytest.mark.parametrize("damage", ["address", "no signature", "another key"])
async def test_the_audit_finds_a_withdrawal_that_the_player_did_not_sign(house, signer, clock, damage):
    clock.advance(HOUR_MS)
    made = await signer.post(PATH, signer.withdrawal_body("5", ADDRESS))
    assert await audit_findings(house) == []
    forged = SigningPlayer(signer, house.id).withdrawal_body("5", ADDRESS, reference=made["reference"])
    columns = {
        "address": {"address": OTHER_ADDRESS},
        "no signature": {"signed": None},
        "another key": {"signed": json.dumps(forged["signed"])},
    }
    async with house.transaction(signer.id) as transaction:
        transaction.update("withdrawals", made["id"], **columns[damage])
    (finding,) = await audit_findings(house)
    assert finding.startswith(f"{made['id']} is not as its player signed it")
