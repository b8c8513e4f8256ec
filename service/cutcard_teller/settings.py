"""The settings file, and the two secrets that it points to."""

import codecs
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from cutcard_teller.chain import Chain, ChainSettings, Nets, Section
from cutcard_teller.state import SetupError

# By name, so that a teller loads only the libraries of the chains that it serves.
_CHAINS = {
    "bitcoin": "cutcard_teller.bitcoin.chain:BitcoinChain",
    "litecoin": "cutcard_teller.bitcoin.chain:BitcoinChain",
    "ethereum": "cutcard_teller.ethereum.chain:EthereumChain",
}
# 0.000001 coin, which is a whole number of every currency's units.
_FINEST_CEILING = 10**12

AnySection = TypeVar("AnySection", bound=Section)


class General(Section):
    """What comes before the first table. A relative path starts at the settings file's folder."""

    house_url: str = Field(pattern=r"^https?://\S+$")
    nets: Nets
    folder: Path = Path("teller")
    operator_key_file: Path | None = None
    passphrase_file: Path | None = None
    watch_only: bool = False
    poll_seconds: float = Field(default=2, ge=0.01, le=60)
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(default=None, ge=1, le=65535)


@dataclass(frozen=True)
class Settings:
    general: General
    chains: Mapping[str, ChainSettings]
    base: Path

    @property
    def folder(self) -> Path:
        return self.base / self.general.folder.expanduser()

    @property
    def state_path(self) -> Path:
        return self.folder / "state.sqlite3"

    @property
    def keys_path(self) -> Path:
        return self.folder / "keys.json"

    def operator_key(self) -> str:
        return self._secret("operator_key", self.general.operator_key_file)

    def passphrase(self) -> str:
        return self._secret("passphrase", self.general.passphrase_file)

    def _secret(self, name: str, path: Path | None) -> str:
        variable = f"CUTCARD_TELLER_{name.upper()}"
        text = os.environ.get(variable, "")
        if path and not text:
            # Never the path, since the secret itself may have been put in its place.
            text = _read_text(self.base / path.expanduser(), f"the file that {name}_file names")
        if not text.strip():
            raise SetupError(f"Set {variable}, or name a file that holds it in {name}_file.")
        return text.strip()


def chain_type(network: str) -> type[Chain]:
    try:
        found: type[Chain] = resolve_name(_CHAINS[network])
    except ModuleNotFoundError as error:
        raise SetupError(f"{network} needs {error.name}. Install cutcard[teller].") from None
    return found


def read_settings(path: Path) -> Settings:
    try:
        document = tomllib.loads(_read_text(path, str(path)))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path} is not TOML: {error}.") from None
    try:
        return settings_from(document, path.parent)
    except SetupError as error:
        raise SetupError(f"{path}: {error}") from None


def settings_from(document: Mapping[str, Any], base: Path) -> Settings:
    tables = {name: value for name, value in document.items() if isinstance(value, dict)}
    general = _validated(General, {name: document[name] for name in document if name not in tables}, [])
    chains: dict[str, ChainSettings] = {}
    for name, table in tables.items():
        network = name.lower()
        if network not in _CHAINS:
            raise SetupError(f"[{name}] is no network of the teller's. It has {', '.join(_CHAINS)}.")
        if network in chains:
            raise SetupError(f"{network} has two tables.")
        chains[network] = _validated(chain_type(network).settings_type, table, [network])
        _require_consistent(network, chains[network], general.watch_only)
    if not chains:
        raise SetupError(f"add a table for at least one of {', '.join(_CHAINS)}.")
    return Settings(general, chains, base)


def _validated(kind: type[AnySection], table: Mapping[str, Any], place: list[str]) -> AnySection:
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        # Pydantic's own text quotes the values, and a node's URL holds its password.
        faults = [
            f"{'.'.join([*place, *map(str, fault['loc'])])}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        ]
        raise SetupError("; ".join(faults) + ".") from None


def _require_consistent(network: str, chain: ChainSettings, is_watch_only: bool) -> None:
    if is_watch_only and not chain.public_key:
        raise SetupError(f"{network}.public_key: a teller that only watches needs it.")
    for code, currency in chain.currencies.items():
        if currency.hot_ceiling is None:
            continue
        member = f"{network}.currencies.{code}.hot_ceiling"
        if not chain.cold_address:
            raise SetupError(f"{member}: it needs {network}.cold_address.")
        if not currency.hot_ceiling or currency.hot_ceiling % _FINEST_CEILING:
            raise SetupError(f"{member}: it is above zero, with at most 6 decimals.")


def _read_text(path: Path, called: str) -> str:
    try:
        saved = path.read_bytes()
        is_utf_16 = saved.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return saved.decode("utf-16" if is_utf_16 else "utf-8-sig")
    except OSError as error:
        raise SetupError(f"Cannot read {called}: {error.strerror}.") from None
    except UnicodeError:
        raise SetupError(f"Cannot read {called}: save it as UTF-8.") from None
