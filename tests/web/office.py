"""The office as an operator uses it, at the house of the `casino` fixture."""

from playwright.async_api import expect

from tests.web.casino import Tab

WIDE = {"viewport": {"width": 1280, "height": 800}}


class OfficeTab(Tab):
    """`staff` calls the API with the key that signed in."""

    @property
    def news(self):
        return self.page.locator(".news")

    def panel(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    async def sign_in(self, key):
        await self.page.get_by_label("Operator key").fill(key)
        await self.click("Sign in")

    async def shows(self, title):
        await expect(self.page.get_by_role("heading", name=title, level=1, exact=True)).to_be_visible()

    async def go(self, title):
        await self.page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
        await self.shows(title)

    async def menu(self):
        return await self.page.get_by_role("navigation").get_by_role("link").all_text_contents()

    async def confirm(self, label):
        """Presses the page's button of that name, and then the dialog's."""
        await self.click(label)
        await self.dialog.get_by_role("button", name=label, exact=True).click()

    async def rows(self, title):
        """The text of each cell in a panel's tables."""
        await expect(self.panel(title)).to_be_visible()
        return (
            await self.panel(title)
            .locator("tbody tr")
            .evaluate_all("(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))")
        )


async def visit_office(casino, path="", device=WIDE):
    return OfficeTab(casino, (await casino.visit(f"/office#/{path}", device=device)).page, None)


async def open_office(casino, *scopes, path="", name="Ann", device=WIDE):
    """Signs in with a new key of these scopes, and waits for the page at `#/path`."""
    made = await casino.api.post("/v1/operator/keys", {"scopes": scopes, "name": name})
    tab = await visit_office(casino, path, device)
    tab.staff = casino.api.with_key(made["api_key"])
    tab.staff.id = made["id"]
    await tab.sign_in(made["api_key"])
    await expect(tab.page.get_by_label("Operator key")).to_have_count(0, timeout=20_000)
    return tab
