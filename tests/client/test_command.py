import shlex

import pytest

from tests.client.proxy import at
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
