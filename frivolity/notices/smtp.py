"""Handing one mail to the operator's SMTP server. It blocks, for as long as RFC 5321 allows."""

import hmac
import smtplib
import ssl
from base64 import b64decode, b64encode
from contextlib import closing, suppress

from frivolity.config.notices import Smtp
from frivolity.notices.errors import Undelivered

CONNECT_SECONDS = 30
REPLY_SECONDS = 5 * 60
"""The longest of RFC 5321 §4.5.3.2's times for the greeting, a command and a block of data."""
ACCEPT_SECONDS = 10 * 60
"""After the final dot the server may be delivering, so giving up early makes a second copy."""
QUIT_SECONDS = 2
LOGIN_RETRY_SECONDS = 3600

_LOGIN_REFUSALS = (530, 534, 535, 538)
"""RFC 4954's. They judge the host's settings and not the mail, which waits for a correction."""


def deliver(settings: Smtp, to: str, mail: bytes) -> None:
    """Raises `Undelivered`. A server's words may quote the address, so only its code is kept."""
    try:
        with closing(_connect(settings)) as server:
            if settings.security == "starttls":
                server.starttls(context=_tls(settings))
            if settings.user:
                _log_in(server, settings.user, settings.password)
            server.sendmail(settings.sender, [to], mail)
            with suppress(OSError):  # The mail has been taken.
                server.wait_for(QUIT_SECONDS)
                server.quit()
    except smtplib.SMTPRecipientsRefused as error:
        ((code, _),) = error.recipients.values()
        raise _refused(code, "for the recipient", "address") from None
    except smtplib.SMTPResponseException as error:
        raise _refused(error.smtp_code, f"({type(error).__name__})", "mail") from None
    except OSError as error:
        raise Undelivered(f"{type(error).__name__}: {error}") from None
    except ValueError as error:  # Its words quote what could not be encoded or decoded.
        raise Undelivered(type(error).__name__) from None


class _Client(smtplib.SMTP):
    _reply_seconds: float | None = None

    def wait_for(self, seconds: float) -> None:
        self._reply_seconds = seconds

    def getreply(self) -> tuple[int, bytes]:
        if self.sock:
            self.sock.settimeout(self._reply_seconds or REPLY_SECONDS)
        return super().getreply()

    def data(self, msg: object) -> tuple[int, bytes]:
        assert isinstance(msg, bytes)
        self.wait_for(ACCEPT_SECONDS)
        return super().data(msg)

    def rset(self) -> tuple[int, bytes]:
        """It follows a refusal, which is known already."""
        self.wait_for(QUIT_SECONDS)
        return super().rset()


class _TlsClient(_Client, smtplib.SMTP_SSL):
    pass


def _connect(settings: Smtp) -> _Client:
    address = settings.host, settings.port, settings.sender.rpartition("@")[2]
    if settings.security == "tls":
        return _TlsClient(*address, timeout=CONNECT_SECONDS, context=_tls(settings))
    return _Client(*address, timeout=CONNECT_SECONDS)


def _tls(settings: Smtp) -> ssl.SSLContext:
    return ssl.create_default_context(cafile=settings.ca_file)


def _log_in(server: smtplib.SMTP, user: str, password: str) -> None:
    """In UTF-8, as RFC 4616 has it. smtplib's own `login` can send only ASCII."""
    server.ehlo_or_helo_if_needed()
    offered = server.esmtp_features.get("auth", "").upper().split()
    name, secret = (each.encode(errors="surrogateescape") for each in (user, password))

    def respond(response: bytes) -> int:
        return server.docmd(b64encode(response).decode())[0]

    mechanism = next((each for each in ("PLAIN", "LOGIN", "CRAM-MD5") if each in offered), None)
    if not mechanism:
        raise smtplib.SMTPNotSupportedError("the server offers none of PLAIN, LOGIN and CRAM-MD5")
    code, challenge = server.docmd("AUTH", mechanism)
    if code == 334 and mechanism == "PLAIN":
        code = respond(b"\0".join([b"", name, secret]))
    elif code == 334 and mechanism == "CRAM-MD5":
        digest = hmac.new(secret, b64decode(challenge), "md5").hexdigest()
        code = respond(name + b" " + digest.encode())
    elif code == 334 and (code := respond(name)) == 334:
        code = respond(secret)
    if code not in (235, 503):  # 503: the server counts us as logged in already.
        raise smtplib.SMTPAuthenticationError(code, b"")


def _refused(code: int, step: str, what: str) -> Undelivered:
    if code in _LOGIN_REFUSALS:
        why = f"SMTP {code}: check the user, password and security under notices.smtp"
        return Undelivered(why, retry_after=LOGIN_RETRY_SECONDS)
    return Undelivered(f"SMTP {code} {step}", refusal=what if code >= 500 else "")
