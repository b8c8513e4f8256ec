"""Helpers for commands that call a running service as its operator."""

import inspect
import os
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import httpx
import typer

from cutcard.base.errors import SetupError
from cutcard.cli.local import KeysDir
from cutcard.cli.output import print_json

DEFAULT_URL = "http://127.0.0.1:8000"
Url = Annotated[str, typer.Option(envvar="CUTCARD_URL", help="The running service.")]
From = Annotated[str | None, typer.Option("--from", help="A date or a time, such as 2026-01-01.")]
To = Annotated[str | None, typer.Option("--to", help="The date or time to stop before.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="The whole list as CSV, in place of a page of JSON.")]
_TIMEOUT_S = 60


def segment(text: str) -> str:
    """An id that the operator typed, as one part of a path."""
    return quote(text, safe="").replace(".", "%2E")


class Operator:
    def __init__(self, url: str, keys_dir: Path | None) -> None:
        self._url = url.rstrip("/")
        self._keys_dir = keys_dir

    @cached_property
    def _key(self) -> str:
        return _operator_key(self._keys_dir)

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
        if reply.status_code == httpx.codes.ACCEPTED and "json" in reply.headers.get("content-type", ""):
            # It fails, so that no script takes the act for done.
            raise SetupError(f"{reply.json()['detail']} ({reply.json()['id']})")
        if reply.status_code != httpx.codes.OK:
            raise SetupError(f"{self._url} answered {reply.status_code}, and not as Cutcard does.")
        return reply

    def show(self, method: str, path: str, body: dict[str, Any] | None = None, **query: Any) -> None:
        print_json(self.send(method, path, body, **query).json())

    def show_list(
        self, path: str, filters: dict[str, Any], cursor: str | None, limit: int, as_csv: bool
    ) -> None:
        if as_csv:
            # Stored text holds no control characters, so the bytes are safe for a terminal as they are.
            typer.echo(self.send("GET", f"{path}.csv", **filters).content, nl=False)
        else:
            self.show("GET", path, **filters, cursor=cursor, limit=limit)


class OperatorCommands(typer.Typer):
    """A command whose first parameter is `operator` is handed one, and gains `--url` and `--keys-dir`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(no_args_is_help=True, **options)

    def command(self, name: str | None = None, **options: Any) -> Callable[[Any], Any]:
        register = super().command(name, **options)
        return lambda command: register(_with_operator(command))


def _with_operator(command: Callable[..., None]) -> Callable[..., None]:
    own = dict(inspect.signature(command).parameters)
    if not own.pop("operator", None):
        return command

    def run(url: Url = DEFAULT_URL, keys_dir: KeysDir = None, **arguments: Any) -> None:
        command(Operator(url, keys_dir), **arguments)

    url, keys_dir, _ = inspect.signature(run).parameters.values()
    vars(run)["__signature__"] = inspect.Signature([*own.values(), url, keys_dir])  # Typer reads this.
    return wraps(command)(run)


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
