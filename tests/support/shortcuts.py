"""Makes libraries do once what they would do again for each test. No result changes."""

import os
import sys
from functools import cache

import httpx
from cryptography.hazmat.primitives import serialization


def take_shortcuts():
    # httpcore tries to import it several times a request, and a failed search of the path is slow.
    sys.modules.setdefault("sniffio", None)
    # Reading a key tests its primes, and nearly every house here has the same key.
    serialization.load_pem_private_key = cache(serialization.load_pem_private_key)
    _read_root_certificates_once()


def _read_root_certificates_once():
    """httpx reads them for every client, even one for plain HTTP."""
    usual = httpx.create_ssl_context()

    def create_ssl_context(verify, cert, trust_env):
        if verify is True and cert is None and _certificate_settings() == settings:
            return usual
        return httpx.create_ssl_context(verify, cert, trust_env)

    settings = _certificate_settings()
    httpx._transports.default.create_ssl_context = create_ssl_context


def _certificate_settings():
    return os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
