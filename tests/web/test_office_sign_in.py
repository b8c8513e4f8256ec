"""Signing in to the office and out of it."""

import pytest
from playwright.async_api import expect

from tests.support.processes import OPERATOR_KEY
from tests.web.office import open_office, visit_office
from tests.web.test_accessibility import faults_in
from tests.web.visiting import NARROW_PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")
STORED = "[sessionStorage.length, Object.keys(localStorage).filter((name) => name.includes('office'))]"


async def test_only_an_operators_key_signs_in_and_it_stays_in_the_tab(casino):
    player = await casino.api.new_player()
    tab = await visit_office(casino, device=NARROW_PHONE)
    for key, words in [("wrong", "does not know"), (player.key, "a player's key"), ("ключ", "does not know")]:
        await tab.sign_in(key)
        await expect(tab.page.locator("form .bad")).to_contain_text(words)
    assert await faults_in(tab.page) == []
    await tab.sign_in(f" {OPERATOR_KEY} ")
    await tab.shows("Today")
    await tab.page.reload()
    await tab.shows("Today")
    assert await tab.page.evaluate(STORED) == [1, []]
    await tab.click("Sign out")
    await tab.shows("Sign in")
    assert await tab.page.evaluate(STORED) == [0, []]


async def test_a_name_is_text_a_bad_address_is_no_page_and_a_revoked_key_is_signed_out(casino):
    tab = await open_office(casino, "metrics", name="<b>Ann</b>", path="today/..%2Fhouse")
    await tab.shows("Not found")
    await expect(tab.page.locator("#signed-in span")).to_have_text("<b>Ann</b>")
    assert await tab.menu() == ["Today"]
    await casino.api.post(f"/v1/operator/keys/{tab.staff.id}/revoke")
    await tab.page.get_by_role("link", name="Today").click()
    await expect(tab.page.get_by_text("Your key no longer works")).to_be_visible()
