"""The command as a process, and what it shows a player."""

import os
import pty
import select
import signal
import subprocess
import sys

import pytest

from tests.verifier.house import house
from tests.verifier.running import Verdict, as_lines, run, run_on

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def key(tmp_path):
    (path := tmp_path / "house.pem").write_text(house().pem)
    return path


@pytest.fixture
def command(key):
    return [sys.executable, "-m", "cutcard_verify", "--key", key]


def test_standard_input_is_judged_with_the_files(command, tmp_path):
    (rotation := tmp_path / "rotation.json").write_bytes(as_lines([house().rotation(house("second"))]))
    proof = as_lines([house("second").proof()])
    done = subprocess.run([*command, "-", "--json", rotation], input=proof, capture_output=True)
    verdict = Verdict(done.returncode, done.stdout)
    assert (verdict.status, verdict.report["proofs"], done.stderr) == (0, 1, b"")


def test_errors_name_their_file_and_line(key, tmp_path):
    (path := tmp_path / "p.jsonl").write_bytes(b"\n" + as_lines([house().proof(), house().proof(returns={})]))
    (error,) = Verdict(*run("--key", key, "--json", path)).report["errors"]
    assert (error["file"], error["line"]) == (str(path), 3)


def test_a_missing_file_or_a_folder_is_named(key, tmp_path):
    verdict = Verdict(*run("--key", key, "--json", tmp_path, tmp_path / "missing"))
    assert (verdict.status, verdict.unreadable) == (
        2,
        [(0, "Is a directory"), (0, "No such file or directory")],
    )


def test_a_call_without_a_key_is_wrong():
    with pytest.raises(SystemExit, match="2"):
        run("proofs.jsonl")


def test_the_report_says_whose_fault_it_is_and_totals_the_money():
    status, honest = run_on([house().proof()])
    assert (status, honest.splitlines()[-1]) == (0, "OK: every proof holds.")
    assert ["USDT", "1", "20", "30", "+10"] in [line.split() for line in honest.splitlines()]
    assert "The house's fault" in run_on([house().proof(returns={})])[1]
    assert "house" not in run_on([house("second").proof()])[1].lower()


def test_the_explanation_follows_each_card():
    _, output = run_on([house().proof()], "--explain")
    for expected in ("1. Kh  position", "6. 3c  position", "(high card, K-9-4)", "dealer does not qualify"):
        assert expected in output


@pytest.mark.parametrize("option", ["--explain", "--json"])
def test_text_from_a_file_never_reaches_the_terminal_raw(option):
    nasty = "\x1b[2J\x9b\u202e\r\nOK: fake"
    names = {"player": nasty, "house": nasty, "table": nasty}
    proofs = [
        house().proof(commit=names, currency=nasty, client_seed="\x9b\u202e"),
        house().proof(decision=nasty),
    ]
    _, output = run_on([*proofs, proofs[0] | {nasty: 1}], option)
    assert output.replace("\n", "").isprintable()
    assert "OK: fake" in output
    assert "\nOK: fake" not in output


def test_a_terminal_that_knows_only_ascii_still_gets_its_report(command):
    proof, environment = (
        as_lines([house().proof(client_seed="🂡")]),
        os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    done = subprocess.run([*command, "--explain", "-"], input=proof, capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("option", ["--explain", "--json"])
def test_a_closed_pipe_ends_it_quietly(command, option):
    with subprocess.Popen([*command, option, "-"], **PIPES) as process:
        process.stdout.close()
        _, errors = process.communicate(as_lines([house().proof()]))
    assert (process.returncode, errors) == (141, b"")


def test_ctrl_c_ends_it_with_no_verdict(command):
    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen([*command, "-"], preexec_fn=hear_ctrl_c, **PIPES) as process:
        # More than a pipe holds, so the command is reading by the time this returns.
        process.stdin.write(b"\n" * 2**20)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate()
    assert (process.returncode, output, errors) == (
        130,
        b"",
        b"cutcard-verify: interrupted, with no verdict\n",
    )


def test_a_long_run_shows_progress_on_a_terminal(command):
    screen, terminal = pty.openpty()
    with subprocess.Popen([*command, "-"], **PIPES | {"stderr": terminal}) as process:
        process.stdin.write(b"\n" * 2**20)
        assert not select.select([screen], [], [], 0.6)[0]
        process.communicate(as_lines([house().proof()]))
    assert select.select([screen], [], [], 10)[0]
    assert b" proofs" in os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)


def test_it_needs_nothing_but_cryptography():
    script = """
import sys
before = set(sys.modules)
import cutcard_verify.cli, cutcard_verify.games.odds
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name for name in loaded.split() if name[0] != "_"} == {"cutcard_verify", "cryptography"}
