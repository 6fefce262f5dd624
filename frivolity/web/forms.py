"""Whatever signs a browser in or out. These are HTTP posts, since a socket cannot set a cookie.

A form is an `@rpc` function of `(gateway, browser, *fields)`. The body is a JSON object of those
fields, all strings. It returns the token for the browser's cookie from now on.
"""

# mypy: allow-untyped-calls

import json
import sys
from http import HTTPStatus
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred
from twisted.web import http, server
from twisted.web.resource import Resource

from frivolity.club import members
from frivolity.club.errors import Denied
from frivolity.protocol.calls import Declaration, declared_in, rpc
from frivolity.store.database import StoreError
from frivolity.store.people import Kind
from frivolity.web import origins
from frivolity.web.gateway import Gateway
from frivolity.web.limits import Address
from frivolity.web.pages import header, plain


class Browser(NamedTuple):
    network: str
    cookies: str
    guest_id: str
    token: str


@rpc("sign-up")
async def sign_up(
    gateway: Gateway, browser: Browser, name: str, password: str, invitation: str = ""
) -> str:
    gateway.limits.joins.spend(browser.network)
    if (joining := gateway.joining) == "closed":
        raise Denied("This site takes no new members.")
    account = gateway.guest_account(browser.guest_id)
    token = await gateway.club.join(
        account, name, password, None if joining == "open" else invitation
    )
    await gateway.names.forget_guest(account)
    return token


@rpc("sign-in")
async def sign_in(gateway: Gateway, browser: Browser, account: str, password: str) -> str:
    """`account` is a member's name, or else an XMPP account."""
    person = await gateway.club.find(account)
    is_member = person and person.kind == Kind.MEMBER
    account = person.account if person else account
    account = account if is_member else gateway.xmpp_account(account)
    is_known = gateway.cookies.knows(browser.cookies, account)
    address = Address(browser.network, account if is_known else "")
    with gateway.limits.signing_in(address):
        gateway.limits.spend_on_guess(address, account)
        if is_member:
            return await gateway.club.sign_in(account, password)
        return (await gateway.sign_in(account, password)).token


@rpc("sign-out")
async def sign_out(gateway: Gateway, browser: Browser) -> str:
    return ""


@rpc("change-password")
async def change_password(gateway: Gateway, browser: Browser, old: str, new: str) -> str:
    return await gateway.club.change_password(await _member(gateway, browser), old, new)


@rpc("reset-password")
async def reset_password(gateway: Gateway, browser: Browser, token: str, password: str) -> str:
    with gateway.limits.signing_in(Address(browser.network)):
        return await gateway.club.reset_password(token, password)


@rpc("delete-membership")
async def delete_membership(gateway: Gateway, browser: Browser, password: str) -> str:
    account = await _member(gateway, browser)
    await gateway.club.with_password(account, password, lambda it, *_: members.delete(it, account))
    return ""


async def _member(gateway: Gateway, browser: Browser) -> str:
    """Whose password is about to be tried."""
    if not (account := await gateway.club.resume_session(browser.token)):
        raise Denied("Sign in as a member first.")
    gateway.limits.spend_on_guess(Address(browser.network, account), account)
    return account


def forms(gateway: Gateway) -> dict[bytes, Resource]:
    declared = declared_in(sys.modules[__name__])
    return {name.encode(): _Form(gateway, each) for name, each in declared.items()}


class _Form(Resource):
    isLeaf = True
    allowedMethods = (b"POST",)
    render_HEAD = None  # type: ignore[assignment]

    def __init__(self, gateway: Gateway, declared: Declaration) -> None:
        super().__init__()
        self._gateway = gateway
        self._declared = declared

    def render_POST(self, request: Any) -> bytes | int:
        origin, host = header(request, "Origin"), header(request, "Host")
        if not origins.is_our_page(self._gateway.settings, origin, host):
            return plain(request, http.FORBIDDEN, "The origin is not this host's page.")
        Deferred.fromCoroutine(self._respond(request)).addErrback(request.processingFailed)
        return server.NOT_DONE_YET

    async def _respond(self, request: Any) -> None:
        gateway, cookies = self._gateway, header(request, "Cookie")
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        network = origins.address(gateway.settings, peer, forwarded)
        try:
            async with gateway.limits.turn(network):
                if hung_up.called:
                    return
                guest_id, before = gateway.guest_id(cookies), gateway.cookies.token(cookies)
                browser = Browser(network, cookies, guest_id, before)
                token = await self._declared.handler(gateway, browser, *self._fields(request))
            await gateway.sign_out(token if hung_up.called else before)
            account = await gateway.account_of(token)
        except Denied as denied:
            status = http.SERVICE_UNAVAILABLE if denied.is_passing else http.FORBIDDEN
            if denied.retry_after:
                status = HTTPStatus.TOO_MANY_REQUESTS.value
                request.setHeader("Retry-After", str(denied.retry_after))
            body = plain(request, status, str(denied))
        except StoreError:
            body = plain(request, http.SERVICE_UNAVAILABLE, "The host cannot store that now.")
        else:
            cookie = gateway.cookies.token_cookie(token, lasts=token not in gateway.signed_in)
            request.setHeader("Set-Cookie", cookie)
            if account:
                known = gateway.cookies.known_cookie(account)
                request.responseHeaders.addRawHeader("Set-Cookie", known)
            body = plain(request, http.OK, "ok")
        if not hung_up.called:
            request.write(body)
            request.finish()

    def _fields(self, request: Any) -> list[str]:
        try:
            form = json.load(request.content)
        except (ValueError, RecursionError):
            form = None
        wanted = self._declared.signature.parameters
        given = form if isinstance(form, dict) else {}
        values: list[Any] = [given.get(each.name, None if each.required else "") for each in wanted]
        if not all(isinstance(each, str) for each in values):
            raise Denied(f"Expected JSON with strings for {', '.join(x.name for x in wanted)}.")
        return values
