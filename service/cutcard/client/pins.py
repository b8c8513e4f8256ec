"""What is remembered about one address: its house, its keys, and which player each API key is.

Trust comes from the pinned keys and the rotations that they signed, never from the house's list of keys,
except on the very first visit. A formerly pinned key may have leaked. It still checks rounds that are under
way, but no bet goes on a deck that it signed. Players share these files, so each change takes a lock.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from cutcard.client import files
from cutcard.client.errors import CheatingError, ClientError, RefusedError, SurpriseError
from cutcard.client.transport import Transport
from cutcard_verify.checks import Keyring
from cutcard_verify.command.reading import read_keys
from cutcard_verify.protocol.encoding import Json, hash_text
from cutcard_verify.protocol.signatures import load_public_key, public_pem

_PINS = "cutcard.client-house.v1"
_LOCK_WAIT_S = 60
_DEMO_PREFIX = "demo-"
DEMO_RESET = "demo-reset"


def folder_name(text: str) -> str:
    """Makes text that the house chose safe as a folder's name. Different texts get different names."""
    plain = re.sub(r"[^a-z0-9_-]", "-", text)[:80]
    return plain if plain and plain == text else f"{plain}-{hash_text(text)[:8]}"


class Pins:
    def __init__(self, root: Path, transport: Transport, api_key: str | None, house_key: Path | None) -> None:
        url = transport.url
        self.folder = root / re.sub(r"[^\w.-]+", "-", f"{url.netloc.decode()}{url.path}").strip("-")
        self.key_path = self.folder / "house.pem"
        self._transport = transport
        given = _read_given_keys(house_key) if house_key else None
        house = str(transport.get("/v1/house")["house"])
        with self._editing() as pins:
            self.is_first_use = given is None and not pins["keys"]
            self._pin(pins, house, given)
        with self._editing() as pins:
            self.player = self._identify(pins, api_key)
        self.house: str = pins["house"]
        self.keyring = Keyring(map(load_public_key, pins["keys"]))
        self.keyring_with_former = Keyring(map(load_public_key, pins["keys"] + pins["former_keys"]))

    @contextmanager
    def _editing(self) -> Iterator[Json]:
        path = self.folder / "house.json"
        blank: Json = {"house": None, "keys": [], "former_keys": [], "players": {}, "demo_api_key": None}
        with files.lock_folder(self.folder, _LOCK_WAIT_S):
            pins = files.read_document(path, {"type": _PINS, **blank})
            before = deepcopy(pins)
            yield pins
            if pins != before or not self.key_path.exists():
                with files.replacing(self.key_path) as draft:
                    draft.write("".join(pins["keys"] + pins["former_keys"]).encode())
                files.write_document(path, pins)

    def _pin(self, pins: Json, house: str, given: list[str] | None) -> None:
        if pins["house"] not in (None, house):
            change = f"This address was the house {pins['house']}, and now answers as {house}."
            if house.startswith(_DEMO_PREFIX) and pins["house"].startswith(_DEMO_PREFIX):
                raise self._demo_reset(f"{change} That happens when a demo's data is deleted.")
            message = f"{change} If you expect a new house here, move {self.folder} aside."
            raise CheatingError(message, "house", self.folder / "house.json")
        if not (given or pins["keys"]):
            pins["keys"], pins["former_keys"] = _split_at_last_leak(self._transport.get("/v1/keys"))
        keys = given or pins["keys"]
        former = [key for key in pins["former_keys"] + pins["keys"] if key not in keys]
        pins.update(house=house, keys=keys, former_keys=former)

    def _demo_reset(self, cause: str) -> SurpriseError:
        message = f"{cause} To start afresh, move {self.folder} aside."
        return SurpriseError(message, DEMO_RESET, self.folder / "house.json")

    def _identify(self, pins: Json, api_key: str | None) -> str:
        is_remembered = not api_key and pins["demo_api_key"]
        key = api_key or pins["demo_api_key"] or self._sign_up(pins)
        self._transport.use_key(key)
        if is_remembered or hash_text(key) not in pins["players"]:
            try:
                pins["players"].setdefault(hash_text(key), self._transport.get("/v1/me")["id"])
            except RefusedError as refusal:
                if is_remembered and refusal.code == "unauthorized":
                    cause = "The house no longer knows the demo player that is saved here."
                    raise self._demo_reset(cause) from None
                raise
        return str(pins["players"][hash_text(key)])

    def _sign_up(self, pins: Json) -> str:
        if not pins["house"].startswith(_DEMO_PREFIX):
            raise RefusedError("This house plays for real money, and needs an API key.", "unauthorized", 401)
        player = self._transport.post("/v1/players", {})
        pins["demo_api_key"] = key = str(player["api_key"])
        pins["players"][hash_text(key)] = player["id"]
        return key


def _split_at_last_leak(published: Json) -> tuple[list[str], list[str]]:
    """The keys in use, and the earlier ones. Only a key that replaced a leaked one has no rotation."""
    pems = [public_pem(load_public_key(key["pem"])) for key in published["keys"]]
    vouched = {public_pem(load_public_key(each["statement"]["new_key"])) for each in published["rotations"]}
    start = max(index for index, pem in enumerate(pems) if pem not in vouched)
    return pems[start:], pems[:start]


def _read_given_keys(path: Path) -> list[str]:
    try:
        return [public_pem(key) for key in read_keys(path)]
    except (OSError, ValueError) as error:
        raise ClientError(f"Cannot read the house's key from {path}: {error}.") from None
