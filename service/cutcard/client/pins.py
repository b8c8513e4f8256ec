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
from cutcard.client.errors import CheatingError, ClientError, SurpriseError
from cutcard.client.transport import Transport
from cutcard_verify.checks import Keyring
from cutcard_verify.command.reading import read_keys
from cutcard_verify.protocol.encoding import Json, hash_text
from cutcard_verify.protocol.signatures import load_public_key, public_pem

_PINS = "cutcard.client-house.v1"
_LOCK_WAIT_S = 60
_DEMO_PREFIX = "demo-"
_TEST_NETS_PREFIX = "test-"
DEMO_RESET = "demo-reset"


def folder_name(text: str) -> str:
    """Makes text that the house chose safe as a folder's name. Different texts get different names."""
    plain = re.sub(r"[^a-z0-9_-]", "-", text)[:80]
    return plain if plain and plain == text else f"{plain}-{hash_text(text)[:8]}"


class Pins:
    def __init__(self, root: Path, transport: Transport, house_key: Path | None) -> None:
        url = transport.url
        self.folder = root / re.sub(r"[^\w.-]+", "-", f"{url.netloc.decode()}{url.path}").strip("-")
        self.key_path = self.folder / "house.pem"
        self._transport = transport
        given = read_given_keys(house_key) if house_key else None
        house = str(transport.get("/v1/house")["house"])
        with self.editing() as pins:
            # Signing up pins the keys too, and the visit after it is still the first.
            self.is_first_use = given is None and not pins["players"]
            self._pin(pins, house, given)
        self.house: str = pins["house"]
        self.is_demo = self.house.startswith(_DEMO_PREFIX)
        self.is_for_test_nets = self.house.startswith(_TEST_NETS_PREFIX)
        self.keyring = Keyring(map(load_public_key, pins["keys"]))
        self.keyring_with_former = Keyring(map(load_public_key, pins["keys"] + pins["former_keys"]))

    @contextmanager
    def editing(self) -> Iterator[Json]:
        path = self.folder / "house.json"
        blank: Json = {"house": None, "keys": [], "former_keys": [], "players": {}, "demo_api_key": None}
        added: Json = {"demo_phrase": None, "api_keys": {}}
        with files.lock_folder(self.folder, _LOCK_WAIT_S):
            pins = files.read_document(path, {"type": _PINS, **blank, **added}, optional=tuple(added))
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
                raise self.demo_reset(f"{change} That happens when a demo's data is deleted.")
            message = f"{change} If you expect a new house here, move {self.folder} aside."
            raise CheatingError(message, "house", self.folder / "house.json")
        if not (given or pins["keys"]):
            pins["keys"], pins["former_keys"] = split_at_last_leak(self._transport.get("/v1/keys"))
        keys = given or pins["keys"]
        former = [key for key in pins["former_keys"] + pins["keys"] if key not in keys]
        pins.update(house=house, keys=keys, former_keys=former)

    def demo_reset(self, cause: str) -> SurpriseError:
        message = f"{cause} To start afresh, move {self.folder} aside."
        return SurpriseError(message, DEMO_RESET, self.folder / "house.json")


def split_at_last_leak(published: Json) -> tuple[list[str], list[str]]:
    """The keys in use, and the earlier ones. Only a key that replaced a leaked one has no rotation."""
    pems = [public_pem(load_public_key(key["pem"])) for key in published["keys"]]
    vouched = {public_pem(load_public_key(each["statement"]["new_key"])) for each in published["rotations"]}
    start = max(index for index, pem in enumerate(pems) if pem not in vouched)
    return pems[start:], pems[:start]


def read_given_keys(path: Path) -> list[str]:
    try:
        return [public_pem(key) for key in read_keys(path)]
    except (OSError, ValueError) as error:
        raise ClientError(f"Cannot read the house's key from {path}: {error}.") from None
