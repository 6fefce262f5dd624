"""A push service on loopback, with the browsers behind it. It shares no library with the host's:
PyJWT checks signatures, and a JavaScript implementation of RFC 8188 decrypts."""

import json
import re
import secrets
import subprocess
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

DECRYPT = Path(__file__).with_name("decrypt_push.js")


class PushService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.browsers = {}
        self.strays = []
        """Paths at which there is no subscription. A redirect leads to one."""
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    def subscribe(self, site_key):
        path = f"/send/{secrets.token_urlsafe()}"
        self.browsers[path] = Browser(self.url, path, site_key)
        return self.browsers[path]


class Browser:
    """Its service gives each of `answers` in turn, and then 201."""

    def __init__(self, service, path, site_key):
        self.posts, self.answers = [], []
        self._service, self._site_key = service, site_key
        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.endpoint = service + path
        self.subscription = {
            "endpoint": self.endpoint,
            "p256dh": urlsafe_b64encode(point).decode().rstrip("="),
            "auth": urlsafe_b64encode(self._secret).decode().rstrip("="),
        }

    def read(self):
        """The oldest message, with its `ttl` and `topic`, once its signature has been checked."""
        headers, body = self.posts.pop(0)
        token, key = re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", headers["Authorization"]).groups()
        assert (key, headers["Content-Encoding"]) == (self._site_key, "aes128gcm")
        point = urlsafe_b64decode(f"{key}==")
        signer = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        claims = jwt.decode(token, signer, ["ES256"], audience=self._service)
        assert claims["exp"] <= time.time() + 86400 and claims["sub"].startswith("https://")
        assert re.fullmatch(r"[\w-]{1,32}", headers["Topic"]) and len(body) <= 4096
        private = f"{self._key.private_numbers().private_value:064x}"
        plain = subprocess.check_output(["node", DECRYPT, private, self._secret.hex(), body.hex()])
        return json.loads(plain) | {"ttl": int(headers["TTL"]), "topic": headers["Topic"]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if browser := self.server.browsers.get(self.path):
            answer = browser.answers.pop(0) if browser.answers else 201
            browser.posts.append((self.headers, body))
        else:
            answer = 404
            self.server.strays.append(self.path)
        self.send_response(answer)
        self.send_header("Location", f"{self.server.url}/elsewhere")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass
