"""An account with an API key takes up signing keys."""

import asyncio

import pytest

from cutcard_verify.protocol.encoding import hash_text
from tests.accounts.enrolling import KEYS, Device, keys_in
from tests.support.api import ok, refusal
from tests.support.houses import audit_findings
from tests.support.signing import SigningPlayer, signing_player
from tests.support.verifying import verify


async def test_the_statement_disowns_only_what_comes_after_it(api, house, player, tmp_path):
    assert await player.get(KEYS) == {"account": None, "change": None}
    for _ in range(2):
        await player.play({"ante": "1"})
    await player.seat("red-dog")
    signer = SigningPlayer(player, house.id)
    account = await signer.register()
    assert account["statement"]["decks"] == {"three-card": 3, "red-dog": 1}
    assert (account["statement"]["house"], account["statement"]["player"]) == (house.id, player.id)
    assert refusal(await player.try_bet({"ante": "1"})) == (403, "signature-required")
    await signer.play({"ante": "1"})
    assert await signer.register() == account
    assert await api.get(f"/v1/players/{player.id}/signing-keys") == {"account": account, "change": None}
    report = verify(tmp_path, await api.first_public_key(), await player.export())
    assert (report["errors"], report["warnings"]) == ([], [])


async def test_an_api_key_cannot_replace_the_keys(api, house):
    player, thief = await signing_player(api), Device(api, house.id)
    own = keys_in((await player.get(KEYS))["account"])
    for keys in (thief.keys, own | {"withdrawal_key": thief.keys["withdrawal_key"]}):
        assert refusal(await player.send("POST", KEYS, keys)) == (409, "conflict")
    assert refusal(await player.send("POST", f"/v1/players/{player.id}/invitations")) == (403, "forbidden")
    assert refusal(await thief.try_sign_in()) == (404, "not-found")


async def test_an_unfinished_round_comes_first(api, house, player):
    keys = Device(api, house.id).keys
    sealed = await player.bet({"ante": "1"}, client_seed_hash=hash_text("seed"))
    assert refusal(await player.send("POST", KEYS, keys)) == (409, "round-open")
    await player.act(sealed, "deal", client_seed="seed")
    assert refusal(await player.send("POST", KEYS, keys)) == (409, "round-open")
    await player.act(sealed, "fold")
    await player.post(KEYS, keys)


async def test_of_an_unsigned_bet_and_a_registration_at_once_only_one_is_taken(api, house):
    async def race(is_bet_first):
        player = await api.new_player()
        bet = player.try_bet({"ante": "1"}, deck_hash=await player.deck_hash())
        registration = player.send("POST", KEYS, Device(api, house.id).keys)
        replies = await asyncio.gather(*((bet, registration) if is_bet_first else (registration, bet)))
        return {reply.json().get("code") for reply in replies}

    for codes in await asyncio.gather(*(race(number % 2) for number in range(12))):
        assert codes in ({None, "round-open"}, {None, "signature-required"})


async def test_a_key_that_anybody_or_nobody_could_sign_for_is_refused(api, house, player):
    neutral, not_canonical, off_the_curve = "01" + "00" * 31, "ff" * 31 + "7f", "02" + "00" * 31
    for key in (neutral, "00" * 32, not_canonical, off_the_curve, "5e" * 31, 7):
        reply = await player.send("POST", KEYS, Device(api, house.id).keys | {"withdrawal_key": key})
        assert (*refusal(reply), reply.json()["member"]) == (422, "invalid-request", "withdrawal_key")


async def test_one_key_may_be_both_and_is_stored_in_lower_case(api, house, player):
    device = Device(api, house.id)
    key = device.keys["withdrawal_key"]
    reply = await player.post(KEYS, {"play_key": key.upper(), "withdrawal_key": key})
    assert keys_in(reply["account"]) == {"play_key": key, "withdrawal_key": key}
    assert "withdraw" in (await (await device.sign_in()).get("/v1/me"))["key"]["scopes"]


async def test_naming_anothers_public_key_does_not_draw_their_sign_in(api, house, player):
    device, copier = Device(api, house.id), await api.new_player()
    await player.post(KEYS, device.keys)
    await copier.post(KEYS, device.keys)
    assert ok(await device.try_sign_in())["player"] == player.id


@pytest.mark.damages_the_store
@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("UPDATE players SET withdrawal_key = play_key", "not those that the house has signed for"),
        (
            "UPDATE players SET play_key = NULL, withdrawal_key = NULL",
            "not those that the house has signed for",
        ),
        ("DELETE FROM key_owners", "signs in to no account"),
        (
            "INSERT INTO account_statements (player, signed) "
            """SELECT player, REPLACE(signed, '"decks":{}', '"decks":{"a":9}') FROM account_statements""",
            "does not verify",
        ),
    ],
)
async def test_the_audit_finds_keys_that_were_changed_in_the_store(api, house, damage, finding):
    await signing_player(api)
    async with house.transaction(exclusive=True) as transaction:
        transaction.write(damage)
    (found,) = await audit_findings(house)
    assert finding in found
