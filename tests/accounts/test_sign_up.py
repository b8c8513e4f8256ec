"""Sign-up and sign-in with a phrase."""

import asyncio
import codecs

import pytest

from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings
from cutcard.enrolment.terms import current_terms
from cutcard.players.api_keys.keys import MOST_PLAYER_KEYS
from cutcard_verify.protocol.encoding import hash_text
from tests.accounts.enrolling import KEYS, Device, keys_in
from tests.support.api import Api, ok, refusal
from tests.support.processes import run_command

TERMS = "Be 18.\n\n<b>Play</b> for the café’s sake."  # noqa: RUF001
ACCEPT = {"terms": hash_text(TERMS)}


@pytest.fixture
def settings(settings, tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS)
    return settings.model_copy(update={"sign_up": True, "terms": tmp_path / "terms.txt"})


@pytest.fixture
def device(api, house):
    return Device(api, house.id)


async def scopes(player):
    return (await player.get("/v1/me"))["key"]["scopes"]


async def test_a_stranger_signs_up_by_a_referral_and_accepts_the_terms(api, player, device):
    policy = await device.stranger.get("/v1/sign-up")
    assert policy == {"open": True, "terms": {"text": TERMS, "hash": hash_text(TERMS)}, "url": None}
    new = await device.sign_up(name="Ada", referrer=player.referral_code.lower(), **ACCEPT)
    account = await new.get("/v1/me")
    assert (account["name"], account["referrer"]) == ("Ada", player.id)
    assert account["key"]["scopes"] == ["play", "read", "withdraw"]
    assert (await new.balance())["available"] == "0"
    assert keys_in((await new.get(KEYS))["account"]) == device.keys
    (event,) = await api.events("signing_keys.registered")
    assert event["data"] == {"player": new.id, **device.keys, **ACCEPT}


async def test_a_refused_sign_up_names_its_member_and_makes_nothing(api, device):
    other = Device(api, device.house)
    for members, expected in [
        ({}, ("invalid-request", "terms")),
        ({"terms": hash_text("older terms")}, ("invalid-request", "terms")),
        ({**ACCEPT, "referrer": "NOBODY"}, ("invalid-request", "referrer")),
        ({**ACCEPT, "play_key": "00" * 32}, ("invalid-request", "play_key")),
        ({**ACCEPT, "signed": other.signed_sign_in()}, ("wrong-signature", "signed")),
        ({**ACCEPT, "signed": device.signed_sign_in(device.secrets.play.key)}, ("wrong-signature", "signed")),
        ({**ACCEPT, "signed": device.signed_sign_in(house="house-other")}, ("wrong-signature", "signed")),
    ]:
        problem = (await device.try_sign_up(**members)).json()
        assert (problem["code"], problem["member"]) == expected
    assert await api.events() == []


async def test_sign_ups_at_once_make_one_account(api, device):
    replies = await asyncio.gather(*(device.try_sign_up(**ACCEPT) for _ in range(6)))
    assert len({ok(reply)["player"] for reply in replies}) == 1
    assert len(await api.events("player.created")) == 1


async def test_a_key_that_has_an_account_makes_no_second(api, device):
    await device.sign_up(**ACCEPT)
    other = Device(api, device.house)
    for reply in (
        await other.try_sign_up(play_key=device.keys["play_key"], **ACCEPT),
        await device.try_sign_up(play_key=other.keys["play_key"], **ACCEPT),
    ):
        assert refusal(reply) == (409, "conflict")
    assert len(await api.events("player.created")) == 1


async def test_the_phrase_signs_in_with_every_scope_and_the_play_secret_with_two(api, device):
    assert refusal(await device.try_sign_in()) == (404, "not-found")
    first = await device.sign_up(**ACCEPT)
    owner, bot = await device.sign_in(), await device.sign_in(device.secrets.play.key)
    assert first.id == owner.id == bot.id
    assert (await scopes(owner), await scopes(bot)) == (["play", "read", "withdraw"], ["play", "read"])
    assert refusal(await bot.send("POST", "/v1/me/keys", {"scopes": ["withdraw"]})) == (403, "forbidden")
    assert refusal(await bot.send("POST", KEYS, Device(api, device.house).keys)) == (403, "forbidden")


async def test_a_copied_sign_in_adds_no_key_and_revives_none(api, device):
    player = await device.sign_up(**ACCEPT)
    body, second = {"signed": device.signed_sign_in()}, api.with_key(device.api_key)
    assert await device.stranger.post("/v1/sign-in", body) == await device.stranger.post("/v1/sign-in", body)
    assert len((await player.get("/v1/me/keys"))["keys"]) == 2
    await player.post(f"/v1/me/keys/{(await second.get('/v1/me'))['key']['id']}/revoke")
    assert refusal(await device.stranger.send("POST", "/v1/sign-in", body)) == (403, "forbidden")
    assert refusal(await second.send("GET", "/v1/me")) == (401, "unauthorized")


async def test_a_sign_in_cannot_take_over_another_accounts_api_key(player, device):
    await device.sign_up(**ACCEPT)
    assert refusal(await device.try_sign_in(api_key_hash=hash_text(player.key))) == (403, "forbidden")
    assert (await player.get("/v1/me"))["id"] == player.id


async def test_nobody_is_locked_out_at_the_limit_of_api_keys(device):
    oldest = await device.sign_up(**ACCEPT)
    for _ in range(MOST_PLAYER_KEYS - 1):
        await oldest.post("/v1/me/keys", {"scopes": ["read"]})
    bots = [await device.sign_in(device.secrets.play.key) for _ in range(3)]
    assert [(await bot.send("GET", "/v1/me")).status_code for bot in bots] == [401, 401, 200]
    assert (await oldest.send("GET", "/v1/me")).status_code == 200
    newest = await device.sign_in()
    assert (await oldest.send("GET", "/v1/me")).status_code == 401
    live = [key for key in (await newest.get("/v1/me/keys"))["keys"] if not key["revoked"]]
    assert len(live) == MOST_PLAYER_KEYS + 1


async def test_a_malformed_or_spoilt_sign_in_is_refused(device):
    await device.sign_up(**ACCEPT)
    good = device.signed_sign_in()
    statement = good["statement"]
    malformed = [
        "text",
        {"statement": statement},
        {**good, "more": None},
        {**good, "signature": good["signature"].upper()},
        {**good, "statement": []},
        *({**good, "statement": {**statement, "house": odd}} for odd in (1.5, [], "\ud800", {"a": {}})),
    ]
    spoilt = [
        {**good, "signature": "0" * 128},
        {**good, "statement": {**statement, "api_key_hash": "5e" * 32}},
        {**good, "statement": {**statement, "key": "\0"}},
        device.signed_sign_in(type="cutcard.bet.v1"),
        device.signed_sign_in(api_key_hash=None),
        device.signed_sign_in(more="text"),
    ]
    for cases, code in ((malformed, "invalid-request"), (spoilt, "wrong-signature")):
        for signed in cases:
            assert refusal(await device.stranger.send("POST", "/v1/sign-in", {"signed": signed})) == (
                422,
                code,
            )


async def test_only_new_accounts_count_towards_an_addresss_rate(new_node):
    async with Api(new_node(sign_up="on", sign_up_rate_limit="2/hour").start().url) as api:
        house = (await api.get("/v1/house"))["house"]
        first, second, third = (Device(api, house) for _ in range(3))
        assert refusal(await first.try_sign_up(referrer="NOBODY")) == (422, "invalid-request")
        for device in (first, first, second, first):
            await device.sign_up()
        reply = await third.try_sign_up()
        assert refusal(reply) == (429, "rate-limited")
        assert int(reply.headers["retry-after"]) > 3000
        await second.sign_in()


async def test_a_demo_is_always_open_and_gives_play_money(new_node):
    async with Api(new_node("--demo", sign_up_rate_limit="1/hour").start().url) as api:
        house = (await api.get("/v1/house"))["house"]
        assert await api.get("/v1/sign-up") == {"open": True, "terms": None, "url": None}
        for _ in range(2):
            player = await Device(api, house).sign_up()
            assert (await player.balance())["available"] == "10000"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + f"{TERMS}\n\n".replace("\n", "\r\n").encode(),
        TERMS.replace("\n", "\r").encode(),
        TERMS.encode("utf-16"),
    ],
)
def test_terms_have_one_hash_however_they_were_saved(tmp_path, saved):
    (tmp_path / "terms").write_bytes(saved)
    assert current_terms(Settings(terms=tmp_path / "terms")) == {"text": TERMS, "hash": hash_text(TERMS)}


@pytest.mark.parametrize(
    "saved",
    [None, b" \n", TERMS.encode("cp1252"), b"%PDF-1.7", b"{\\rtf1 a}", b"PK\3\4", b"a" * 500_001],
    ids=["missing", "blank", "cp1252", "pdf", "rtf", "docx", "long"],
)
def test_terms_that_are_not_text_are_named(tmp_path, saved):
    if saved:
        (tmp_path / "terms").write_bytes(saved)
    with pytest.raises(SetupError, match="CUTCARD_TERMS"):
        current_terms(Settings(terms=tmp_path / "terms"))


async def test_a_node_points_to_the_operators_site_and_will_not_start_without_its_terms(new_node, tmp_path):
    async with Api(new_node(sign_up_url="https://example.com/join").start().url) as api:
        assert (await api.get("/v1/sign-up"))["url"] == "https://example.com/join"
    result = run_command("cutcard", "serve", "--port", "0", cwd=tmp_path, terms=tmp_path / "missing")
    assert result.returncode != 0
    assert "CUTCARD_TERMS: cannot read" in result.stderr
