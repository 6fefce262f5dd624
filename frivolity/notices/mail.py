"""Sending email through the operator's SMTP server, off the reactor."""

import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from typing import Any

from twisted.internet.defer import DeferredSemaphore
from twisted.internet.threads import deferToThreadPool

from frivolity.config.notices import Smtp
from frivolity.notices.errors import Undelivered

TIMEOUT = 15
AT_ONCE = 2
MOST_WAITING = 200

_POLICY = SMTP.clone(max_line_length=998, cte_type="7bit")
"""At the usual length, a long `List-Unsubscribe` is folded into words that no client reads."""


class Mailer:
    def __init__(self, settings: Smtp, reactor: Any) -> None:
        self._settings = settings
        self._reactor = reactor
        self._turns = DeferredSemaphore(AT_ONCE)

    async def send(self, to: str, subject: str, text: str, unsubscribe: str = "") -> None:
        """Raises `Undelivered`. A POST to `unsubscribe` must end such mail, as in RFC 8058."""
        sender, mail = self._settings.sender, EmailMessage(_POLICY)
        mail["From"], mail["To"], mail["Subject"] = sender, to, subject
        mail["Date"] = formatdate(usegmt=True)
        mail["Message-ID"] = make_msgid(domain=sender.rpartition("@")[2])
        mail["Auto-Submitted"] = "auto-generated"
        if unsubscribe:
            mail["List-Unsubscribe"] = f"<{unsubscribe}>"
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
            text += f"\n\nTo get no more of these: {unsubscribe}"
        mail.set_content(text)
        if len(self._turns.waiting) >= MOST_WAITING:
            raise Undelivered("too much mail is waiting")
        async with self._turns:
            await deferToThreadPool(self._reactor, self._reactor.getThreadPool(), self._send, mail)

    def _send(self, mail: EmailMessage) -> None:
        """A server's own words may quote the address, so only its code is passed on."""
        try:
            self._converse(mail)
        except smtplib.SMTPRecipientsRefused as error:
            ((code, _),) = error.recipients.values()
            raise Undelivered(f"SMTP {code} for the recipient", is_final=code >= 500) from None
        except smtplib.SMTPResponseException as error:
            raise Undelivered(f"SMTP {error.smtp_code} ({type(error).__name__})") from None
        except (OSError, UnicodeError) as error:
            raise Undelivered(f"{type(error).__name__}: {error}") from None

    def _converse(self, mail: EmailMessage) -> None:
        settings = self._settings
        address = settings.host, settings.port, settings.sender.rpartition("@")[2]
        if settings.security == "tls":
            server: smtplib.SMTP = smtplib.SMTP_SSL(*address, timeout=TIMEOUT, context=self._tls())
        else:
            server = smtplib.SMTP(*address, timeout=TIMEOUT)
        try:
            if settings.security == "starttls":
                server.starttls(context=self._tls())
            if settings.user:
                server.login(settings.user, settings.password)
            server.send_message(mail)
            with suppress(OSError):  # The mail has been taken.
                server.quit()
        finally:
            server.close()

    def _tls(self) -> ssl.SSLContext:
        return ssl.create_default_context(cafile=self._settings.ca_file)
