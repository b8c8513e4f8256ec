"""Proofs and keys as people save them, and files that are not proofs at all."""

import json
import random
import textwrap

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa

from cutcard_verify.command import reading
from cutcard_verify.protocol.signatures import public_pem
from tests.verifier.house import house
from tests.verifier.running import as_lines, run_on, verify

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]
LAYOUTS = {
    "lines": lambda values: as_lines(values).decode(),
    "no final line end": lambda values: as_lines(values).decode().rstrip("\n"),
    "blank lines": lambda values: "\n \n" + as_lines(values).decode().replace("\n", " \n\n\t"),
    "joined files": lambda values: as_lines(values).decode().replace("\n", "\n\ufeff"),
    "array": json.dumps,
    "pretty array": lambda values: json.dumps(values, indent=2, sort_keys=True),
    "pretty values": lambda values: "\n".join(json.dumps(value, indent="\t") for value in values),
    "wrapped anywhere": lambda values: "\n".join(
        json.dumps(value).replace("},", "}\n,") for value in values[::-1]
    ),
}


@pytest.fixture(scope="module")
def proofs():
    return [house().proof(client_seed="é\u2028\u0085🂡\ufeff"), house().proof()]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_saved_file_reads_as_a_clean_one(proofs, layout, line_end, encoding):
    content = LAYOUTS[layout](proofs).replace("\n", line_end).encode(encoding)
    assert verify(content).report == verify(proofs).report
    assert verify(content).status == 0


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_longer_than_the_buffer_reads_whole(layout, monkeypatch):
    monkeypatch.setattr(reading, "MAXIMUM_VALUE_CHARACTERS", 5000)
    verdict = verify(LAYOUTS[layout](house().chain(9)).encode())
    assert (verdict.status, verdict.report["proofs"]) == (0, 9)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "paste",
    [
        lambda pem: pem.replace("\n", "\r\n"),
        lambda pem: f"\n\n  {pem}  \n\n",
        lambda pem: textwrap.indent(pem, "    "),
        lambda pem: pem.replace("\n", " "),
        json.dumps,
        lambda pem: f"old key\n{house('second').pem}\nnew key\n{pem}",
    ],
)
def test_a_pasted_key_loads(proofs, paste, encoding):
    assert verify(proofs, pem=paste(house().pem).encode(encoding)).status == 0


def private_pem():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return ed25519.Ed25519PrivateKey.generate().private_bytes(*form).decode()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "<html>", "no key was found"),
        (private_pem, "private key"),
        (lambda: public_pem(ed25519.Ed25519PrivateKey.generate().public_key()), "not an RSA key"),
        (lambda: public_pem(rsa.generate_private_key(65537, 1024).public_key()), "1024 bits"),
        (lambda: house().pem.replace("MII", ""), "damaged"),
        (lambda: house().pem + house().pem[:99], "cut short"),
        (lambda: "x" * 2**21, "too large"),
    ],
)
def test_an_unusable_key_is_refused_with_its_cause(proofs, make, cause):
    verdict = verify(proofs, pem=make().encode())
    assert (verdict.status, verdict.errors) == (2, [])
    assert cause in verdict.unreadable[0][1]


DAMAGE = {
    "not a proof": b"null",
    "neither a proof nor": b"{}",
    "cut short": b'{"type": "cutcard.pr',
    "not JSON": b'{"type":',
    "type: is repeated": b'{"type": 1, "other": 2, "type": 1}',
    "nested": b'{"a":' * 100_000,
    "begin with {": b"[" * 100_000,
    "closing bracket": b'[{"a": 1, "a": 1} x',
    "number": b'{"a": ' + b"9" * 5000 + b"}",
    "longer than": b'{"a": "' + b"x" * 3 * reading.MAXIMUM_VALUE_CHARACTERS + b'"}',
    "characters": b'{"a": "' + b"x" * reading.MAXIMUM_VALUE_CHARACTERS + b'"}',
    "on its own": b"{}\r{}",
    "statement.type": b'{"statement": {"type": []}, "signature": "00"}',
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_line_is_named_and_hides_no_other(proofs, cause):
    verdict = verify(as_lines(proofs[:1]) + DAMAGE[cause] + b"\n" + as_lines(proofs[1:]))
    assert (verdict.status, verdict.report["proofs"]) == (2, 2)
    line, message = verdict.unreadable[-1]
    assert line == 2
    assert cause in message


def test_a_slip_in_a_pretty_file_is_reported_once_at_its_line(proofs):
    lines = json.dumps(proofs[0], indent=2).split("\n")
    lines[4] = "    oops"
    assert [line for line, _ in verify("\n".join(lines).encode()).unreadable] == [5]


def test_bytes_that_are_not_text_make_only_their_line_unreadable(proofs):
    verdict = verify(as_lines(proofs).replace("é".encode(), b"\xe9"))
    assert (verdict.report["proofs"], [line for line, _ in verdict.unreadable]) == (1, [1])


@pytest.mark.parametrize(
    "content", [b"", b" \n\n", b"[]", b"\xef\xbb\xbf", b"\xff\xfe{", bytes(range(256)) * 99]
)
def test_an_empty_or_binary_file_is_no_success(content):
    verdict = verify(content)
    assert (verdict.status, verdict.report["ok"]) == (2, False)


PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(1).randbytes(500_000)


@pytest.mark.parametrize(
    "content",
    [PICTURE, b"a,b,c\n" * 100_000, b"<!doctype html>\n<style>\n{ color: red }\n", house().pem.encode()],
    ids=["picture", "spreadsheet", "page", "key"],
)
def test_a_file_of_something_else_gets_one_sentence_that_says_where_to_get_proofs(content):
    status, output = run_on(content)
    (sentence,) = output.splitlines()
    assert status == 2
    assert "proofs.jsonl:1: this is not a proof file; use your client's journal.jsonl, or" in sentence
    assert len(verify(content).unreadable) == 1


def test_a_heading_above_proofs_hides_none_of_them(proofs):
    verdict = verify(b"My proofs\nof May\n" + as_lines(proofs))
    assert (verdict.report["proofs"], [line for line, _ in verdict.unreadable]) == (2, [1, 2])


def test_a_wrong_key_gets_one_sentence_that_says_where_to_get_the_right_one(proofs):
    lines, wrong = [*proofs, proofs[0]["commitment"]], house("second").pem.encode()
    status, output = run_on(lines, pem=wrong)
    (sentence,) = output.splitlines()
    assert status == 1
    assert "the key that you gave did not sign these files; use the one beside your client's" in sentence
    assert verify(lines, pem=wrong).errors == ["untrusted-key"] * 3


def test_a_key_that_signed_some_lines_is_not_called_wrong(proofs):
    _, output = run_on([*proofs, house("second").proof()])
    assert "proofs.jsonl:3: [untrusted-key]" in output
    assert "did not sign these files" not in output


def test_a_file_that_is_damaged_throughout_is_given_up_on():
    verdict = verify(b"{a,b,c\n" * 100_000)
    assert len(verdict.unreadable) == reading.MAXIMUM_DAMAGED_LINES + 1
