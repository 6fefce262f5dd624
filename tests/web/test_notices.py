"""Notices by email and webhook, to real servers on loopback; and resetting a password by email."""

import json
import ssl
import subprocess
import threading
import time
from contextlib import nullcontext
from email.utils import formatdate
from urllib.parse import urlsplit

import pytest
import yaml
from aiosmtpd.smtp import AuthResult
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import formatEvent, globalLogPublisher

from frivolity.config.notices import Smtp
from frivolity.notices import channels, posting, sender
from frivolity.notices.errors import Undelivered
from frivolity.notices.mail import Mailer
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.site.operations import Rate
from tests.web.caller import Website
from tests.web.mail import HookServer, MailServer, link_in
from tests.wire.guest import Guest, until
from tests.wire.world import PASSWORD

ADDRESS = "Ann@example.org"


def is_smtp_idle():
    return all(each.name != "smtp" for each in threading.enumerate())


class Site(Website):
    """Ann is a member, and each of her turns is a notice."""

    def __init__(self, world, mail, hooks, also=""):
        super().__init__(world, {}, also)
        self.mail, self.hooks = mail, hooks
        notices = {"delay": 0, "smtp": mail.settings, "webhook_hosts": [hooks.url]}
        settings = yaml.safe_load(self.path.read_text()) | {"notices": notices}
        self.path.write_text(yaml.safe_dump(settings))

    async def start(self):
        self.host = await self._world.run_host(self.path)

    async def next_mail(self):
        await until(lambda: self.mail.inbox)
        return self.mail.inbox.pop(0)

    async def restart(self):
        self.hang_up()
        await self.host.stopService()
        await until(is_smtp_idle)
        await self.start()

    async def next_link(self):
        return urlsplit(link_in(await self.next_mail())).path

    async def confirm(self, form=b"notices=on"):
        await self.ann.ok("set_email", address=ADDRESS, password=PASSWORD)
        assert (await self.fetch(await self.next_link(), form)).code == 200

    async def rows(self, query, *values):
        return await self.host.store.run(lambda store: store._run(query, values).fetchall())

    async def until_rows(self, are_right, query, *values):
        for _ in range(3000):
            if are_right(await self.rows(query, *values)):
                return
            await deferLater(reactor, 0.02)
        raise AssertionError(f"{query}: {await self.rows(query, *values)}")

    async def make_it_her_turn(self):
        ann, bob = await self.seated(self.ann), await self.tab()
        await ann.ok("call", method="frivolity.set_terms", args=[{"per_move": 86400}])
        await bob.join(ann.table)
        await bob.ok("call", method="volity.sit", args=[bob.me["jid"]])
        for tab in (ann, bob):
            await tab.ok("call", method="volity.ready", args=[])
        await until(lambda: ann.latest("table")["state"] == "active")
        return f"{self.url}/table/{ann.table}"

    async def settle(self, kind="turn"):
        """Wait until no notice of that kind is left to send."""
        query = "SELECT 1 FROM notices WHERE kind = ? AND due IS NOT NULL"
        await self.until_rows(lambda rows: not rows, query, kind)


@pytest.fixture
def site(world, monkeypatch):
    monkeypatch.setattr(sender, "GATHER_SECONDS", 0.05)
    monkeypatch.setattr(sender, "FIRST_RETRY", 0.05)
    with MailServer() as mail, HookServer() as hooks:
        sites = []

        async def start(also=""):
            sites.append(site := Site(world, mail, hooks, also))
            await site.start()
            site.ann = await site.joined("Ann")
            return site

        yield start
        sites[0].hang_up()


@ensureDeferred
async def test_mail_needs_a_confirmed_address_and_one_click_ends_it(site):
    site = await site()
    assert "wrong" in await site.ann.error(
        "set_email", address=ADDRESS, password="not the password"
    )
    assert "@" in await site.ann.error("set_email", address="ann\r\nBcc: eve", password=PASSWORD)
    await site.ann.ok("set_email", address=f" {ADDRESS} ", password=PASSWORD)
    path = urlsplit(link_in(await site.next_mail())).path
    assert (await site.fetch(path)).code == 200
    assert (await site.fetch(f"{path}x", b"notices=on")).code == 404
    assert "Confirm" in await site.ann.error("notify_by_email", is_on=True)
    assert (await site.fetch(path, b"notices=on")).code == 200

    link = await site.make_it_her_turn()
    mail = await site.next_mail()
    assert (mail["To"], mail["Subject"]) == (ADDRESS, "It is your turn in Tic-tac-toe")
    assert (link_in(mail), mail["List-Unsubscribe-Post"]) == (link, "List-Unsubscribe=One-Click")
    path = urlsplit(dict(mail.raw_items())["List-Unsubscribe"].strip("<>")).path
    await site.fetch(path)
    assert (await site.ann.ok("notices"))["email_notices"]
    assert (await site.fetch(path, b"List-Unsubscribe=One-Click")).code == 200
    await site.make_it_her_turn()
    await site.settle()
    assert site.mail.inbox == []


@ensureDeferred
async def test_mail_is_tried_again_across_a_restart_but_not_to_a_dead_address(site):
    site = await site()
    await site.confirm()
    site.mail.refusals += ["550 no such user"]
    await site.make_it_her_turn()
    await site.settle()
    assert site.mail.refusals == site.mail.inbox == []

    site.mail.refusals += ["451 later"] * 1000
    links = [await site.make_it_her_turn() for _ in range(2)]
    await until(lambda: len(site.mail.refusals) < 999)
    site.hang_up()
    await site.host.stopService()
    await until(is_smtp_idle)
    site.mail.refusals.clear()
    await site.start()
    await site.settle()
    (mail,) = site.mail.inbox
    assert [mail.get_content().count(link) for link in links] == [1, 1]


@ensureDeferred
async def test_a_confirmed_address_resets_a_password_and_goes_with_its_member(site):
    site = await site()
    stranger = await site.tab()
    await site.confirm()
    for address in ["nobody@example.org", *["ann@EXAMPLE.org"] * 5]:
        assert await stranger.ok("forgot_password", address=address) is None
    await until(lambda: len(site.mail.inbox) >= 3 and is_smtp_idle())
    assert [each["To"] for each in site.mail.inbox] == [ADDRESS] * 3
    assert (await site.ann.ok("my_data"))["notices"]["email"] == ADDRESS
    tokens = [urlsplit(link_in(each)).fragment for each in site.mail.inbox]
    tries = [await site.post("reset-password", token=x, password="another one") for x in tokens]
    (reset,) = [each for each in tries if each.code == 200]

    cookie = reset.headers["set-cookie"]
    assert (await site.post("delete-membership", cookie, password="another one")).code == 200
    assert await site.rows("SELECT * FROM channels") == []
    assert "Join" in await stranger.error("notify_by_webhook", url=site.hooks.url)


@pytest.mark.sqlite
@ensureDeferred
async def test_no_file_keeps_a_deleted_members_name_password_hash_or_address(site):
    site = await site()
    await site.confirm()
    guest = await site.tab()
    await guest.ok("rename", name="Zebedee")
    await site.ann.ok("set_email", address="", password=PASSWORD)
    await site.confirm()
    zebedee = await site.joined("Zebedee", guest)

    def kept():
        """By another process: closing a file here would drop SQLite's locks on it."""
        command = ["grep", "-rahoiE", f"zebedee|{ADDRESS}|argon2", site.host.config.state_dir]
        return set(subprocess.run(command, capture_output=True).stdout.lower().split())

    assert len(kept()) == 3
    for cookie in (zebedee.cookie, site.ann.cookie):
        assert (await site.post("delete-membership", cookie, password=PASSWORD)).code == 200
    await until(lambda: not kept())


@ensureDeferred
async def test_a_reset_link_ends_when_its_address_is_taken_away(site):
    site = await site()
    await site.ann.ok("set_email", address="ann@bücher.example.org", password=PASSWORD)
    await site.fetch(urlsplit(link_in(await site.next_mail())).path, b"notices=on")
    for address in ("not an address", "ann@bücher.example.org"):
        await site.ann.ok("forgot_password", address=address)
    token = urlsplit(link_in(await site.next_mail())).fragment
    await site.ann.ok("set_email", address="", password=PASSWORD)
    assert "expired" in (await site.post("reset-password", token=token, password="x" * 8)).text


@ensureDeferred
async def test_an_address_is_not_kept_for_a_member_who_was_deleted_meanwhile(site, monkeypatch):
    site, sending, mails = await site(), Deferred(), []
    monkeypatch.setattr(site.host._channels.mailer, "send", lambda *x: mails.append(x) or sending)
    site.ann.sendMessage(
        json.dumps([0, "set_email", {"address": ADDRESS, "password": PASSWORD}]).encode()
    )
    await until(lambda: mails)
    assert (await site.post("delete-membership", site.ann.cookie, password=PASSWORD)).code == 200
    sending.callback(None)
    assert await site.rows("SELECT * FROM channels") == []


@ensureDeferred
async def test_new_members_get_a_network_address_no_more_mail_to_strangers(site):
    site = await site()
    site.app.limits.buckets[Rate.MAIL, 1].amount = 1
    await site.ann.ok("set_email", address=ADDRESS, password=PASSWORD)
    bob = await site.joined("Bob")
    assert "Too many email addresses" in await bob.error(
        "set_email", address="b@example.org", password=PASSWORD
    )
    await site.ann.ok("set_email", address="", password=PASSWORD)
    assert len(site.mail.inbox) == 1


@ensureDeferred
async def test_a_challenges_mail_shows_its_terms(site):
    site = await site()
    await site.confirm()
    bob, terms = await site.joined("Bob"), {"per_move": 86400, "rated": True}
    table = await bob.ok("challenge", parlor=site.parlor, who="Ann", terms=terms)
    mail = await site.next_mail()
    assert mail["Subject"] == "You are challenged to Tic-tac-toe"
    link, shown = mail.get_content().splitlines()[:2]
    assert link.endswith(f"{site.url}/table/{table}")
    assert shown.startswith("Terms: 1 day for each move; rated.")


@ensureDeferred
async def test_mail_and_webhooks_are_in_their_members_language(site):
    site = await site(also="fourinarow")
    await site.ann.ok("set_language", language="de")
    await site.confirm()
    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    site.parlor = next(each for each in site.app.parlors.running() if each != site.parlor)
    await site.make_it_her_turn()
    mail = await site.next_mail()
    assert mail["Subject"] == "Du bist am Zug: Vier in einer Reihe"
    assert "Abbestellen: http" in mail.get_content()
    ((_, posted),) = await until(lambda: site.hooks.posts)
    assert posted["text"].startswith(mail["Subject"])
    assert posted["notices"][0]["game"] == "Four in a Row"


@pytest.mark.parametrize("standing", ["blocked", "muted"])
@ensureDeferred
async def test_an_unwanted_xmpp_clients_challenge_is_not_told_or_listed(site, world, standing):
    site = await site()
    pest, friend = await world.player(), await world.player()
    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    if standing == "blocked":
        await site.ann.ok("block", account=pest.jid, is_blocked=True)
    else:
        await site.command("mute", pest.jid)
        await until(lambda: site.app.people.is_muted(pest.jid))
    for player in (pest, friend):
        room = await player.ask(site.app.parlors.jid_of(site.parlor), "volity.new_table")
        guest = await Guest.join(player, room)
        await guest.ask("volity.sit", player.jid, "x")
        with pytest.raises(Fault, match="cannot be asked") if player is pest else nullcontext():
            await guest.ask("frivolity.reserve", "o", site.ann.me["account"])
        await site.settle("challenge")
    told = [each["link"] for _, body in site.hooks.posts for each in body["notices"]]
    assert told == [f"{site.url}/table/{jids.table_id(room)}"]
    assert [x["id"] for x in (await site.ann.ok("my_games"))["items"]] == [jids.table_id(room)]


@pytest.mark.parametrize("excluded", ["PLAIN", "LOGIN"])
@ensureDeferred
async def test_any_password_goes_only_to_a_server_with_a_trusted_certificate(prosody, excluded):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(prosody.folder.path / "identity.pem")
    logins = []

    def check(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    options = {"authenticator": check, "auth_exclude_mechanism": [excluded]}
    with MailServer(tls_context=tls, require_starttls=True, **options) as server:
        settings = Smtp("localhost", "games@example.org", server.port, user="mé", password="wörd")
        with pytest.raises(Undelivered, match="CERTIFICATE_VERIFY_FAILED"):
            await Mailer(settings, reactor).send(ADDRESS, "Hello", "Grüße")
        settings.ca_file = prosody.certificate
        await Mailer(settings, reactor).send(ADDRESS, "Hello", "Grüße")
    assert logins == [("mé".encode(), "wörd".encode())]
    assert [each.get_content().strip() for each in server.inbox] == ["Grüße"]


@ensureDeferred
async def test_a_webhook_is_tried_again_after_errors_silence_and_a_restart(site, monkeypatch):
    monkeypatch.setattr(posting, "TIMEOUT", 1)
    site = await site()
    site.hooks.answers += ["silence", 429, *[500] * 1000]
    await site.ann.ok("notify_by_webhook", url=f" {site.hooks.url.upper()}/é?key=1#x")
    link = await site.make_it_her_turn()
    await until(lambda: len(site.hooks.posts) >= 3)
    site.hang_up()
    await site.host.stopService()
    monkeypatch.setattr(posting, "TIMEOUT", 30)
    site.hooks.answers[:] = ["endless"]
    await site.start()
    await site.settle()
    await until(lambda: "hung up" in site.hooks.posts)
    path, body = site.hooks.posts[0]
    assert path == "/%C3%A9?key=1"
    assert len(set(site.hooks.keys)) == 1 and site.hooks.keys[0]
    assert body["notices"] == [{"kind": "turn", "game": "Tic-tac-toe", "link": link}]


@ensureDeferred
async def test_a_webhook_reaches_only_a_listed_host(site):
    site = await site()
    with HookServer() as unlisted:
        listed, other = (urlsplit(each.url).netloc for each in (site.hooks, unlisted))
        for url in (
            unlisted.url,
            f"http://{listed}@{other}/",
            f"https://{listed}/",
            "x",
            "http://[",
        ):
            assert "begins" in await site.ann.error("notify_by_webhook", url=url)
        site.hooks.answers, site.hooks.elsewhere = [307], unlisted.url
        await site.ann.ok("notify_by_webhook", url=site.hooks.url)
        await site.make_it_her_turn()
        await site.settle()
        assert (len(site.hooks.posts), unlisted.posts) == (1, [])


@pytest.fixture
def logged():
    lines = []

    def observe(event):
        lines.append(formatEvent(event))

    globalLogPublisher.addObserver(observe)
    yield lines
    globalLogPublisher.removeObserver(observe)


@ensureDeferred
async def test_a_mail_keeps_its_id_across_tries_and_a_restart(site):
    site = await site()
    await site.confirm()
    site.mail.verdicts += ["451 later"] * 1000
    await site.make_it_her_turn()
    await until(lambda: len(site.mail.inbox) >= 2)
    await site.restart()
    site.mail.verdicts.clear()
    await site.settle()
    assert len(site.mail.inbox) >= 3
    assert len({each["Message-ID"] for each in site.mail.inbox}) == 1
    site.ann = await site.tab(site.ann.cookie)
    await site.make_it_her_turn()
    await until(lambda: len({each["Message-ID"] for each in site.mail.inbox}) == 2)


@ensureDeferred
async def test_a_slow_mail_server_gets_one_copy_and_delays_no_webhook(site, monkeypatch):
    monkeypatch.setattr(sender, "STOP_SECONDS", 60)
    site = await site()
    await site.confirm()
    site.mail.may_answer.clear()
    await site.make_it_her_turn()
    await until(lambda: site.mail.inbox)
    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    await until(lambda: site.hooks.posts)
    restarted = Deferred.fromCoroutine(site.restart())
    await deferLater(reactor, 0.2, site.mail.may_answer.set)
    await restarted
    await site.settle()
    assert len(site.mail.inbox) == 1


@ensureDeferred
async def test_a_mail_refused_for_good_is_not_tried_again_and_its_member_sees_that(site):
    site = await site()
    await site.confirm()
    site.mail.verdicts += ["554 spam"]
    await site.make_it_her_turn()
    await site.settle()
    assert len(site.mail.inbox) == 1
    assert (await site.ann.ok("notices"))["troubles"] == {"email": "mail"}
    await site.make_it_her_turn()
    await site.settle()
    assert (await site.ann.ok("notices"))["troubles"] == {}


@ensureDeferred
async def test_a_refused_link_is_explained_and_logged_and_costs_nothing(site, logged):
    site = await site()
    await site.confirm()
    await site.ann.ok("set_email", address="next@example.org", password=PASSWORD)
    link, before = await site.next_link(), await site.ann.ok("notices")
    for refusal, words in [("550 private", "spelling"), ("451 private", "again later")] * 2:
        site.mail.refusals.append(refusal)
        reply = await site.ann.ask("set_email", address="typo@example.org", password=PASSWORD)
        assert words in reply["problem"]["detail"] and reply["problem"]["code"] != "no_answer"
        assert (
            "private" not in reply["problem"]["detail"] and "SMTP" not in reply["problem"]["detail"]
        )
    assert await site.ann.ok("notices") == before
    assert sum("confirm an address was not sent: SMTP" in each for each in logged) == 4
    assert not any("private" in each or "typo" in each for each in logged)
    assert (await site.fetch(link, b"x")).code == 200
    await site.ann.ok("set_email", address="typo@example.org", password=PASSWORD)
    assert "Too many" in await site.ann.error(
        "set_email", address="fourth@example.org", password=PASSWORD
    )


@ensureDeferred
async def test_a_member_does_not_wait_for_a_slow_server_but_learns_its_answer(site, monkeypatch):
    monkeypatch.setattr(channels, "VERDICT_SECONDS", 0.05)
    site = await site()
    site.mail.may_answer.clear()
    site.mail.verdicts += ["554 spam"]
    await site.ann.ok("set_email", address=ADDRESS, password=PASSWORD)
    site.mail.may_answer.set()
    await site.until_rows(bool, "SELECT 1 FROM channels WHERE trouble <> ''")
    assert (await site.ann.ok("notices"))["troubles"] == {"new_email": "mail"}


@ensureDeferred
async def test_an_address_works_until_the_next_is_confirmed(site):
    site = await site()
    await site.confirm()
    working = await site.ann.ok("notices")
    await site.ann.ok("set_email", address=ADDRESS, password=PASSWORD)
    assert (await site.ann.ok("notices"), site.mail.inbox) == (working, [])

    await site.ann.ok("set_email", address="typo@example.org", password=PASSWORD)
    mistyped = await site.next_link()
    assert await site.ann.ok("notices") == working | {"new_email": "typo@example.org"}
    link = await site.make_it_her_turn()
    assert (await site.next_mail())["To"] == ADDRESS
    await site.ann.ok("set_email", address=ADDRESS, password=PASSWORD)
    assert (await site.fetch(mistyped, b"x")).code == 404

    await site.ann.ok("set_email", address="next@example.org", password=PASSWORD)
    path = await site.next_link()
    await site.ann.ok("forgot_password", address=ADDRESS)
    token = urlsplit(link_in(await site.next_mail())).fragment
    assert (await site.fetch(path, b"notices=on")).code == 200
    assert await site.ann.ok("notices") == working | {"email": "next@example.org"}
    assert "expired" in (await site.post("reset-password", token=token, password="x" * 8)).text
    mail = await site.next_mail()
    assert (mail["To"], link_in(mail)) == ("next@example.org", link)


@ensureDeferred
async def test_turning_mail_on_brings_the_notice_that_holds(site):
    site = await site()
    await site.confirm(form=b"x")
    link = await site.make_it_her_turn()
    await site.ann.ok("notify_by_email", is_on=True)
    assert link_in(await site.next_mail()) == link


@pytest.mark.parametrize("answer", [404, 410])
@ensureDeferred
async def test_a_webhook_that_is_gone_is_turned_off_and_its_owner_told(site, answer):
    site = await site()
    await site.confirm()
    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    site.hooks.answers += [answer]
    await site.make_it_her_turn()
    told = f"it has been turned off. {site.url}/settings"
    await until(lambda: any(told in each.get_content() for each in site.mail.inbox))
    assert (await site.ann.ok("notices"))["troubles"] == {"webhook": str(answer)}
    await site.make_it_her_turn()
    await site.settle()
    assert len(site.hooks.posts) == 1

    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    await until(lambda: sum(len(body["notices"]) for _, body in site.hooks.posts) == 3)
    assert (await site.ann.ok("notices"))["troubles"] == {}


@pytest.mark.parametrize("is_date", [False, True])
@ensureDeferred
async def test_retry_after_holds_back_later_notices_too_across_a_restart(site, is_date):
    site = await site()
    site.hooks.answers += [429]
    site.hooks.retry_after = formatdate(time.time() + 7200, usegmt=True) if is_date else "7200"
    await site.ann.ok("notify_by_webhook", url=site.hooks.url)
    waiting = "SELECT 1 FROM notices WHERE kind = 'turn' AND due BETWEEN 6000 AND 8000"
    await site.make_it_her_turn()
    await site.until_rows(bool, waiting)
    await site.restart()
    site.ann = await site.tab(site.ann.cookie)
    await site.make_it_her_turn()
    await site.until_rows(lambda rows: len(rows) == 2, waiting)
    assert len(site.hooks.posts) == 1


@ensureDeferred
async def test_turns_that_come_together_in_several_games_make_one_mail(site):
    site = await site(also="fourinarow")
    await site.confirm()
    settings = site.host._channels.settings
    settings.delay = 3600
    links = []
    for parlor in [*site.app.parlors.running(), site.parlor]:
        site.parlor = parlor
        links.append(await site.make_it_her_turn())
    await site.host.store.run(
        lambda store: store._run(
            "UPDATE notices SET due = due - 3600 WHERE kind = 'turn' AND table_id = ?",
            (site.ann.table,),
        )
    )
    for each in site.host._channels.senders:
        each._wake()
    mail = await site.next_mail()
    assert mail["Subject"] == "News of your games"
    assert all(link in mail.get_content() for link in links)
    await site.settle()
    assert not site.mail.inbox
