"""Stands between the teller and a real node: counts the JSON-RPC calls, and can refuse or lose some."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx


class RpcRelay:
    def __init__(self, node_url):
        self.calls = Counter()
        self.refused = {}
        """By method, the error's message. The node never hears of these calls."""
        self.unanswered = set()
        """Methods that reach the node, but whose reply is lost."""
        self.stalled = set()
        """Methods that reach the node, but whose caller is left waiting until it gives up."""
        self._node_url = httpx.URL(node_url)
        self._http = httpx.Client(verify=False, timeout=600)
        relay = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                relay._serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = str(self._node_url.copy_with(port=self._server.server_port))
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        self._http.close()

    def _serve(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        parsed = json.loads(body)
        methods = [call["method"] for call in (parsed if isinstance(parsed, list) else [parsed])]
        self.calls.update(methods)
        if message := self.refused.get(methods[0]):
            error = {"jsonrpc": "2.0", "id": parsed["id"], "error": {"code": -32601, "message": message}}
            reply = httpx.Response(200, json=error)
        else:
            url = self._node_url.copy_with(raw_path=request.path.encode())
            reply = self._http.post(url, content=body, headers={"Content-Type": "application/json"})
        if methods[0] in self.stalled:
            request.rfile.read()
        elif methods[0] not in self.unanswered:
            request.send_response(reply.status_code)
            request.send_header("Content-Length", str(len(reply.content)))
            request.end_headers()
            request.wfile.write(reply.content)
