"""The node's JSON-RPC. Amounts come back as Decimals of whole coins."""

import json
import re
from decimal import Decimal
from typing import Any

import httpx

from cutcard_teller.chain import NodeError

Json = dict[str, Any]

# Core's error codes, from src/rpc/protocol.h.
NOT_FOUND = -5
_WARMING_UP = -28


class RefusedError(NodeError):
    """The node answered with an error."""

    def __init__(self, node_name: str, method: str, error: Json) -> None:
        self.number = error.get("code")
        self.text = str(error.get("message"))
        """For matching only, since it may quote a key."""
        self.reason = re.split("[^A-Za-z ,-]", self.text, maxsplit=1)[0][:100].strip(" ,") or "no reason"
        super().__init__("node-refused", f"The {node_name} node refused {method}: {self.reason}.")


class Node:
    def __init__(self, network: str, url: str, wallet_name: str, timeout_seconds: float) -> None:
        self.network, self.name, self.wallet_name = network, network.title(), wallet_name
        parsed = httpx.URL(url)
        # The credentials stay out of the URL, which httpx logs. No proxy of the environment may see keys.
        self._http = httpx.Client(
            base_url=parsed.copy_with(userinfo=b""),
            auth=(parsed.username, parsed.password),
            timeout=timeout_seconds,
            trust_env=False,
        )

    def call(self, method: str, *parameters: object, **named: object) -> Any:
        """A wallet's path serves the node's own methods too, even before the wallet exists."""
        request = {"jsonrpc": "1.0", "id": 1, "method": method, "params": named or parameters}
        try:
            response = self._http.post(f"wallet/{self.wallet_name}", content=json.dumps(request, default=str))
        except httpx.HTTPError:
            raise self._unreachable("does not answer") from None
        if response.status_code == httpx.codes.UNAUTHORIZED:
            raise self._unreachable("refuses the user or the password")
        try:
            reply = response.json(parse_float=Decimal)
            error = dict(reply.get("error") or {})
            result = None if error else reply["result"]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise self._unreachable(
                f"answers with HTTP status {response.status_code} and no result"
            ) from None
        if error and error.get("code") == _WARMING_UP:
            raise self._unreachable("is still starting")
        if error:
            raise RefusedError(self.name, method, error)
        return result

    def find(self, method: str, *parameters: object, **named: object) -> Json | None:
        """None where the node does not have the block or the transaction."""
        try:
            found: Json | None = self.call(method, *parameters, **named)
        except RefusedError as refusal:
            if refusal.number != NOT_FOUND:
                raise
            return None
        return found

    def is_in_mempool(self, transaction_id: str) -> bool:
        return self.find("getmempoolentry", transaction_id) is not None

    def close(self) -> None:
        self._http.close()

    def _unreachable(self, what: str) -> NodeError:
        message = f"The {self.name} node {what}. Check it, and {self.network}.rpc_url."
        return NodeError("node-unreachable", message)
