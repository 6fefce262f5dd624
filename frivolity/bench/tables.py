"""What a benchmark does at one table, and the table whose players are XMPP clients."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from typing import Protocol

from twisted.internet.defer import Deferred

from frivolity.bots.autopilot import Autopilot
from frivolity.client.player import Player
from frivolity.game.bot import RandomBot, decide
from frivolity.game.game import Move, Situation
from frivolity.game.ruleset import Ruleset, UnusableGame
from frivolity.kit import PracticeTable
from frivolity.protocol import jids
from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value

_RANDOM = Random()


@dataclass
class Script:
    """What all tables play, and where they note how long it took, in seconds."""

    parlor: str
    ruleset: Ruleset
    seats: Sequence[str]
    openings: list[float] = field(default_factory=list)
    moves: list[float] = field(default_factory=list)


class BenchTable(Protocol):
    """Any step may be cancelled."""

    referee: str

    async def open(self) -> None:
        """Make the table, and seat its players."""

    async def start(self) -> None: ...

    async def play(self) -> None:
        """Until the game ends."""

    async def return_to(self) -> None:
        """Try once to reach the table after a restart. Raises if it is not there yet."""


def fewest_seats(ruleset: Ruleset) -> Sequence[str]:
    for count in range(1, len(ruleset.seats) + 1):
        try:
            PracticeTable(ruleset.game).start(*ruleset.seats[:count])
        except Refusal:
            continue
        return ruleset.seats[:count]
    raise UnusableGame(f"{ruleset.name} does not start with its default options")


class XmppTable:
    def __init__(self, script: Script, players: Sequence[Player]) -> None:
        self.referee = ""
        self._script = script
        self._players = players

    async def open(self) -> None:
        script, sent = self._script, perf_counter()
        room = await self._players[0].ask(script.parlor, "volity.new_table", timeout=120)
        script.openings.append(perf_counter() - sent)
        self._pilots = [Pilot(each, room, script.ruleset, script.moves) for each in self._players]
        for pilot, seat in zip(self._pilots, script.seats, strict=True):
            arrived = pilot.when_told("volity.state_sent")
            pilot.begin()
            await arrived
            await pilot.ask("volity.sit", pilot.player.jid, seat)
        self.referee = self._pilots[0].referee

    async def start(self) -> None:
        starts = [pilot.when_told("volity.start_game") for pilot in self._pilots]
        for player in self._players:
            await player.ask(self.referee, "volity.ready")
        for started in starts:
            await started

    async def play(self) -> None:
        endings = [pilot.play_out() for pilot in self._pilots]
        try:
            for ended in endings:
                await ended
        finally:
            for pilot in self._pilots:
                pilot.is_playing = False

    async def return_to(self) -> None:
        await self._players[0].ask(self.referee, "frivolity.get_turn", timeout=1)


class Pilot(Autopilot):
    """Times its moves, makes none until it is told to, and never gets ready by itself."""

    def __init__(self, player: Player, room: str, ruleset: Ruleset, latencies: list[float]) -> None:
        bot = RandomBot if ruleset.lists_moves else next(iter(ruleset.bots.values()))
        super().__init__(player, room, jids.resource(player.jid), "", self._decide, 0, ruleset, bot)
        self.is_playing = False
        self._latencies = latencies
        self._awaited: dict[str, Deferred[None]] = {}

    def play_out(self) -> Deferred[None]:
        """Fires when the game ends."""
        self.is_playing = True
        self._act_in(0)
        return self.when_told("volity.end_game")

    def when_told(self, method: str) -> Deferred[None]:
        told = self._awaited[method] = Deferred()
        return told

    def heard(self, method: str, args: Sequence[Value]) -> None:
        super().heard(method, args)
        if method in self._awaited:
            self._awaited.pop(method).callback(None)

    async def ask(self, method: str, *args: Value, timeout: float = 30) -> Value:
        if method == "volity.ready":
            return None
        sent = perf_counter()
        answer = await super().ask(method, *args, timeout=timeout)
        if method.startswith("game."):
            self._latencies.append(perf_counter() - sent)
        return answer

    async def _decide(self, situation: Situation) -> Move | None:
        return decide(self._bot, situation, _RANDOM) if self.is_playing else None
