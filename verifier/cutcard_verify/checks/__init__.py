"""Check one statement or one proof against trusted keys. No I/O, and memory stays bounded.

    keyring = Keyring([load_public_key(pem)])
    keyring.follow(rotations)
    keyring.check_statement(signed, COMMITMENT)
    check_proof(proof, keyring)

Each raises UnreadableError for a value of the wrong shape, and CheckError for the first check that fails.
"""

from cutcard_verify.checks.conduct import check_proof
from cutcard_verify.checks.errors import CheckError, UnreadableError
from cutcard_verify.checks.keyring import Keyring
from cutcard_verify.checks.proof import Proof
from cutcard_verify.protocol.signatures import load_public_key

__all__ = ["CheckError", "Keyring", "Proof", "UnreadableError", "check_proof", "load_public_key"]
