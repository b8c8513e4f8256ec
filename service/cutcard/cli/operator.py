"""What the commands share that call a running service as its operator."""

import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import httpx
import typer

from cutcard.base.errors import SetupError
from cutcard.cli.output import print_json

DEFAULT_URL = "http://127.0.0.1:8000"
Url = Annotated[str, typer.Option(envvar="CUTCARD_URL", help="The running service.")]
_TIMEOUT_S = 60


def segment(text: str) -> str:
    """An id that the operator typed, as one part of a path."""
    return quote(text, safe="").replace(".", "%2E")


class Operator:
    def __init__(self, url: str, keys_dir: Path | None) -> None:
        self._url = url.rstrip("/")
        self._key = _operator_key(keys_dir)

    def send(
        self, method: str, path: str, body: dict[str, Any] | None = None, **query: Any
    ) -> httpx.Response:
        try:
            reply = httpx.request(
                method,
                self._url + path,
                json=body,
                params={name: value for name, value in query.items() if value is not None},
                headers={"Authorization": f"Bearer {self._key}"},
                timeout=_TIMEOUT_S,
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SetupError(
                f"No answer from {self._url} ({type(error).__name__}). "
                "Check --url and that the service is running, then give the same command again."
            ) from None
        if reply.headers.get("content-type") == "application/problem+json":
            raise SetupError(f"{reply.json()['detail']} ({reply.json()['code']})")
        if reply.status_code != httpx.codes.OK:
            raise SetupError(f"{self._url} answered {reply.status_code}, and not as Cutcard does.")
        return reply

    def show(self, method: str, path: str, body: dict[str, Any] | None = None, **query: Any) -> None:
        print_json(self.send(method, path, body, **query).json())


def _operator_key(keys_dir: Path | None) -> str:
    path = (keys_dir or Path(os.environ.get("CUTCARD_KEYS_DIR") or "keys")) / "operator.key"
    try:
        key = (os.environ.get("CUTCARD_OPERATOR_KEY") or path.read_text("utf-8-sig", "replace")).strip()
    except OSError as error:
        raise SetupError(
            f"Cannot read {path}: {error.strerror}. Give --keys-dir or CUTCARD_OPERATOR_KEY."
        ) from None
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The operator key must be one line of ASCII.")
    return key
