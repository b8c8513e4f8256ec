import json

import pytest

from cutcard.client import SurpriseError
from cutcard_verify.checks import Keyring
from cutcard_verify.command.reading import read_keys
from cutcard_verify.history.findings import Place
from cutcard_verify.history.judge import Judge


def finish(table):
    if table.round and table.round.actions:
        table.decide(table.round.best_action)
    return table.round


def play(table, currency="USDT", ante="10", **options):
    table.bet(currency, ante=ante, **options)
    return finish(table)


def until_spread(table, ante="2"):
    while not table.bet("USDT", ante=ante).actions:
        pass
    return table.round


def surprised(client, act):
    with pytest.raises(SurpriseError) as stop:
        act()
    client.acknowledge()
    return stop.value


def judged(client, path=None):
    """The verifier's errors and warnings on the journal or another file, and its count of proofs."""
    judge = Judge(Keyring(read_keys(client.key_path)))
    for number, line in enumerate((path or client.journal_path).read_bytes().splitlines(), 1):
        judge.add(Place("journal", number), json.loads(line))
    findings = judge.finish()
    judge.close()
    assert findings.unreadable == []
    return {*findings.error_counts, *findings.raised_warnings()}, findings.proofs


def read_evidence(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def saved_wager(client, table="three-card"):
    return json.loads(client.journal_path.with_name("state.json").read_text())["seats"][table]["wager"]
