"""The recovery phrase: 12 of BIP 39's English words, which spell 128 random bits and a checksum.

A message names a word by its place and never quotes it, since messages end up in logs.
"""

import re
import secrets
import unicodedata

from embit import bip39  # type: ignore[import-untyped]

_WORDS = 12
_RANDOM_BYTES = 16
_LONGEST_TYPED = 1000
_NUMBERED_WORD = re.compile(r"(?:([0-9]+)[\W_]*)?([^\W\d_]+)")


class PhraseError(ValueError):
    """What was typed is no recovery phrase. The message says why."""


def new_phrase() -> str:
    return str(bip39.mnemonic_from_bytes(secrets.token_bytes(_RANDOM_BYTES)))


def read_phrase(typed: str) -> str:
    """The phrase in its one spelling, whatever the case, blanks and numbering that it was typed with."""
    if len(typed) > _LONGEST_TYPED:
        raise PhraseError("This is too long for a recovery phrase, which has 12 words.")
    words = _words_in(typed)
    if len(words) != _WORDS:
        raise PhraseError(f"A recovery phrase has 12 words, and this has {len(words)}.")
    for place, word in enumerate(words, 1):
        if word not in bip39.WORDLIST:
            raise PhraseError(f"Word {place} is not one that a recovery phrase uses. Check its spelling.")
    phrase = " ".join(words)
    if not bip39.mnemonic_is_valid(phrase):
        raise PhraseError("These words do not belong together. One is wrong, or they are out of order.")
    return phrase


def bits_of(phrase: str) -> bytes:
    return bytes(bip39.mnemonic_to_bytes(read_phrase(phrase)))


def _words_in(typed: str) -> list[str]:
    found = _NUMBERED_WORD.findall(unicodedata.normalize("NFKC", typed).lower())
    # A list that was saved in two columns is copied as 1, 7, 2, 8 and so on.
    numbered = {int(number): word for number, word in found if number}
    if sorted(numbered) == list(range(1, len(found) + 1)):
        return [numbered[number] for number in sorted(numbered)]
    return [word for _, word in found]
