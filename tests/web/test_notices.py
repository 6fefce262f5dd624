"""Notices by email and webhook, to real servers on loopback; and resetting a password by email."""

import json
import ssl
from urllib.parse import urlsplit

import pytest
import yaml
from aiosmtpd.smtp import AuthResult
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred

from frivolity.config.notices import Smtp
from frivolity.notices import sender, webhooks
from frivolity.notices.errors import Undelivered
from frivolity.notices.mail import Mailer
from frivolity.protocol import jids
from tests.web.caller import Website
from tests.web.mail import HookServer, MailServer, link_in
from tests.wire.guest import Guest, until
from tests.wire.world import PASSWORD

ADDRESS = "Ann@example.org"


class Site(Website):
    """Ann is a member, and each of her turns is a notice."""

    def __init__(self, world, mail, hooks):
        super().__init__(world, {})
        self.mail, self.hooks = mail, hooks
        notices = {"delay": 0, "smtp": mail.settings, "webhook_hosts": [hooks.url]}
        settings = yaml.safe_load(self.path.read_text()) | {"notices": notices}
        self.path.write_text(yaml.safe_dump(settings))

    async def start(self):
        self.host = await self._world.run_host(self.path)

    async def next_mail(self):
        await until(lambda: self.mail.inbox)
        return self.mail.inbox.pop(0)

    async def confirm(self):
        await self.ann.ok("set_email", ADDRESS, PASSWORD)
        path = urlsplit(link_in(await self.next_mail())).path
        assert (await self.fetch(path, b"notices=on")).code == 200

    async def make_it_her_turn(self):
        ann, bob = await self.seated(self.ann), await self.tab()
        await ann.ok("call", "frivolity.set_terms", [{"per_move": 86400}])
        await bob.join(ann.table)
        await bob.ok("call", "volity.sit", [bob.me["jid"]])
        for tab in (ann, bob):
            await tab.ok("call", "volity.ready", [])
        await until(lambda: ann.latest("table")["state"] == "active")
        return f"{self.url}/table/{ann.table}"

    async def settle(self, kind="turn"):
        """Wait until no notice of that kind is left to send."""
        query = "SELECT 1 FROM notices WHERE kind = ? AND due IS NOT NULL"
        await until(lambda: not self.host.store._store._run(query, [kind]).fetchall())


@pytest.fixture
def site(world, monkeypatch):
    monkeypatch.setattr(sender, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(sender, "FIRST_RETRY", 0.05)
    with MailServer() as mail, HookServer() as hooks:
        sites = []

        async def start():
            sites.append(site := Site(world, mail, hooks))
            await site.start()
            site.ann = await site.joined("Ann")
            return site

        yield start
        sites[0].hang_up()


@ensureDeferred
async def test_mail_needs_a_confirmed_address_and_one_click_ends_it(site):
    site = await site()
    assert "wrong" in await site.ann.error("set_email", ADDRESS, "not the password")
    assert "@" in await site.ann.error("set_email", "ann\r\nBcc: eve", PASSWORD)
    await site.ann.ok("set_email", f" {ADDRESS} ", PASSWORD)
    path = urlsplit(link_in(await site.next_mail())).path
    assert (await site.fetch(path)).code == 200
    assert (await site.fetch(f"{path}x", b"notices=on")).code == 404
    assert "Confirm" in await site.ann.error("notify_by_email", True)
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
    await until(lambda: not reactor.getThreadPool().working)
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
        assert await stranger.ok("forgot_password", address) is None
    await until(lambda: len(site.mail.inbox) >= 3 and not reactor.getThreadPool().working)
    assert [each["To"] for each in site.mail.inbox] == [ADDRESS] * 3
    assert (await site.ann.ok("my_data"))["notices"]["email"] == ADDRESS
    tokens = [urlsplit(link_in(each)).fragment for each in site.mail.inbox]
    tries = [await site.post("reset-password", token=x, password="another one") for x in tokens]
    (reset,) = [each for each in tries if each.code == 200]

    cookie = reset.headers["set-cookie"]
    assert (await site.post("delete-membership", cookie, password="another one")).code == 200
    assert site.host.store._store._run("SELECT * FROM channels").fetchall() == []
    assert "Join" in await stranger.error("notify_by_webhook", site.hooks.url)


@ensureDeferred
async def test_a_reset_link_ends_when_its_address_is_taken_away(site):
    site = await site()
    await site.ann.ok("set_email", "ann@bücher.example.org", PASSWORD)
    await site.fetch(urlsplit(link_in(await site.next_mail())).path, b"notices=on")
    for address in ("not an address", "ann@bücher.example.org"):
        await site.ann.ok("forgot_password", address)
    token = urlsplit(link_in(await site.next_mail())).fragment
    await site.ann.ok("set_email", "", PASSWORD)
    assert "expired" in (await site.post("reset-password", token=token, password="x" * 8)).text


@ensureDeferred
async def test_an_address_is_not_kept_for_a_member_who_was_deleted_meanwhile(site, monkeypatch):
    site, sending, mails = await site(), Deferred(), []
    monkeypatch.setattr(site.gateway.channels.mailer, "send", lambda *x: mails.append(x) or sending)
    site.ann.sendMessage(json.dumps([0, "set_email", ADDRESS, PASSWORD]).encode())
    await until(lambda: mails)
    assert (await site.post("delete-membership", site.ann.cookie, password=PASSWORD)).code == 200
    sending.callback(None)
    assert site.host.store._store._run("SELECT * FROM channels").fetchall() == []


@ensureDeferred
async def test_new_members_get_a_network_address_no_more_mail_to_strangers(site):
    site = await site()
    site.gateway.limits.mails.amount = 1
    await site.ann.ok("set_email", ADDRESS, PASSWORD)
    bob = await site.joined("Bob")
    assert "Too many email addresses" in await bob.error("set_email", "b@example.org", PASSWORD)
    await site.ann.ok("set_email", "", PASSWORD)
    assert len(site.mail.inbox) == 1


@pytest.mark.parametrize("standing", ["blocked", "muted"])
@ensureDeferred
async def test_an_unwanted_xmpp_clients_challenge_is_not_told_or_listed(site, world, standing):
    site = await site()
    pest, friend = await world.player(), await world.player()
    await site.ann.ok("notify_by_webhook", site.hooks.url)
    if standing == "blocked":
        await site.ann.ok("block", pest.jid, True)
    else:
        await site.command("mute", pest.jid)
        await until(lambda: site.gateway.club.is_muted(pest.jid))
    for player in (pest, friend):
        room = await player.ask(site.gateway.parlors.jid_of(site.parlor), "volity.new_table")
        guest = await Guest.join(player, room)
        await guest.ask("volity.sit", player.jid, "x")
        await guest.ask("frivolity.reserve", "o", site.ann.me["account"])
        await site.settle("challenge")
    told = [each["link"] for _, body in site.hooks.posts for each in body["notices"]]
    assert told == [f"{site.url}/table/{jids.table_id(room)}"]
    assert [x["id"] for x in (await site.ann.ok("my_games"))["tables"]] == [jids.table_id(room)]


@ensureDeferred
async def test_a_password_goes_only_to_a_server_with_a_trusted_certificate(prosody):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(prosody.folder.path / "identity.pem")
    logins = []

    def check(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    with MailServer(tls_context=tls, require_starttls=True, authenticator=check) as server:
        settings = Smtp("localhost", "games@example.org", server.port, user="me", password="word")
        with pytest.raises(Undelivered, match="CERTIFICATE_VERIFY_FAILED"):
            await Mailer(settings, reactor).send(ADDRESS, "Hello", "Grüße")
        settings.ca_file = prosody.certificate
        await Mailer(settings, reactor).send(ADDRESS, "Hello", "Grüße")
    assert logins == [(b"me", b"word")]
    assert [each.get_content().strip() for each in server.inbox] == ["Grüße"]


@ensureDeferred
async def test_a_webhook_is_tried_again_after_errors_silence_and_a_restart(site, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT", 1)
    site = await site()
    site.hooks.answers += ["silence", 429, *[500] * 1000]
    await site.ann.ok("notify_by_webhook", f" {site.hooks.url.upper()}/é?key=1#x")
    link = await site.make_it_her_turn()
    await until(lambda: len(site.hooks.posts) >= 3)
    site.hang_up()
    await site.host.stopService()
    monkeypatch.setattr(webhooks, "TIMEOUT", 30)
    site.hooks.answers[:] = ["endless"]
    await site.start()
    await site.settle()
    await until(lambda: "hung up" in site.hooks.posts)
    path, body = site.hooks.posts[0]
    assert path == "/%C3%A9?key=1"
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
            assert "begins" in await site.ann.error("notify_by_webhook", url)
        site.hooks.answers, site.hooks.elsewhere = [307], unlisted.url
        await site.ann.ok("notify_by_webhook", site.hooks.url)
        await site.make_it_her_turn()
        await site.settle()
        assert (len(site.hooks.posts), unlisted.posts) == (1, [])
