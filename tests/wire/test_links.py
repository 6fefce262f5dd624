"""Logging in, staying in, and what a real server does to a table."""

import resource

import pytest
from pytest_twisted import ensureDeferred

from frivolity.host.embedded.folder import ServerFolder
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.xmpp import codec, ownership
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.markup import child
from tests.wire.guest import Guest, start_game, until

client_only = pytest.mark.parametrize("mode", ["client"])
component_only = pytest.mark.parametrize("mode", ["component"])


async def problem_of(host, parlor):
    link = host.supervisor.by_account[jids.bare(parlor["jid"])].link
    await until(lambda: link.problem != "not connected yet")
    return link.problem


@client_only
@pytest.mark.parametrize("flaw", ["another issuer", "no private root", "another name"])
@ensureDeferred
async def test_a_wrong_certificate_is_refused(world, flaw):
    parlor = world.parlor("rps", server={"host": "127.0.0.1", "port": world.server.port})
    if flaw == "another issuer":
        stranger = ServerFolder(world.home / "stranger")
        stranger._make_certificate()
        parlor["server"]["ca_file"] = str(stranger.certificate)
    elif flaw == "another name":
        parlor["server"]["ca_file"] = str(world.server.certificate)
        parlor["jid"] = "rps@misnamed.localhost/volity"
    host = await world.run_host(world.write_config(parlors=[parlor]), wait=False)
    assert (await problem_of(host, parlor)).startswith("TLS failed")


@client_only
@ensureDeferred
async def test_one_wrong_password_stops_no_other_parlor(world):
    good, bad = world.parlor("rps"), world.parlor("rps", password="not the one")
    host = await world.run_host(world.write_config(parlors=[good, bad]), wait=False)
    assert await problem_of(host, good) == ""
    await problem_of(host, bad)
    links = await (await world.admin()).ask(good["jid"], "admin.links")
    assert links[good["jid"]] == "up"
    assert "check the JID and the password" in links[bad["jid"]]


@component_only
@ensureDeferred
async def test_a_wrong_component_secret_is_named(world):
    parlor = world.parlor("rps")
    link = {"domain": "games.localhost", "port": world.server.component_port, "secret": "wrong"}
    host = await world.run_host(world.write_config(parlors=[parlor], component=link), wait=False)
    assert "check the secret" in await problem_of(host, parlor)


HOSTILE = [
    "<x xmlns='urn:a b'/>",
    "<x xmlns='urn:a}b' xmlns:p='urn:c d' p:q='1'/>",
    "<xml:x/>",
    "<x xmlns='urn:deep'>" + "<a>" * 3000 + "</a>" * 3000 + "</x>",
    "<x xmlns='urn:wide'>" + "'" * 200_000 + "</x>",
]


@ensureDeferred
async def test_nothing_that_the_server_passes_on_drops_a_link(world):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], "x")
    for to in (parlor["jid"], ann.referee):
        for payload in HOSTILE:
            ann.player.send(f"<message to='{to}'>{payload}</message>")
            with pytest.raises(Bounced):
                await ann.player.query(to, "get", payload)
        ann.player.send(f"""<iq type='get' to='{to}' id="{"'" * 200_000}"><x xmlns='a'/></iq>""")
    big = codec.encode_call("volity.stand", ["?"]).replace("?", "'" * 200_000)
    answer = await ann.player.query(ann.referee, "set", big)
    with pytest.raises(Fault, match="limit stanza_bytes"):
        codec.decode_response(child(answer, "query", codec.RPC))

    ann.player.send(f"<presence to='{ann.room.jid}/🎲'>{HOSTILE[0]}</presence>")
    await ann.ask("volity.stand", ann.player.jid)
    assert host.networks.stats.registry.get_sample_value("frivolity_reconnects_total") == 0


@pytest.mark.parametrize("private_world", ["muc_room_allow_persistent = false"], indirect=True)
@ensureDeferred
async def test_a_game_outlives_a_server_that_keeps_no_rooms(private_world):
    world = private_world
    parlor = world.parlor("tictactoe")
    await world.run_host(world.write_config(parlors=[parlor]))
    x, o = await world.table(parlor["jid"], "x", "o")
    await start_game(x, o)
    await x.ask("game.mark", 4)
    world.server.kill()
    await until(lambda: not (x.is_current or o.is_current))
    o.calls.clear()
    world.server.start()

    await o.hear("game.mark", "x", 4)
    await until(lambda: o.is_current and o.seat)
    await o.ask("game.mark", 0)


@component_only
@ensureDeferred
async def test_a_room_outlives_a_crash_of_the_embedded_server(private_world):
    world = private_world
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    (ann,) = await world.table(parlor["jid"], "x")
    ann.end()
    await host.stopService()
    world.server.kill()
    world.server.start()
    assert "muc_persistent" in (await world.reach(ann.player, ann.room.jid)).features


class Squatter(Guest):
    def room_entered(self, admission):
        pass


@component_only
@ensureDeferred
async def test_a_referee_asks_for_its_room_back_from_a_player_who_made_it_again(world):
    parlor = world.parlor("tictactoe")
    path = world.write_config(parlors=[parlor])
    host = await world.run_host(path)
    (ann,) = await world.table(parlor["jid"], "x")
    ann.end()
    (referee,) = host.supervisor.parlors[0].referees.values()
    referee.room.lost()
    await ownership.destroy(referee, ann.room.jid, "as if the server had crashed")
    await host.stopService()

    squatter = Squatter(ann.player, ann.room.jid)
    squatter.begin()
    await until(lambda: squatter.room.is_inside)
    await ownership.configure(ann.player, ann.room.jid, "Mine")
    host = await world.run_host(path)
    await until(lambda: squatter.chat)
    assert "Please all leave" in squatter.chat[0][1]
    assert not any(each.is_ready for each in host.supervisor.parlors[0].referees.values())


@pytest.mark.parametrize("private_world", ["restrict_room_creation = true"], indirect=True)
@ensureDeferred
async def test_a_server_that_grants_no_room_gives_a_clear_fault(private_world):
    world = private_world
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    with pytest.raises(Fault, match=r"conference\.localhost gave us no room: not-allowed"):
        await world.table(parlor["jid"], "x")
    await until(lambda: not host.supervisor.parlors[0].referees)


@component_only
@ensureDeferred
async def test_a_host_that_cannot_write_refuses_the_move_and_then_carries_on(world):
    parlor = world.parlor("tictactoe")
    host = await world.spawn_host(world.write_config(parlors=[parlor]))
    x, o = await world.table(parlor["jid"], "x", "o")
    await start_game(x, o)
    unlimited = resource.RLIM_INFINITY
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (8192, unlimited))
    with pytest.raises(Fault, match="cannot store"):
        await x.ask("game.mark", 4)
    resource.prlimit(host.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    await x.ask("game.mark", 5)
    assert await o.hear("game.mark") == ("x", 5)


@component_only
@ensureDeferred
async def test_two_hosts_share_a_server_and_one_dies_alone(world):
    first = world.parlor("tictactoe")
    second = {**world.account("parlor", "client"), "game": "tictactoe"}
    doomed = await world.spawn_host(world.write_config("first", parlors=[first]))
    await world.spawn_host(world.write_config("second", parlors=[second], component=None))
    tables = [await world.table(each["jid"], "x", "o") for each in (first, second)]
    for guests in tables:
        await start_game(*guests)
        await guests[0].ask("game.mark", 0)
    x, o = tables[1]
    await o.hear("game.must_mark", "o")

    doomed.kill()
    with pytest.raises(Fault):
        await tables[0][1].ask("game.mark", 3, timeout=2)
    for guest, cell in [(o, 3), (x, 1), (o, 4), (x, 2)]:
        await guest.ask("game.mark", cell)
    await until(lambda: o.state == "setup")
    assert [call for call in o.calls if call[0].startswith("volity.")] == [("volity.end_game",)]
