"""Real Chromium and Firefox, and the web routes on a real server.

Playwright's sync API would leave an event loop running under every later async test, so these fixtures use
the async one. They live on the session's loop: a test module sets
`pytestmark = pytest.mark.asyncio(loop_scope="session")`.
"""

import shutil
import socket
import threading

import pytest
import pytest_asyncio
import uvicorn
from fastapi import FastAPI
from playwright.async_api import async_playwright

from cutcard.base.settings import Settings
from cutcard.web.routes import add_web_routes
from cutcard.web.verify_page import verify_page
from tests.web.casino import open_casino
from tests.web.firefox import open_firefox
from tests.web.pages import VerifierPage

# The headless shell opens a page for a fifth of the processor time that the whole browser takes.
BROWSER_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    path = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=path)
        yield launched
        await launched.close()


@pytest_asyncio.fixture(loop_scope="session")
async def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not on the PATH")
    async with open_firefox(program, tmp_path / "profile") as page:
        yield page
    assert page.errors == []


@pytest.fixture(scope="session")
def site():
    """The address of an app that has the web routes and nothing else."""
    app = FastAPI()
    add_web_routes(app, lambda: "main", Settings)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, loop="asyncio", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def fair(browser, site):
    """Runs `body` in Chromium, with the exports of static/fair as `fair` and the argument as `given`."""
    page = await browser.new_page()
    await page.goto(f"{site}/openapi.json")
    await page.evaluate(
        """async (names) => {
            const modules = await Promise.all(names.map((name) => import(`/static/fair/${name}.js`)));
            globalThis.fair = Object.assign({}, ...modules);
        }""",
        [
            "amount",
            "cut",
            "encoding",
            "hands",
            "history",
            "json",
            "keys",
            "money/balances",
            "player-signatures",
            "settle",
            "shipped",
        ],
    )

    async def run(body, given=None):
        return await page.evaluate(f"async (given) => {{ {body} }}", given)

    yield run
    await page.close()


@pytest.fixture(scope="session")
def judge(fair):
    """The JavaScript verifier's report on some texts, with its exit status as `exit`."""

    async def run(pem, *texts, strict=False, player_keys=()):
        return await fair(
            """const sources = given.texts.map((text, index) => ({ name: `file${index}`, text }));
            const { exit, report } = await fair.judge(sources, await fair.KeyRing.fromPem(given.pem), given);
            return { exit, ...report };""",
            {"pem": pem, "texts": list(texts), "strict": strict, "playerKeys": list(player_keys)},
        )

    return run


@pytest_asyncio.fixture(loop_scope="session")
async def verifier(browser, tmp_path):
    """The verifier page, from disk with the network off. Any request or console error fails the test."""
    saved = tmp_path / "cutcard-verify.html"
    saved.write_text(verify_page().html, encoding="utf-8")
    page = await browser.new_page(offline=True)
    opened = VerifierPage(page)
    await page.goto(saved.as_uri())
    yield opened
    await page.close()
    assert opened.complaints == []
    assert opened.requests == [saved.as_uri()]


@pytest_asyncio.fixture(loop_scope="session")
async def casino(browser, tmp_path, keys_dir):
    async with open_casino(browser, tmp_path, keys_dir) as opened:
        yield opened


@pytest_asyncio.fixture(loop_scope="session")
async def demo(browser, tmp_path, keys_dir):
    async with open_casino(browser, tmp_path, keys_dir, demo=True) as opened:
        yield opened
