import json

import pytest

from cutcard.base.errors import SetupError
from cutcard.recovery.reconcile.kept_feed import batches, kept_events

EVENTS = [
    {"id": f"evt_{day}", "type": "a.b", "time": f"2026-01-0{day}T00:00:00.000Z", "data": {"reference": "é"}}
    for day in (1, 2)
]
LINES = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in EVENTS)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(EVENTS, indent=2).encode(),
        json.dumps({"events": EVENTS, "next": "1-2"}).encode(),
    ],
)
def test_a_kept_feed_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "feed").write_bytes(content)
    assert list(kept_events(tmp_path / "feed", 0)) == EVENTS


@pytest.mark.parametrize(
    "content", [LINES[:-9].encode(), LINES.replace("-02T00:00:00.000Z", "-02").encode(), b"\n{}"]
)
def test_a_damaged_line_is_named(tmp_path, content):
    (tmp_path / "feed").write_bytes(content)
    with pytest.raises(SetupError, match="line 2"):
        list(kept_events(tmp_path / "feed", 0))


def test_a_time_in_another_zone_is_the_same_moment(tmp_path):
    (tmp_path / "feed").write_text(json.dumps({**EVENTS[0], "time": "1970-01-01 05:30:01+05:30"}))
    assert [len(list(kept_events(tmp_path / "feed", oldest))) for oldest in (1000, 1001)] == [1, 0]


def test_an_empty_file_is_not_taken_for_a_feed_with_nothing_lost(tmp_path):
    (tmp_path / "feed").touch()
    with pytest.raises(SetupError, match="is empty"):
        list(kept_events(tmp_path / "feed", 0))


def test_every_batch_fits_a_request():
    events = [{**EVENTS[0], "data": {"reason": "é" * 500}}] * 100
    found = list(batches(events))
    assert [event for batch in found for event in batch] == events
    assert max(len(json.dumps({"events": batch})) for batch in found) < 64 * 1024
