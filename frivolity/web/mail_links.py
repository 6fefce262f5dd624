"""The pages that links in email lead to: confirming an address, and unsubscribing.

A GET changes nothing, since scanners follow links. The POST needs no cookie, script or origin,
because a mail provider makes it for a one-click unsubscribe (RFC 8058).
"""

# mypy: allow-untyped-calls

from html import escape
from string import Template
from typing import Any

from twisted.internet.defer import Deferred
from twisted.web import http, server

from frivolity.club.club import Club
from frivolity.notices.channels import Channels
from frivolity.store.database import StoreError
from frivolity.web import files
from frivolity.web.pages import HEADERS, NotFound

_POLICY = HEADERS["Content-Security-Policy"].replace("form-action 'none'", "form-action 'self'")
_CONFIRM = """<form class="stack" method="post">
<label class="row"><input type="checkbox" name="notices" checked>Email me notices</label>
<button class="primary">Confirm my address</button></form>"""
_UNSUBSCRIBE = '<form method="post"><button class="primary">Unsubscribe</button></form>'


class MailLinks(NotFound):
    isLeaf = True

    def __init__(self, channels: Channels, club: Club, site_name: str) -> None:
        super().__init__()
        self._channels = channels
        self._club = club
        self._name = escape(site_name.strip())
        self._page = Template((files.STATIC / "mail.html").read_text())

    def render_GET(self, request: Any) -> bytes:
        match request.postpath:
            case [b"confirm", _, _]:
                return self._show(request, "Confirm your address", _CONFIRM)
            case [b"unsubscribe", _]:
                return self._show(request, "Get no more notices by email?", _UNSUBSCRIBE)
        return super().render_GET(request)

    def render_POST(self, request: Any) -> int:
        Deferred.fromCoroutine(self._respond(request)).addErrback(request.processingFailed)
        return server.NOT_DONE_YET

    async def _respond(self, request: Any) -> None:
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        try:
            status, title = http.OK, await self._act(request)
        except StoreError:
            status, title = http.SERVICE_UNAVAILABLE, "The host cannot store that now"
        if not hung_up.called:
            request.setResponseCode(status if title else http.NOT_FOUND)
            request.write(self._show(request, title or "This link has expired or been used"))
            request.finish()

    async def _act(self, request: Any) -> str:
        match [part.decode(errors="replace") for part in request.postpath]:
            case ["confirm", token, answer]:
                is_on = request.content.read() == b"notices=on"
                if await self._channels.confirm(token, answer, is_on, self._end_reset_links):
                    return "Your address is confirmed"
            case ["unsubscribe", token] if await self._channels.unsubscribe(token):
                return "You get no more notices by email"
        return ""

    async def _end_reset_links(self, account: str) -> None:
        await self._club.write(lambda store: store.people.drop_reset_links(account))

    def _show(self, request: Any, title: str, form: str = "") -> bytes:
        request.setHeader("Content-Type", "text/html; charset=utf-8")
        request.setHeader("Content-Security-Policy", _POLICY)
        return self._page.substitute(name=self._name, title=title, form=form).encode()
