"""Reading a request, and answering one: now, later, or with a problem."""

import re
from collections.abc import Awaitable
from http import HTTPStatus
from typing import Any

from twisted.internet.protocol import Protocol, connectionDone
from twisted.web import server

from frivolity.i18n import Words, choose_language
from frivolity.protocol.errors import Unavailable
from frivolity.protocol.problems import Kind, Problem
from frivolity.protocol.values import as_json
from frivolity.runtime import scheduling

_LANGUAGE_COOKIE = re.compile(r"\bfrivolity-language=([\w-]+)")
RETRY_SECONDS = 5
"""After a limit that does not say when it will have room."""
STATUS = {
    Kind.INVALID: HTTPStatus.BAD_REQUEST,
    Kind.UNIDENTIFIED: HTTPStatus.UNAUTHORIZED,
    Kind.FORBIDDEN: HTTPStatus.FORBIDDEN,
    Kind.NOT_FOUND: HTTPStatus.NOT_FOUND,
    Kind.WRONG_METHOD: HTTPStatus.METHOD_NOT_ALLOWED,
    Kind.TOO_LARGE: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    Kind.CONFLICT: HTTPStatus.CONFLICT,
    Kind.LIMITED: HTTPStatus.TOO_MANY_REQUESTS,
    Kind.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    Kind.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}


def header(request: Any, name: str) -> str:
    values = request.requestHeaders.getRawHeaders(name.encode(), [])
    return b",".join(values).decode("latin-1")


def words_for(request: Any) -> Words:
    """In the language that the request accepts, or else the site's."""
    return Words(choose_language(header(request, "Accept-Language"), request.site.language))


def words_for_page(request: Any) -> Words:
    """A visitor's own choice comes before their browser's."""
    chosen = _LANGUAGE_COOKIE.search(header(request, "Cookie"))
    return Words(choose_language(chosen and chosen[1], words_for(request).language))


def language_in_query(request: Any) -> str:
    """A socket names its page's language in its address."""
    return str((request.args or {}).get(b"language", [b""])[-1].decode("latin-1"))


def plain(request: Any, status: int, words: str) -> bytes:
    request.setResponseCode(status)
    request.setHeader("Content-Type", "text/plain; charset=utf-8")
    return f"{words}\n".encode()


def refuse(request: Any, problem: Problem) -> bytes:
    """As RFC 9457 has it."""
    request.setResponseCode(status := STATUS[problem.kind].value)
    request.setHeader("Content-Type", "application/problem+json")
    request.setHeader("Content-Language", (words := words_for(request)).language)
    if problem.retry_after or problem.kind is Kind.LIMITED:
        request.setHeader("Retry-After", str(problem.retry_after or RETRY_SECONDS))
    return as_json({"status": status, **problem.worded(words)})


def detach(request: Any, protocol: Protocol) -> None:
    """Give the protocol the request's TCP transport. The request counts as hung up on."""
    channel = request.channel
    wrapper, channel.transport = channel.transport, None
    channel.connectionLost(connectionDone)
    wrapper.wrappedProtocol = protocol
    wrapper.transport.unregisterProducer()
    wrapper.transport.resumeProducing()
    protocol.makeConnection(wrapper.transport)


def respond_later(request: Any, making: Awaitable[bytes]) -> int:
    hung_up = request.notifyFinish().addErrback(lambda _: None)

    async def respond() -> None:
        body = None
        try:
            body = await making
        except Problem as problem:
            body = refuse(request, problem)
        except Unavailable:
            body = refuse(request, Problem("store_unavailable"))
        finally:
            if not hung_up.called:
                request.write(refuse(request, Problem("internal_error")) if body is None else body)
                request.finish()

    scheduling.start("HTTP response", respond())
    return server.NOT_DONE_YET
