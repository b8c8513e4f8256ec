"""Browsers' own Ed25519 disagree on odd points. Ours must give the protocol's answer in each of them."""

import json

import pytest

from tests.web.pages import VECTORS

pytestmark = pytest.mark.asyncio(loop_scope="session")

CASES = json.loads((VECTORS / "signed" / "player-signatures.json").read_text())
EXPECTED = {case["name"]: case["good"] for case in CASES}
CHECK_ALL = f"""async () => {{
    const {{ isSignedByPlayer }} = await import("/static/fair/player-signatures.js");
    const found = {{}};
    for (const {{ name, signed }} of {json.dumps(CASES)}) found[name] = await isSignedByPlayer(signed);
    return found;
}}"""


async def test_chromium_takes_only_strict_signatures(fair):
    assert await fair(f"return ({CHECK_ALL})();") == EXPECTED


async def test_firefox_takes_only_strict_signatures(firefox, site):
    await firefox.goto(f"{site}/static/base.css")
    assert await firefox.evaluate(CHECK_ALL) == EXPECTED
