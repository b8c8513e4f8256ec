"""What the first start makes, and what a later one refuses."""

import shutil
import stat

import pytest

from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings, read_settings
from cutcard.house.opening import open_house
from cutcard_verify.protocol.signatures import load_public_key
from tests.support.api import Api, Player, refusal
from tests.support.houses import serving


async def start_and_stop(settings, **changes):
    async with open_house(settings.model_copy(update=changes)) as house:
        return house.id


async def test_the_first_start_makes_private_keys_and_a_working_operator_key(tmp_path):
    async with (
        open_house(Settings(data_dir=tmp_path / "d", keys_dir=tmp_path / "k")) as house,
        serving(house) as api,
    ):
        marks = tmp_path / "k/marks"
        files = sorted(set((tmp_path / "k").iterdir()) - {marks})
        assert [path.name.split("-")[0] for path in files] == ["deck", "house.pem", "operator.key", "signing"]
        assert {stat.S_IMODE(path.stat().st_mode) for path in [*files, marks / house.id]} == {0o600}
        assert stat.S_IMODE(marks.stat().st_mode) == 0o700
        pem = await api.first_public_key()
        assert pem == (tmp_path / "k/house.pem").read_text()
        assert load_public_key(pem).key_size == 3072
        async with Api(api.url, (tmp_path / "k/operator.key").read_text().strip()) as operator:
            assert (await operator.new_player()).id


@pytest.mark.parametrize("pattern", ["signing-*", "deck-*"])
async def test_a_store_with_a_missing_or_foreign_key_refuses_to_start(settings, tmp_path, pattern):
    house_id = await start_and_stop(settings)
    await start_and_stop(
        settings, database_url=None, data_dir=tmp_path / "other", keys_dir=tmp_path / "foreign"
    )
    (own,), (foreign,) = settings.keys_dir.glob(pattern), (tmp_path / "foreign").glob(pattern)
    for folder in ("foreign", "empty"):
        with pytest.raises(SetupError, match="the keys that it was made with"):
            await start_and_stop(settings, keys_dir=tmp_path / folder, operator_key=None)
    assert not (tmp_path / "empty").exists()

    saved = own.read_text()
    shutil.copy(foreign, own)
    with pytest.raises(SetupError, match="not this store's key"):
        await start_and_stop(settings)
    own.write_bytes(b"\xef\xbb\xbf" + saved.replace("\n", "\r\n").encode())
    assert await start_and_stop(settings) == house_id


@pytest.mark.parametrize("demo", [True, False])
async def test_a_store_does_not_open_as_the_other_kind(settings, demo):
    assert (await start_and_stop(settings, demo=demo)).startswith("demo-") == demo
    with pytest.raises(SetupError, match="play money" if demo else "real money"):
        await start_and_stop(settings, demo=not demo)


@pytest.mark.parametrize("nets", ["main", "test"])
async def test_the_first_start_fixes_a_house_s_nets(settings, nets):
    settings = settings.model_copy(update={"test_nets": nets == "test"})
    async with open_house(settings) as house, serving(house) as api:
        assert (await api.get("/v1/house"))["nets"] == nets
    with pytest.raises(SetupError, match=f"This store is for {nets} nets"):
        await start_and_stop(settings, test_nets=nets != "test")
    with pytest.raises(SetupError, match="not both"):
        await start_and_stop(settings, test_nets=True, demo=True)
    assert await start_and_stop(settings) == house.id


async def test_a_demo_gives_anyone_play_money_and_nothing_more(settings):
    async with open_house(settings.model_copy(update={"demo": True})) as house, serving(house) as api:
        anyone = api.with_key(None)
        player = Player(api.http, await anyone.post("/v1/players"))
        balances = (await player.get("/v1/balances"))["balances"]
        assert len(balances) == 9
        assert all(balance["available"] != "0" for balance in balances.values())
        assert refusal(await anyone.send("POST", f"/v1/players/{player.id}/deposits", {})) == (
            401,
            "unauthorized",
        )


def test_a_bad_setting_is_named_and_never_quoted(monkeypatch):
    monkeypatch.setenv("CUTCARD_OPERATOR_KEY", "short-secret")
    monkeypatch.setenv("CUTCARD_DATABASE_URL", "mysql://user:secret@127.0.0.1/x")
    with pytest.raises(SetupError, match=r"CUTCARD_OPERATOR_KEY.*32.*CUTCARD_DATABASE_URL") as raised:
        read_settings(Settings)
    assert "secret" not in str(raised.value)
