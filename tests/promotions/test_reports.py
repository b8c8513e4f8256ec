"""Turnover reports."""

import csv
import io

from cutcard.base import spreadsheets
from cutcard.base.clock import DAY_MS
from cutcard.promotions.reports import output
from cutcard_verify.protocol.encoding import format_time
from tests.promotions.support import count, fold, reverse, set_rates
from tests.support.api import refusal

REPORT = "/v1/reports/turnover"


async def rows(api, *columns, **query):
    return [tuple(row[name] for name in columns) for row in (await api.get(REPORT, **query))["rows"]]


async def csv_rows(api, **query):
    return list(csv.DictReader(io.StringIO((await api.send("GET", f"{REPORT}.csv", **query)).text)))


async def test_reports_group_filter_and_put_a_reversal_on_its_rounds_day(api, house, clock):
    await set_rates(api, clock, USDT="1", TRX="0.1")
    one, other = [await api.new_player({"USDT": "100", "TRX": "100"}) for _ in range(2)]
    await fold(one, "1")
    mistaken = await fold(one, "2", table="three-card-classic")
    clock.advance(DAY_MS)
    await fold(one, "4", "TRX")
    await fold(other, "8", table="three-card-classic")
    await reverse(api, mistaken)
    await count(house)
    assert await rows(api, "day", "rounds", "reversed_rounds", "counted_usd", by="day") == [
        ("2026-03-04", 1, 1, "1"),
        ("2026-03-05", 2, 0, "8.4"),
    ]
    assert await rows(api, "currency", "table", "staked", by="Currency, table") == [
        ("TRX", "three-card", "4"),
        ("USDT", "three-card", "1"),
        ("USDT", "three-card-classic", "8"),
    ]
    assert await rows(api, "counted_usd", by="player", player=one.id) == [("1.4",)]
    assert await rows(api, "staked", by="table", currency="usdt", table="three-card") == [("1",)]
    assert await rows(api, "staked", by="currency", to="2026-03-05") == [("1",)]
    assert await rows(api, "staked", by="currency", **{"from": "2026-03-05"}) == [("4",), ("8",)]
    assert "staked" not in (await api.get(REPORT, by="player"))["rows"][0]


async def test_the_file_by_day_keeps_its_released_columns(api):
    header = (await api.send("GET", f"{REPORT}.csv", by="day")).text.splitlines()[0]
    assert header == "day,rounds,reversed_rounds,counted_usd,waiting_rounds"


async def test_csv_and_json_agree_to_the_wei_however_they_are_chunked(api, house, clock, stack, monkeypatch):
    monkeypatch.setattr(output, "_CHUNK_BYTES", 1)
    monkeypatch.setattr(spreadsheets, "_CHUNK_CHARACTERS", 1)
    await set_rates(api, clock, ETH="3")
    for _ in range(2):
        player = await api.new_player({"ETH": "10000.000000000000000001"}, name='Zoë, "Z"')
        for _ in range(2):
            await stack(player, "Kh 9d 4c Qs 8d 3c")
            await player.act(await player.bet({"ante": "0.009007199254740993"}, currency="ETH"), "play")
    await count(house)
    report = await api.get(REPORT)
    assert report["counting"]["counted_through"] == format_time(clock.now)
    assert [(row["house_win"], row["counted_usd"]) for row in report["rows"]] == 2 * [
        ("-0.036028797018963972", "0.108086391056891916")
    ]
    as_text = [
        {name: "" if cell is None else str(cell) for name, cell in row.items()} for row in report["rows"]
    ]
    assert await csv_rows(api) == as_text


async def test_a_name_never_becomes_a_formula(api, house):
    names = {"=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", "+2": "'+2", "a;=1": "a;'=1", "a-b": "a-b"}
    for name in names:
        await fold(await api.new_player(name=name, reference=name), "1")
    await count(house)
    found = await csv_rows(api, by="player")
    assert {row["name"] for row in found} == {row["reference"] for row in found} == set(names.values())
    assert {name for (name,) in await rows(api, "name")} == set(names)


async def test_a_report_says_what_it_has_not_counted(api, player):
    await fold(player, "1")
    behind = len(await api.events())
    assert await api.get(REPORT) == {
        "counting": {"counted_through": None, "events_behind": behind, "waiting_for_rate": []},
        "rows": [],
    }
    assert (await api.send("GET", f"{REPORT}.csv")).headers["cutcard-events-behind"] == str(behind)


async def test_a_bad_question_is_refused_before_anything_streams(api, player):
    for query in ({"by": "week"}, {"to": "03/04/2026"}, {"from": "2026-03-04", "to": "2026-03-04"}):
        assert refusal(await api.send("GET", REPORT, **query)) == (422, "invalid-request")
    for query in ({"player": "ply_0"}, {"table": "craps"}):
        assert refusal(await api.send("GET", f"{REPORT}.csv", **query)) == (404, "not-found")
    assert refusal(await player.send("GET", REPORT)) == (403, "forbidden")
