"""Two hosts in this process that serve one club: what either knows, the other does."""

import copy
import gc
import json
import os
import socket
from itertools import count

import msgspec
import pytest
import pytest_twisted
import yaml
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task
from twisted.logger import capturedLogs

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.site import pairing
from frivolity.site.table_session import AtTable
from frivolity.store.database import StoreError
from frivolity.store.guests import GuestNames
from frivolity.store.moderation import Moderation
from frivolity.store.postgres import notifications
from tests.web.caller import Website
from tests.web.program import Program, play_out
from tests.wire.guest import Guest, start_game, until
from tests.wire.world import free_ports

LIVE = {"bank": 300, "increment": 0}


@pytest.fixture
def mode():
    return "component"


class Club:
    """`lead` and `other` are websites, and the first leads."""

    def __init__(self, world, postgres):
        self.world, self.sites, self._numbers = world, [], count()
        self._first = Website(world, {"tables_per_minute": 6}, has_books=True)
        self._settings = yaml.safe_load(self._first.path.read_text())
        self._settings["parlors"][0]["sleep_after"] = 0.1
        self._settings["database"] = {"url": postgres.url(postgres.new_schema())}
        self.parlor = self._settings["parlors"][0]["jid"]

    async def add(self):
        site, name = copy.copy(self._first), f"host{next(self._numbers)}"
        (site.port,) = free_ports(1)
        site.path = self.world.home / f"{name}.yaml"
        web = self._settings["web"] | {"port": site.port, "url": self._first.url}
        site.path.write_text(yaml.safe_dump(self._settings | {"web": web, "state_dir": name}))
        site.membership = await self.world.run_host(site.path, wait=False)
        site.host = await until(lambda: site.membership.host)
        site.peers = site.host.store.peers
        self.sites.append(site)
        await self.settled()
        return site

    async def drain(self, site):
        self.sites.remove(site)
        await site.membership.stopService()
        await self.settled()

    async def settled(self):
        def is_settled(site):
            has_share = abs(len(site.peers.shards) - 32 / len(self.sites)) < 1
            knows_all = len(site.peers.holders) + len(site.peers.held) == 33
            return (
                has_share and knows_all and not site.host._problem() and site.app.parlors.offers()
            )

        await until(lambda: all(map(is_settled, self.sites)))

    def referees(self, site):
        return site.host.supervisor.parlors[0].referees

    async def table_at(self, site, open_one):
        """New tables go to the least loaded, so one of any two is there."""
        for _ in range(4):
            if (table := await open_one()) in self.referees(site):
                return table
        raise AssertionError("no table was made there")

    async def game_at(self, holder, door):
        """Two tabs that have come in by `door` to a timed game on `holder`."""
        opener = await door.tab()
        parlor = jids.bare(self.parlor)
        table = await self.table_at(holder, lambda: opener.ok("new_table", parlor=parlor))
        tabs = [await door.tab(table=table) for _ in range(2)]
        for tab in tabs:
            await tab.join(table)
            await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
        await tabs[0].ok("call", method="frivolity.set_terms", args=[LIVE])
        for tab in tabs:
            await tab.ok("call", method="volity.ready", args=[])
        await until(lambda: all(tab.latest("table")["state"] == "active" for tab in tabs))
        return table, sorted(tabs, key=lambda tab: tab.latest("table")["seat"] != "x")


@pytest_twisted.async_yield_fixture()
async def club(world, postgres):
    club = Club(world, postgres)
    club.lead, club.other = await club.add(), await club.add()
    yield club
    club.lead.hang_up()


async def play(tabs, *cells):
    for turn, cell in enumerate(cells):
        mover = tabs[turn % 2]
        await until(lambda it=mover: it.latest("table")["moves"]["expected"])
        await mover.move("mark", cell)


async def eventually(ask, is_right):
    for _ in range(200):
        if is_right(answer := await ask()):
            return answer
        await task.deferLater(reactor, 0.1)
    raise AssertionError(answer)


@ensureDeferred
async def test_new_tables_go_to_the_least_loaded_and_the_limit_on_them_is_one(club):
    tabs, parlor = [await each.tab() for each in club.sites], jids.bare(club.parlor)
    for _ in range(6):
        await tabs[0].ok("new_table", parlor=parlor)
    assert all(2 <= len(club.referees(each)) <= 4 for each in club.sites)
    assert not club.referees(club.lead).keys() & club.referees(club.other).keys()
    await until(lambda: club.other.app.limits.buckets[pairing.Rate.NEW_TABLE, 1]._full_at)
    await task.deferLater(reactor, 0.3)
    assert (await tabs[1].ask("new_table", parlor=parlor))["problem"]["code"] == "rate_new_table"


@ensureDeferred
async def test_a_parlors_tables_are_counted_on_all_hosts_together(club):
    for site in club.sites:
        site.app.limits.buckets[pairing.Rate.NEW_TABLE, 1].amount = 100
    tabs, parlor = [await each.tab() for each in club.sites], jids.bare(club.parlor)
    for site in club.sites:
        await club.table_at(site, lambda: tabs[0].ok("new_table", parlor=parlor))
    most = sum(len(club.referees(each)) for each in club.sites)
    for site in club.sites:
        site.host.supervisor.parlors[0].settings.limits.tables_per_parlor = most
    for tab in tabs:
        assert f"no more than {most} tables" in await tab.error("new_table", parlor=parlor)
    closed = next(iter(club.referees(club.other)))
    await club.other.host.supervisor.parlors[0]._close(closed)
    await until(lambda: closed not in club.referees(club.other))
    await until(lambda: sum(counted_elsewhere(each) for each in club.sites) == most - 1)
    await tabs[0].ok("new_table", parlor=parlor)


def counted_elsewhere(site):
    return site.host.supervisor.parlors[0]._other_hosts.places_taken


@ensureDeferred
async def test_a_moderator_is_shown_a_players_tables_on_every_host(club):
    ann, admin, tables = await club.lead.joined("Ann"), await club.lead.member("admin"), set()
    for site in club.sites:
        table = await club.table_at(
            site, lambda: ann.ok("new_table", parlor=jids.bare(club.parlor))
        )
        await (await site.tab(ann.cookie, table=table)).join(table)
        tables.add(table)
    for listing in ("statuses", "members"):
        (status,) = await admin.items(listing, search="Ann")
        assert {each["id"] for each in status["tables"]} == tables


@ensureDeferred
async def test_a_host_that_misses_an_order_to_go_offline_does_not_undo_it(club, monkeypatch):
    here, there = (each.host.supervisor.parlors[0] for each in club.sites)
    with monkeypatch.context() as deafness:
        deafness.setattr(club.other.peers.notifications, "_hear", lambda *_: None)
        await (await club.world.admin()).ask(club.parlor, "admin.online", False)
        await there.state.save()
        stored = await club.lead.host.store.read(lambda store: store.services())
        assert not stored[jids.bare(club.parlor)][0]
        club.other.peers.notifications.connectionLost(None)
    await until(lambda: not (here.is_online or there.is_online))
    await until(lambda: not club.other.app.parlors.offers()[jids.bare(club.parlor)]["online"])


@ensureDeferred
async def test_a_client_that_watches_results_hears_of_a_game_at_either_host(club, monkeypatch):
    def on_call(request):
        heard.append(request.method)
        request.answer(True)

    admin, heard = await club.world.admin(), []
    monkeypatch.setattr(admin, "on_call", on_call)
    await admin.ask(club._settings["bookkeeper"]["jid"], "admin.watch_results")
    for games, holder in enumerate(club.sites, 1):
        await play((await club.game_at(holder, door=holder))[1], 0, 3, 1, 4, 2)
        await until(lambda n=games: heard.count("frivolity.results_changed") == n)


@ensureDeferred
async def test_calls_to_a_parlor_at_one_host_count_at_the_other(club):
    here, there = (it.host.supervisor.parlors[0].allowance for it in (club.lead, club.other))
    here.calls.charge("busy@example.org", 100_000)
    await until(lambda: not there.calls.allows("busy@example.org", 0))
    with pytest.raises(Fault, match="calls_per_second"):
        there.admit("busy@example.org", is_call=True)
    there.admit("quiet@example.org", is_call=True)


@ensureDeferred
async def test_a_game_is_played_through_one_host_on_the_other_and_shown_on_both(club):
    table, tabs = await club.game_at(club.other, door=club.lead)
    x = await club.lead.tab(tabs[0].cookie)
    assert (await x.ask("watch_table", table=table))["problem"]["code"] == "table_elsewhere"
    assert (await x.ok("table", table=table))["seat"] == "x"
    (mine,) = await x.items("my_games")
    assert (mine["id"], mine["state"], mine["your_turn"]) == (table, "active", True)
    await eventually(lambda: x.items("games"), lambda it: table in str(it[0]["tables"]))
    refused = await x.ask("call", table=table, method="game.mark", args=[9])
    assert (
        refused["problem"] == (await tabs[0].ask("call", method="game.mark", args=[9]))["problem"]
    )

    await x.ok("say", table=table, words="good luck 🦊")
    await until(lambda: "good luck 🦊" in json.dumps(tabs[1].messages, ensure_ascii=False))
    await play(tabs, 0, 3, 1, 4, 2)
    await until(lambda: x.latest("changed").get("topic") == "games")
    assert (await x.ok("last_game", table=table))["game_id"]


@pytest.mark.parametrize("mode", ["component", "client"])
@ensureDeferred
async def test_a_volity_client_finds_a_table_on_the_host_that_does_not_lead(world, postgres):
    club = Club(world, postgres)
    club._settings["web"]["guests"] = False
    lead, other = await club.add(), await club.add()
    players = [await world.player() for _ in range(2)]

    async def new_table():
        return jids.table_id(await players[0].ask(club.parlor, "volity.new_table"))

    table = await club.table_at(other, new_table)
    summary = await players[1].ask(club.parlor, "frivolity.get_table", table)
    guests = [await Guest.join(each, summary["room"]) for each in players]
    for guest, seat in zip(guests, "xo", strict=True):
        await guest.ask("volity.sit", guest.player.jid, seat)
    await start_game(*guests)
    listed = lambda: players[0].items_of(club.parlor, "open_tables")  # noqa: E731
    await eventually(listed, lambda items: summary["referee"] in [each.jid for each in items])
    for turn, cell in enumerate([0, 3, 1, 4, 2]):
        await guests[turn % 2].ask("game.mark", cell)
    await guests[0].hear("volity.end_game")

    admin, total = await world.admin(), len(club.referees(lead)) + len(club.referees(other))
    assert (await admin.ask(club.parlor, "admin.status"))["tables_running"] == total
    assert summary["referee"] in await admin.ask(club.parlor, "admin.list_tables")
    await admin.ask(club.parlor, "admin.online", False)
    await until(lambda: not other.host.supervisor.parlors[0].is_online)


@ensureDeferred
async def test_members_names_blocks_seeks_and_challenges_are_one_across_hosts(club, monkeypatch):
    monkeypatch.setattr(pairing, "ROUND_SECONDS", 0.05)
    lead, other, parlor = club.lead, club.other, jids.bare(club.parlor)
    joined = await lead.post("sign-up", name="Ann", password="correct horse")
    ann, guest = await other.tab(joined.headers["set-cookie"]), await lead.tab()
    assert (ann.me["name"], ann.me["kind"]) == ("Ann", "member")
    await guest.ok("rename", name="Zed")
    await guest.ok("watch_lobby")
    await eventually(lambda: ann.items("invitable"), lambda it: [x["name"] for x in it] == ["Zed"])

    table = await ann.ok("challenge", parlor=parlor, who=guest.me["account"], terms=LIVE)
    await until(
        lambda: guest.latest("challenge_changed").get("challenge", {}).get("table") == table
    )
    await guest.ok("decline_challenge", table=table)
    await until(lambda: ann.latest("challenge_changed")["challenge"]["state"] == "declined")

    await ann.ok("seek", parlor=parlor, terms=LIVE)
    assert await eventually(lambda: guest.items("sought", parlor=parlor), bool)
    await guest.ok("seek", parlor=parlor, terms=LIVE)
    await until(lambda: ann.latest("paired") and guest.latest("paired"))
    assert ann.latest("paired")["table"] == guest.latest("paired")["table"]

    second_tab = await lead.tab(joined.headers["set-cookie"])
    await ann.ok("block", account=guest.me["account"], is_blocked=True)
    await until(lambda: second_tab.me["blocks"] == [guest.me["account"]])
    await other.post("sign-out", joined.headers["set-cookie"])
    await until(lambda: second_tab.closed_with)


@ensureDeferred
async def test_a_host_whose_notifications_fall_silent_connects_again_and_catches_up(
    club, monkeypatch
):
    joined = await club.lead.post("sign-up", name="Ann", password="correct horse")
    ann, far = [await it.tab(joined.headers["set-cookie"]) for it in (club.lead, club.other)]
    guest, admin = await club.lead.tab(), await club.lead.member("admin")
    deaf, account = club.other.peers.notifications, guest.me["account"]
    monkeypatch.setattr(pairing, "ROUND_SECONDS", 0.05)
    seeker, seek = await club.other.tab(), {"parlor": jids.bare(club.parlor), "terms": LIVE}
    await seeker.ok("seek", **seek)
    await eventually(lambda: guest.items("sought", parlor=seek["parlor"]), bool)
    lost, silent = socket.socketpair()
    with lost, silent:  # As when PostgreSQL's machine goes: nothing arrives, and nothing closes.
        silent.setblocking(False)
        reactor.removeReader(deaf)
        os.dup2(silent.fileno(), deaf._connection.libpq.socket)
        monkeypatch.setattr(notifications, "SILENCE_SECONDS", 2)
        await guest.ok("seek", **seek)
        await guest.ok("rename", name="Zed")
        await ann.ok("block", account=account, is_blocked=True)
        await admin.ok("announce", words="Closing at ten")
        await until(lambda: far.me["blocks"] == [account] and far.latest("announcement"))
    await until(lambda: club.other.app.people.name(account) == "Zed")
    await admin.ok("seek", **seek)
    await until(lambda: seeker.latest("paired"))


@ensureDeferred
async def test_an_xmpp_account_is_served_by_the_host_that_has_its_login(club):
    club.world.server.register("bob")
    cookie = (await club.other.sign_in("bob")).headers["set-cookie"]
    bob, parlor = await club.lead.tab(cookie), jids.bare(club.parlor)
    assert bob.me["account"] == "bob@localhost"
    await bob.join(await club.table_at(club.lead, lambda: bob.ok("new_table", parlor=parlor)))
    await bob.ok("call", method="volity.sit", args=[bob.me["jid"]])
    await until(lambda: bob.latest("table")["seat"])


@pytest.mark.parametrize("drained", ["lead", "other"])
@ensureDeferred
async def test_a_drain_costs_the_player_on_the_move_no_time(club, drained, monkeypatch):
    monkeypatch.setattr(type(club.lead.peers), "seconds_to_return", 60)  # On a busy machine too.
    leaving = getattr(club, drained)
    (staying,) = (each for each in club.sites if each is not leaving)
    table, tabs = await club.game_at(leaving, door=staying)
    await play(tabs, 0, 3)
    referee = club.referees(leaving)[table]
    await club.drain(leaving)
    stopped_at = referee.table.now
    await until(lambda: all(each.closed_with for each in tabs))
    tabs = [await staying.tab(each.cookie, table=table) for each in tabs]
    for tab in tabs:
        await tab.join(table)
    assert club.referees(staying)[table].table.now == pytest.approx(stopped_at, abs=0.001)
    await play(tabs, 1, 4, 2)
    await until(lambda: tabs[1].latest("table")["game"]["ending"])


@ensureDeferred
async def test_a_message_of_any_size_reaches_just_those_whom_it_is_for(club):
    hosts, heard = [each.peers for each in (club.lead, club.other, await club.add())], []
    for each in hosts:
        each.to_one("it", lambda text, it=each: heard.append((it, text)))
    long = "🦊\0'\\" * 5000
    for whom, text in [
        (hosts[0].me, long),
        (hosts[1].me, "same"),
        (hosts[1].me, "same"),
        ("", "all"),
    ]:
        hosts[2].tell(whom, "it", text)
    await until(lambda: all((each, "all") in heard for each in hosts[:2]))
    assert [[text for it, text in heard if it is each] for each in hosts] == [
        [long, "all"],
        ["same", "same", "all"],
        [],
    ]


@ensureDeferred
async def test_programs_play_through_either_host_at_a_table_on_either(club):
    ada, babbage = await Program.add(club.lead, "Ada"), await Program.add(club.other, "Babbage")
    streams = [await each.stream("/me/stream") for each in (ada, babbage)]

    async def start():
        return (await ada.start(babbage)).rpartition("/")[2]

    for holder in club.sites:
        path = f"/tables/{await club.table_at(holder, start)}"
        views = [await each.stream(f"{path}/stream") for each in (ada, babbage)]
        await play_out(ada, babbage, path)
        await until(lambda it=views: all(each.is_closed for each in it))
        assert all(each.items[-1]["game"]["ending"] for each in views)
    await until(lambda: all(each.events.count("end") == 2 for each in streams))


@ensureDeferred
async def test_the_answer_of_each_operation_at_a_table_can_come_from_another_host(club):
    at_a_table = [
        it for it in club.lead.app.operations.by_name.values() if issubclass(it.request, AtTable)
    ]
    assert len(at_a_table) > 15
    for each in at_a_table:
        msgspec.json.Decoder(each.result)
    others = club.lead.app.operations.by_name.items()
    assert not [
        name
        for name, it in others
        if "table" in it.request.__struct_fields__ and it not in at_a_table
    ]


@ensureDeferred
async def test_a_player_on_another_page_is_still_at_a_table_that_has_moved(club):
    table, (x, _) = await club.game_at(club.other, door=club.lead)
    await club.lead.tab(x.cookie)
    await x.ok("look_away")
    await club.drain(club.other)
    await until(
        lambda: (it := club.referees(club.lead).get(table)) and x.me["jid"] in it.room.occupants
    )


@ensureDeferred
async def test_all_follow_the_leads_time_which_ends_a_sleeping_game_and_no_live_one(club, postgres):
    ada, babbage = await Program.add(club.lead, "Ada"), await Program.add(club.other, "Babbage")
    live, _ = await club.game_at(club.other, door=club.lead)
    slow = ""
    while not (slow and club.other.peers.holds(slow)):
        path = await ada.challenge(babbage, terms={"per_move": 86400})
        slow = path.rpartition("/")[2]
    await babbage.ok("POST", "/ops/accept_challenge", table=slow)
    await until(lambda: slow not in club.referees(club.other), patience=40)
    club.lead.host.supervisor.parlors[0].uptime.shift(3 * 86400)
    await eventually(lambda: club.lead.host.store.read(lambda it: it.last_game(slow)), bool)
    assert club.referees(club.other)[live].runner.scheduler.now() < 300
    assert club.referees(club.other)[live].table.playing


@ensureDeferred
async def test_a_factorys_bot_runs_on_the_lead_and_plays_at_the_others_table(world, postgres):
    club, factory = Club(world, postgres), {**world.account("bots"), "game": "tictactoe"}
    club._settings["factories"] = [factory]
    club._settings["parlors"][0]["factories"] = [{"jid": factory["jid"]}]
    lead, other = await club.add(), await club.add()
    tab = await lead.tab()
    table = await club.table_at(other, lambda: tab.ok("new_table", parlor=jids.bare(club.parlor)))
    offered = [
        it for it in await tab.items("bots", table=table) if it["provider"] == factory["jid"]
    ]
    bot = await tab.ok("add_bot", table=table, uri=offered[0]["uri"], provider=factory["jid"])
    await until(lambda: bot in club.referees(other)[table].room.occupants)
    assert bot in lead.host.networks.local.receivers
    lead.hang_up()


@ensureDeferred
async def test_an_answer_goes_to_the_host_that_asked_though_its_address_is_on_both(club):
    tab, parlor = await club.lead.tab(), jids.bare(club.parlor)
    for holder, asker in (club.sites, club.sites[::-1]):
        table = await club.table_at(holder, lambda: tab.ok("new_table", parlor=parlor))
        info = await asker.app.client.ask(f"{parlor}/{table}", "volity.get_info")
        assert info["state"] == "setup"


@ensureDeferred
async def test_another_host_hears_of_a_turn_only_if_one_of_its_players_is_there(club):
    def has_turn(changes, seat):
        return any(it.your_turn and it.seat == seat for each in changes for it in each.seats)

    heard, published = [], []
    for site, changes in ((club.lead, heard), (club.other, published)):
        site.app.parlors.directory.on_table_change.append(lambda _, it, to=changes: to.append(it))
    _, (x, o) = await club.game_at(club.other, door=club.other)
    await play([x], 0)
    await until(lambda: has_turn(published, "o"))
    second_tab = await club.lead.tab(o.cookie)
    await second_tab.items("my_games")  # The holder answers after all that it has sent before.
    assert any(each.started for each in heard) and not has_turn(heard, "o")
    await play([o], 3)
    await until(lambda: second_tab.latest("changed").get("topic") == "games")


@ensureDeferred
async def test_what_a_joining_host_cannot_read_it_reads_later_and_logs_no_error(club, monkeypatch):
    def fail(*_):
        failed.append(True)
        raise StoreError("the database is away")

    guest, failed = await club.lead.tab(), []
    await guest.ok("rename", name="Zed")
    with capturedLogs() as events:
        with monkeypatch.context() as outage:
            outage.setattr(GuestNames, "all", fail)
            outage.setattr(Moderation, "latest", fail)
            third = await club.add()
        await until(lambda: third.app.people.named(guest.me["account"]).name == "Zed")
        gc.collect()
    assert failed and not [each for each in events if "log_failure" in each]
