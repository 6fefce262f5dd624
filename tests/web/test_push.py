"""Web Push, to a service on loopback."""

import shutil

import pytest
import yaml
from pytest_twisted import ensureDeferred
from twisted.internet.task import Clock
from twisted.internet.threads import deferToThread

from frivolity.config.notices import NoticeSettings
from frivolity.notices import sender
from frivolity.notices.posting import Poster
from frivolity.protocol import jids
from frivolity.store.backup import back_up, restore
from frivolity.store.notices import PUSHES, NoticeRows
from frivolity.table.match import Match
from tests.web.caller import Website
from tests.web.push_service import PushService
from tests.web.test_tournaments import boards, call, create, eventually
from tests.wire.guest import until
from tests.wire.world import PASSWORD

LIVE = {"bank": 3600, "increment": 0}
TURN = "It is your turn in Tic-tac-toe."


class Site(Website):
    """Ann and Bob are members. `delay` is longer than any test."""

    def __init__(self, world, service, also):
        super().__init__(world, {}, also)
        self.service = service
        notices = {"delay": 3600, "push_hosts": [service.url]}
        settings = yaml.safe_load(self.path.read_text()) | {"notices": notices}
        self.path.write_text(yaml.safe_dump(settings))

    async def start(self):
        self.host = await self._world.run_host(self.path)
        parlors = {jids.bare(each.jid) for each in self.host.supervisor.parlors}
        await until(lambda: parlors <= self.app.parlors.directory._in_step)

    async def subscribe(self, tab):
        browser = self.service.subscribe((await tab.ok("push_state"))["key"])
        await tab.ok("start_push", **browser.subscription)
        await until(lambda: tab.me["account"] in self.host._channels.push.accounts)
        return browser

    async def another_device(self):
        return await self.tab((await self.sign_in("Ann")).headers["set-cookie"])

    async def begin(self, terms=LIVE, parlor=None):
        """A hidden table at which Ann moves first. Returns its path."""
        ann, bob = self.ann, self.bob
        self.table = await ann.ok("new_table", parlor=parlor or self.parlor)
        for tab in (ann, bob):
            await tab.join(self.table)
            await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
        await ann.ok("call", method="volity.show_table", args=[False])
        await ann.ok("call", method="frivolity.set_terms", args=[terms])
        for tab in (ann, bob):
            await tab.ok("call", method="volity.ready", args=[])
        await until(lambda: all(it.latest("table")["state"] == "active" for it in (ann, bob)))
        return f"/table/{self.table}"

    async def play(self, *cells):
        """Ann and Bob in turn, until nothing is left to send."""
        for tab, cell in zip((self.ann, self.bob), cells, strict=True):
            await until(lambda tab=tab: tab.latest("table")["moves"]["expected"])
            await tab.move("mark", cell)
        await self.settle()

    def rows(self, query):
        return self.host.store.run(lambda store: store._run(query).fetchall())

    def settle(self):
        query = "SELECT 1 FROM notices WHERE kind <> 'time' AND due IS NOT NULL"
        return eventually(lambda: self.rows(query), lambda rows: not rows)

    async def skip_to(self, kind):
        await self.rows(f"UPDATE notices SET due = -3600 WHERE kind = '{kind}' RETURNING 1")
        self.host.store.tell([PUSHES])

    async def endpoints(self):
        return (await self.ann.ok("my_data"))["notices"]["push_endpoints"]


async def heard(browser):
    await until(lambda: browser.posts)
    return await deferToThread(browser.read)


@pytest.fixture
def site(world, monkeypatch):
    monkeypatch.setattr(sender, "GATHER_SECONDS", 0.02)
    monkeypatch.setattr(sender, "FIRST_RETRY", 0.05)
    sites = []
    with PushService() as service:

        async def start(also=""):
            sites.append(site := Site(world, service, also))
            await site.start()
            site.ann, site.bob = await site.joined("Ann"), await site.joined("Bob")
            return site

        yield start
        sites[0].hang_up()
        assert service.strays == []


@ensureDeferred
async def test_a_live_turn_an_offer_and_little_time_come_at_once_in_the_members_language(site):
    site = await site(also="chess")
    phone = await site.subscribe(site.ann)
    path = await site.begin(parlor=jids.bare(site.host.config.parlors[1].jid))
    turn = await heard(phone)
    assert (turn["kind"], turn["title"]) == ("turn", "It is your turn in Chess.")
    assert (turn["path"], turn["waiting"]) == (path, 1)
    assert turn["ttl"] == pytest.approx(LIVE["bank"], abs=120)

    await site.ann.move("move_piece", "e2e4")
    await until(lambda: site.bob.latest("table")["moves"]["expected"])
    await site.bob.move("offer_draw")
    offer = await heard(phone)
    assert (offer["kind"], offer["waiting"], offer["topic"]) == ("offer", 0, turn["topic"])

    await site.ann.move("decline_draw")
    await until(lambda: site.bob.latest("table")["moves"]["expected"])
    await site.ann.ok("set_language", language="de")
    await site.bob.ok("call", method="game.move_piece", args=["e7e5"])
    assert (await heard(phone))["title"].startswith("Du bist am Zug")
    ((left,),) = await site.rows("SELECT expires - due FROM notices WHERE kind = 'time'")
    assert left == pytest.approx(60)
    await site.skip_to("time")
    assert (await heard(phone))["kind"] == "time"


@ensureDeferred
async def test_a_challenge_and_a_round_reach_a_member_whose_page_is_open(site):
    site = await site()
    phones = {"Ann": await site.subscribe(site.ann), "Bob": await site.subscribe(site.bob)}
    table = await site.bob.ok("challenge", parlor=site.parlor, who=["Ann"], terms=LIVE)
    it = await heard(phones["Ann"])
    assert (it["title"], it["path"]) == ("You are challenged to Tic-tac-toe.", f"/table/{table}")
    assert (it["kind"], it["ttl"]) == ("challenge", 600) and it["body"]

    event = await create(site, phones)
    await call(site, "start_tournament", id=event)
    (board,) = await boards(site, event, 1)
    second = phones[list(board.seats.values())[1].name]
    while (it := await heard(second))["kind"] != "start":
        assert it["kind"] == "turn"
    assert it["path"] == f"/table/{board.table}"


@ensureDeferred
@pytest.mark.parametrize("terms", [LIVE, {}])
async def test_a_secret_turn_is_pushed_to_all_alike(site, monkeypatch, terms):
    monkeypatch.setattr(Match, "turn_is_secret", lambda match: True)
    site = await site()
    phones = [await site.subscribe(tab) for tab in (site.ann, site.bob)]
    await site.begin(terms)
    assert [(await heard(each))["kind"] for each in phones] == ["secret_turn"] * 2


@ensureDeferred
async def test_turning_push_on_brings_a_slow_turn_that_holds_and_then_the_games_end(site):
    site = await site()
    path = await site.begin({"per_move": 86400})
    await site.play(0, 4)
    phone = await site.subscribe(site.ann)
    assert (await heard(phone))["title"] == TURN
    await site.bob.ok("resign")
    it = await heard(phone)
    assert (it["kind"], it["path"]) == ("over", path)


@ensureDeferred
async def test_nothing_is_pushed_of_a_table_that_any_of_a_members_pages_shows(site):
    site = await site()
    phone, desk = await site.subscribe(site.ann), await site.another_device()
    await site.begin()
    await heard(phone)
    await desk.ok("showing", table_id=site.table)
    await site.play(0, 4)
    assert phone.posts == []
    await desk.ok("showing", table_id="another")
    await site.play(1, 2)
    assert (await heard(phone))["title"] == TURN
    await desk.ok("showing", table_id=site.table)
    desk.dropConnection(abort=True)
    await until(lambda: not site.app.people.presence.tables_seen_by(site.ann.me["account"]))
    await site.play(6, 3)
    assert len(phone.posts) == 1


@ensureDeferred
async def test_each_device_fares_by_its_own_services_answer(site):
    site = await site()
    well, busy, moved, gone, unknown = browsers = [
        await site.subscribe(await site.another_device()) for _ in range(5)
    ]
    busy.answers, moved.answers, gone.answers, unknown.answers = [503], [307], [410], [404]
    await site.begin()
    await site.settle()
    assert [len(each.posts) for each in browsers] == [1, 2, 1, 1, 1]
    assert await site.endpoints() == sorted(each.endpoint for each in (well, busy, moved))


@ensureDeferred
async def test_a_notice_that_a_move_outdates_is_not_tried_again(site):
    site = await site()
    phone = await site.subscribe(site.ann)
    phone.answers = [503] * 100
    await site.begin()
    await until(lambda: phone.posts)
    await site.ann.move("mark", 0)
    assert await site.rows("SELECT kind FROM notices") == []


@ensureDeferred
async def test_a_subscription_ends_with_its_session_and_goes_with_its_member(site):
    site = await site()
    tablet, shared = await site.another_device(), await site.another_device()
    phone, signed_out, taken = [await site.subscribe(tab) for tab in (site.ann, tablet, shared)]
    await site.post("sign-out", tablet.cookie)
    await site.bob.ok("start_push", **taken.subscription)
    await site.bob.ok("stop_push")
    assert await site.endpoints() == [phone.endpoint]
    await site.begin()
    await site.settle()
    assert [len(each.posts) for each in (phone, signed_out, taken)] == [1, 0, 0]

    await site.rows("UPDATE sessions SET expires = 1 WHERE push_url <> '' RETURNING 1")
    await site.play(0, 4)
    assert len(phone.posts) == 1
    await site.post("delete-membership", shared.cookie, password=PASSWORD)
    assert await site.rows("SELECT 1 FROM sessions WHERE push_url <> ''") == []


@pytest.mark.sqlite
@ensureDeferred
async def test_the_key_and_the_devices_outlast_a_backup_and_a_restore(site, tmp_path_factory):
    site, copy = await site(), tmp_path_factory.mktemp("backup")
    phone, state_dir = await site.subscribe(site.ann), site.host.config.state_dir
    key = (await site.ann.ok("push_state"))["key"]
    await deferToThread(back_up, state_dir, copy)
    site.hang_up()
    await site.host.stopService()
    shutil.rmtree(state_dir)
    restore(copy, state_dir)
    await site.start()
    site.ann, site.bob = await site.tab(site.ann.cookie), await site.tab(site.bob.cookie)
    assert await site.ann.ok("push_state") == {"key": key, "endpoint": phone.endpoint}
    await site.begin()
    assert (await heard(phone))["title"] == TURN


@ensureDeferred
async def test_the_key_and_the_devices_outlast_a_restart(site):
    site = await site()
    phone = await site.subscribe(site.ann)
    site.hang_up()
    await site.host.stopService()
    await site.start()
    site.ann, site.bob = await site.tab(site.ann.cookie), await site.tab(site.bob.cookie)
    assert (await site.ann.ok("push_state"))["endpoint"] == phone.endpoint
    await site.begin()
    assert (await heard(phone))["title"] == TURN


@ensureDeferred
async def test_others_push_adds_nothing_to_a_live_move(site, monkeypatch):
    site = await site()
    await site.subscribe(await site.joined("Cy"))
    await site.begin()
    written = []
    monkeypatch.setattr(NoticeRows, "replace", lambda *args: written.append(args))
    await site.play(0, 4)
    assert written == []


@ensureDeferred
async def test_a_bad_subscription_is_refused(site):
    site = await site()
    good = site.service.subscribe("").subscription
    for change, code in [
        ({"endpoint": f"{site.url}/"}, "push_service_unlisted"),
        ({"endpoint": good["endpoint"] + "x" * 2000}, "push_service_unlisted"),
        ({"p256dh": "B" + "A" * 86}, "push_keys_invalid"),
        ({"p256dh": "ü"}, "push_keys_invalid"),
        ({"auth": "c2hvcnQ"}, "push_keys_invalid"),
    ]:
        assert (await site.ann.ask("start_push", **good | change))["problem"]["code"] == code
    assert await site.endpoints() == []


@pytest.mark.parametrize(
    ("url", "is_listed"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b", True),
        ("https://jmt17.google.com/fcm/send/a:b", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/a", True),
        ("https://web.push.apple.com/a", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=a%2Bb", True),
        ("http://web.push.apple.com/a", False),
        ("https://web.push.apple.com:8443/a", False),
        ("https://push.apple.com/a", False),
        ("https://webpush.apple.com/a", False),
        ("https://*.push.apple.com/a", False),
        ("https://web.push.apple.com.example.org/a", False),
        ("https://web.push.apple.com@example.org/a", False),
        ("https://example.org/.push.apple.com", False),
        ("https://example.org\\.push.apple.com/a", False),
    ],
)
def test_only_the_browsers_services_are_listed_by_default(url, is_listed):
    """A `Clock` can connect to nothing."""
    poster = Poster(NoticeSettings().push_hosts, 2000, Clock())
    assert poster.listed(url) == (url if is_listed else "")
