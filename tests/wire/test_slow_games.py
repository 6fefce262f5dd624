"""Slow games through a real server, between people who are never present together."""

from itertools import count
from random import Random

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task
from twisted.internet.defer import Deferred, gatherResults

from frivolity.game.ruleset import installed_games, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.states import IN_PLAY
from tests.wire.guest import PATIENCE, Guest, until

SLOW = {"terms": {"per_move": 86400}, "sleep_after": 0.01}
OPENINGS = {
    "chess": [["move_piece", each] for each in ("f2f3", "e7e5", "g2g4", "d8h4")],
    "spades": [["bid", 13]],
}
"""With these, the first to move soon loses."""
GAMES = {
    "backgammon": (2, [("game.match_length", 1), ("game.doubling", False)]),
    "chess": (2, []),
    "fourinarow": (2, []),
    "hearts": (4, [("game.game_end_score", 1)]),
    "liarsdice": (3, [("game.dice_each", 1)]),
    "rps": (2, [("game.best_of", 3)]),
    "spades": (4, [("game.target", 50)]),
    "tictactoe": (2, []),
    "werewolf": (7, []),
}
"""How many play each, and the options that make it short."""


async def eventually(ask):
    deadline = reactor.seconds() + PATIENCE
    while not (answer := await ask()):
        assert reactor.seconds() < deadline, "waited in vain"
        await task.deferLater(reactor, 0.02)
    return answer


async def together(coroutines):
    await gatherResults([Deferred.fromCoroutine(each) for each in coroutines], consumeErrors=True)


class Subscriber(Guest):
    subscribes = True


class SlowGame:
    """Its people know only the table's id, and come when `my_tables` says that it is their turn."""

    def __init__(self, parlor, people, options=()):
        self.name, self.parlor = parlor["game"], parlor["jid"]
        self.people = people
        self.options = options
        self.rooms = []
        self.game_id = ""
        self.is_over = False
        self.script = list(OPENINGS.get(self.name, []))
        self.chance = Random(1)

    async def enter(self, person):
        self.rooms.append(await person.ask(self.parlor, "frivolity.open_table", self.id))
        guest = await Subscriber.join(person, self.rooms[-1])
        assert not {each.jid for each in self.people if each != person} & {*guest.room.occupants}
        return guest

    async def leave(self, guest):
        """Once the server answers, it has passed the departure on."""
        self.game_id = self.game_id or (await guest.ask("frivolity.get_game")).get("id")
        guest.end()
        await guest.player.ping("localhost")

    async def fall_asleep(self):
        async def is_asleep():
            return (await self.people[0].ask(self.parlor, "frivolity.get_table", self.id))["asleep"]

        await eventually(is_asleep)

    async def challenge(self, bots=0):
        first, *others = self.people
        room = await first.ask(self.parlor, "volity.new_table")
        self.id, seats = jids.table_id(room), load_ruleset(self.name).seats
        guest = await Guest.join(first, room)
        await guest.ask("volity.sit", first.jid, seats[0])
        for option in self.options:
            await guest.ask(*option)
        for other, seat in zip(others, seats[1:], strict=False):
            await guest.ask("frivolity.reserve", seat, other.jid)
        for _ in range(bots):
            await guest.ask("volity.sit", await guest.ask("volity.add_bot"))
        await guest.ask("volity.ready")
        await self.leave(guest)

    async def accept(self):
        for person in self.people[1:]:
            await self.fall_asleep()
            (table,) = await person.ask(self.parlor, "frivolity.my_tables")
            assert (table["id"], table["challenged"]) == (self.id, True)
            guest = await self.enter(person)
            await guest.ask("volity.sit", person.jid, table["seat"])
            await guest.ask("volity.ready")
            await self.leave(guest)

    async def take_turn(self):
        await self.fall_asleep()
        if not (awaited := await self.first_awaited()):
            self.is_over = True
            return
        guest = await self.enter(awaited)
        await until(lambda: guest.is_settled)
        while moves := guest.latest["moves"].get("expected"):
            name, *args = self.choose(moves)
            await guest.ask(f"game.{name}", *args)
            await guest.ask("frivolity.get_turn")  # By its answer, the update has come.
        await self.leave(guest)

    async def first_awaited(self):
        for person in self.people:
            tables = await person.ask(self.parlor, "frivolity.my_tables")
            if any(each["your_turn"] and each["state"] in IN_PLAY for each in tables):
                return person
        return None

    def choose(self, moves):
        """By the first move listed, a village agrees and backgammon is a short race."""
        if self.script:
            return self.script.pop(0)
        return moves[0] if self.name in ("werewolf", "backgammon") else self.chance.choice(moves)

    async def check_the_record(self):
        replay = await self.people[0].ask(self.parlor, "frivolity.get_replay", self.game_id)
        record = replay["record"]
        assert (record["finished"], record["forfeits"]) == (True, []), self.name
        results = [await each.ask(self.parlor, "frivolity.my_results") for each in self.people]
        assert sum(map(bool, results)) >= len(self.people) - 1
        assert len(set(self.rooms)) > 1, "it never slept"


async def play_out(world, host, games, kills):
    """The host is killed after the challenges, and after each round of moves in `kills`."""

    async def crash():
        host.kill()
        await world.start(host)

    await crash()
    await together(each.accept() for each in games)
    for number in count(1):
        if not (running := [each for each in games if not each.is_over]):
            break
        await together(each.take_turn() for each in running)
        if number in kills:
            await crash()
    await together(each.check_the_record() for each in games)
    assert "Traceback" not in host.log.read_text()


@ensureDeferred
async def test_each_game_is_played_to_its_end_with_the_host_killed_between_moves(world):
    assert set(GAMES) <= set(installed_games())
    parlors = [world.parlor(name, **SLOW) for name in (*GAMES, "tictactoe")]
    host = await world.spawn_host(world.write_config(parlors=parlors))
    people = [await world.player() for _ in range(7)]
    games = [
        SlowGame(parlor, people[:size], options)
        for parlor, (size, options) in zip(parlors, GAMES.values(), strict=False)
    ]
    against_a_bot = SlowGame(parlors[-1], people[:1])
    await together([*(each.challenge() for each in games), against_a_bot.challenge(bots=1)])
    await play_out(world, host, [*games, against_a_bot], kills=(1, 3, 20))


@pytest.mark.parametrize("mode", ["component"])
@pytest.mark.parametrize("private_world", ["muc_tombstones = true"], indirect=True)
@ensureDeferred
async def test_a_slow_game_is_played_on_a_server_that_bars_destroyed_rooms(private_world):
    world = private_world
    parlor = world.parlor("tictactoe", **SLOW)
    host = await world.spawn_host(world.write_config(parlors=[parlor]))
    game = SlowGame(parlor, [await world.player(), await world.player()])
    await game.challenge()
    await play_out(world, host, [game], kills=(2,))
    latecomer = Guest(game.people[0], game.rooms[0])
    latecomer.begin()
    await until(lambda: latecomer.has_ended)
