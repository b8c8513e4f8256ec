"""Keeps the node's wallet aware of every address and its history, since it misses the rest in silence.

How far that has got is noted in the wallet itself, as the hot address's label. So a wallet that is new, or
restored from an old copy, or whose rescan was cut short, says so by itself.
"""

import re
from dataclasses import astuple, dataclass

from cutcard_teller.bitcoin.node_wallets import first_kept_height, pruned, rescan_some
from cutcard_teller.bitcoin.wallet import Wallet

_LABEL = "cutcard: {} addresses since block {}, rescan from {}"
_LABEL_PATTERN = re.compile(_LABEL.format(r"(\d+)", r"(\d+)", r"(\d+|None)"))
_MOST_AHEAD = 500


@dataclass
class _Coverage:
    addresses: int
    since: int
    rescan_from: int | None

    def require_rescan(self, height: int) -> None:
        self.rescan_from = height if self.rescan_from is None else min(height, self.rescan_from)


def cover(wallet: Wallet, scanned_addresses: int, scanned_height: int) -> bool:
    """Does a bounded step, and says whether the wallet is complete. The arguments are the last scan's."""
    count, start = len(wallet.books.addresses()), wallet.books.start_height
    # Another teller with the same seed may give out addresses before this one hears of them.
    ahead = min(wallet.settings.spare_addresses, _MOST_AHEAD)
    saved = _read(wallet)
    coverage = saved or _Coverage(0, start, start)
    if start < coverage.since:
        coverage.since = start
        coverage.require_rescan(start)
    if coverage.addresses < count:
        coverage.require_rescan(start if coverage.addresses < scanned_addresses else scanned_height)
    lacks_addresses = coverage.addresses < count + ahead
    if not lacks_addresses and coverage.rescan_from is None:
        return True
    if coverage.rescan_from is not None and coverage.rescan_from < first_kept_height(wallet.node):
        raise pruned(wallet.node)
    with wallet.unlocked():
        if saved is None:
            wallet.import_hot_address()
        if lacks_addresses:
            coverage.addresses = wallet.import_deposit_addresses(coverage.addresses, count + 2 * ahead)
        if coverage.addresses >= count and coverage.rescan_from is not None:
            coverage.rescan_from = rescan_some(wallet.node, coverage.rescan_from)
    wallet.node.call("setlabel", wallet.hot, _LABEL.format(*astuple(coverage)))
    return coverage.rescan_from is None


def _read(wallet: Wallet) -> _Coverage | None:
    for label in wallet.node.call("getaddressinfo", wallet.hot)["labels"]:
        if match := _LABEL_PATTERN.fullmatch(label):
            return _Coverage(int(match[1]), int(match[2]), int(match[3]) if match[3].isdigit() else None)
    return None
