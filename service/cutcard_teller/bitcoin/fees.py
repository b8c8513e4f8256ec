"""Fee rates, in satoshis for each virtual byte."""

from decimal import ROUND_UP, Decimal

from cutcard_teller.bitcoin.node import Json
from cutcard_teller.bitcoin.wallet import Wallet, inputs_of
from cutcard_teller.chain import CannotSendError

_SATOSHIS = 10**8
# The node gives rates in coins for 1,000 virtual bytes.
_FROM_NODE_RATE = _SATOSHIS // 1000
_FINEST_RATE = Decimal("0.001")
_RAISE = Decimal("1.25")


def first_rate(wallet: Wallet) -> Decimal:
    rate = _going_rate(wallet)
    if rate > wallet.settings.max_fee_rate:
        raise _too_high(wallet)
    return rate.quantize(_FINEST_RATE, ROUND_UP)


def replacement_rate(wallet: Wallet, earlier: list[Json]) -> Decimal:
    """High enough to replace each of these decoded transactions."""
    old = max(_rate_of(wallet, each) for each in earlier)
    # Nodes ask for one step more. The second allows for a replacement that comes out a little smaller.
    least: Decimal = old + 2 * wallet.node.call("getnetworkinfo")["incrementalfee"] * _FROM_NODE_RATE
    if least > wallet.settings.max_fee_rate:
        raise _too_high(wallet)
    wanted = max(least, old * _RAISE, _going_rate(wallet))
    return min(wanted, wallet.settings.max_fee_rate).quantize(_FINEST_RATE, ROUND_UP)


def _going_rate(wallet: Wallet) -> Decimal:
    node, settings = wallet.node, wallet.settings
    estimate = node.call("estimatesmartfee", settings.fee_target_blocks).get("feerate")
    rate = estimate * _FROM_NODE_RATE if estimate else settings.fallback_fee_rate
    if rate is None:
        message = (
            f"The {node.name} node has no fee estimate yet. Wait, or set {node.network}.fallback_fee_rate."
        )
        raise CannotSendError("no-fee-estimate", message)
    return Decimal(max(rate, node.call("getmempoolinfo")["mempoolminfee"] * _FROM_NODE_RATE))


def _rate_of(wallet: Wallet, decoded: Json) -> Decimal:
    spent = sum(output["value"] for output in map(wallet.output, inputs_of(decoded)) if output)
    fee = spent - sum(output["value"] for output in decoded["vout"])
    return Decimal(fee * _SATOSHIS / decoded["vsize"])


def _too_high(wallet: Wallet) -> CannotSendError:
    message = f"It needs a fee rate above {wallet.node.network}.max_fee_rate. Wait, or raise that setting."
    return CannotSendError("fee-too-high", message)
