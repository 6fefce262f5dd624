"""A slow game whose players leave after each move, so that its table sleeps in between."""

from collections import defaultdict
from contextlib import suppress

from twisted.internet import reactor

from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import State
from tests.soak.site import PATIENCE, sleep
from tests.soak.witness import Orders, Witness

SEATS = ("x", "o")
VISIT_SECONDS = 5
"""After this long the players open the table again, since an outage may have changed its room."""


class Visitor(Witness):
    """It starts no second game."""

    def __init__(self, game, *args):
        super().__init__(*args)
        self._game = game

    def heard(self, method, args):
        super().heard(method, args)
        self._game.has_begun |= self.in_game

    async def _prepare(self):
        if not self._game.has_begun:
            await super()._prepare()


class SlowGame:
    def __init__(self, parlor, room, players, random):
        self.id = jids.table_id(room)
        self.testimony = defaultdict(list)
        self.has_begun = self.is_over = False
        self.sleeps = 0
        self._parlor, self._players, self._random = parlor, players, random
        self._last_move = reactor.seconds()

    async def play(self):
        """Until it is over, its table has gone, or it has stood still for too long."""
        while not self.is_over and reactor.seconds() < self._last_move + PATIENCE:
            try:
                await self._visit(await self._ask("frivolity.open_table"))
                await self._fall_asleep()
            except Fault as fault:
                self.is_over |= fault.code == Code.ARGUMENT_VALUE
                await sleep(0.25)

    async def _visit(self, room):
        visitors = [
            Visitor(self, player, room, Orders(seat, 1, {}, None), self._random)
            for player, seat in zip(self._players, SEATS, strict=True)
        ]
        for each in visitors:
            each.begin()
        for _ in range(VISIT_SECONDS * 100):
            await sleep(0.01)
            is_setup = all(each.is_current and each.state is State.SETUP for each in visitors)
            self.is_over = self.has_begun and is_setup
            if self.is_over or any(each.moves for each in visitors):
                self._last_move = reactor.seconds()
                break
        for each in visitors:
            each.end()
            self.testimony[each.orders.seat] += [part for game in each.games for part in game]

    async def _fall_asleep(self):
        for _ in range(VISIT_SECONDS * 10):
            with suppress(Fault):
                if (await self._ask("frivolity.get_table"))["asleep"]:
                    self.sleeps += 1
                    return
            await sleep(0.1)

    async def _ask(self, method):
        return await self._players[0].ask(self._parlor, method, self.id, timeout=1)
