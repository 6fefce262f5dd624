"""The pages that links in email lead to: confirming an address, and unsubscribing.

A GET changes nothing, since scanners follow links. The POST needs no cookie, script or origin,
because a mail provider makes it for a one-click unsubscribe (RFC 8058).
"""

# mypy: allow-untyped-calls

from html import escape
from string import Template
from typing import Any

from twisted.web import http

from frivolity.i18n import Words, direction
from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller, Operations
from frivolity.web import files
from frivolity.web.pages import HEADERS, NotFound
from frivolity.web.responses import STATUS, respond_later, words_for_page

_POLICY = HEADERS["Content-Security-Policy"].replace("form-action 'none'", "form-action 'self'")
_CONFIRM = """<form class="stack" method="post">
<label class="row"><input type="checkbox" name="notices" checked>$notices</label>
<button class="primary">$confirm</button></form>"""
_UNSUBSCRIBE = '<form method="post"><button class="primary">$unsubscribe</button></form>'


class MailLinks(NotFound):
    isLeaf = True

    def __init__(self, operations: Operations, site_name: str) -> None:
        super().__init__()
        self._operations = operations
        self._name = site_name.strip()
        self._page = Template((files.STATIC / "mail.html").read_text())

    def render_GET(self, request: Any) -> bytes:
        words = words_for_page(request)
        match request.postpath:
            case [b"confirm", _, _]:
                return self._show(request, words.t("Confirm your address"), _CONFIRM)
            case [b"unsubscribe", _]:
                return self._show(request, words.t("Get no more notices by email?"), _UNSUBSCRIBE)
        return super().render_GET(request)

    def render_POST(self, request: Any) -> int:
        return respond_later(request, self._respond(request))

    async def _respond(self, request: Any) -> bytes:
        words = words_for_page(request)
        try:
            title = await self._act(request, words)
        except Problem as problem:
            request.setResponseCode(STATUS[problem.kind])
            return self._show(request, problem.say(words))
        request.setResponseCode(http.OK if title else http.NOT_FOUND)
        return self._show(request, title or words.t("This link has expired or been used"))

    async def _act(self, request: Any, words: Words) -> str:
        call, nobody = self._operations.call, Caller()
        match [part.decode(errors="replace") for part in request.postpath]:
            case ["confirm", token, answer]:
                is_on = request.content.read() == b"notices=on"
                fields = {"token": token, "answer": answer, "wants_notices": is_on}
                if await call("confirm_email", nobody, fields):
                    return words.t("Your address is confirmed")
            case ["unsubscribe", token] if await call("unsubscribe", nobody, {"token": token}):
                return words.t("You get no more notices by email")
        return ""

    def _show(self, request: Any, title: str, form: str = "") -> bytes:
        request.setHeader("Content-Type", "text/html; charset=utf-8")
        request.setHeader("Content-Security-Policy", _POLICY)
        words = words_for_page(request)
        texts = {
            "language": words.language,
            "direction": direction(words.language),
            "name": self._name,
            "title": title,
            "home": words.t("Go to {site}", site=self._name),
            "notices": words.t("Email me notices"),
            "confirm": words.t("Confirm my address"),
            "unsubscribe": words.t("Unsubscribe"),
        }
        escaped = {name: escape(text) for name, text in texts.items()}
        return self._page.substitute(escaped, form=Template(form).substitute(escaped)).encode()
