"""A player who makes random moves through any outage, and writes down all that it is told."""

from typing import NamedTuple

from twisted.internet import reactor
from twisted.internet.defer import Deferred, TimeoutError

from frivolity.client.visit import Visit
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import State
from frivolity.runtime.scheduling import Alarm
from tests.soak.audit import ACCEPTED, BURST, BURST_END, END, START

RETRY_SECONDS = 0.5
GIVE_UP_SECONDS, LATEST_ANSWER_SECONDS = 30, 600
"""It tries again after the first. An answer that a freeze has held up is still testimony."""


class Orders(NamedTuple):
    seat: str
    games: int
    options: dict
    bot_seat: str | None


class Witness(Visit):
    def __init__(self, player, room, orders, random):
        super().__init__(player, room, jids.local(player.jid))
        self.orders = orders
        self.games = []
        """For each game, what `audit` takes as testimony."""
        self.moves = self.bursts_since_move = 0
        self.last_progress = reactor.seconds()
        self._random = random
        self._noted = None
        self._is_noting = False
        self._news = 0
        self._next = Alarm(reactor)

    @property
    def games_over(self):
        return len(self.games) - self.in_game

    def heard(self, method, args):
        if method in (START, BURST):
            if self.play is not self._noted:
                self._noted = self.play
                self.games.append([])
            self.games[-1].append([])
            self._is_noting = True
            self.bursts_since_move += method == BURST
        if method.startswith("game.") or method in (START, BURST, BURST_END, END):
            self._note(method, *args)
        if method in ("volity.receive_state", END):
            self._is_noting = False
        self._news += 1
        self._act_in(0)

    def room_lost(self):
        """On a cluster, the referee may play on meanwhile, and be heard again before a burst."""
        self._is_noting = False
        super().room_lost()

    def ended(self):
        self._next.cancel()

    def _note(self, *call):
        if self._is_noting:
            self.games[-1][-1].append(call)

    def _act_in(self, seconds):
        if self.is_current:
            self._next.set(seconds, lambda: Deferred.fromCoroutine(self._act()))

    async def _act(self):
        """Never waits for an earlier call, which a dead host may have left unanswered."""
        try:
            if self.is_current and self.in_game:
                await self._move()
            elif self.is_current and self.state is State.SETUP:
                await self._prepare()
        except (Refusal, Fault, TimeoutError):
            if not self._next.is_set:
                self._act_in(RETRY_SECONDS)

    async def _move(self):
        news = self._news
        moves = (await self.ask("frivolity.get_moves"))["expected"]
        if moves and news == self._news:
            name, *args = self._random.choice(moves)
            waited = Deferred().addTimeout(GIVE_UP_SECONDS, reactor)
            played = Deferred.fromCoroutine(self._play(name, args))
            played.addBoth(lambda outcome: None if waited.called else waited.callback(outcome))
            await waited

    async def _play(self, name, args):
        await self.ask(f"game.{name}", *args, timeout=LATEST_ANSWER_SECONDS)
        self._note(ACCEPTED, name, *args)
        self.moves += 1
        self.bursts_since_move = 0
        self.last_progress = reactor.seconds()

    async def _prepare(self):
        seat, games, options, bot_seat = self.orders
        if not self.seat:
            await self.ask("volity.sit", self.player.jid, seat)
        elif bot_seat and bot_seat not in self.seats.values():
            bots = [jid for jid, each in self.room.occupants.items() if each.role == "bot"]
            bot = bots[0] if bots else await self.ask("volity.add_bot")
            await self.ask("volity.sit", bot, bot_seat)
        elif self.games_over < games:
            for key, value in options.items():
                await self.ask(f"game.{key}", value)
            if self.games_over < games and not self.in_game:
                await self.ask("volity.ready")
