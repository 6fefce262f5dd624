"""Turning an HTTP request into a WebSocket (RFC 6455, section 4.2)."""

from typing import Any

from twisted.internet.protocol import Protocol
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from frivolity.protocol.problems import Problem
from frivolity.web.responses import detach, header

_READ = "Connection", "Upgrade", "Sec-WebSocket-Key", "Sec-WebSocket-Version"


def acceptance(request: Any) -> Response:
    """Raises `Problem` if the request asks for no WebSocket."""
    try:
        asked = Request("", Headers((name, header(request, name)) for name in _READ))
        (server := ServerProtocol()).process_request(asked)
    except InvalidHandshake as error:
        raise Problem("invalid_request", {"why": str(error)}) from None
    return server.accept(asked)


def take_over(request: Any, response: Response, protocol: Protocol) -> None:
    """Answer, and give the protocol the TCP transport. The request counts as hung up on."""
    request.channel.transport.write(response.serialize())
    detach(request, protocol)
