import csv
import json
from collections import defaultdict
from fractions import Fraction

from cutcard_verify.games.cards import DECK
from cutcard_verify.protocol.cut import cut, deck_hash
from tests.support.processes import run_command

TWO_DECKS = '[tables.red-dog-two]\nlike = "red-dog"\nrules.decks = 2\n'


def test_odds_need_no_store_and_give_fraction_percentage_and_best_play(tmp_path):
    printed = run_command("cutcard", "odds", cwd=tmp_path).stdout
    for expected in ("3.1554%  523/16575", "from Q-6-4 up", "from a spread of 7 up", "makes it 15.74"):
        assert expected in printed
    assert list(tmp_path.iterdir()) == []


def test_the_par_sheet_adds_up_to_certainty_and_to_the_house_edge():
    chances, edges = defaultdict(Fraction), defaultdict(Fraction)
    for row in csv.DictReader(run_command("cutcard", "odds", "--par", "csv").stdout.splitlines()):
        chance = Fraction(int(row["ways"]), int(row["out_of"]))
        chances[row["table"], row["bet"]] += chance
        edges[row["table"], row["bet"]] -= chance * int(row["net_win"])
    tables = json.loads(run_command("cutcard", "odds", "--par", "json").stdout)["tables"]
    assert set(chances.values()) == {1}
    assert edges["red-dog", "ante"] == Fraction(523, 16575)
    assert edges == {
        (table["id"], bet): Fraction(sheet["house_edge"])
        for table in tables
        for bet, sheet in table["bets"].items()
    }


def test_an_added_table_has_odds_and_shuffles(tmp_path):
    (tmp_path / "tables.toml").write_text(TWO_DECKS)
    by_setting = run_command("cutcard", "odds", "red-dog-two", tables=tmp_path / "tables.toml").stdout
    assert "3.07" in by_setting
    options = ("--table", "red-dog-two", "--tables", tmp_path / "tables.toml")
    decks = run_command("cutcard", "shuffles", 3, *options).stdout.splitlines()
    assert len(set(decks)) == 3
    assert all(sorted(deck.split()) == sorted(DECK * 2) for deck in decks)


def test_an_unknown_table_is_refused_with_the_list_of_tables():
    refused = run_command("cutcard", "odds", "blackjack")
    assert (refused.returncode, "three-card-classic" in refused.stderr) == (1, True)


def test_a_dumped_shuffle_can_be_checked_like_a_revealed_deck():
    line = json.loads(run_command("cutcard", "shuffles", 1, "--client-seed", "é", "--format", "json").stdout)
    assert line["deck_hash"] == deck_hash(line["salt"], line["deck"])
    assert line["order"].split() == cut(line["deck"].split(), line["salt"], "é")
