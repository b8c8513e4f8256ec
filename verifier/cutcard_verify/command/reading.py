"""Streams the JSON values out of a saved file, holding only a bounded stretch of it at a time.

A value may lie on one line or spread over many, alone or in an array. Only LF ends a line. After a value that
is not JSON, reading picks up again at the next one, so one damaged line hides nothing else.
"""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

from cutcard_verify.protocol.encoding import Json
from cutcard_verify.protocol.signatures import load_public_keys

MAXIMUM_VALUE_CHARACTERS = 4 * 1024 * 1024
MAXIMUM_DAMAGED_LINES = 1000
MAXIMUM_KEY_FILE_CHARACTERS = 1024 * 1024

# Joining files leaves a byte order mark in the middle.
_BLANK = re.compile("[ \t\r\n\ufeff]*")
_BLANK_IN_LINE = re.compile("[ \t\r]*")
_OPENS_LAID_OUT_VALUE = re.compile("{[ \t\r]*\n")
_NOT_A_PROOF_FILE = (
    "this is not a proof file; use your client's journal.jsonl, or download one from History where you played"
)
_TOO_LONG = f"this value is longer than {MAXIMUM_VALUE_CHARACTERS:,} characters"


@dataclass(frozen=True, slots=True)
class Damage:
    """Stands where a value could not be read."""

    message: str


def decoded(source: io.BufferedReader) -> TextIO:
    """Bytes that are not text become lone surrogates, which no member of a proof accepts."""
    encoding = json.detect_encoding(source.peek(4)[:4])
    return io.TextIOWrapper(source, encoding, errors="surrogateescape", newline="\n")


def read_keys(path: Path) -> list[RSAPublicKey]:
    with path.open("rb") as source, decoded(source) as stream:
        text = stream.read(MAXIMUM_KEY_FILE_CHARACTERS + 1)
    if len(text) > MAXIMUM_KEY_FILE_CHARACTERS:
        raise ValueError("this is too large to be a file of public keys")
    return load_public_keys(text)


def read_values(stream: TextIO) -> Iterator[tuple[int, Any]]:
    """Each value, or a Damage, with the line on which it begins."""
    return _Reader(stream).values()


def read_proof_file(stream: TextIO) -> Iterator[tuple[int, Any]]:
    """As `read_values`, but a file of something else, such as a picture, is one Damage."""
    reader = _Reader(stream)
    values = reader.values()
    if not reader.begins_as_json():
        # A heading may stand above real proofs, so the damage is held back until one comes.
        held = []
        for line, value in islice(values, MAXIMUM_DAMAGED_LINES):
            held.append((line, value))
            if not isinstance(value, Damage):
                break
        else:
            yield held[0][0], Damage(_NOT_A_PROOF_FILE)
            return
        yield from held
    yield from values


class _BrokenSyntaxError(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line = line
        self.message = message


class _Reader:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._text = ""
        self._position = 0
        self._line = 1
        self._exhausted = False
        self._repeated: str | None = None
        self._decode = json.JSONDecoder(object_pairs_hook=self._build_object).raw_decode

    def begins_as_json(self) -> bool:
        return self._skip(_BLANK) in ("{", "[", "")

    def values(self) -> Iterator[tuple[int, Any]]:
        damaged = 0
        while first := self._skip(_BLANK):
            laid_out = first == "[" or _OPENS_LAID_OUT_VALUE.match(self._text, self._position)
            try:
                if first == "[":
                    yield from self._array()
                    self._require_line_end()
                else:
                    found = self._object()
                    self._require_line_end()
                    yield found
            except _BrokenSyntaxError as error:
                yield error.line, Damage(error.message)
                self._skip_line()
                while laid_out and self._peek() in (" ", "\t", '"', "}", "]"):
                    self._skip_line()
                damaged += 1
                if damaged >= MAXIMUM_DAMAGED_LINES:
                    yield (
                        self._line,
                        Damage(f"the rest was not read, after {damaged:,} lines that are not JSON"),
                    )
                    return

    def _array(self) -> Iterator[tuple[int, Any]]:
        self._position += 1
        if self._skip(_BLANK) != "]":
            yield self._object()
            while self._skip(_BLANK) == ",":
                self._position += 1
                self._skip(_BLANK)
                yield self._object()
        if self._peek() != "]":
            raise _BrokenSyntaxError(self._line, "not JSON: the array needs a comma or its closing bracket")
        self._position += 1

    def _object(self) -> tuple[int, Any]:
        if self._peek() != "{":
            raise _BrokenSyntaxError(self._line, "not a proof or a signed statement, which begin with {")
        line, self._repeated = self._line, None
        try:
            value, end = self._decode(self._text, self._position)
        except (ValueError, RecursionError) as error:
            raise self._explain(error) from None
        if end - self._position > MAXIMUM_VALUE_CHARACTERS:
            raise _BrokenSyntaxError(line, _TOO_LONG)
        self._advance(end)
        return line, value if self._repeated is None else Damage(f"{self._repeated[:40]}: is repeated")

    def _explain(self, error: Exception) -> _BrokenSyntaxError:
        start, line = self._position, self._line
        if isinstance(error, RecursionError):
            return _BrokenSyntaxError(line, "this value is nested far deeper than any proof")
        if not isinstance(error, json.JSONDecodeError):
            return _BrokenSyntaxError(line, "this value holds a number far longer than any in a proof")
        unterminated = error.msg.startswith("Unterminated") and not self._exhausted
        if unterminated or error.pos - start > MAXIMUM_VALUE_CHARACTERS:
            return _BrokenSyntaxError(line, _TOO_LONG)
        if _OPENS_LAID_OUT_VALUE.match(self._text, start):
            line += self._text.count("\n", start, error.pos)
        reason = error.msg.removesuffix(" at").removesuffix(" starting")
        return _BrokenSyntaxError(line, f"not JSON, or cut short ({reason})")

    def _build_object(self, pairs: list[tuple[str, Any]]) -> Json:
        members = dict(pairs)
        if len(members) < len(pairs):
            # The first name out of step with the distinct ones is a repeat.
            names = zip(pairs, [*members, None], strict=False)
            self._repeated = next(name for (name, _), distinct in names if name != distinct)
        return members

    def _require_line_end(self) -> None:
        if self._skip(_BLANK_IN_LINE) not in ("\n", ""):
            message = "more follows a value on this line; put each on its own, ended by LF or CRLF"
            raise _BrokenSyntaxError(self._line, message)

    def _peek(self) -> str:
        """The next character, or "" at the end, with the longest allowed value in the buffer behind it."""
        while not self._exhausted and len(self._text) - self._position <= MAXIMUM_VALUE_CHARACTERS:
            more = self._stream.read(MAXIMUM_VALUE_CHARACTERS)
            self._text, self._position = self._text[self._position :] + more, 0
            self._exhausted = len(more) < MAXIMUM_VALUE_CHARACTERS
        return self._text[self._position : self._position + 1]

    def _skip(self, blank: re.Pattern[str]) -> str:
        while self._peek() and (run := blank.match(self._text, self._position)) and run.end() > run.start():
            self._advance(run.end())
        return self._peek()

    def _skip_line(self) -> None:
        line = self._line
        while self._line == line and self._peek():
            self._advance(self._text.find("\n", self._position) + 1 or len(self._text))

    def _advance(self, end: int) -> None:
        self._line += self._text.count("\n", self._position, end)
        self._position = end
