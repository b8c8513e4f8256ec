"""Getting into `cutcard play` with a recovery phrase, and using the account there."""

import json
import re

import pytest

from cutcard.client import new_phrase
from tests.client.terminal import Terminal, saved_in
from tests.support.processes import run_command

ADDRESS = "0x52908400098527886E0F7030069857D2E4169EE7"


@pytest.fixture
def play(tmp_path, proxy):
    def run(*options, stdin="q\n", url=proxy.url, **settings):
        return run_command("cutcard", "play", *options, cwd=tmp_path, stdin=stdin, url=url, **settings)

    return run


def phrase_file(folder, phrase, name="words.txt"):
    """As Notepad saves a numbered list."""
    lines = (f"{place}. {word.title()}\r\n" for place, word in enumerate(phrase.split(), 1))
    (folder / name).write_bytes("".join(lines).encode("utf-16"))
    return "--phrase-file", name


def player_of(shown):
    return re.search(r"Player (\w+)", shown)[1]


def write_down_phrase(terminal, slip=False):
    words = re.findall(r"\d+\. ([a-z]+)", terminal.answer("saved it > ", ""))
    for _ in range(1 if slip else 3):
        place = int(re.search(r"Word (\d+) > ", terminal.wait_for(" > "))[1])
        terminal.answer(" > ", "slip!" if slip else f" {words[place - 1].upper()}")
    return " ".join(words)


def test_a_stranger_signs_up_at_a_real_house_and_comes_back_with_the_words(new_node, tmp_path):
    (tmp_path / "terms.txt").write_text("Be of age.\n[bold]\u202e")
    node = new_node(sign_up="true", terms=tmp_path / "terms.txt").start()
    referrer = json.loads(node.run("players", "add").stdout)
    with Terminal(tmp_path, "--url", node.url, "--referrer", referrer["referral_code"]) as first:
        first.answer("(not shown): ", "")
        assert "Be of age.\r\n[bold]\\u202e" in first.answer("yes or no > ", "Yes")
        phrase = write_down_phrase(first, slip=True)
        first.answer("again > ", "")
        assert write_down_phrase(first) == phrase
        first.answer("USDT] > ", "q")
    player = json.loads(node.run("players", "show", player_of(first.shown)).stdout)
    assert (first.status, player["referrer"]) == (0, referrer["id"])

    with Terminal(tmp_path, "--url", node.url, "--journal", "journal/elsewhere") as second:
        second.answer("(not shown): ", phrase.replace(" ", "zz ", 1))
        assert "Word 1 is not" in second.answer("(not shown): ", phrase.upper())
        second.answer("USDT] > ", "q")
    assert (second.status, player_of(second.shown)) == (0, player["id"])
    assert phrase not in second.shown.lower() + saved_in(tmp_path)


def test_a_closed_house_takes_a_link_and_a_lost_phrase_can_be_replaced_or_kept(new_node, play, tmp_path):
    node = new_node(sign_up_url="https://house.example/join").start()
    old, new = phrase_file(tmp_path, new_phrase()), phrase_file(tmp_path, new_phrase(), "new.txt")
    closed = play("--sign-up", *old, url=node.url)
    assert (closed.returncode, "at https://house.example/join" in closed.stderr) == (1, True)

    player = json.loads(node.run("players", "add").stdout)["id"]
    link = f"{node.url}/" + json.loads(node.run("players", "invite", player).stdout)["path"]
    assert player_of(play("--invitation", link, *old, url=node.url).stdout) == player
    used = play("--invitation", link, url=node.url)
    assert (used.returncode, "terminal" in used.stderr) == (1, False)

    token = json.loads(node.run("players", "invite", player, "--replace-keys").stdout)["invitation"]
    waiting = play("--invitation", token, *new, url=node.url)
    assert (waiting.returncode, "The new phrase works from" in waiting.stdout) == (0, True)
    assert "type stop-change" in play(*old, url=node.url, stdin="stop-change\nq\n").stderr
    assert json.loads(node.run("players", "signing-keys", player).stdout)["change"] is None


def test_terms_that_are_not_accepted_make_no_account(play, proxy, tmp_path):
    proxy.on_reply = lambda each: each.reply.update(terms={"text": "Terms", "hash": ""})
    declined = play("--sign-up", *phrase_file(tmp_path, new_phrase()), stdin="\n")
    assert (declined.returncode, [each.body for each in proxy.seen]) == (1, [None])


def test_a_new_phrase_is_never_printed_into_a_pipe(play):
    refused = play("--sign-up")
    assert (refused.returncode, refused.stdout, "only in a terminal" in refused.stderr) == (1, "", True)


def test_an_api_key_takes_up_a_phrase_only_when_asked(play, api_key, tmp_path):
    words = phrase_file(tmp_path, new_phrase())
    assert play(*words, api_key=api_key).returncode == 1
    unsigned = play("--auto", 1, api_key=api_key)
    assert (unsigned.returncode, "--player-key" in unsigned.stdout) == (0, False)
    assert play("--take-up-phrase", *words, api_key=api_key).returncode == 0
    signed = play("--auto", 1, *words)
    assert (signed.returncode, "--player-key" in signed.stdout) == (0, True)
    assert player_of(signed.stdout) == player_of(unsigned.stdout)


def test_the_phrase_withdraws_and_the_play_secret_only_plays(play, operator):
    shown = play(stdin="secret\n\nq\n").stdout
    operator(
        f"/v1/players/{player_of(shown)}/deposits", currency="USDT", amount="50", reference=player_of(shown)
    )
    asked = f"Withdraw 20 {ADDRESS}\n"
    bot = play(play_secret=re.search(r"ccs_\w+", shown)[0], stdin=f"{asked}yes\n\nf\nq\n")
    assert "cannot withdraw" in bot.stderr
    assert "1 round played and verified" in bot.stdout
    owner = play(stdin=f"{asked}no\n{asked}yes\nwithdrawals\nq\n")
    assert owner.stdout.count(f"20 USDT to {ADDRESS} on ethereum: pending") == 2
