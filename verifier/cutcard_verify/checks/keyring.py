"""Whom to believe. Trust comes only from pinned keys and, step by step, from rotations that they signed."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

from cutcard_verify.checks.errors import CheckError, require_shape
from cutcard_verify.protocol import schema
from cutcard_verify.protocol.encoding import Json, canonical
from cutcard_verify.protocol.signatures import fingerprint, is_signature_of, load_public_key
from cutcard_verify.protocol.statements import COMMITMENT, ROTATION

_REMEMBERED_COMMITMENTS = 4096


class Keyring:
    def __init__(self, pinned: Iterable[RSAPublicKey]) -> None:
        self._keys = {fingerprint(key): key for key in pinned}
        self._waiting_rotations: dict[str, list[Json]] = {}
        # A receipt comes back as the next proof's commitment, and need not be checked again.
        self._verified: dict[str, tuple[Json, str]] = {}

    @property
    def fingerprints(self) -> tuple[str, ...]:
        """The trusted keys: the pinned ones, then their successors."""
        return tuple(self._keys)

    @property
    def keys(self) -> tuple[RSAPublicKey, ...]:
        return tuple(self._keys.values())

    def follow(self, rotations: Iterable[Any]) -> None:
        """Trust each successor that signed rotations lead to, in whatever order or call they come."""
        for rotation in rotations:
            require_shape(schema.SIGNED[ROTATION], rotation)
            self._waiting_rotations.setdefault(rotation["statement"]["key"], []).append(rotation)
        signers = list(self._keys)
        while signers:
            for rotation in self._waiting_rotations.pop(signers.pop(), ()):
                with suppress(CheckError):
                    self.require_signature(rotation, "rotation")
                    successor = load_public_key(rotation["statement"]["new_key"])
                    self._keys[fingerprint(successor)] = successor
                    signers.append(fingerprint(successor))

    def check_statement(self, signed: Any, statement_type: str | None = None) -> str:
        """Check a Signed's shape, key and signature, and give its statement's digest."""
        require_shape(schema.SIGNED[statement_type] if statement_type else schema.any_signed, signed)
        self.require_trust(signed, "statement")
        return self.recall(signed) or self.require_signature(signed, "statement")

    def require_trust(self, signed: Json, role: str) -> None:
        key = signed["statement"]["key"]
        if key not in self._keys:
            raise CheckError("untrusted-key", f"the {role} names the key {key}, which is not trusted")

    def require_signature(self, signed: Json, role: str) -> str:
        """The digest of a well-shaped statement of a trusted key, if its signature holds."""
        statement = signed["statement"]
        message = canonical(statement)
        if not is_signature_of(self._keys[statement["key"]], signed["signature"], message):
            raise CheckError("signature", f"the {role}'s signature does not verify")
        statement_digest = sha256(message).hexdigest()
        if statement["type"] == COMMITMENT:
            if len(self._verified) >= _REMEMBERED_COMMITMENTS:
                self._verified.clear()
            self._verified[signed["signature"]] = (statement.copy(), statement_digest)
        return statement_digest

    def recall(self, signed: Any) -> str | None:
        """The digest, where this very commitment and signature have lately passed. Takes any value."""
        try:
            statement, statement_digest = self._verified[signed["signature"]]
            # Python holds 2.0 equal to 2, and the protocol does not.
            same = signed["statement"] == statement and type(signed["statement"]["number"]) is int
        except (KeyError, TypeError):
            return None
        return statement_digest if same and len(signed) == 2 else None
