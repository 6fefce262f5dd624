"""Posting notices to players' webhooks, on the hosts that the operator lists."""

# mypy: allow-untyped-calls

import json
import string
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

from twisted.internet.defer import CancelledError
from twisted.internet.protocol import Protocol
from twisted.web.client import Agent, FileBodyProducer
from twisted.web.http_headers import Headers

from frivolity.config.web import origin
from frivolity.notices.errors import Undelivered
from frivolity.notices.wording import Message
from frivolity.runtime.scheduling import date

TIMEOUT = 10
MAX_URL = 500
LONGEST_RETRY_AFTER = 86400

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

    async def post(self, url: str, message: Message, message_id: str) -> None:
        """Raises `Undelivered`. Slack reads `text`, and Discord `content`."""
        try:
            address = self.checked(url).encode()
        except ValueError:
            raise Undelivered("its host is no longer listed", refusal="unlisted") from None
        body = {"text": message.text, "content": message.text, "notices": message.items}
        headers = Headers({"Content-Type": ["application/json"], "User-Agent": ["Frivolity"]})
        headers.addRawHeader("Idempotency-Key", f'"{message_id}"')
        content: Any = FileBodyProducer(BytesIO(json.dumps(body).encode()))
        try:
            request = Agent(self._reactor).request(b"POST", address, headers, content)
            response = await request.addTimeout(TIMEOUT, self._reactor)
        except CancelledError:
            raise
        except Exception as error:  # Twisted's failures of DNS, TCP, TLS and HTTP share no base.
            raise Undelivered(type(error).__name__) from None
        response.deliverBody(_HangUp())
        if (code := response.code) >= 500 or code in _PASSING:
            wait = retry_after(response.headers, date(self._reactor))
            raise Undelivered(f"HTTP {code}", retry_after=wait)
        if code >= 300:
            raise Undelivered(f"HTTP {code}", refusal=str(code))


def retry_after(headers: Headers, now: float) -> float:
    """In seconds. A date is by the server's own clock, if it says what time that has."""
    value, sent = (
        headers.getRawHeaders(name, [b""])[0].decode("latin-1").strip()
        for name in (b"Retry-After", b"Date")
    )
    is_number = value.isascii() and value.isdigit()
    seconds = float(value) if is_number else _unix_time(value) - (_unix_time(sent) or now)
    return min(max(seconds, 0), LONGEST_RETRY_AFTER)


def _unix_time(http_date: str) -> float:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return 0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


class _HangUp(Protocol):
    def makeConnection(self, transport: Any) -> None:
        transport.stopProducing()
