"""Posting to a URL that a player has given, only on the hosts that the operator lists."""

# mypy: allow-untyped-calls

import re
import string
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import lru_cache
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

from twisted.internet.defer import CancelledError
from twisted.internet.protocol import Protocol
from twisted.web.client import Agent, BrowserLikePolicyForHTTPS, FileBodyProducer
from twisted.web.http_headers import Headers

from frivolity.config.web import origin
from frivolity.notices.errors import Undelivered
from frivolity.runtime.scheduling import date

TIMEOUT = 10
LONGEST_RETRY_AFTER = 86400

_PASSING = (408, 425, 429)
_SUBDOMAINS = r"://(?:[a-z0-9-]+\.)+"


class Poster:
    """No redirect is followed, and no answer's body is read."""

    def __init__(self, hosts: Sequence[str], longest_url: int, reactor: Any) -> None:
        """A host's name may begin `*.`, which stands for any subdomain."""
        patterns = (re.escape(each).replace(re.escape("://*."), _SUBDOMAINS) for each in hosts)
        self._hosts = re.compile("|".join(patterns))
        self._longest_url = longest_url
        self._reactor = reactor
        self._tls: Any = BrowserLikePolicyForHTTPS()
        # Making one reads the system's roots, on the reactor.
        self._tls.creatorForNetloc = lru_cache(maxsize=32)(self._tls.creatorForNetloc)  # type: ignore[method-assign]

    def listed(self, typed: str) -> str:
        """Spelled so that it begins with a listed host, or empty if it cannot be."""
        with suppress(ValueError):
            url = urlsplit(typed.strip())
            host = origin(f"{url.scheme}://{url.netloc}")
            rest = quote((url.path or "/") + (url.query and f"?{url.query}"), string.punctuation)
            if self._hosts.fullmatch(host) and len(host + rest) <= self._longest_url:
                return host + rest
        return ""

    async def post(self, url: str, headers: Mapping[str, str], body: bytes) -> None:
        """Raises `Undelivered`, whose refusal is the HTTP status or `unlisted`."""
        if not (address := self.listed(url).encode()):
            raise Undelivered("its host is no longer listed", refusal="unlisted")
        sent = Headers({name: [it] for name, it in {"User-Agent": "Frivolity", **headers}.items()})
        content: Any = FileBodyProducer(BytesIO(body))
        try:
            request = Agent(self._reactor, self._tls).request(b"POST", address, sent, content)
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
