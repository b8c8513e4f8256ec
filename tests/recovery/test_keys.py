import asyncio
import json
import shutil

import pytest

from cutcard.house.keyring import Keyring
from cutcard.house.opening import open_house
from cutcard_verify.protocol.encoding import format_time, hash_text
from tests.recovery.players_view import verify
from tests.recovery.steps import ROTATE, delete_unneeded_files, rotate, sweep
from tests.support.api import Api, refusal
from tests.support.houses import audit_findings


async def test_a_player_who_pinned_the_first_key_verifies_across_rotations(api, player, settings, tmp_path):
    first = await api.first_public_key()
    await player.play({"ante": "1"})
    sealed = await player.bet({"ante": "1"}, client_seed_hash=hash_text("seed"))
    await rotate(api, "signing")
    dealt = await player.act(sealed, "deal", client_seed="seed")
    newest = await rotate(api, "signing")
    assert (await player.act(dealt, "fold"))["proof"]["receipt"]["statement"]["key"] == newest
    assert verify(tmp_path, await player.export(), first) == (set(), set())
    assert (settings.keys_dir / "house.pem").read_text() == first


async def test_no_bet_fails_while_both_keys_are_rotated(house, api):
    players = [await api.new_player() for _ in range(4)]

    async def rotate_both():
        await rotate(api, "deck")
        await asyncio.gather(sweep(house), sweep(house), rotate(api, "signing"))

    async def keep_playing(player):
        rounds = 0
        while not rotating.done():
            rounds += (await player.play({"ante": "0.01"}))["state"] == "settled"
        return rounds

    rotating = asyncio.create_task(rotate_both())
    assert min(await asyncio.gather(*map(keep_playing, players))) > 0
    await rotating


async def test_a_repeated_rotation_happens_once_and_a_used_key_never_returns(api):
    first = next(key["key"] for key in (await api.get("/v1/house/keys"))["keys"] if key["kind"] == "deck")
    second = (await api.post("/v1/house/keys", {"kind": "deck"}))["key"]
    await asyncio.gather(*(api.post(ROTATE, {"kind": "deck", "key": second}) for _ in range(5)))
    third = await rotate(api, "deck")
    late = await api.post(ROTATE, {"kind": "deck", "key": second})
    assert [key["key"] for key in late["keys"] if (key["kind"], key["state"]) == ("deck", "active")] == [
        third
    ]
    assert len(await api.events("key.rotated")) == 2
    for body in ({"key": first}, {"key": third, "leaked": True}, {"key": "0" * 16, "leaked": True}):
        assert refusal(await api.send("POST", ROTATE, {"kind": "deck", **body})) == (409, "conflict")
    assert refusal(await api.send("POST", ROTATE, {"kind": "signing", "key": "0" * 16}))[0] == 422
    assert (await api.get("/v1/house"))["open"]


async def test_retired_key_files_can_be_deleted_once_the_report_says_so(house, api, settings, clock):
    players = [await api.new_player() for _ in range(22)]
    decks = [await player.deck_hash() for player in players]
    unfinished = await players[0].bet({"ante": "1"})
    await rotate(api, "signing")
    await rotate(api, "deck")
    assert await delete_unneeded_files(api, settings.keys_dir) == 1
    (old,) = [key for key in (await api.get("/v1/house/keys"))["keys"] if key["used_by"]]
    assert (old["state"], old["used_by"]) == ("retired", {"seats": 22})
    await sweep(house)
    (settings.keys_dir / old["file"]).unlink()
    assert [await player.deck_hash() for player in players] == decks
    async with open_house(settings, clock) as restarted:
        assert await audit_findings(restarted) == []
    assert (await players[0].act(unfinished, "play"))["state"] == "settled"


async def test_after_a_signing_key_leak_the_new_key_stands_alone(
    house, api, player, settings, clock, tmp_path
):
    old = await api.first_public_key()
    await player.play({"ante": "1"})
    await rotate(api, "signing", leaked=True)
    await sweep(house)
    clock.advance(1)
    await player.play({"ante": "1"})
    new = (settings.keys_dir / "house.pem").read_text()
    published = await api.get("/v1/keys")
    assert (published["rotations"], published["keys"][-1]["pem"]) == ([], new)
    assert verify(tmp_path, await player.export(**{"from": format_time(clock.now)}), new) == (set(), set())
    assert verify(tmp_path, await player.export(), old, new) == (set(), set())
    assert verify(tmp_path, await player.export(), old)[0] == {"untrusted-key"}


async def test_after_a_deck_key_leak_no_deck_that_it_opens_takes_a_bet(house, api, player, tmp_path):
    known = await player.deck_hash("red-dog")
    unfinished = await player.bet({"ante": "1"}, client_seed_hash=hash_text("seed"))
    await rotate(api, "deck")
    await rotate(api, "deck", leaked=True)
    assert refusal(await player.try_bet({"ante": "1"}, "red-dog", deck_hash=known)) == (409, "table-closed")
    await sweep(house)
    await api.post("/v1/house/open")
    assert refusal(await player.try_bet({"ante": "1"}, "red-dog", deck_hash=known)) == (409, "stale-deck")
    assert [event["data"]["deck_hash"] for event in await api.events("deck.replaced")] == [known]
    assert (await api.get("/v1/house/keys"))["exposed_rounds"] == [unfinished["id"]]
    await api.post(f"/v1/rounds/{unfinished['id']}/void", {"reason": "The deck key leaked."})
    assert not any(
        key["needed"] for key in (await api.get("/v1/house/keys"))["keys"] if key["state"] == "leaked"
    )
    assert verify(tmp_path, await player.export(), await api.first_public_key()) == (set(), {"voided"})


@pytest.mark.damages_the_store
async def test_the_audit_names_a_signing_key_that_was_slipped_in(house, tmp_path):
    stranger = Keyring(tmp_path / "other").add_signing_key()
    async with house.transaction() as transaction:
        transaction.write(
            "INSERT INTO signing_keys (fingerprint, pem, time) VALUES (?, ?, 0)",
            stranger.fingerprint,
            stranger.pem,
        )
    assert "not those that the house rotated to" in " ".join(await audit_findings(house))


async def test_nodes_with_their_own_folders_rotate_by_prepare_copy_and_activate(new_node, postgres, tmp_path):
    url = postgres.new_database()
    first = new_node(database_url=url).start()
    shutil.copytree(tmp_path / "keys", tmp_path / "second" / "keys")
    second = new_node(database_url=url, folder=tmp_path / "second").start()
    prepared = json.loads(first.run("keys", "prepare", "signing").stdout)
    assert "Copy it to every node" in second.run("keys", "rotate", "signing", "--key", prepared["key"]).stderr
    shutil.copy(tmp_path / "keys" / prepared["file"], tmp_path / "second" / "keys")
    async with Api(second.url) as api:
        player = await api.new_player()
        await player.seat()
        assert first.run("keys", "rotate", "signing", "--key", prepared["key"], "--leaked").returncode == 0
        assert (await player.play({"ante": "1"}))["proof"]["commitment"]["statement"]["key"] == prepared[
            "key"
        ]
    second.stop()
    second.start()
    assert (tmp_path / "second/keys/house.pem").read_text() == (tmp_path / "keys/house.pem").read_text()
