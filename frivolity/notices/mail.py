"""Writing an email, and sending it off the reactor."""

import secrets
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from threading import Thread
from typing import Any

from twisted.internet.defer import Deferred, DeferredSemaphore
from twisted.python.failure import Failure

from frivolity.config.notices import Smtp
from frivolity.notices import smtp
from frivolity.notices.errors import Undelivered
from frivolity.notices.letterhead import Letterhead

AT_ONCE = 3
MOST_WAITING = 200

_POLICY = SMTP.clone(max_line_length=76, cte_type="7bit", refold_source="none")
"""RFC 2045 and RFC 2047 allow an encoded line 76 characters."""


class Mailer:
    def __init__(self, settings: Smtp, reactor: Any, letterhead: Letterhead | None = None) -> None:
        self._letterhead = letterhead
        self._settings = settings
        self._reactor = reactor
        self._turns = DeferredSemaphore(AT_ONCE)

    async def send(
        self, to: str, subject: str, text: str, unsubscribe: str = "", message_id: str = ""
    ) -> None:
        """Raises `Undelivered`. A POST to `unsubscribe` must end such mail, as in RFC 8058."""
        sender, mail = self._settings.sender, EmailMessage(_POLICY)
        domain, head = sender.rpartition("@")[2], self._letterhead
        # A raw header is not folded, which would turn a long one into words that no client reads.
        mail.set_raw("From", head.sender(sender) if head else sender)
        mail.set_raw("To", to)
        mail.set_raw("Message-ID", f"<{message_id or secrets.token_hex(16)}@{domain}>")
        mail["Subject"] = " ".join(subject.split())  # A translation may have a line break.
        mail["Date"] = formatdate(usegmt=True)
        mail["Auto-Submitted"] = "auto-generated"
        if unsubscribe:
            mail.set_raw("List-Unsubscribe", f"<{unsubscribe}>")
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"

        plain = head.signed(text) if head else text
        mail.set_content(plain, cte="7bit" if plain.isascii() else "quoted-printable")
        if head:
            head.add_logo(mail, text)
        if len(self._turns.waiting) >= MOST_WAITING:
            raise Undelivered("too much mail is waiting")
        async with self._turns:
            await self._deliver(to, mail.as_bytes())

    def _deliver(self, to: str, mail: bytes) -> Deferred[None]:
        """A server may take minutes, so it gets no thread that others share or an exit awaits."""
        done: Deferred[None] = Deferred()

        def deliver() -> None:
            try:
                smtp.deliver(self._settings, to, mail)
            except Exception:
                self._reactor.callFromThread(done.errback, Failure())
            else:
                self._reactor.callFromThread(done.callback, None)

        Thread(target=deliver, name="smtp", daemon=True).start()
        return done
