"""The verifier page as a player uses it, and the vectors that tests give it."""

from playwright.async_api import expect

from tests.games.vectors import VECTORS

HOUSE_KEY = (VECTORS / "house.pem").read_text()


def vector(name):
    return (VECTORS / "proofs" / f"{name}.jsonl").read_text(encoding="utf-8")


def evidence_line(summary="Signatures cannot show this fault. Another card was shown.", **changes):
    return {"type": "cutcard.evidence.v1", "summary": summary, "code": "cards", "seen": {}} | changes


def relay_line(**changes):
    members = {"url": "https://house.example", "round": "rnd_1", "client_seed": "seed", "signed": None}
    return {"type": "cutcard.relay.v1"} | members | changes


class VerifierPage:
    def __init__(self, page):
        self.page = page
        self.requests = []
        # Chromium reports each violation of the Content-Security-Policy as a console error.
        self.complaints = []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))

    async def choose(self, files):
        chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
        await self.page.get_by_label("Choose proof files").set_input_files(chosen)
        await expect(self.page.locator("#file-list li")).to_have_count(len(files), timeout=30_000)

    async def verify(self, pasted="", key=HOUSE_KEY, player_key=""):
        """Gives the verdict's headline."""
        await self.page.get_by_label("The house's public key").fill(key)
        await self.page.get_by_label("Paste a proof").fill(pasted)
        await self.page.get_by_label("With the play key").fill(player_key)
        await self.page.get_by_role("button", name="Verify").click()
        return await self.page.locator("#verdict h2").inner_text()

    async def report(self):
        """Every line of text in the result, without the verdict's mark."""
        lines = (await self.page.locator("#result").inner_text()).splitlines()
        return [line for line in lines if len(line) > 1]

    async def story(self):
        """The open proof's five lines, each as its tone and title."""
        await expect(self.page.locator(".story li")).to_have_count(5)
        return await self.page.locator(".story li").evaluate_all(
            "(all) => all.map((line) => `${line.dataset.tone}: ${line.querySelector('strong').textContent}`)"
        )

    async def rows(self, selector):
        return [row.split() for row in await self.page.locator(f"{selector} tbody tr").all_inner_texts()]
