"""docs/events.md against the declared event types."""

import re
from pathlib import Path

from cutcard.events.declaring import declared_types
from tests.support.event_schemas import validator

DOCS = Path(__file__).parents[2] / "docs"
EVENTS_PAGE = (DOCS / "events.md").read_text(encoding="utf-8")


def quoted(text):
    return set(re.findall(r"`([a-z_.]+)`", text))


def test_the_events_page_names_every_type():
    assert declared_types().keys() - quoted(EVENTS_PAGE) == set()


def test_each_page_that_it_points_to_names_those_types():
    rows = re.findall(r"^\| \[[^]]+\]\(([a-z-]+\.md)\) \| (`.*) \|$", EVENTS_PAGE, re.MULTILINE)
    assert rows
    for page, types in rows:
        assert quoted(types) <= quoted((DOCS / page).read_text(encoding="utf-8")) & declared_types().keys()


def test_a_row_that_lists_a_types_members_lists_them_all():
    rows = re.findall(r"^\| `([a-z_.]+)` \| [^|]+ \| (`.*) \|$", EVENTS_PAGE, re.MULTILINE)
    listed = {name: quoted(members) for name, members in rows if name in declared_types()}
    assert "deposit.credited" in listed
    assert listed == {
        name: set(validator(declared_types()[name]).json_schema()["properties"]) for name in listed
    }
