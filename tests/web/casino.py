"""The casino as a player uses it, at a house inside the test's own process."""

import json
import secrets
from contextlib import asynccontextmanager, contextmanager
from unittest.mock import patch

import pytest
from playwright.async_api import expect

from cutcard.base.settings import Settings
from cutcard.client.secrets import PlayerKey, PlaySecret, Secrets
from cutcard.dealer.decks import Deck
from cutcard.house.opening import open_house
from tests.support.api import Player
from tests.support.houses import Clock, audit_findings, serving, stacked_deck
from tests.support.processes import OPERATOR_KEY, run_command
from tests.support.signing import SigningPlayer, signing_player

PATIENCE_MS = 20_000
HALVE, DOUBLE = "Halve, ½", "Double, \u00d72"
DESKTOP = {"viewport": {"width": 1024, "height": 700}}
PHONE = {"viewport": {"width": 375, "height": 630}, "has_touch": True, "is_mobile": True}
# A deck can be stacked only for a known seed, so a test may name the next one that the page draws. A signed
# round draws a nonce, and its seed depends on the deck's hash. So there a named nonce is made its own seed.
NAMED = "00000000"
NAMED_SEED = f"""{{
    const bytesOf = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
    const draw = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (bytes) => {{
        const named = localStorage.getItem("next seed");
        localStorage.removeItem("next seed");
        return named ? bytesOf(named) : draw(bytes);
    }};
    const sign = crypto.subtle?.sign.bind(crypto.subtle);
    if (sign) crypto.subtle.sign = async (algorithm, key, data) => {{
        const [, named] = /^seed:.*:({NAMED}.*)$/.exec(new TextDecoder().decode(data)) ?? [];
        return named ? bytesOf(named).buffer : sign(algorithm, key, data);
    }};
}}"""

# Runs a test for an account that has a phrase, and for one that has only an API key.
either_account = pytest.mark.parametrize("signed", [True, False], ids=["signed", "unsigned"])

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def stacking(cards):
    """Decks that are shuffled meanwhile deal these cards first, when cut with the seed that it gives."""
    seed = NAMED + secrets.token_hex(12)
    with patch.object(Deck, "shuffle", lambda deck: stacked_deck(deck, (cards or "").split(), seed)):
        yield seed


def session_of(player):
    session = {"key": player.key, "player": player.id}
    if isinstance(player, SigningPlayer):
        withdrawal = player.secrets.withdrawal._private.private_bytes_raw().hex()
        session["secrets"] = {"play": player.secrets.play.text, "withdrawal": withdrawal}
    return session


def player_of(casino, session):
    player = Player(
        casino.api.http, {"id": session["player"], "api_key": session["key"], "referral_code": None}
    )
    if "secrets" not in session:
        return player
    signing = SigningPlayer(player, casino.house.id)
    signing.phrase = session.get("unsavedPhrase")
    texts = session["secrets"]
    signing.secrets = Secrets(PlaySecret.parse(texts["play"]), PlayerKey(bytes.fromhex(texts["withdrawal"])))
    return signing


class Casino:
    """A house, and the browsers that visit it. Any console error or foreign request fails the test."""

    def __init__(self, browser, house, api, folder):
        self.browser, self.house, self.api, self.folder = browser, house, api, folder
        self.contexts = []
        self.complaints = []
        # A test that makes the house cheat says so, since its audit must then fail.
        self.is_honest = True

    async def visit(self, path="/", player=None, device=DESKTOP, reduced_motion="reduce", is_reminded=True):
        """In a browser that has never been here, or has only signed `player` in, at the house's time."""
        session = player and json.dumps(session_of(player))
        saved = [{"name": f"cutcard.session.{self.house.id}", "value": session}] if player else []
        if is_reminded:
            saved.append({"name": "cutcard.journal-reminded", "value": str(2**50)})
        context = await self.browser.new_context(
            base_url=self.api.url,
            reduced_motion=reduced_motion,
            storage_state={"origins": [{"origin": self.api.url, "localStorage": saved}]},
            **device,
        )
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        await context.add_init_script(NAMED_SEED)
        if self.house:
            await context.clock.set_system_time(self.house.clock() / 1000)
        context.on("weberror", lambda error: self.complaints.append(str(error.error)))
        context.on("console", self._read_console)
        context.on("request", self._read_request)
        return await Tab.open(self, context, path, player)

    async def new_player(self, funds=None, signed=True):
        return await (signing_player(self.api, funds) if signed else self.api.new_player(funds))

    async def signed_in(self, player=None, path="/", **options):
        return await self.visit(path, player or await self.new_player(), **options)

    async def seated(self, table="three-card", cards=None, player=None, signed=True, **options):
        player = player or await self.new_player(signed=signed)
        with stacking(cards) as seed:
            tab = await self.signed_in(player, f"/#/table/{table}", **options)
            await tab.reaches("betting")
        await tab.money_checked()
        await tab.name_seed(seed)
        return tab

    def _read_console(self, message):
        # Chromium logs each refusal and dropped request of the API as an error; those are the tests' doing.
        is_from_api = message.text.startswith("Failed to load") and "/v1/" in message.location["url"]
        if message.type == "error" and not is_from_api:
            self.complaints.append(message.text)

    def _read_request(self, request):
        if not request.url.removeprefix("blob:").startswith(f"{self.api.url}/"):
            self.complaints.append(request.url)


@asynccontextmanager
async def open_casino(browser, folder, keys_dir, **settings):
    settings = Settings(data_dir=folder / "data", keys_dir=keys_dir, operator_key=OPERATOR_KEY, **settings)
    async with open_house(settings, Clock()) as house, serving(house) as api:
        casino = Casino(browser, house, api, folder)
        try:
            yield casino
        finally:
            for context in casino.contexts:
                await context.close()
        assert casino.complaints == []
        assert not casino.is_honest or await audit_findings(house) == []


class Tab:
    def __init__(self, casino, page, player):
        self.casino, self.page, self.player = casino, page, player
        self.hint = page.locator("#hint")
        self.word = page.locator(".word")
        self.balance = page.locator("#balance")
        self.marks = page.locator(".mark")
        self.dialog = page.get_by_role("dialog")

    @classmethod
    async def open(cls, casino, context, path, player=None):
        tab = cls(casino, await context.new_page(), player)
        await tab.page.goto(path)
        return tab

    async def demo_player(self):
        session = json.loads(
            await self.page.evaluate(f"localStorage['cutcard.session.{self.casino.house.id}']")
        )
        return player_of(self.casino, session)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def spot(self, bet):
        return self.page.locator(f"[data-bet={bet}] button")

    async def click(self, name, then=None):
        await self.button(name).click()
        if then:
            await self.reaches(then)

    async def reaches(self, phase):
        """Gives the phase, of the one or several that are separated by spaces."""
        table = self.page.locator(", ".join(f".table[data-phase={name}]" for name in phase.split()))
        await expect(table).to_be_visible()
        return await table.get_attribute("data-phase")

    async def go(self, title):
        await self.click("Menu")
        await self.page.get_by_role("link", name=title, exact=True).click()
        await expect(self.page.get_by_role("heading", name=title, level=1)).to_be_visible()

    async def sit(self, table, cards=None, phase="betting"):
        with stacking(cards) as seed:
            await self.page.locator(f"[data-table={table}] a").click()
            await self.reaches(phase)
        await self.name_seed(seed)

    async def stack(self, cards):
        """Shuffles, and the new deck deals these cards first."""
        with stacking(cards) as seed:
            await self.click("Shuffle", "betting")
        await self.name_seed(seed)

    async def money_checked(self):
        """Waits for the checks of signed balances that are under way, which run beside the page."""
        lock = f"cutcard money {self.casino.house.id} {self.player.id}"
        await self.page.evaluate("(name) => navigator.locks.request(name, () => {})", lock)

    async def set_clock(self, seconds_ahead=0):
        """Of the house's clock."""
        await self.page.clock.set_system_time(self.casino.house.clock() / 1000 + seconds_ahead)

    async def name_seed(self, seed):
        await self.page.evaluate("(seed) => localStorage.setItem('next seed', seed)", seed)

    async def pick(self, chip):
        await self.page.get_by_role("radio", name=chip, exact=True).check()

    async def deal(self, *bets, then="deciding"):
        """One default chip, 5 in USDT, for each time that a bet is named."""
        for bet in bets or ["ante"]:
            await self.spot(bet).click()
        await self.click("Deal", then)

    async def bets(self):
        amounts = await self.page.locator(".spot").evaluate_all(
            "(spots) => spots.map((spot) => [spot.dataset.bet, spot.querySelector('.amount').textContent])"
        )
        return {name: amount for name, amount in amounts if amount}

    async def cards(self, row):
        shown = self.page.locator(f".row-{row} .card")
        return " ".join(await shown.evaluate_all("(cards) => cards.map((card) => card.dataset.card ?? '?')"))

    async def download(self, name):
        async with self.page.expect_download() as download:
            await self.button(name).first.click()
        path = self.casino.folder / (await download.value).suggested_filename
        await (await download.value).save_as(path)
        return path

    async def verify(self, name):
        """What `cutcard-verify` makes of a download, under the key that the page pinned."""
        lines, key = await self.download(name), await self.download("Download key")
        return json.loads(run_command("cutcard-verify", "--json", "--key", key, lines).stdout)

    async def evidence(self):
        """The lines of the evidence file, and the verifier's report on it."""
        report = await self.verify("Download evidence")
        text = (self.casino.folder / "cutcard-evidence.jsonl").read_text()
        assert report["unreadable"] == []
        return [json.loads(line) for line in text.splitlines()], report

    async def verify_journal(self, warnings=()):
        """Gives the number of proofs, where there is no error and no other warning."""
        await self.page.locator(".seal").click()
        report = await self.verify("Download journal")
        await self.click("Close")
        assert (report["ok"], [each["code"] for each in report["warnings"]]) == (True, [*warnings]), report
        return report["proofs"]

    async def decisions(self):
        """Newest first, as the house has them."""
        return [played["decision"] for played in (await self.player.get("/v1/rounds"))["rounds"]]

    async def stop_code(self, kind):
        await self.reaches("stopped")
        await expect(self.page.get_by_role("alert")).to_contain_class(f"stop-{kind}")
        return await self.page.get_by_role("alert").get_attribute("data-code")
