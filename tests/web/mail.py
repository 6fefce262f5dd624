"""A real SMTP server and a real HTTP server on loopback, for notices to be sent to."""

import asyncio
import json
import re
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.wire.world import free_ports


class MailServer:
    """It turns down recipients with each of `refusals` in turn, and then takes all.

    After a mail's final dot it waits for `may_answer`, and gives each of `verdicts` in turn.
    """

    def __init__(self, **options):
        (self.port,) = free_ports(1)
        self.settings = {
            "host": "127.0.0.1",
            "port": self.port,
            "sender": "games@example.org",
            "security": "none",
        }
        self.inbox = []
        self.refusals = []
        self.verdicts = []
        self.raw = []
        self.may_answer = threading.Event()
        self.may_answer.set()
        self._controller = Controller(self, "127.0.0.1", self.port, ready_timeout=30, **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.refusals:
            return self.refusals.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.inbox.append(message_from_bytes(envelope.content, policy=policy.default))
        self.raw.append(envelope.content)
        while not self.may_answer.is_set():
            await asyncio.sleep(0.01)
        return self.verdicts.pop(0) if self.verdicts else "250 OK"


def link_in(mail):
    return re.search(r"http://\S+(?<!\.)(?=\s*$)", mail.get_content(), re.MULTILINE)[0]


class HookServer(ThreadingHTTPServer):
    """It gives each of `answers` in turn, and then 204. A redirect leads to `elsewhere`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.url = self.elsewhere = f"http://127.0.0.1:{self.server_port}"
        self.posts = []
        self.answers = []
        self.keys = []
        self.retry_after = None
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self):
        self.released.set()
        self.shutdown()
        super().server_close()


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = self.server.answers.pop(0) if self.server.answers else 204
        self.server.keys.append(self.headers["Idempotency-Key"])
        self.server.posts.append((self.path, json.loads(body or "null")))
        if answer == "silence":
            self.server.released.wait()
            return
        self.send_response(200 if answer == "endless" else answer)
        self.send_header("Location", self.server.elsewhere)
        if self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        while answer == "endless" and not self.server.released.is_set():
            try:
                self.wfile.write(b"x" * 65536)
            except OSError:
                self.server.posts.append("hung up")
                return

    do_GET = do_POST

    def log_message(self, *_):
        pass
