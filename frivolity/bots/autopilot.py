"""A visit that plays by itself, through the protocol alone."""

import math
import random
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from twisted.internet.defer import Deferred, TimeoutError
from twisted.logger import Logger

from frivolity.bots.time_control import Allotment, allot
from frivolity.client.player import Player
from frivolity.client.visit import Visit
from frivolity.game.bot import RandomBot, decide, has_a_say
from frivolity.game.game import Bot, Move, Situation, moves_in
from frivolity.game.ruleset import Ruleset
from frivolity.game.search import SearchBot
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.runtime.scheduling import Alarm, jittered
from frivolity.table.simulation import Simulation

Think = Callable[[Situation], Awaitable[Move | None]]

RETRY_SECONDS = 2
MAX_REFUSALS = 60

_NO_NEWS_AT_REST = {"volity.player_ready", "volity.game_validation", "volity.message"}
_NO_NEWS_IN_PLAY = {"volity.player_stood", "volity.game_activity", "volity.message"}

log = Logger()


class Autopilot(Visit):
    """Gets ready whenever it may have been unreadied, and moves whenever the game waits for it."""

    subscribes = True

    def __init__(
        self,
        player: Player,
        room: str,
        nick: str,
        referee: str,
        think: Think,
        pause: float,
        ruleset: Ruleset | None = None,
        bot: type[Bot] = RandomBot,
    ) -> None:
        """`ruleset` and `bot` decide what `think` is given, and when it is asked."""
        super().__init__(player, room, nick, referee)
        self._think = think
        self._longest_pause = pause
        self._clocks_read_at = 0.0
        self._ruleset = ruleset
        self._bot = bot
        self._history: list[Value] = []
        self._awaits_update = False
        self._next = Alarm(player.network.clock)
        self._refused: list[Move] = []
        self._moves_are_listed = True
        self._news = 0
        """Counts what has been heard, so that a decision can tell that it is out of date."""
        self._acting_on: int | None = None
        self._moved_on: int | None = None

    def heard(self, method: str, args: Sequence[Value]) -> None:
        if method in ("volity.receive_state", "volity.start_game"):
            self._history = []
        if method == "frivolity.update":
            if "turn" in args[0]:
                self._clocks_read_at = self.player.network.clock.seconds()
            if not (self._awaits_update or "moves" in args[0] or "view" in args[0]):
                return
        elif method == "volity.receive_state":
            # If the referee has restarted, the answer that we are waiting for will never come.
            self._acting_on = None
        elif method == "volity.resume_game":
            # A burst during the suspension may have held back this seat's secrets.
            self.fetch_state()
        elif method in (_NO_NEWS_IN_PLAY if self.state in IN_PLAY else _NO_NEWS_AT_REST):
            return
        self._refused = []
        self._news += 1
        self._awaits_update = self.subscribes and not self.is_settled
        if self._can_act and self._acting_on is None:
            self._act_in(self._pause if self.state in IN_PLAY else 0)

    def room_lost(self) -> None:
        self._next.cancel()
        super().room_lost()

    @property
    def _can_act(self) -> bool:
        return self.is_current and bool(self.seat) and not self._awaits_update

    @property
    def _pause(self) -> float:
        return min(self._longest_pause, self._allotment().pause)

    def _allotment(self) -> Allotment:
        age = self.player.network.clock.seconds() - self._clocks_read_at
        return allot(self.latest, self.seat or "", age, self.state is State.ABANDONED)

    def _act_in(self, seconds: float) -> None:
        if self.room.is_inside:
            self._next.set(jittered(seconds), lambda: scheduling.start("bot action", self._act()))

    async def _act(self) -> None:
        if not (self._can_act and self.seat):
            return
        news = self._acting_on = self._news
        again: float | None = None
        try:
            if self.state in IN_PLAY:
                again = await self._move(self.seat, news)
            elif self.state in AT_REST:
                await self.ask("volity.ready")
        except Refusal as refusal:
            if refusal.tokens[0] == "volity.referee_not_ready":
                again = RETRY_SECONDS
        except Fault as fault:
            if fault.is_temporary:
                again = RETRY_SECONDS
        finally:
            if self._acting_on == news:
                self._acting_on = None
        if self._acting_on is not None:
            return
        if again is None and self._news != news:
            again = self._pause if self.state in IN_PLAY else 0
        if again is not None:
            self._act_in(again)

    async def _move(self, seat: str, news: int) -> float | None:
        """Make a move if there is one to make. Says how soon to look again, if unprompted."""
        moves = await self._legal_moves()
        if self._news != news or (self._moves_are_listed and not has_a_say(self._bot, moves)):
            return None
        move = await self._think_in_time(await self._situation(seat, moves))
        if self._news != news:
            return 0
        if move is None or move in self._refused or len(self._refused) > MAX_REFUSALS:
            was_stuck, self._refused = bool(self._refused), []
            return RETRY_SECONDS * random.uniform(1, 5) if was_stuck else None
        try:
            await self.ask(f"game.{move.name}", *move.args)
        except (Refusal, Fault) as error:
            if isinstance(error, Fault) and (error.is_limit or error.code == Code.NETWORK):
                raise
            if self._news == news:
                self._refused.append(move)
            return self._pause
        self._moved_on = news
        # An optional move may change nothing that we hear of, and is not to be made for ever.
        was_expected = any(not each.optional for each in moves)
        return self._pause if was_expected else None

    async def _think_in_time(self, situation: Situation) -> Move | None:
        allotment = self._allotment()

        async def think() -> Move | None:
            return await self._think(replace(situation, seconds=allotment.search))

        thinking = Deferred.fromCoroutine(think())
        if situation.moves and allotment.patience < math.inf:
            thinking.addTimeout(allotment.patience, self.player.network.clock)
        try:
            return await thinking
        except TimeoutError:
            log.warn("{jid} had no time to think, and moves at random", jid=self.player.jid)
            return decide(RandomBot, situation, random.Random())

    async def _situation(self, seat: str, moves: list[Move]) -> Situation:
        ruleset = self._ruleset
        view = self.latest.get("view") if ruleset and ruleset.has_view else None
        history = await self._whole_history() if issubclass(self._bot, SearchBot) else []
        position = partial(Simulation, ruleset.game, history) if ruleset and history else None
        return Situation(seat, self.known_calls(), moves, list(self._refused), view, position)

    async def _whole_history(self) -> list[Value]:
        """Empty if the referee does not give it."""
        history = self._history
        while page := await self._ask_if_known("frivolity.get_history", start := len(history)):
            history[start:] = page["steps"]
            if len(history) >= page["total"] or not page["steps"]:
                break
        return list(history)

    async def _legal_moves(self) -> list[Move]:
        if not self._moves_are_listed:
            return []
        # The answer to a move comes before the update that it causes, if it causes one.
        pushed = self.latest.get("moves") if self._news != self._moved_on else None
        listing = pushed or await self._ask_if_known("frivolity.get_moves")
        self._moves_are_listed = listing is not None
        return moves_in(listing) if listing else []

    async def _ask_if_known(self, method: str, *args: Value) -> Value:
        try:
            return await self.ask(method, *args)
        except Fault as fault:
            if fault.code != Code.UNKNOWN_METHOD:
                raise
            return None
