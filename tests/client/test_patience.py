"""By default a client waits out an upgrade. Time passes only as the client sleeps."""

from types import SimpleNamespace

import pytest

from cutcard.client import Client, UnreachableError, transport


@pytest.fixture
def timer(monkeypatch):
    timer = SimpleNamespace(now=0.0, monotonic=lambda: timer.now)
    timer.sleep = lambda seconds: setattr(timer, "now", timer.now + seconds)
    monkeypatch.setattr(transport, "time", timer)
    return timer


@pytest.mark.parametrize("outage", [{"lost": True}, {"status": 502}], ids=["no answer", "a proxy's error"])
def test_a_bot_plays_through_an_outage_of_nearly_two_minutes(proxy, timer, tmp_path, caplog, outage):
    with Client(proxy.url, journal=tmp_path) as client:
        table = client.sit()
        proxy.on_request = lambda exchange: vars(exchange).update(outage if timer.now < 119 else {})
        table.bet("USDT", ante="1")
        assert table.decide("fold").verified
    assert timer.now >= 119
    assert caplog.text.count("Trying again for up to 120 seconds") == 1


def test_a_bot_gives_up_after_two_minutes(proxy, timer, tmp_path):
    proxy.on_request = lambda exchange: setattr(exchange, "lost", True)
    with pytest.raises(UnreachableError, match="No answer"):
        Client(proxy.url, journal=tmp_path)
    assert 120 <= timer.now <= 125
