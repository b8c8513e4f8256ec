import json
import re
import shlex
import shutil

import httpx
import pytest

from tests.client.playing import finish
from tests.client.proxy import at
from tests.client.terminal import Terminal, saved_in
from tests.support.processes import free_port, run_command


@pytest.fixture
def cutcard_play(proxy, tmp_path):
    def run(*options, stdin="", url=proxy.url):
        return run_command("cutcard", "play", *options, cwd=tmp_path, stdin=stdin, url=url)

    return run


def test_auto_play_ends_with_a_line_that_verifies_it(cutcard_play, tmp_path):
    played = cutcard_play("--auto", 5)
    assert (played.returncode, played.stdout.count("verified: signatures")) == (0, 5)
    checked = run_command(*shlex.split(played.stdout.splitlines()[-1]), "--strict", cwd=tmp_path)
    assert checked.returncode == 0


def test_slips_cost_nothing_and_a_round_left_open_is_resumed(cutcard_play):
    left = cutcard_play(stdin="help\n1,5\n9999\nt nowhere\nc eur\ns\nt 5\nr\nc trx\n2 1 1\n\n")
    assert (left.returncode, len(left.stderr.splitlines())) == (0, 5)
    assert "Resume it with --table three-card-six-bonus" in left.stdout
    resumed = cutcard_play("--table", "three-card-six-bonus", stdin="P\r\nq\n")
    assert "Resuming your round: Ante 2, Pair Plus 1, 6 Card Bonus 1 TRX" in resumed.stdout
    assert "1 round played and verified" in resumed.stdout


def test_a_cheat_has_its_own_status_and_cannot_drive_the_terminal(cutcard_play, proxy):
    proxy.on_reply = at("deal", lambda each: each.reply.update(currency="\x1b[2J[bold]"))
    stopped = cutcard_play("--auto", 1)
    assert stopped.returncode == 3
    assert "\\x1b[2J[bold]" in stopped.stderr
    assert "\x1b" not in stopped.stdout + stopped.stderr


def test_no_house_is_one_line(cutcard_play):
    failed = cutcard_play("--retries", 0, url=f"http://127.0.0.1:{free_port()}")
    assert (failed.returncode, len(failed.stderr.splitlines())) == (1, 1)


def test_a_demo_made_again_says_how_to_go_on_and_the_old_journal_is_kept(new_node, cutcard_play, tmp_path):
    node = new_node("--demo").start()
    assert cutcard_play("--auto", 1, url=node.url).returncode == 0
    node.kill()
    shutil.rmtree(tmp_path / "data")
    node.start()
    stopped = cutcard_play("--auto", 1, url=node.url)
    assert (stopped.returncode, "again with --acknowledge" in stopped.stderr) == (4, True)
    assert cutcard_play("--auto", 1, "--acknowledge", url=node.url).returncode == 0
    assert len(list(tmp_path.glob("journal/*/*/journal.jsonl"))) == 2


def test_a_real_money_house_asks_for_the_key_unseen_and_never_saves_it(new_node, cutcard_play, tmp_path):
    node = new_node().start()
    player = json.loads(node.run("players", "add").stdout)
    refused = cutcard_play(url=node.url)
    assert (refused.returncode, "Set CUTCARD_API_KEY" in refused.stderr) == (1, True)

    with Terminal(tmp_path, "--url", node.url) as terminal:
        terminal.answer("(not shown): ", f" {player['api_key']} ")
        terminal.answer("USDT] > ", "q")
    assert (terminal.status, player["id"] in terminal.shown) == (0, True)
    assert player["api_key"] not in terminal.shown + saved_in(tmp_path)


def test_what_moved_the_balance_between_visits_is_shown(cutcard_play, operator):
    player = re.search(r"Player (\w+)", cutcard_play(stdin="q\n").stdout)[1]
    operator(f"/v1/players/{player}/deposits", currency="BTC", amount="7", reference=player)
    assert "Also in your ledger: deposit +7 BTC" in cutcard_play(stdin="q\n").stdout


def test_a_ledger_entry_names_the_part_that_moved_and_the_reason(cutcard_play, proxy, api_key, operator):
    player = re.search(r"Player (\w+)", cutcard_play("--api-key", api_key, stdin="q\n").stdout)[1]
    limit = {"kind": "deposit", "period": "day", "currency": "BTC", "amount": "1"}
    headers = {"Authorization": f"Bearer {api_key}"}
    httpx.post(f"{proxy.url}/v1/limits", json=limit, headers=headers).raise_for_status()
    operator(f"/v1/players/{player}/deposits", currency="BTC", amount="7", reference=player)
    adjustment = {"currency": "BTC", "amount": "2", "reason": "Goodwill", "reference": player}
    operator(f"/v1/players/{player}/adjustments", direction="credit", **adjustment)
    shown = cutcard_play("--api-key", api_key, stdin="q\n").stdout
    assert re.search(r"deposit .*\+\d BTC to withdraw only", shown)
    assert re.search(r"adjustment \+2 BTC \(\w+\): Goodwill", shown)


def test_auto_play_calls_where_a_limit_forbids_the_raise(cutcard_play, connect, proxy, api_key):
    client = connect()
    table = client.sit("red-dog")
    while table.bet("USDT", ante="1").best_action != "raise":
        finish(table)
    client.close()
    limit = {"status": 409, "reply": {"code": "player-limit", "detail": "The wager limit leaves 0."}}
    proxy.on_request = at("raise", lambda each: vars(each).update(limit))
    played = cutcard_play("--auto", 1, "--table", "red-dog", "--api-key", api_key)
    assert (played.returncode, "Decision: call" in played.stdout) == (0, True)
