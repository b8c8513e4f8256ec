"""The operator's name, logo, terms and support link, and what `cutcard serve` says of the office."""

import io
import socket
import sys

import pytest
from PIL import Image
from playwright.async_api import expect

from cutcard.base.errors import SetupError
from cutcard.base.settings import Settings, read_settings
from cutcard.http.server import announce
from cutcard.web.brand import current_logo
from tests.support.processes import OPERATOR_KEY, run_command
from tests.web.casino import open_casino
from tests.web.office import open_office
from tests.web.visiting import NARROW_PHONE, axe_violations

NAME = 'Zoë <b>"Lucky"</b> Cards & Red Dog Club'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def picture(kind):
    saved = io.BytesIO()
    Image.new("RGB", (9, 9)).save(saved, kind)
    return saved.getvalue()


@pytest.mark.asyncio(loop_scope="session")
async def test_the_pages_carry_the_operators_name_logo_terms_and_support(browser, tmp_path, keys_dir):
    (tmp_path / "logo.svg").write_text(SVG)
    (tmp_path / "terms.txt").write_text("Be 18.\n<i>Play fair.</i>")
    files = {"logo": tmp_path / "logo.svg", "terms": tmp_path / "terms.txt"}
    support = "mailto:help@example.com?subject=a&body=b"
    async with open_casino(
        browser, tmp_path, keys_dir, brand_name=NAME, support_url=support, **files
    ) as casino:
        tab = await casino.visit(device=NARROW_PHONE)
        page = tab.page
        await expect(page).to_have_title(f"Lobby · {NAME}")
        await expect(page.locator(".brand")).to_have_text(NAME)
        await expect(page.locator("#logo img")).to_have_js_property("naturalWidth", 9)
        logo, sign_in = [await page.locator(part).bounding_box() for part in ("#logo", "#purse a")]
        assert logo["x"] + logo["width"] <= sign_in["x"]
        await tab.go("Terms")
        assert await page.locator("main p").inner_text() == "Be 18.\n<i>Play fair.</i>"
        await expect(page.locator("#menu a").last).to_have_attribute("href", support)
        assert await axe_violations(page) == []
        assert "sandbox" in (await page.request.get("/logo")).headers["content-security-policy"]
        office = await open_office(casino, "metrics")
        await expect(office.page).to_have_title(f"Today · {NAME} Office")


@pytest.mark.parametrize(
    ("content", "media_type"),
    [
        (picture("png"), "image/png"),
        (picture("jpeg"), "image/jpeg"),
        (picture("webp"), "image/webp"),
        (f'\ufeff<?xml version="1.0"?>\r\n<!-- Made with care -->\r\n{SVG}'.encode(), "image/svg+xml"),
    ],
    ids=["png", "jpeg", "webp", "svg"],
)
def test_a_logo_is_known_by_its_content(tmp_path, content, media_type):
    (tmp_path / "LOGO.GIF").write_bytes(content)
    assert current_logo(Settings(logo=tmp_path / "LOGO.GIF")).media_type == media_type


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF-1.7", b"<html></html>", b"<svg></svg>", picture("png") + bytes(1_000_000)],
    ids=["empty", "pdf", "html", "no-namespace", "large"],
)
def test_a_logo_that_would_not_show_is_named(tmp_path, content):
    (tmp_path / "logo.png").write_bytes(content)
    with pytest.raises(SetupError, match="CUTCARD_LOGO"):
        current_logo(Settings(logo=tmp_path / "logo.png"))


def test_a_missing_logo_stops_the_start(tmp_path):
    result = run_command("cutcard", "serve", "--port", "0", cwd=tmp_path, logo=tmp_path / "missing")
    assert result.returncode != 0
    assert "CUTCARD_LOGO: cannot read" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("support_url", "javascript:go()"),
        ("support_url", "help"),
        ("brand_name", " "),
        ("brand_name", "a" * 41),
    ],
)
def test_a_bad_name_or_link_is_named(name, value):
    with pytest.raises(SetupError, match=f"CUTCARD_{name.upper()}"):
        read_settings(Settings, **{name: value})


async def test_a_terminal_is_told_where_the_office_and_its_key_are(house, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        announce(listener, house)
        office = f"http://127.0.0.1:{listener.getsockname()[1]}/office"
    said = capsys.readouterr().err
    assert f"{office}  (sign in with the key in CUTCARD_OPERATOR_KEY)" in said
    assert OPERATOR_KEY not in said
