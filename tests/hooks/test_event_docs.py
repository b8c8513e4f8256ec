"""The declared event types describe themselves, and docs/events.md names only what they have."""

import re
from pathlib import Path

from cutcard.events.declaring import declared_types
from tests.support.event_schemas import validator

EVENTS_PAGE = (Path(__file__).parents[2] / "docs/events.md").read_text(encoding="utf-8")


def test_every_type_has_a_description_of_its_own():
    descriptions = {validator(data).json_schema()["description"] for data in declared_types().values()}
    assert len(descriptions) == len(declared_types())


def test_the_types_that_the_page_names_exist():
    named = set(re.findall(r"`([a-z_]+\.[a-z_]+)`", EVENTS_PAGE))
    assert named - declared_types().keys() == {"stream.diverged"}  # A line of the log.
