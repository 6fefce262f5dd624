"""A player in the referee's own process is told what one across the server is."""

from random import Random

import pytest
from pytest_twisted import ensureDeferred

from frivolity.client.player import Player
from frivolity.i18n import Words
from frivolity.protocol.errors import Fault, Refusal
from tests.wire.guest import Guest, start_game, until

pytestmark = pytest.mark.parametrize("mode", ["component"])


class Subscriber(Guest):
    subscribes = True


def local_player(host, name):
    player = Player(f"{name}@games.localhost/desk", host.networks.component)
    player.setServiceParent(host)
    return player


async def outcome(guest, method, *args):
    try:
        return await guest.ask(method, *args)
    except Refusal as refusal:
        return refusal.tokens
    except Fault as fault:
        return fault.code, fault.text, fault.problem.worded(Words())


@pytest.mark.parametrize(
    ("game", "kind", "seed"),
    [("tictactoe", Guest, 1), ("tictactoe", Subscriber, 2), ("rps", Subscriber, 3)],
)
@ensureDeferred
async def test_a_local_and_a_remote_player_are_told_the_same_in_the_same_order(
    world, game, kind, seed
):
    """The two share a seat, and so its secrets. Answers are compared by asking both."""
    random, parlor = Random(seed), world.parlor(game)
    host = await world.run_host(world.write_config(parlors=[parlor]))
    players = local_player(host, "near"), await world.player(), await world.player()
    room = await players[0].ask(parlor["jid"], "volity.new_table")
    near, far, _ = guests = [await kind.join(each, room) for each in players]
    assert near.player.link.is_local(near.referee) and not far.player.link.is_local(far.referee)
    ours, theirs = host.supervisor.parlors[0].referees[room.partition("@")[0]].table.ruleset.seats
    for guest, seat in zip(guests, (ours, ours, theirs), strict=True):
        await guest.ask("volity.sit", guest.player.jid, seat)
    await start_game(*guests)
    for guest in (near, far):
        await guest.ask("volity.get_info")
        guest.calls.clear()

    probes = [["frivolity.get_moves"], ["frivolity.get_view"], ["volity.sit", 1.5], ["game.no"]]
    for _ in range(60):
        guest = random.choice(guests)
        listed = await outcome(guest, "frivolity.get_moves")
        if random.random() < 0.05:
            await outcome(guest, "volity.suspend_game")
        elif not isinstance(listed, dict):
            await outcome(guest, "volity.ready")
        elif listed["expected"]:
            name, *args = random.choice(listed["expected"])
            await guest.ask(f"game.{name}", *args)
        probe = random.choice(probes)
        assert repr(await outcome(near, *probe)) == repr(await outcome(far, *probe))

    assert repr(near.calls) == repr(far.calls)
    assert sum(call[0].startswith("game.") for call in near.calls) > 5


@ensureDeferred
async def test_a_call_that_overtakes_its_callers_presence_does_no_harm(world):
    parlor = world.parlor("tictactoe")
    host = await world.run_host(world.write_config(parlors=[parlor]))
    (other,) = await world.table(parlor["jid"], "x")
    referee = host.supervisor.parlors[0].referees[other.room.jid.partition("@")[0]]
    held, on_presence = [], referee.on_presence
    referee.on_presence = held.append

    def release():
        referee.on_presence = on_presence
        for presence in held:
            on_presence(presence)

    early = Subscriber(local_player(host, "early"), other.room.jid)
    jid = early.player.jid
    early.begin()
    await until(lambda: early.room.is_inside and held)
    assert (await outcome(early, "volity.sit", jid, "o"))[0] == "volity.jid_not_present"
    assert not early.calls and jid not in referee.table.players
    release()
    await until(lambda: early.is_current and early.is_settled)
    await early.ask("volity.sit", jid, "o")
    await until(lambda: other.seats.get(jid) == "o")

    # Likewise, it can call once more after it has left, and then loses its seat as anyone does.
    held.clear()
    referee.on_presence = held.append
    early.end()
    await early.player.ask(referee.jid, "volity.ready")
    await until(lambda: held)
    release()
    await until(lambda: jid not in other.seats)
    assert not other.ready and jid not in referee.table.subscribers


@ensureDeferred
async def test_a_local_call_is_held_to_the_size_limit_of_a_stanza(world):
    parlor = world.parlor("tictactoe")
    config = world.write_config(parlors=[parlor], limits={"stanza_bytes": 10_000})
    near, far = local_player(await world.run_host(config), "near"), await world.player()
    for player in (near, far):
        with pytest.raises(Fault, match="limit stanza_bytes") as too_large:
            await player.ask(parlor["jid"], "frivolity.get_replay", "x" * 11_000)
        with pytest.raises(Fault) as wrong_type:
            await player.ask(parlor["jid"], "frivolity.get_replay", [0] * 300)
        assert too_large.value.is_limit and not wrong_type.value.is_limit
