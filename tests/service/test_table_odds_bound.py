import pytest

from cutcard.house.tables.configuration import tables_from
from cutcard.house.tables.file_format import read_tables_file


@pytest.mark.parametrize(
    "rules",
    [
        'like = "red-dog", rules.three_of_a_kind = {}',
        'like = "red-dog", rules.spread = [{}, 1]',
        'like = "three-card", rules.pair_plus.flush = {}',
    ],
)
def test_no_table_can_return_more_than_a_proof_can_spell(rules):
    def tables(odds):
        text = f"limits.TRX.max = 1000000000000\ntables.x = {{ {rules.format(odds)} }}"
        return tables_from(read_tables_file(text.encode()))

    assert "x" in tables(999_998)
    with pytest.raises(ValueError, match=r"tables\.x: the best odds"):
        tables(999_999)
