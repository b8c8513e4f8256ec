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


def surprised(client, act):
    with pytest.raises(SurpriseError) as stop:
        act()
    client.acknowledge()
    return stop.value


def judged(client):
    """The verifier's errors and warnings on the journal, and its count of proofs."""
    judge = Judge(Keyring(read_keys(client.key_path)))
    for number, line in enumerate(client.journal_path.read_bytes().splitlines(), 1):
        judge.add(Place("journal", number), json.loads(line))
    findings = judge.finish()
    judge.close()
    assert findings.unreadable == []
    return {*findings.error_counts, *findings.raised_warnings()}, findings.proofs


def saved_wager(client, table="three-card"):
    return json.loads(client.journal_path.with_name("state.json").read_text())["seats"][table]["wager"]
