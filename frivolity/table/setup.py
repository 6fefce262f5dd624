"""A ruleset's say before a game: its options, its required seats, its objections."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from frivolity.game.game import Call, Context, Game, checked
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.values import Value, sendable
from frivolity.table.match import Guard, contained


class Outline(NamedTuple):
    """What follows from the options and the occupied seats."""

    required: tuple[str, ...]
    calls: tuple[Call, ...]


@dataclass(frozen=True, slots=True)
class Setup:
    """Each question is put to a game that is never started, so no answer can leave a mark."""

    ruleset: Ruleset
    guard: Guard
    options: dict[str, Value]
    players: tuple[str, ...]

    def outline(self) -> Outline:
        def ask() -> Outline:
            game = self._game()
            required = game.required_seats()
            seats = tuple(seat for seat in self.ruleset.seats if seat in required)
            return Outline(seats, tuple(map(checked, game.describe_setup())))

        return contained(self.guard, ask)

    def check(self) -> None:
        contained(self.guard, lambda: self._game().check_setup(), may_refuse=True)

    def announce(self, keys: Sequence[str], by: str) -> list[Call]:
        return contained(self.guard, lambda: [checked(self._game().announce(k, by)) for k in keys])

    def configured(self, name: str, args: Sequence[Value]) -> "Setup":
        """The setup as a configuration call would leave it."""

        def ask() -> Value:
            game = self._game()
            self.ruleset.settings[name].function(game, *args)
            return sendable(self.ruleset.with_defaults(game.options))

        options = contained(self.guard, ask, may_refuse=True)
        return Setup(self.ruleset, self.guard, options, self.players)

    def _game(self) -> Game:
        return self.ruleset.game(
            Context(dict(self.options), self.players, revision=self.ruleset.revision)
        )
