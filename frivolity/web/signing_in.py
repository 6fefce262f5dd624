"""Signing in and out. These are HTTP requests, since a socket cannot set a cookie once open."""

# mypy: allow-untyped-calls

import json
from typing import Any

from twisted.internet.defer import Deferred
from twisted.web import http, server
from twisted.web.resource import Resource

from frivolity.web import origins
from frivolity.web.gateway import Gateway
from frivolity.web.limits import Denied
from frivolity.web.pages import header, plain


class _Form(Resource):
    isLeaf = True

    def __init__(self, gateway: Gateway) -> None:
        super().__init__()
        self._gateway = gateway

    async def submit(self, request: Any) -> str:
        """The token for the cookie from now on."""
        raise NotImplementedError

    def render_POST(self, request: Any) -> bytes | int:
        origin, host = header(request, "Origin"), header(request, "Host")
        if not origins.is_our_page(self._gateway.settings, origin, host):
            return plain(request, http.FORBIDDEN, "The origin is not this host's page.")
        Deferred.fromCoroutine(self._respond(request)).addErrback(request.processingFailed)
        return server.NOT_DONE_YET

    async def _respond(self, request: Any) -> None:
        gateway = self._gateway
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        before = gateway.cookies.token(header(request, "Cookie"))
        try:
            token = await self.submit(request)
        except Denied as denied:
            status = http.SERVICE_UNAVAILABLE if denied.is_passing else http.FORBIDDEN
            body = plain(request, status, str(denied))
        else:
            if visitor := gateway.signed_in.get(token if hung_up.called else before):
                gateway.dismiss(visitor)
            request.setHeader("Set-Cookie", gateway.cookies.token_cookie(token))
            body = plain(request, http.OK, "ok")
        if not hung_up.called:
            request.write(body)
            request.finish()


class SignIn(_Form):
    async def submit(self, request: Any) -> str:
        gateway = self._gateway
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        address = origins.address(gateway.settings, peer, forwarded)
        gateway.sign_ins.spend(address)
        try:
            form = json.load(request.content)
        except (ValueError, RecursionError):
            form = None
        match form:
            case {"account": str(account), "password": str(password)}:
                return (await gateway.sign_in(account, password, address)).token
        raise Denied("Expected an account and a password, in JSON.")


class SignOut(_Form):
    async def submit(self, request: Any) -> str:
        return ""
