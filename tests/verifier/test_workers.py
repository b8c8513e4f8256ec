"""Worker processes change how soon a verdict comes, and nothing in it."""

import multiprocessing

import pytest

from cutcard_verify.checks import Keyring
from cutcard_verify.command import workers
from cutcard_verify.history.findings import Place
from cutcard_verify.history.summary import Summary
from tests.verifier.house import EXPIRED, RED_DOG, house, player
from tests.verifier.running import verify


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(workers, "LINES_BEFORE_WORKERS", 1)
    monkeypatch.setattr(workers, "BATCH_BYTES", 5000)


def test_workers_reach_the_same_findings():
    first, second = house(), house("second")
    chain, edited = first.chain(6), first.proof(commitment="ab" * 32)
    lines = [*chain[:2], second.proof(**RED_DOG), first.proof(returns={}), edited, {"a": "\x00"}, *chain[3:]]
    lines += [first.rotation(second), first.reversal(chain[1]), *chain[:2], house("third").proof()]
    lines += [first.resign(chain[5]["receipt"], deck_hash="ab" * 32), second.proof(**EXPIRED, sealed=False)]
    lines += [first.signed_proof(), first.signed_proof(by=player("second")), first.account(chain[5])]
    alone, together = (verify(lines, f"--jobs={jobs}", "--player-key", player().key) for jobs in (1, 2))
    assert together.errors == ["consent", "fork", "link", "payout", "player-key", "untrusted-key"]
    assert together.warnings == {"unsealed": 1, "gap": 1, "voided": 1, "expired": 1}
    for problem in (
        each for run in (alone, together) for each in run.report["errors"] + run.report["unreadable"]
    ):
        del problem["file"]
    assert together.report == alone.report


def test_lines_keep_their_order_and_outlive_their_worker():
    lines = [(Place("file", number), proof) for number, proof in enumerate(house().chain(20))]
    others = set(multiprocessing.active_children())
    checked = workers.prechecked(iter(lines), Keyring([house().public_key]), 2)
    early = [next(checked) for _ in range(4)]
    for worker in set(multiprocessing.active_children()) - others:
        worker.kill()
        worker.join()
    late = list(checked)
    assert [place for place, _ in early + late] == [place for place, _ in lines]
    assert isinstance(early[-1][1], Summary)
    assert late[-1] == lines[-1]
