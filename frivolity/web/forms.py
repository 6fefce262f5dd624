"""The operations that answer with a `Session`. These are posts, since a socket sets no cookie."""

# mypy: allow-untyped-calls

from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from twisted.internet.defer import DeferredSemaphore
from twisted.web import http
from twisted.web.resource import Resource

from frivolity.protocol.problems import Problem
from frivolity.protocol.values import json_of
from frivolity.site.operations import Address, Caller
from frivolity.site.sessions import Session
from frivolity.site.site import Site
from frivolity.web import origins
from frivolity.web.cookies import Cookies
from frivolity.web.responses import header, plain, respond_later

AT_ONCE, MOST_WAITING = 2, 500
"""From one network, so that its forms hold up no other's."""

Turns = WeakValueDictionary[str, DeferredSemaphore]


def forms(site: Site, cookies: Cookies) -> dict[bytes, Resource]:
    turns = Turns()
    names = (name for name, each in site.operations.by_name.items() if each.result is Session)
    return {name.replace("_", "-").encode(): _Form(site, cookies, turns, name) for name in names}


class _Form(Resource):
    isLeaf = True
    allowedMethods = (b"POST",)
    render_HEAD = None  # type: ignore[assignment]

    def __init__(self, site: Site, cookies: Cookies, turns: Turns, name: str) -> None:
        super().__init__()
        self._site = site
        self._cookies = cookies
        self._turns = turns
        self._name = name

    def render_POST(self, request: Any) -> bytes | int:
        origin, host = header(request, "Origin"), header(request, "Host")
        if not origins.is_our_page(self._cookies.settings, origin, host):
            return plain(request, http.FORBIDDEN, "The origin is not this host's page.")
        return respond_later(request, self._respond(request))

    async def _respond(self, request: Any) -> bytes:
        cookies, call = self._cookies, self._site.operations.call
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        network = origins.address(cookies.settings, peer, forwarded)
        fields, sent = json_of(request.content.read()), header(request, "Cookie")
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        turns = self._turns.setdefault(network, DeferredSemaphore(AT_ONCE))
        if len(turns.waiting) >= MOST_WAITING:
            raise Problem("rate_sign_in", retry_after=5)
        async with turns:
            if hung_up.called:
                return b""
            caller = await self._caller(network, sent)
            session: Session = await call(self._name, caller, fields)
        await call(
            "sign_out", replace(caller, token=session.token) if hung_up.called else caller, {}
        )
        add_cookie = partial(request.responseHeaders.addRawHeader, "Set-Cookie")
        add_cookie(cookies.token_cookie(session.token, session.lasts))
        if session.account:
            add_cookie(cookies.known_cookie(session.account))
        return plain(request, http.OK, "ok")

    async def _caller(self, network: str, sent: str) -> Caller:
        cookies, visitors = self._cookies, self._site.visitors
        account = await visitors.account_of(token := cookies.token(sent))
        guest = visitors.guest_account(cookies.guest_id(sent, visitors.has_joined))
        address, has_been = Address(network, account), partial(cookies.knows, sent)
        return Caller(account, address, token, guest=guest, has_been=has_been)
