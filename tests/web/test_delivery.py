"""What is said to mail servers, and what their answers and those of webhooks mean."""

import hmac
import smtplib
import ssl

import pytest
from aiosmtpd.smtp import AuthResult
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.web.http_headers import Headers

from frivolity.config.notices import Smtp
from frivolity.notices import posting
from frivolity.notices.errors import Undelivered
from frivolity.notices.mail import Mailer
from tests.web.mail import MailServer

TO = "ann@example.org"
NOW = 784111777
"""Sun, 06 Nov 1994 08:49:37 GMT."""


def mailer(server, **settings):
    return Mailer(Smtp(**server.settings | settings), reactor)


@pytest.fixture
def tls(prosody):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(prosody.folder.path / "identity.pem")
    login = {"user": "me", "password": "pässword"}
    return context, {"host": "localhost", "ca_file": prosody.certificate, **login}


@ensureDeferred
async def test_each_reply_is_waited_for_as_long_as_rfc_5321_asks(monkeypatch):
    waits, getreply = [], smtplib.SMTP.getreply

    def timed(client):
        seconds, reply = client.sock.gettimeout(), getreply(client)
        waits.append((reply[0], seconds))
        return reply

    with MailServer() as server:
        monkeypatch.setattr(smtplib.SMTP, "getreply", timed)
        await mailer(server).send(TO, "Hello", "Hello")
    least = [(220, 300), (250, 300), (250, 300), (250, 300), (354, 180), (250, 600), (221, 0)]
    for (code, seconds), (expected, minimum) in zip(waits, least, strict=True):
        assert code == expected and seconds >= minimum


@pytest.mark.parametrize("step", ["MAIL", "RCPT", "DATA"])
@ensureDeferred
async def test_a_5xx_at_any_step_is_final_and_a_4xx_is_not(step):
    answers = ["554 for ann", "550 for ann", "552 for ann", "451 for ann", "421 for ann"]

    async def refuse(server, session, envelope, address=None, options=None):
        return answers[0]

    server = MailServer()
    setattr(server, f"handle_{step}", refuse)
    with server:
        while answers:
            with pytest.raises(Undelivered, match=answers[0][:3]) as caught:
                await mailer(server).send(TO, "Hello", "Hello")
            assert bool(caught.value.refusal) == answers.pop(0).startswith("5")
            assert "ann" not in str(caught.value)


@ensureDeferred
async def test_a_refused_login_keeps_the_mail_for_later_and_names_the_setting(tls):
    context, settings = tls

    def refuse(*_):
        return AuthResult(success=False, handled=False)

    with (
        MailServer(tls_context=context, authenticator=refuse) as server,
        pytest.raises(Undelivered, match=r"535: .*password.*notices\.smtp$") as caught,
    ):
        await mailer(server, security="starttls", **settings).send(TO, "Hello", "Hello")
    assert (caught.value.refusal, caught.value.retry_after) == ("", 3600)


@ensureDeferred
async def test_a_server_with_only_cram_md5_is_logged_in_to_over_implicit_tls(tls):
    (context, settings), responses = tls, []

    class Server(MailServer):
        async def auth_CRAM__MD5(self, session, _):
            responses.append(await session.challenge_auth(b"<1@test>"))
            return AuthResult(success=True)

    options = {"auth_require_tls": False, "auth_exclude_mechanism": ["PLAIN", "LOGIN"]}
    with Server(ssl_context=context, **options) as server:
        await mailer(server, security="tls", **settings).send(TO, "Hello", "Hello")
    digest = hmac.new("pässword".encode(), b"<1@test>", "md5").hexdigest()
    assert (responses, len(server.inbox)) == ([f"me {digest}".encode()], 1)


@ensureDeferred
async def test_no_encoded_line_is_over_76_characters_and_no_link_is_broken():
    subject, link = "Échecs à quatre " * 9 + "€", f"http://localhost/{'x' * 100}"
    with MailServer() as server:
        await mailer(server).send(TO, subject, f"{subject} {link}\n.\n", link)
    (mail,), lines = server.inbox, server.raw[0].decode("ascii").split("\r\n")
    assert [each for each in lines if len(each) > 76] == [f"List-Unsubscribe: <{link}>"]
    assert mail["Subject"] == subject
    assert mail.get_content().splitlines()[:2] == [f"{subject} {link}", "."]


@pytest.mark.parametrize(
    ("value", "sent", "seconds"),
    [
        (b"120", b"", 120),
        (b"Sun, 06 Nov 1994 08:51:37 GMT", b"", 120),
        (b"Sunday, 06-Nov-94 08:51:37 GMT", b"", 120),
        (b"Sun Nov  6 08:51:37 1994", b"", 120),
        (b"Sun, 06 Nov 1994 08:51:37 GMT", b"Sun, 06 Nov 1994 08:50:37 GMT", 60),
        (b"Sun, 06 Nov 1994 08:00:00 GMT", b"", 0),
        (b"9" * 5000, b"", 86400),
        (b"Fri, 31 Dec 9999 23:59:59 GMT", b"", 86400),
        *((junk, b"x", 0) for junk in (b"", b"-5", b"nan", b"\xb2", b"1 Nov 99999999999 00:00")),
    ],
    ids=lambda each: str(each)[:20],
)
def test_retry_after_is_read_in_each_form_and_bounded(value, sent, seconds):
    assert posting.retry_after(Headers({b"Retry-After": [value], b"Date": [sent]}), NOW) == seconds
