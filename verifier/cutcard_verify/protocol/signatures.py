"""RSASSA-PSS signatures over a statement's canonical form, and the public keys that check them."""

import re
from hashlib import sha256

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey, RSAPublicKey

from cutcard_verify.protocol.encoding import Json, canonical

MINIMUM_KEY_BITS = 2048

_SHA256 = hashes.SHA256()
_PSS = padding.PSS(mgf=padding.MGF1(_SHA256), salt_length=32)
_KEY_INFO = serialization.PublicFormat.SubjectPublicKeyInfo
_PEM = re.compile(r"(-----BEGIN (?:RSA )?PUBLIC KEY-----)([^-]*)(-----END (?:RSA )?PUBLIC KEY-----)")


def fingerprint(public_key: RSAPublicKey) -> str:
    return sha256(public_key.public_bytes(serialization.Encoding.DER, _KEY_INFO)).hexdigest()


def public_pem(public_key: RSAPublicKey) -> str:
    return public_key.public_bytes(serialization.Encoding.PEM, _KEY_INFO).decode()


def load_public_keys(pem_text: str) -> list[RSAPublicKey]:
    """Every public key in the text, however pasting has indented or wrapped it. There is at least one."""
    blocks = _PEM.findall(pem_text)
    if not blocks:
        found = "this is a private key" if "PRIVATE KEY-----" in pem_text else "no key was found"
        raise ValueError(f"{found}; a public key begins with -----BEGIN PUBLIC KEY-----")
    if len(blocks) != pem_text.count("-----BEGIN "):
        raise ValueError("one PEM block is cut short or is not a public key")
    return [_load_block(*block) for block in blocks]


def load_public_key(pem_text: str) -> RSAPublicKey:
    keys = load_public_keys(pem_text)
    if len(keys) > 1:
        raise ValueError(f"expected one public key, found {len(keys)}")
    return keys[0]


def _load_block(header: str, body: str, footer: str) -> RSAPublicKey:
    # A key copied out of a JSON reply has its line ends written as \n.
    base64 = "".join(body.replace("\\n", "").split())
    try:
        key = serialization.load_pem_public_key(f"{header}\n{base64}\n{footer}\n".encode())
    except (ValueError, UnsupportedAlgorithm):
        raise ValueError("the public key is damaged; copy it again, whole") from None
    if not isinstance(key, RSAPublicKey):
        raise ValueError("the public key is not an RSA key")
    if key.key_size < MINIMUM_KEY_BITS:
        raise ValueError(f"the public key has {key.key_size} bits; at least {MINIMUM_KEY_BITS} are needed")
    return key


def sign(private_key: RSAPrivateKey, statement: Json) -> bytes:
    return private_key.sign(canonical(statement), _PSS, _SHA256)


def is_signature_of(public_key: RSAPublicKey, signature_hex: str, message: bytes) -> bool:
    try:
        signature = bytes.fromhex(signature_hex)
        public_key.verify(signature, message, _PSS, _SHA256)
    except (InvalidSignature, ValueError):
        return False
    # OpenSSL forgives a dropped leading zero byte; RFC 8017 and browsers do not.
    return len(signature) == (public_key.key_size + 7) // 8


def is_signed_by(public_key: RSAPublicKey, signed: Json) -> bool:
    return is_signature_of(public_key, signed["signature"], canonical(signed["statement"]))
