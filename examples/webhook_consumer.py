"""Keeps totals as a webhook's receiver on 127.0.0.1. It needs `standardwebhooks`.

WEBHOOK_SECRET=whsec_… python webhook_consumer.py totals.sqlite3 9000
"""

import os
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks.webhooks import Webhook, WebhookVerificationError
from totals import Totals

MOST_BODY_BYTES = 1024 * 1024


class Receiver(HTTPServer):
    request_queue_size = 64  # Cutcard opens up to 16 connections at once.

    def __init__(self, port: int, totals: Totals, secret: str) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.totals = totals
        self.webhook = Webhook(secret)


class Handler(BaseHTTPRequestHandler):
    server: Receiver
    timeout = 5

    def do_POST(self) -> None:
        try:
            size = min(abs(int(self.headers.get("Content-Length", 0))), MOST_BODY_BYTES)
            event = self.server.webhook.verify(self.rfile.read(size), dict(self.headers))
        except (WebhookVerificationError, ValueError):
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        # The answer comes after the commit. If it is lost, the event comes again and is skipped.
        self.server.totals.apply([event])
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()


if __name__ == "__main__":
    if len(sys.argv) != 3 or "WEBHOOK_SECRET" not in os.environ:
        sys.exit(__doc__)
    Receiver(int(sys.argv[2]), Totals(sys.argv[1]), os.environ["WEBHOOK_SECRET"]).serve_forever()
