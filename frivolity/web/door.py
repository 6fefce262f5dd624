"""What a request's headers say of who is asking, and how far to believe it."""

import hashlib
import ipaddress
import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from itsdangerous import BadSignature, Signer

from frivolity.config.web import WebSettings
from frivolity.runtime.files import write_private

GUEST_COOKIE_SECONDS = 365 * 86400

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Door:
    def __init__(self, settings: WebSettings, state_dir: Path) -> None:
        self._settings = settings
        self._is_secure = settings.url.startswith("https:")
        # Browsers let no other site, nor plain HTTP, set a cookie with this prefix.
        self._prefix = "__Host-frivolity-" if self._is_secure else "frivolity-"
        key = state_dir / "web" / "cookie.key"
        if not key.exists():
            write_private(key, secrets.token_bytes(32))
        self._signer = Signer(key.read_bytes(), digest_method=hashlib.sha256)

    @property
    def url(self) -> str:
        settings = self._settings
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        return settings.url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"

    def answers_to(self, host_header: str) -> bool:
        """Anyone can point a name at this machine, so only the configured one counts as ours."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return name in ("localhost", self._settings.host.lower()) or bool(_address(name))

    def is_our_page(self, origin: str, host_header: str) -> bool:
        if self._settings.url:
            return origin == self._settings.url
        return origin == f"http://{host_header}" and self.answers_to(host_header)

    def address(self, peer: str, forwarded_for: str) -> str:
        """What limits are counted against. One IPv6 subscriber has a whole /64."""
        claimed = forwarded_for.rpartition(",")[2].strip() if self._settings.behind_proxy else ""
        address = _address(claimed) or _address(peer)
        if isinstance(address, ipaddress.IPv6Address):
            return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), False))
        return str(address)

    def guest_id(self, cookies: str) -> str:
        """The one in the cookie, or else a new one."""
        try:
            return self._signer.unsign(self._read(cookies, "guest")).decode()
        except BadSignature:
            return secrets.token_hex(10)

    def guest_cookie(self, guest_id: str) -> str:
        value = self._signer.sign(guest_id).decode()
        return f"{self._cookie('guest', value)}; Max-Age={GUEST_COOKIE_SECONDS}"

    def token(self, cookies: str) -> str:
        return self._read(cookies, "account")

    def token_cookie(self, token: str) -> str:
        """With no token, it deletes the cookie."""
        return self._cookie("account", token) + ("" if token else "; Max-Age=0")

    def _cookie(self, name: str, value: str) -> str:
        secure = "; Secure" if self._is_secure else ""
        return f"{self._prefix}{name}={value}; Path=/; HttpOnly; SameSite=Lax{secure}"

    def _read(self, cookies: str, name: str) -> str:
        # `http.cookies` drops the whole header if another program's cookie on it is malformed.
        found = re.search(rf"(?:^|[;,] *){self._prefix}{name}=([\w.-]+)", cookies, re.ASCII)
        return found[1] if found else ""


def _address(text: str) -> Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
