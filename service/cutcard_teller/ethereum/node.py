"""The node's JSON-RPC. Replies stay as the node sent them, with numbers in hex and addresses in any case."""

import re
import sys
from typing import Any

import requests
from web3 import HTTPProvider
from web3.types import RPCEndpoint

from cutcard_teller.chain import NodeError

Json = dict[str, Any]
BlockId = str | Json

# A trace nests two levels of JSON for each call, and anybody can send a transaction with hundreds of calls
# inside each other. Python's usual limit of 1,000 would stop the scan at that block for good.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 5_000))


class RefusedError(NodeError):
    """The node answered with an error."""

    def __init__(self, method: str, error: object) -> None:
        text = str(error.get("message") if isinstance(error, dict) else error)
        # Only the opening words. The rest may hold a URL, a contract's own text, or numbers that change.
        self.reason = re.split("[^A-Za-z_ ,'-]", text, maxsplit=1)[0][:100].strip() or "no reason given"
        super().__init__("node-refused", f"The Ethereum node refused {method}: {self.reason}.")


class Node:
    def __init__(self, url: str, timeout_seconds: float) -> None:
        self._session = requests.Session()
        self._provider = HTTPProvider(
            url, {"timeout": timeout_seconds}, self._session, exception_retry_configuration=None
        )

    def call(self, method: str, *parameters: object) -> Any:
        try:
            reply = self._provider.make_request(RPCEndpoint(method), parameters)
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", None)
            raise _unreachable(f"answers with HTTP status {status}") from None
        except OSError:
            raise _unreachable("does not answer") from None  # The cause would show the URL.
        except ValueError:
            raise _unreachable("does not speak JSON-RPC") from None
        if not isinstance(reply, dict) or not reply.keys() & {"result", "error"}:
            raise _unreachable("does not speak JSON-RPC")
        if reply.get("error"):
            raise RefusedError(method, reply["error"])
        return reply.get("result")

    def number(self, method: str, *parameters: object) -> int:
        return int(self.call(method, *parameters), 16)

    def block(self, which: int | str, with_transactions: bool = False) -> Json:
        name = hex(which) if isinstance(which, int) else which
        block: Json | None = self.call("eth_getBlockByNumber", name, with_transactions)
        if block is None:
            raise NodeError("node-pruned", f"The Ethereum node lacks block {which}. Use one that has it.")
        return block

    def transaction(self, transaction_id: str) -> Json | None:
        found: Json | None = self.call("eth_getTransactionByHash", transaction_id)
        return found

    def nonce(self, address: str, block: BlockId = "latest") -> int:
        """The first nonce that the address has not used."""
        return self.number("eth_getTransactionCount", address, block)

    def traces(self, block: Json) -> list[Json]:
        """The tree of calls of each transaction."""
        return self.call("debug_traceBlockByHash", block["hash"], {"tracer": "callTracer"}) or []

    def close(self) -> None:
        self._session.close()


def height_of(block: Json) -> int:
    return int(block["number"], 16)


def _unreachable(what: str) -> NodeError:
    return NodeError("node-unreachable", f"The Ethereum node {what}. Check it, and ethereum.rpc_url.")
