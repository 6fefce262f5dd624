"""Mail from a club has its name and its logo."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor

from frivolity.config.notices import Smtp
from frivolity.config.web import ClubSettings
from frivolity.notices.letterhead import Letterhead
from frivolity.notices.mail import Mailer
from tests.web.mail import MailServer

URL = "https://games.example.org"


@pytest.mark.parametrize("name", ['Kings, "Queens" <b>', "Schachfreunde Köln <b> " * 3 + "e. V."])
@ensureDeferred
async def test_the_name_stays_text(name, tmp_path):
    head = Letterhead(ClubSettings(name, tmp_path / "logo.png"), URL)
    with MailServer() as server:
        mailer = Mailer(Smtp(**server.settings), reactor, head)
        await mailer.send("a@example.org", "Hello", f"<i> {URL}/reset#a-b_ https://other.example/")
        (mail,) = server.inbox
    (sender,) = mail["From"].addresses
    assert sender.display_name.replace(" ", "") == name.replace(" ", "")
    assert sender.addr_spec == server.settings["sender"]
    assert mail.get_body(["plain"]).get_content().strip().endswith(name)
    html = mail.get_body(["html"]).get_content()
    assert f'src="{URL}/logo"' in html and f'href="{URL}/reset#a-b_"' in html
    assert html.count("href") == 1 and "<b>" not in html and "<i>" not in html


@ensureDeferred
async def test_a_line_break_in_a_translated_subject_is_a_space():
    with MailServer() as server:
        mailer = Mailer(Smtp(**server.settings), reactor)
        await mailer.send("a@example.org", "Grüße\r\nBcc: b@example.org\n", "Hallo")
        (mail,) = server.inbox
    assert (mail["Subject"], mail["Bcc"]) == ("Grüße Bcc: b@example.org", None)
