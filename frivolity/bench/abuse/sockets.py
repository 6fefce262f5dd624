"""A guest's socket, which sends whatever it is told to."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from typing import Any

from autobahn.twisted.websocket import WebSocketClientFactory
from twisted.internet.endpoints import TCP4ClientEndpoint

from frivolity.bench.abuse.clients import Clients
from frivolity.bench.browsers import Browser
from frivolity.protocol.errors import Code, Fault

FRAMES = 1000
"""More than an address may send at once."""


async def new_guest(clients: Clients) -> Browser:
    assert clients.config.web
    site, browser = clients.config.web, Browser(lambda: None)
    url = site.site_url
    factory: Any = WebSocketClientFactory(f"{url.replace('http', 'ws')}/socket", origin=url)
    factory.protocol = lambda: browser
    await TCP4ClientEndpoint(clients.reactor, site.host, site.port).connect(factory)
    await clients.until(lambda: browser.jid or browser.trouble)
    if browser.trouble:
        raise Fault(Code.FORBIDDEN, browser.trouble)
    return browser


async def flood(clients: Clients, send: Callable[[Browser], object]) -> None:
    """Returns once the host has closed the socket."""
    browser = await new_guest(clients)
    browser.is_reading = False
    for _ in range(FRAMES):
        send(browser)
    await clients.until(lambda: browser.trouble)
