"""The cookies that say which guest, or which member or account, a browser is."""

import hashlib
import re
import secrets
from collections.abc import Callable
from contextlib import suppress

from itsdangerous import BadSignature, Signer

from frivolity.config.web import WebSettings
from frivolity.protocol.messages import SESSION_SECONDS

GUEST_COOKIE_SECONDS = 365 * 86400


class Cookies:
    def __init__(self, settings: WebSettings, key: bytes) -> None:
        self.settings = settings
        self._is_secure = settings.url.startswith("https:")
        # Browsers let no other site, nor plain HTTP, set a cookie with this prefix.
        self._prefix = "__Host-frivolity-" if self._is_secure else "frivolity-"
        self._signer = Signer(key, digest_method=hashlib.sha256)

    def guest_id(self, cookies: str, has_joined: Callable[[str], bool]) -> str:
        """The one in the cookie, while that is a guest's, or else a new one."""
        with suppress(BadSignature):
            if not has_joined(found := self._signer.unsign(self._read(cookies, "guest")).decode()):
                return found
        return secrets.token_hex(10)

    def guest_cookie(self, guest_id: str) -> str:
        value = self._signer.sign(guest_id).decode()
        return f"{self._cookie('guest', value)}; Max-Age={GUEST_COOKIE_SECONDS}"

    def token(self, cookies: str) -> str:
        return self._read(cookies, "account")

    def token_cookie(self, token: str, lasts: bool = False) -> str:
        """Unless it lasts, it goes when the browser closes. With no token, it goes at once."""
        age = "; Max-Age=0" if not token else f"; Max-Age={SESSION_SECONDS}" if lasts else ""
        return self._cookie("account", token) + age

    def known_cookie(self, account: str) -> str:
        """It marks a browser that has had the account's password, and outlasts signing out."""
        value = self._signer.get_signature(f"known {account}").decode()
        return f"{self._cookie('known', value)}; Max-Age={SESSION_SECONDS}"

    def knows(self, cookies: str, account: str) -> bool:
        return self._signer.verify_signature(f"known {account}", self._read(cookies, "known"))

    def signed(self, purpose: str, text: str) -> str:
        """For another host of the club, which has the same key."""
        return self._signer.sign(f"{purpose} {text}").decode()

    def unsigned(self, purpose: str, signed: str) -> str:
        """Nothing, unless it is from `signed`."""
        with suppress(BadSignature):
            theirs, _, text = self._signer.unsign(signed).decode().partition(" ")
            return text if theirs == purpose else ""
        return ""

    def _cookie(self, name: str, value: str) -> str:
        secure = "; Secure" if self._is_secure else ""
        return f"{self._prefix}{name}={value}; Path=/; HttpOnly; SameSite=Lax{secure}"

    def _read(self, cookies: str, name: str) -> str:
        # `http.cookies` drops the whole header if another program's cookie on it is malformed.
        found = re.search(rf"(?:^|[;,] *){self._prefix}{name}=([\w.-]+)", cookies, re.ASCII)
        return found[1] if found else ""
