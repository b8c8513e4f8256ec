"""Reads a libpq URL, and makes from it one URL for each host, in the form that asyncpg takes.

asyncpg hands a parameter that it does not know to the server, as a setting, and the server names any
that is none. No message here quotes the URL, which may hold a password.
"""

import os
import ssl
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from cutcard.base.errors import SetupError

_CONNECT_S = 2.0
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
# The store's own time-outs find a dead server sooner than TCP does.
_NEEDLESS = ("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "sslcompression")
_ONLY_IF_OPTIONAL = ("channel_binding", "gssencmode")


def read_url(url: str) -> tuple[list[str], float]:
    """The URL of each host, and how long to wait for one."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query, strict_parsing=True))
    query = {name: value for name, value in query.items() if name not in _NEEDLESS}
    query.setdefault("application_name", query.pop("fallback_application_name", "cutcard"))
    for name in _ONLY_IF_OPTIONAL:
        if query.pop(name, "prefer") not in ("prefer", "disable"):
            raise _fault(f"Cutcard cannot require {name}. Remove it, and use sslmode=verify-full.")
    seconds = query.pop("connect_timeout", "0")
    if not seconds.isdecimal():
        raise _fault("connect_timeout must be a whole number of seconds.")
    _find_certificates(query)

    user, at, listed = parts.netloc.rpartition("@")
    if listed or "host" not in query:
        places = [(host, query) for host in listed.split(",")]
    else:
        hosts, ports = query["host"].split(","), query.get("port", "").split(",")
        pairs = zip(hosts, ports * len(hosts) if len(ports) == 1 else ports, strict=True)
        places = [("", query | {"host": host, "port": port}) for host, port in pairs]
    default = {"target_session_attrs": "primary"} if len(places) > 1 else {}
    urls = [f"postgresql://{user}{at}{host}{parts.path}?{urlencode(default | own)}" for host, own in places]
    return urls, int(seconds) or _CONNECT_S


def _find_certificates(query: dict[str, str]) -> None:
    """The system's roots vouch for anybody's server, so they serve only where its name is checked too."""
    roots = query.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    mode = query.get("sslmode", os.environ.get("PGSSLMODE"))
    if roots == "system" and mode not in (None, "verify-full"):
        raise _fault("sslrootcert=system needs sslmode=verify-full.")
    # Unlike pathlib, these raise nothing for a user who has no home.
    has_roots = roots or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH110, PTH111
    if roots == "system" or (mode == "verify-full" and not has_roots):
        system = ssl.get_default_verify_paths()
        query.update(sslmode="verify-full", sslrootcert=system.cafile or system.openssl_cafile)
    for name in _FILES:
        if name in query and not (Path(query[name]).is_file() and os.access(query[name], os.R_OK)):
            raise _fault(f"cannot read {query[name]}, the file for {name}.")


def _fault(text: str) -> SetupError:
    return SetupError(f"CUTCARD_DATABASE_URL: {text}")
