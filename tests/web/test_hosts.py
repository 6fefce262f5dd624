"""One site in front of two hosts, each a process of its own."""

import signal

import pytest
import pytest_twisted
import yaml
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater

from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.xmpp.entity import Entity
from tests.web.caller import Website
from tests.web.test_challenges import LIVE, RATED, arrive, eventually, win
from tests.wire.guest import until
from tests.wire.two_hosts import prosody_for_two, remote_parlor, write_second_host
from tests.wire.world import World

REMOTE = remote_parlor("far", "tictactoe")
FAR = jids.bare(REMOTE["jid"])


@pytest_twisted.async_yield_fixture()
async def world(tmp_path):
    server = prosody_for_two(tmp_path / "server")
    server.start()
    world = World(server, tmp_path, "component")
    yield world
    await world.close()
    server.kill()


@pytest_twisted.async_yield_fixture()
async def hosts(world):
    """`await hosts(*parlors)` starts both. The site has a Tic-tac-toe parlor only if `has_own`."""
    sites = []

    async def start_both(*parlors, has_own=False, **keys):
        listed = [each["jid"] for each in parlors]
        site = Website(world, {"parlors": listed}, also="", has_books=True)
        sites.append(site)
        settings = yaml.safe_load(site.path.read_text())
        if not has_own:
            site.parlor, settings["parlors"] = jids.bare(listed[0]), []
        site.path.write_text(yaml.safe_dump(settings))
        books = settings["bookkeeper"]["jid"]
        path = write_second_host(world, site.url, parlors, bookkeeper=books, **keys)
        site.second, site.second_path = await world.spawn_host(path), path
        site.first = await world.spawn_host(site.path)
        site.guest = await site.tab()
        await site.guest.ok("watch_lobby")
        count = len(parlors) + has_own
        await until(lambda: sum(len(each["parlors"]) for each in lobby(site)) == count)
        return site

    yield start_both
    for site in sites:
        site.hang_up()
        assert "Traceback" not in site.first.log.read_text() + site.second.log.read_text()


def lobby(site):
    return site.guest.latest("lobby").get("games", [])


async def parlor_of_new_table(site, tab):
    table = await tab.ok("new_table", parlor=site.parlor)
    return (await tab.ok("watch_table", table=table))["game"]["parlor"]


async def get_ready_once_known_as_a_member(tab):
    for _ in range(100):
        if "ok" in (answer := await tab.ask("call", method="volity.ready", args=[])):
            return
        await deferLater(reactor, 0.1)
    raise AssertionError(answer)


@ensureDeferred
async def test_a_rated_game_on_another_host_is_in_the_sites_books(hosts):
    site = await hosts(REMOTE)
    ann, bob = await site.joined("Ann"), await site.joined("Bob")
    table = await ann.ok("challenge", parlor=FAR, who="Bob", terms=RATED, seat="x")
    for tab in (ann, bob):
        await tab.join(table)
        await tab.ok("call", method="volity.sit", args=[tab.me["jid"]])
    await get_ready_once_known_as_a_member(bob)
    await until(lambda: ann.latest("table")["state"] == "active")
    (mine,) = (await ann.ok("my_games"))["items"]
    assert (mine["id"], mine["parlor"], mine["your_turn"]) == (table, FAR, True)
    await ann.ok("call", method="frivolity.resign", args=[])
    await win(site, bob, ann)

    page = await eventually(ann, lambda page: len(page["items"]) == 2, "recent_games", parlor=FAR)
    games = page["items"]
    assert (await ann.ok("replay", parlor=FAR, game_id=games[0]["game_id"], seat="", after=0))[
        "steps"
    ]
    (rating,) = await bob.items("ratings", account=bob.me["account"])
    assert (rating["parlor"], rating["rating"] > 1500) == (FAR, True)


@ensureDeferred
async def test_the_other_host_knows_guests_and_bans(hosts, world):
    site = await hosts(REMOTE)
    ann, guest = await site.joined("Ann"), await site.tab()
    await site.seated(ann)
    await ann.ok("call", method="frivolity.set_terms", args=[RATED])
    await guest.join(ann.table)
    assert "no guest" in await guest.error("call", method="volity.sit", args=[guest.me["jid"]])

    pest, admin = await world.player("pest"), await site.member("admin")
    await pest.ask(REMOTE["jid"], "volity.new_table")
    await admin.ok("moderate", verb="ban", who=jids.bare(pest.jid), days=0, reason="Spam")
    with pytest.raises(Fault, match="banned"):
        for _ in range(20_000):
            await pest.ask(REMOTE["jid"], "frivolity.my_tables")
    with pytest.raises(Fault) as refused:
        await pest.ask(load_config(site.path).site_jid, "frivolity.get_standings", 0)
    assert refused.value.code == Code.FORBIDDEN
    assert admin.me["administers"][REMOTE["jid"]] == "parlor"
    assert (await admin.ok("admin", jid=REMOTE["jid"], method="admin.status", args=[]))[
        "tables_running"
    ] == 2


@ensureDeferred
async def test_one_game_on_two_hosts_shares_its_tables_and_outlasts_either(hosts):
    site = await hosts(REMOTE, has_own=True)
    (game,) = lobby(site)
    assert game["parlors"] == [site.parlor, FAR]
    tabs = [await site.seated() for _ in range(4)]
    homes = [(await tab.ok("watch_table", table=tab.table))["game"]["parlor"] for tab in tabs]
    assert set(homes) == {site.parlor, FAR}
    await until(lambda: len(lobby(site)[0]["tables"]) == 4)

    admin = await site.member("admin")
    await admin.ok("admin", jid=f"{site.parlor}/volity", method="admin.online", args=[False])
    ann, bob = await site.tab(), await site.tab()
    for tab in (ann, bob):
        await tab.ok("seek", parlor=site.parlor, terms=LIVE)
    await arrive(await until(lambda: bob.latest("paired").get("table")), ann, bob)
    assert (await ann.ok("my_games"))["items"][0]["parlor"] == FAR

    await admin.ok("admin", jid=f"{site.parlor}/volity", method="admin.online", args=[True])
    site.second.kill()
    assert [await parlor_of_new_table(site, admin) for _ in range(3)] == [site.parlor] * 3


@ensureDeferred
async def test_a_frozen_host_is_shown_closed_and_then_open_again(hosts):
    site = await hosts(REMOTE)
    tab = await site.seated()
    site.second.process.send_signal(signal.SIGSTOP)
    await until(lambda: not lobby(site)[0]["is_open"])
    assert not (await tab.ok("my_games"))["is_complete"]
    assert await tab.ok("games_at_stake") is None
    site.second.process.send_signal(signal.SIGCONT)
    await until(lambda: lobby(site)[0]["is_open"])
    assert [each["id"] for each in await tab.items("my_games")] == [tab.table]


@ensureDeferred
async def test_the_lobby_is_whole_again_after_either_host_restarts(hosts, world):
    site = await hosts(REMOTE)
    await world.table(REMOTE["jid"], "x")
    site.first.kill()
    site.first = await world.spawn_host(site.path)
    await until(lambda: "Play at" in site.first.log.read_text())
    site.guest = await site.tab()
    await site.guest.ok("watch_lobby")
    await until(lambda: lobby(site) and len(lobby(site)[0]["tables"]) == 1)
    site.second.kill()
    site.second = await world.spawn_host(site.second_path)
    await world.table(REMOTE["jid"], "o")
    await until(lambda: len(lobby(site)[0]["tables"]) == 2)


@ensureDeferred
async def test_views_come_from_rulesets_that_are_installed_at_the_site(hosts):
    by_module = remote_parlor("module", "frivolity.games.rps:RockPaperScissors")
    site = await hosts(REMOTE, by_module)
    for parlor, view in (FAR, "/games/tictactoe/view.js"), (jids.bare(by_module["jid"]), None):
        table = await site.guest.ok("new_table", parlor=parlor)
        assert (await site.guest.ok("watch_table", table=table))["game"]["view"] == view
    assert (await site.fetch("/games/tictactoe/view.js")).code == 200
    assert (await site.fetch(f"/games/{by_module['game']}/view.js")).code == 404
    assert await site.guest.ok("rules", game="tictactoe")


@ensureDeferred
async def test_a_notice_from_the_other_host_links_to_the_site(hosts, world):
    site = await hosts(REMOTE, notices={"xmpp": True, "delay": 0})
    x, o = await world.table(REMOTE["jid"], "x", "o")
    messages = []
    x.player.on_message = lambda message: messages.append(message.findtext("body", ""))
    x.player.send("<presence/>")
    await x.player.ask(REMOTE["jid"], "frivolity.notify_by_xmpp", True)
    await x.ask("frivolity.set_terms", {"per_move": 86400})
    for guest in (x, o):
        await guest.ask("volity.ready")
    link = f"{site.url}/table/{jids.local(x.room.jid)}"
    await until(lambda: any(link in each for each in messages))


OFFER = {
    "ruleset": load_ruleset("rps").declaration(),
    "game": "rps",
    "description": "",
    "terms": {},
    "factories": [],
    "tables": [],
    "has_bots": False,
    "visible": True,
    "online": True,
    "max_timeout": 1,
    "fewest_players": 2,
    "load": 0,
}


class Misshapen(Entity):
    role = "parlor"

    def on_call(self, request):
        request.answer([1])


@ensureDeferred
async def test_answers_of_the_wrong_shape_are_refused(world, website):
    parlor = await world.player("odd", Misshapen)
    site = await website(parlors=[parlor.jid])
    tab = await site.tab()
    with pytest.raises(Fault, match="online"):
        await parlor.ask(site.app.client.jid, "frivolity.publish", {"offer": OFFER | {"online": 1}})
    assert await parlor.ask(
        site.app.client.jid, "frivolity.publish", {"is_fresh": True, "offer": OFFER}
    )
    await eventually(tab, lambda page: len(page["items"]) == 2, "games")
    assert "cannot read" in await tab.error("new_table", parlor=jids.bare(parlor.jid))
    assert "out of reach" in await tab.error("watch_table", table="a" * 16)
    mine = await tab.ok("my_games")
    assert (mine["items"], mine["is_complete"]) == ([], False)
    assert await tab.ok("games_at_stake") is None
    assert "out of reach" in await tab.error("last_game", table="a" * 16)

    stranger = await world.player("stranger")
    with pytest.raises(Fault) as refused:
        await stranger.ask(site.app.client.jid, "frivolity.publish", {"offer": OFFER})
    assert refused.value.code == Code.FORBIDDEN


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("web: {parlors: [rps@games.localhost]}", "is an address of this host"),
        ("web: {}\nsite: {domain: a.example, url: 'https://a.example'}", "only one of the two"),
    ],
)
def test_mistakes_in_the_file(tmp_path, keys, complaint):
    path = tmp_path / "host.yaml"
    path.write_text(f"server: embedded\nparlors: [{{jid: rps@localhost, game: rps}}]\n{keys}")
    with pytest.raises(ConfigError, match=complaint):
        load_config(path)
