"""The players' side of a benchmark."""

from collections.abc import Sequence
from random import Random
from time import perf_counter

from twisted.internet.defer import Deferred

from frivolity.bots.autopilot import Autopilot
from frivolity.client.player import Player
from frivolity.game.bot import RandomBot, Situation, decide
from frivolity.game.calls import Move
from frivolity.game.ruleset import Ruleset, UnusableGame
from frivolity.kit import PracticeTable
from frivolity.protocol import jids
from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value


def fewest_seats(ruleset: Ruleset) -> Sequence[str]:
    for count in range(1, len(ruleset.seats) + 1):
        try:
            PracticeTable(ruleset.game).start(*ruleset.seats[:count])
        except Refusal:
            continue
        return ruleset.seats[:count]
    raise UnusableGame(f"{ruleset.name} does not start with its default options")


class Pilot(Autopilot):
    """Times its moves, and gets ready only when it is told to."""

    def __init__(self, player: Player, room: str, ruleset: Ruleset, latencies: list[float]) -> None:
        bot = RandomBot if ruleset.lists_moves else next(iter(ruleset.bots.values()))
        super().__init__(player, room, jids.resource(player.jid), "", self._decide, 0, ruleset, bot)
        self.is_playing = False
        self._latencies = latencies
        self._awaited: dict[str, Deferred[None]] = {}

    def when_told(self, method: str) -> Deferred[None]:
        return self._awaited.setdefault(method, Deferred())

    def heard(self, method: str, args: Sequence[Value]) -> None:
        self.is_playing &= method != "volity.end_game"
        super().heard(method, args)
        if method in self._awaited:
            self._awaited.pop(method).callback(None)

    async def ask(self, method: str, *args: Value, timeout: float = 30) -> Value:
        if method == "volity.ready" and not self.is_playing:
            return None
        sent = perf_counter()
        answer = await super().ask(method, *args, timeout=timeout)
        if method.startswith("game."):
            self._latencies.append(perf_counter() - sent)
        return answer

    async def _decide(self, situation: Situation) -> Move | None:
        return decide(self._bot, situation, _RANDOM) if self.is_playing else None


_RANDOM = Random()
