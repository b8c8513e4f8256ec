"""The operator's TOML file."""

import re
from pathlib import Path

import pytest

from cutcard.base.errors import SetupError
from cutcard.house.opening import open_house
from cutcard.house.tables.configuration import configured_tables
from tests.support.api import Player, refusal
from tests.support.houses import serving

DOCUMENTED = re.search(
    r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/tables.md").read_text(), re.S
)[1]


@pytest.fixture
def write(tmp_path):
    def write_file(content):
        (tmp_path / "tables.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "tables.toml"

    return write_file


def views(path):
    return {table_id: table.view() for table_id, table in configured_tables(path).items()}


def test_the_documented_file_does_what_its_comments_say(write):
    tables = views(write(DOCUMENTED))
    assert tables["red-dog"]["limits"]["USDT"] == {"ante": {"min": "1", "max": "200"}}
    assert tables["three-card-six-bonus"]["limits"]["USDT"]["ante"] == {"min": "1", "max": "200"}
    assert tables["three-card"]["limits"]["ETH"] == {
        "ante": {"min": "0.0001", "max": "1"},
        "pair_plus": {"min": "0.0001", "max": "0.25"},
    }
    assert tables["red-dog-shoe"]["rules"] == tables["red-dog"]["rules"] | {"decks": 8}
    assert tables["three-card-plain"]["house_edge"] == {
        "ante": tables["three-card-classic"]["house_edge"]["ante"]
    }


@pytest.mark.parametrize(
    "saved",
    [
        DOCUMENTED.replace("\n", "\r\n").encode("utf-8-sig"),
        DOCUMENTED.encode("utf-16"),
        DOCUMENTED.replace("USDT", "usdt").replace('"0.25"', "0.250").replace('"200"', "2_00").encode(),
    ],
    ids=["windows", "powershell", "typed"],
)
def test_the_file_as_people_save_it_reads_the_same(write, saved):
    assert views(write(saved)) == views(write(DOCUMENTED))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[limits", "at end of document"),
        (b"# caf\xe9\n", "save the file as UTF-8"),
        ("#" * 2**20 + "\n", "larger than"),
        ("a = " + "[" * 9000, "nested too deeply"),
        ("limit.USDT.max = 1", "limit: Extra inputs"),
        ("limits.XRP.max = 1", "the currency is one of"),
        ("limits.USDT.max = 1\nlimits.usdt.max = 2", "given twice"),
        ('limits.USDT.max = "1,5"', "limits.USDT.max: an amount is a plain decimal"),
        ("limits.USDT.max = 1e3", "limits.USDT.max"),
        ("limits.USDT.min = 0", "above 0"),
        ("limits.USDT.min = 451", "above its maximum"),
        ("limits.USDT.min = 0.0000001", "finer than USDT"),
        ("tables.red-dog.limits.USDT.pair_plus.max = 1", "does not offer"),
        ("tables.red-dog.rules.decks = 2", "give the new rules a new id"),
        ("tables.reddog.limits.USDT.max = 1", "needs `rules` or `like`"),
        ('tables."a b".like = "red-dog"', "should match pattern"),
        ('tables.x = { like = "red-dog", rules.decks = 9 }', "tables.x: .*decks"),
        ('tables.x = { like = "red-dog", rules.decks = 2026-01-01 }', "tables.x: .*decks"),
        ('tables.x = { like = "three-card", rules.pair_plus.pair = 1.5 }', "tables.x: .*pair"),
        ('tables.x = { like = "three-card-six-bonus", rules.six_card_max_win.USDT = 0.0000001 }', "finer"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(write, content, message):
    with pytest.raises(SetupError, match=message):
        configured_tables(write(content))


def test_a_six_card_bet_is_offered_only_in_currencies_with_a_cap(write):
    table = views(write('tables.x = { like = "three-card-six-bonus", rules.six_card_max_win.usdt = 100 }'))[
        "x"
    ]
    assert [currency for currency, limits in table["limits"].items() if "six_card" in limits] == ["USDT"]


async def test_a_stored_tables_rules_never_change_and_its_rounds_outlive_it(settings, write):
    added = settings.model_copy(update={"tables": write('tables.mine.like = "three-card"')})
    async with open_house(added) as house, serving(house) as api:
        player = await api.new_player()
        dealt = await player.bet({"ante": "1"}, "mine")

    write('tables.mine.like = "three-card-classic"')
    with pytest.raises(SetupError, match="rules never change"):
        async with open_house(added):
            pass

    async with open_house(settings) as house, serving(house) as api:
        player = Player(api.http, {"api_key": player.key, "id": player.id, "referral_code": None})
        assert "mine" not in [table["id"] for table in (await api.get("/v1/tables"))["tables"]]
        assert (await player.seat("mine"))["round"] == dealt
        assert (await player.act(dealt, "play"))["state"] == "settled"
        assert refusal(await player.try_bet({"ante": "1"}, "mine")) == (409, "table-closed")
