"""The few digests of each line that the checks across lines need.

They live in a private, temporary SQLite database, which spills to disk as it grows and vanishes when it is
closed. Rows are only appended; each question is then one sort or join.
"""

import marshal
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cutcard_verify.history.findings import Place
from cutcard_verify.protocol.encoding import Json

_BATCH_ROWS = 1000

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32768;
CREATE TABLE proofs (
    file, line, seat, number, commitment, acceptance, record, receipt, seed, unsigned_bet, voided, code,
    message, round, time, currency, staked, returned, is_totalled
);
CREATE TABLE bare_commitments (file, line, seat, number, digest);
CREATE TABLE bare_acceptances (commitment, digest);
CREATE TABLE accepted_bets (file, line, acceptance, bet, statement);
CREATE TABLE bare_bets (digest, signed);
CREATE TABLE first_signed_decks (seat INTEGER PRIMARY KEY, number);
CREATE TABLE reversals (record);
CREATE TABLE postponed (file, line, value);
CREATE VIEW commitments AS
    SELECT file, line, seat, number, digest FROM bare_commitments
    UNION ALL SELECT file, line, seat, number, commitment FROM proofs
    UNION ALL SELECT file, line, seat, number + 1, receipt FROM proofs;
"""

# Checks that come before `acceptance` keep their place; it displaces those that come after.
_FAILED_PROOFS = """
WITH judged AS (
    SELECT file, line, code, message,
    coalesce(code, '') NOT IN ('deck-hash', 'deck', 'acceptance') AND EXISTS (
        SELECT 1 FROM bare_acceptances AS bare
        WHERE bare.commitment = proofs.commitment AND bare.digest IS NOT proofs.acceptance
    ) AS contradicted,
    unsigned_bet AND number >= (
        SELECT first.number FROM first_signed_decks AS first WHERE first.seat = proofs.seat
    ) AS needed_signature FROM proofs
)
SELECT file, line, code, message, contradicted FROM judged
WHERE code IS NOT NULL OR contradicted OR needed_signature
"""

_BETS_WITHOUT_PROOFS = """
SELECT file, line, signed, statement FROM accepted_bets JOIN bare_bets ON bet = bare_bets.digest
WHERE acceptance NOT IN (SELECT acceptance FROM proofs WHERE acceptance IS NOT NULL)
"""

# With one min() or max(), SQLite takes the plain columns from the row that holds it.
_FORKS = """
WITH forked AS (
    SELECT seat, number FROM commitments GROUP BY seat, number HAVING min(digest) != max(digest)
)
SELECT file, line, seat, number, max(digest) FROM commitments
WHERE EXISTS (SELECT 1 FROM forked) AND (seat, number) IN forked GROUP BY seat, number
"""

# A proof covers the span from its number to its receipt's; a bare commitment is a point.
_GAPS = """
WITH spans AS (
    SELECT seat, number, number + 1 AS reach FROM proofs
    UNION ALL SELECT seat, number, number FROM bare_commitments
), stepped AS (
    SELECT seat, number, lag(reach) OVER (PARTITION BY seat ORDER BY number, reach) AS reached FROM spans
)
SELECT seat, reached, number - 1 FROM stepped WHERE reached < number
"""

_COUNTS = {
    "seed-reused": """
        SELECT coalesce(sum(decks), 0) FROM (
            SELECT count(DISTINCT commitment) AS decks FROM proofs WHERE seed IN (
                SELECT seed FROM proofs WHERE seed IS NOT NULL GROUP BY seed HAVING count(*) > 1
            ) GROUP BY seed HAVING decks > 1
        )""",
    "voided": """
        SELECT count(*) FROM (SELECT record FROM proofs WHERE voided UNION SELECT record FROM reversals)""",
    "unsettled": """
        SELECT count(*) FROM bare_acceptances WHERE commitment NOT IN (SELECT commitment FROM proofs)""",
}

_REVERSED_MONEY = """
SELECT currency, staked, returned FROM proofs WHERE is_totalled AND record IN reversals
"""

_ROUNDS = """
SELECT file, line, number, commitment, round, time, currency, staked, returned FROM proofs WHERE seat = ?
"""


class Index:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self._batches: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._file_ids: dict[str, int] = {}
        self._files: list[str] = []

    def close(self) -> None:
        self._database.close()

    def add(self, table: str, *row: Any) -> None:
        batch = self._batches[table]
        batch.append(row)
        if len(batch) >= _BATCH_ROWS:
            self._flush()

    def add_at(self, place: Place, table: str, *row: Any) -> None:
        if place.file not in self._file_ids:
            self._file_ids[place.file] = len(self._files)
            self._files.append(place.file)
        self.add(table, self._file_ids[place.file], place.line, *row)

    def add_bare_bet(self, digest: bytes, signed: Json) -> None:
        self.add("bare_bets", digest, marshal.dumps(signed))

    def add_accepted_bet(self, place: Place, digest: bytes, acceptance: Json) -> None:
        self.add_at(
            place, "accepted_bets", digest, bytes.fromhex(acceptance["bet"]), marshal.dumps(acceptance)
        )

    def postpone(self, place: Place, value: Any) -> None:
        self.add_at(place, "postponed", marshal.dumps(value))

    def postponed(self) -> Iterator[tuple[Place, Any]]:
        for place, (value,) in self._placed("SELECT file, line, value FROM postponed"):
            yield place, marshal.loads(value)

    def failed_proofs(self) -> Iterator[tuple[Place, list[Any]]]:
        """Each with its own code and message, and whether a bare acceptance contradicts its record.

        One with neither is an unsigned round that had to be signed.
        """
        self._query("CREATE INDEX IF NOT EXISTS accepted ON bare_acceptances (commitment)")
        return self._placed(_FAILED_PROOFS)

    def bets_without_proofs(self) -> Iterator[tuple[Place, Json, Json]]:
        """Each bare PlayerSigned bet with the bare acceptance that names it, where no proof holds the two."""
        for place, (bet, acceptance) in self._placed(_BETS_WITHOUT_PROOFS):
            yield place, marshal.loads(bet), marshal.loads(acceptance)

    def forks(self) -> Iterator[tuple[Place, int, int]]:
        for place, (seat, number, _) in self._placed(_FORKS):
            yield place, seat, number

    def gaps(self) -> Iterator[tuple[int, int, int]]:
        """The seat, first number and last number of each stretch of decks with no proof."""
        return self._query(_GAPS)

    def warning_counts(self) -> dict[str, int]:
        return {code: self._query(query).fetchone()[0] for code, query in _COUNTS.items()}

    def reversed_money(self) -> Iterator[tuple[str, str, str]]:
        return self._query(_REVERSED_MONEY)

    def rounds_at(self, seat: int) -> Iterator[tuple[Place, list[Any]]]:
        self._query("CREATE INDEX IF NOT EXISTS seated ON proofs (seat)")
        return self._placed(_ROUNDS, seat)

    def _placed(self, query: str, *parameters: int) -> Iterator[tuple[Place, list[Any]]]:
        for file, line, *rest in self._query(query, *parameters):
            yield Place(self._files[file], line), rest

    def _query(self, query: str, *parameters: int) -> sqlite3.Cursor:
        self._flush()
        return self._database.execute(query, parameters)

    def _flush(self) -> None:
        for table, rows in self._batches.items():
            self._database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        self._batches.clear()
