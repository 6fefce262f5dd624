"""Posting notices to players' webhooks, on the hosts that the operator lists."""

# mypy: allow-untyped-calls

import json
import string
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

from twisted.internet.protocol import Protocol
from twisted.web.client import Agent, FileBodyProducer
from twisted.web.http_headers import Headers

from frivolity.config.web import origin
from frivolity.notices.errors import Undelivered
from frivolity.notices.wording import Message

TIMEOUT = 10
MAX_URL = 500

_PASSING = (408, 425, 429)


class Webhooks:
    """No redirect is followed, and no answer's body is read."""

    def __init__(self, hosts: Sequence[str], reactor: Any) -> None:
        self.hosts = hosts
        self._reactor = reactor

    def checked(self, typed: str) -> str:
        """Spelled so that it begins with a listed host. Raises `ValueError`, with a sentence."""
        with suppress(ValueError):
            url = urlsplit(typed.strip())
            host = origin(f"{url.scheme}://{url.netloc}")
            rest = quote((url.path or "/") + (url.query and f"?{url.query}"), string.punctuation)
            if host in self.hosts and len(host + rest) <= MAX_URL:
                return host + rest
        hosts = " or ".join(f"{each}/" for each in self.hosts)
        raise ValueError(f"A webhook's address begins {hosts}, within {MAX_URL} characters.")

    async def post(self, url: str, message: Message) -> None:
        """Raises `Undelivered`. Slack reads `text`, and Discord `content`."""
        try:
            address = self.checked(url).encode()
        except ValueError:
            raise Undelivered("its host is no longer listed", is_final=True) from None
        body = {"text": message.text, "content": message.text, "notices": message.items}
        headers = Headers({"Content-Type": ["application/json"], "User-Agent": ["Frivolity"]})
        content: Any = FileBodyProducer(BytesIO(json.dumps(body).encode()))
        try:
            request = Agent(self._reactor).request(b"POST", address, headers, content)
            response = await request.addTimeout(TIMEOUT, self._reactor)
        except Exception as error:  # Twisted's failures of DNS, TCP, TLS and HTTP share no base.
            raise Undelivered(type(error).__name__) from None
        response.deliverBody(_HangUp())
        if (code := response.code) >= 300:
            raise Undelivered(f"HTTP {code}", is_final=code < 500 and code not in _PASSING)


class _HangUp(Protocol):
    def makeConnection(self, transport: Any) -> None:
        transport.stopProducing()
