"""What the tests of signing up, signing in and changing a phrase share."""

import re
from contextlib import asynccontextmanager

from playwright.async_api import expect

from cutcard.client.secrets import Secrets
from tests.web.casino import open_casino
from tests.web.visiting import MARKUP, section

TERMS = f"You must be 18 or older.\n\n{MARKUP}"
STORED = "JSON.stringify([localStorage, sessionStorage])"


@asynccontextmanager
async def casino_with_terms(browser, folder, keys_dir, **settings):
    terms = folder / "terms.txt"
    terms.write_text(TERMS, encoding="utf-8")
    async with open_casino(browser, folder, keys_dir, terms=terms, **settings) as opened:
        yield opened


def outcome(tab):
    return tab.page.locator("form > [role=status]:not(:empty)")


async def sign_in(tab, typed, stay=False):
    await tab.page.get_by_label("Recovery phrase or API key").fill(typed)
    await tab.page.get_by_label("Stay signed in").set_checked(stay)
    await tab.click("Sign in")


async def sign_out(tab):
    await tab.click("Sign out")
    await tab.dialog.get_by_role("button", name="Sign out").click()


async def shown_phrase(tab):
    words = tab.page.locator(".phrase li")
    await expect(words).to_have_count(12)
    return " ".join(await words.all_inner_texts())


async def asked_words(tab):
    """The fields of the check, by the place of the word that each asks for."""
    fields = section(tab, "Check your copy").locator("label")
    await expect(fields).to_have_count(3)
    return {
        int(re.search(r"\d+", await field.inner_text())[0]): field.locator("input")
        for field in await fields.all()
    }


async def pass_check(tab):
    """Goes from the phrase to the check, fills that in, and gives the phrase."""
    phrase = await shown_phrase(tab)
    await tab.click("I have saved them")
    for place, field in (await asked_words(tab)).items():
        await field.fill(phrase.split()[place - 1])
    return phrase


async def invite(casino, player, **members):
    """Gives the link's address."""
    return "/" + (await casino.api.post(f"/v1/players/{player.id}/invitations", members))["path"]


def keys_of(casino, phrase):
    secrets = Secrets.from_phrase(phrase, casino.house.id)
    return {"play_key": secrets.play.key.hex, "withdrawal_key": secrets.withdrawal.hex}


async def registered_keys(casino, player_id):
    statement = (await casino.api.get(f"/v1/players/{player_id}/signing-keys"))["account"]["statement"]
    return {name: statement[name] for name in ("play_key", "withdrawal_key")}


def watch_requests(tab):
    """A list that grows with the address, headers and body of each request."""
    sent = []
    tab.page.context.on("request", lambda made: sent.append(f"{made.url} {made.headers} {made.post_data}"))
    return sent


def secrets_in(text, casino, phrase):
    """Which of a phrase and its two secrets the text holds. Three words in a row count as the phrase."""
    secrets = Secrets.from_phrase(phrase, casino.house.id)
    words = phrase.split()
    patterns = {
        "phrase": "|".join("[^a-z]+".join(words[at : at + 3]) for at in range(len(words) - 2)),
        "play": secrets.play.text.removeprefix("ccs_"),
        "withdrawal": secrets.withdrawal._private.private_bytes_raw().hex(),
    }
    return {name for name, pattern in patterns.items() if re.search(pattern, text.lower())}
