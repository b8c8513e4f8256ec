"""`statements.json`: what the next statement and root are held against. The journal has them all."""

from pathlib import Path

from cutcard.client import files
from cutcard_verify.protocol.encoding import Json

_TYPE = "cutcard.client-statements.v1"


class Kept:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "statements.json"
        saved = files.read_document(self._path, {"type": _TYPE, "statement": None, "liabilities": {}})
        self.statement: Json | None = saved["statement"]
        """The last Signed balance statement that passed."""
        self.liabilities: Json = saved["liabilities"]
        """The newest Signed `root` and `inclusion`, the ledger as it was `then`, and if they `failed`."""

    def save(self) -> None:
        document = {"type": _TYPE, "statement": self.statement, "liabilities": self.liabilities}
        files.write_document(self._path, document)
