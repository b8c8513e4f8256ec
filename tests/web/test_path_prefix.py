"""The whole site behind a real nginx, under /casino/, with the block that the docs give."""

import asyncio
import json
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.processes import OPERATOR_KEY, free_port, run_command, wait_until

pytestmark = pytest.mark.asyncio(loop_scope="session")
MANUAL = Path(__file__).parents[2] / "docs/operating.md"


@contextmanager
def nginx(folder, house_url):
    """Gives its origin. Anything outside the prefix is a 404."""
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if program is None:
        pytest.skip("nginx is not installed")
    port = free_port()
    location = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(), re.S)[1]
    drafts = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}} "
        f"http {{ access_log off; {drafts} server {{ listen 127.0.0.1:{port}; location / {{ return 404; }} "
        f"{location.replace('http://127.0.0.1:8000', house_url)} }} }}"
    )

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until(is_listening, "nginx")
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


async def keep_one_route(route):
    """The real document, shortened, since drawing all of it takes many seconds."""
    document = await (await route.fetch()).json()
    await route.fulfill(
        json=document | {"paths": {"/readyz": document["paths"]["/readyz"]}, "components": {}}
    )


async def test_pages_live_updates_links_and_commands_work_under_a_prefix(demo, browser, tmp_path):
    await demo.api.post("/v1/referral/terms", {"basis": "counted", "share": "0.005"})
    demo.house.clock.advance(1)
    player = await demo.api.new_player({})
    with nginx(tmp_path, demo.api.url) as origin:
        site = f"{origin}/casino/"

        async def cutcard(*arguments):
            settings = {"url": site, "operator_key": OPERATOR_KEY, "api_key": player.key}
            result = await asyncio.to_thread(run_command, "cutcard", *arguments, cwd=tmp_path, **settings)
            assert result.returncode == 0, result.stdout + result.stderr

        context = await browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        demo.contexts.append(context)
        context.set_default_timeout(60_000)
        requested, failed = [], []
        context.on("request", lambda request: requested.append(request.url))
        context.on("response", lambda reply: reply.status >= 400 and failed.append(reply.url))
        session = json.dumps({"key": player.key, "player": player.id})
        await context.add_init_script(f"localStorage['cutcard.session.{demo.house.id}'] = '{session}'")
        page = await context.new_page()

        async with page.expect_response(f"{site}v1/live"):
            await page.goto(f"{origin}/casino#/referrals")
        await page.get_by_role("button", name="Copy link").click()
        await expect(page.get_by_text("Copied.")).to_be_visible()
        assert await page.evaluate("navigator.clipboard.readText()") == f"{site}?ref={player.referral_code}"
        await expect(page.locator("#balance")).to_have_text("10,000")
        await cutcard("deposit", player.id, "7", "USDT", "--reference", "through-nginx")
        await expect(page.locator("#balance")).to_have_text("10,007")

        await page.goto(f"{site}#/table/three-card")
        await page.locator("[data-bet=ante] button").click()
        await page.get_by_role("button", name="Deal", exact=True).click()
        await expect(page.locator(".table[data-phase=deciding]")).to_be_visible()

        await page.get_by_role("button", name="Menu").click()
        assert await page.get_by_role("link", name="API").evaluate("link => link.href") == f"{site}docs"
        await page.get_by_role("link", name="Verifier").click()
        assert await page.get_by_role("link", name="To the tables").evaluate("link => link.href") == site
        async with page.expect_download():
            await page.get_by_role("link", name="Save this page").click()

        await page.route(f"{site}openapi.json", keep_one_route)
        await page.goto(f"{site}docs")
        await page.locator(".opblock-get .opblock-summary-control").click()
        await page.get_by_role("button", name="Try it out").click()
        async with page.expect_response(f"{site}readyz"):
            await page.get_by_role("button", name="Execute").click()

        await page.goto(f"{site}office")
        await page.get_by_label("Operator key").fill(OPERATOR_KEY)
        await page.get_by_role("button", name="Sign in").click()
        await expect(page.get_by_role("img", name="Profit by day")).to_be_visible(timeout=60_000)

        await cutcard("play", "--auto", "1", "--table", "red-dog")
        assert failed == []
        assert {url for url in requested if url.startswith("http") and not url.startswith(site)} == {
            f"{origin}/casino"
        }
