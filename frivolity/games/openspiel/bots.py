"""The bots of every OpenSpiel game. They search in the engine of the worker that runs them."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar, cast

from frivolity.game.game import Bot, Move, Situation
from frivolity.games.openspiel import engine
from frivolity.games.openspiel.messages import Effort, Guess, Search
from frivolity.protocol.values import Value

LEAST_SECONDS = 0.03


class EngineBot(Bot):
    playouts: ClassVar[int]
    seconds: ClassVar[float]

    def __init__(self, situation: Situation, random: Random) -> None:
        super().__init__(situation, random)
        self._position = situation.position
        seconds = max(min(self.seconds, situation.seconds), LEAST_SECONDS)
        self._effort = Effort(self.playouts, seconds, random.getrandbits(31))

    def choose(self, moves: Sequence[Move]) -> Move | None:
        if len(moves) > 1 and (known := self._known()):
            action = engine.choose(self._request(known))
            moves = [move for move in moves if known["legal"][move.args[0]] == action] or moves
        return self.random.choice(moves) if moves else None

    def _known(self) -> Value:
        if not self._position:
            return self.view.get("known")
        game = cast(Any, self._position()).game
        return game.known_to(game.player_of(self.seat))

    def _request(self, known: Value) -> Search | Guess:
        game, player = known["game"], known["player"]
        if "actions" in known:
            return Search(game, tuple(known["actions"]), player, self._effort)
        steps, legal = tuple(map(tuple, known["steps"])), tuple(known["legal"].values())
        seen = known["observation"], steps, legal
        return Guess(game, known["recalls"], player, *seen, self._effort)


class Easy(EngineBot):
    name, playouts, seconds = "Easy", 30, 0.2


class Medium(EngineBot):
    name, playouts, seconds = "Medium", 1000, 0.5


class Hard(EngineBot):
    name, playouts, seconds = "Hard", 100_000, 1.5


LEVELS: Sequence[type[Bot]] = (Medium, Easy, Hard)
