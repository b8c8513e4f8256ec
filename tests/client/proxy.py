"""Stands on loopback between a client and a real house, to lose, delay or forge what passes."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from cutcard_verify.protocol.signatures import sign


@dataclass
class Exchange:
    path: str
    body: dict | None
    status: int | None = None
    """Set on the way in, the house never sees the request."""
    reply: object = None
    headers: dict = field(default_factory=dict)
    lost: bool = False

    @property
    def step(self):
        """Such as "seat", "bets", "deal" or "play"."""
        return (self.body or {}).get("action") or self.path.split("?")[0].rsplit("/", 1)[1]


class Proxy(ThreadingHTTPServer):
    def __init__(self, house_url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.house = httpx.Client(base_url=house_url, verify=False)
        self.seen = []
        self.be_honest()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def be_honest(self):
        self.on_request = self.on_reply = lambda exchange: None

    def stop(self):
        self.shutdown()
        self.server_close()
        self.house.close()


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        exchange = Exchange(self.path, json.loads(sent) if sent else None)
        self.server.seen.append(exchange)
        self.server.on_request(exchange)
        if exchange.status is None and not exchange.lost:
            key = {name: self.headers[name] for name in ["Authorization"] if name in self.headers}
            reply = self.server.house.request(self.command, self.path, json=exchange.body, headers=key)
            exchange.status = reply.status_code
            exchange.reply = reply.content if "ndjson" in reply.headers["Content-Type"] else reply.json()
            self.server.on_reply(exchange)
        if not exchange.lost:
            self.answer(exchange)

    def answer(self, exchange):
        body = exchange.reply if isinstance(exchange.reply, bytes) else json.dumps(exchange.reply).encode()
        self.send_response(exchange.status)
        kind = "application/json" if exchange.status == 200 else "application/problem+json"
        for name, value in {"Content-Length": len(body), "Content-Type": kind, **exchange.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = relay  # noqa: N815

    def log_message(self, *_):
        pass


def at(step, act):
    return lambda exchange: act(exchange) if exchange.step == step else None


def lose(exchange):
    exchange.lost = True


def refuse(code, status=409):
    """As the house itself does."""
    return lambda exchange: vars(exchange).update(status=status, reply={"code": code, "detail": "No."})


def resign(signed, key, /, **changes):
    signed["statement"].update(changes)
    signed["signature"] = sign(key, signed["statement"]).hex()
