"""The cashier's lists: their filters, and each as CSV."""

import csv
import io

from cutcard.http import downloads
from cutcard_verify.protocol.encoding import format_time
from tests.cashier.steps import take_steps, withdraw
from tests.support.api import refusal

OWN_ADDRESS = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"


async def download(caller, name, **query):
    reply = await caller.send("GET", f"/v1/cashier/{name}.csv", **query)
    assert (reply.status_code, reply.headers["content-type"]) == (200, "text/csv; charset=utf-8")
    saved_as = "addresses" if name == "deposit-addresses" else name
    assert reply.headers["content-disposition"] == f'attachment; filename="{saved_as}.csv"'
    return list(csv.DictReader(io.StringIO(reply.text)))


def as_cell(value):
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


async def test_each_list_and_its_csv_take_the_same_filters(api, player, clock, monkeypatch):
    monkeypatch.setattr(downloads, "ROWS_AT_ONCE", 2)
    support, other = await api.staff("support"), await api.new_player()
    stock = {"network": "ethereum", "addresses": [{"address": OWN_ADDRESS, "player": player.id}]}
    await api.post("/v1/cashier/deposit-addresses", stock)
    times = []
    for number, (who, currency) in enumerate([(player, "USDT"), (player, "ETH"), (other, "USDT")]):
        clock.advance(1000)
        times.append(format_time(clock.now))
        money = {"currency": currency, "amount": "2.5"}
        deposit = await api.deposit(who, "9", currency)
        withdrawal = await withdraw(who, **money)
        adjustment = {"direction": "debit", "reason": 'Said "no", twice', "reference": f"a{number}"}
        await api.post(f"/v1/players/{who.id}/adjustments", money | adjustment)
        output = {
            "network": "ethereum",
            "address": OWN_ADDRESS,
            "key": f"k{number}",
            "transaction_id": "0xaa",
        }
        status = {"confirmations": 0, "status": "gone" if number else "seen"}
        await api.post("/v1/cashier/payments", money | output | status)
    await take_steps(api, withdrawal, "reject")
    await api.post(f"/v1/deposits/{deposit['id']}/reverse", {"reason": "Orphaned."})

    filters = [
        ({}, lambda row: True),
        ({"from": times[1]}, lambda row: row["time"] >= times[1]),
        ({"from": times[0], "to": times[1]}, lambda row: row["time"] == times[0]),
        ({"currency": "eth"}, lambda row: row["currency"] == "ETH"),
        ({"player": player.id}, lambda row: row["player"] == player.id),
    ]
    for name, state in {
        "deposits": "reversed",
        "withdrawals": "rejected",
        "payments": "gone",
        "adjustments": None,
    }.items():
        everything = (await support.get(f"/v1/cashier/{name}"))[name]
        by_state = [({"state": state}, lambda row, state=state: row["state"] == state)] if state else []
        for query, is_wanted in filters + by_state:
            expected = list(filter(is_wanted, everything))
            assert (await support.get(f"/v1/cashier/{name}", **query))[name] == expected != []
            for row, thing in zip(await download(support, name, **query), expected, strict=True):
                assert row == {column: as_cell(thing.get(column)) for column in row}
                assert row.keys() - thing.keys() <= {"repaid"}
            if name in ("deposits", "withdrawals") and "player" not in query:
                own = [thing for thing in expected if thing["player"] == other.id]
                assert (await support.get(f"/v1/players/{other.id}/{name}", **query))[name] == own
        for query in ({"limit": 1}, {"to": "soon"}):
            assert refusal(await support.send("GET", f"/v1/cashier/{name}.csv", **query)) == (
                422,
                "invalid-request",
            )
        assert refusal(await player.send("GET", f"/v1/cashier/{name}.csv")) == (403, "forbidden")
    assert await download(support, "deposit-addresses", address=OWN_ADDRESS.lower()) == [
        {"network": "ethereum", "address": OWN_ADDRESS, "state": "assigned", "player": player.id}
    ]


async def test_a_players_text_is_no_formula_in_a_spreadsheet(api, player):
    assert (await api.send("GET", "/v1/cashier/withdrawals.csv")).text.startswith("id,time,")
    cells = {"=1+1": "'=1+1", " @SUM(A1)": "' @SUM(A1)", "a;+2": "a;'+2", "-2+3": "'-2+3", "Zoë, 1": "Zoë, 1"}
    for reference in cells:
        await withdraw(player, "1", reference=reference)
    assert [row["reference"] for row in await download(api, "withdrawals")] == list(cells.values())[::-1]
