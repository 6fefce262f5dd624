"""A game without secrets, rebuilt from its public history for a bot to search."""

import copy
from collections.abc import Sequence
from random import Random

from frivolity.game.game import Game, Move, Scores, context_of
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.values import Value, sendable
from frivolity.table.match import TABLE, Entry, Match

MOST_TIMERS_IN_A_ROW = 100


def public_step(match: Match, number: int) -> list[Value]:
    """An entry as `frivolity.get_history` lists it: with the seed of that step, not the game's."""
    time, seat, name, args, digest = match.journal[number][:5]
    if not number:
        args = [*args[:2], "", *args[3:]]
    seed = match.step_seed(number) if match.hashes_seeds else ""
    return [time, seat, name, args, str(digest), seed]


class Simulation(Match):
    """A `Position`. Its past has the chance that was drawn, and each fork makes up its future."""

    def __init__(self, game: type[Game], history: Sequence[Sequence[Value]]) -> None:
        """Raises `ReplayError` if these rules do not play the history as the referee's did."""
        super().__init__(Ruleset(game), tracks_positions=False)
        self.drew_chance = False
        self.has_playout = "search_playout" in self.ruleset.hooks
        self.is_guided = self.has_playout or "search_evaluation" in self.ruleset.hooks
        self._seeds = [seed for *_, seed in history]
        self._future: Random | None = None
        self.restore(
            Entry(time, seat, name, args, int(digest))
            for time, seat, name, args, digest, _ in history
        )
        self.context.told.clear()

    def step_seed(self, number: int) -> str:
        return str(self._future.getrandbits(64)) if self._future else self._seeds[number]

    def fork(self, random: Random) -> "Simulation":
        fork = copy.copy(self)
        fork.game, fork._future = copy.deepcopy(self.game), random
        fork.context = context_of(fork.game)
        return fork

    def next_turn(self) -> tuple[str, list[Move]]:
        context = self.context
        for _ in range(MOST_TIMERS_IN_A_ROW):
            if context.result:
                break
            for seat in context.players:
                if moves := [move for move in self._legal_moves(seat) if not move.optional]:
                    return seat, moves
            if not context.timers:
                break
            time, name = min((time, name) for name, time in context.timers.items())
            self._advance(Entry(time, TABLE, "timer", [name]))
        return "", []

    def make(self, seat: str, move: Move) -> None:
        self._advance(Entry(self.context.now, seat, move.name, sendable(move.args)))

    def evaluation(self) -> Scores | None:
        return self._judged_by("search_evaluation")

    def playout(self, random: Random) -> Scores | None:
        return self._judged_by("search_playout", random)

    def scores(self) -> dict[str, float]:
        players = self.context.players
        places = self.context.result.places if self.context.result else []
        rank = dict.fromkeys(players, len(places))
        rank |= {seat: number for number, place in enumerate(places) for seat in place}

        def score(seat: str) -> float:
            rivals = [rank[each] for each in players if each != seat]
            beaten = sum((rival > rank[seat]) + (rival == rank[seat]) / 2 for rival in rivals)
            return beaten / max(len(rivals), 1)

        return {seat: score(seat) for seat in players}

    def _judged_by(self, name: str, *args: object) -> Scores | None:
        hook = self.ruleset.hooks.get(name)
        return hook(self.game, *args) if hook and not self.context.result else None

    def _advance(self, entry: Entry) -> None:
        self._perform(entry)
        self.drew_chance |= self._last_random is not None
