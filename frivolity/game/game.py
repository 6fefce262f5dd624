"""The base class of every ruleset."""

import math
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import ClassVar, cast

from frivolity.game.bot import Bot
from frivolity.game.calls import Call, Move
from frivolity.game.context import Context, Result, Told, checked
from frivolity.protocol.values import Value, sendable

SHORTEST_TIMER = 0.001
"""A game's time is kept to the millisecond, so anything shorter would never be in the future."""


class Game:
    """One game, from `start` to `finish`.

    Its options, its seed and the accepted moves must decide everything, because a game is stored
    as those alone and rebuilt by playing them again. So take chance from `self.random` and time
    from `self.now`, and keep state in attributes that `start` creates.
    """

    name: ClassVar[str]
    uri: ClassVar[str]
    seats: ClassVar[Sequence[str]]
    version: ClassVar[str] = "1.0"
    website: ClassVar[str] = ""
    bots: ClassVar[Sequence[type[Bot]]] = ()
    sentences: ClassVar[Mapping[str, str]] = {}
    """What to show for each of the game's tokens. `{0}` is a refusal's first argument."""

    def __init__(self, context: Context) -> None:
        self.__context = context

    # Hooks. All but `start` are optional. Those with no default are in `declarations.HOOKS`.

    def start(self) -> None:
        """Lay out the first position and tell the players."""
        raise NotImplementedError

    def legal_moves(self, seat: str) -> Iterable[Move]:
        """Every move that the seat could make now, going only by what it may know."""
        raise NotImplementedError

    def describe(self, viewer: str | None) -> Iterable[Call]:
        """Bring a seat, or an observer (`None`), up to date: by default, all it has been told."""
        return [each.call for each in self.__context.told if each.reaches(viewer)]

    def resume(self) -> None:
        """Play goes on after a suspension."""

    def timer_expired(self, name: str) -> None:
        """A timer from `set_timer` has run out."""
        raise NotImplementedError

    def required_seats(self) -> Sequence[str]:
        """The seats that must be filled before a game can start."""
        return self.seats

    def check_setup(self) -> None:
        """Raise a `Refusal` if these options and players do not make a game."""

    def describe_setup(self) -> Iterable[Call]:
        """Calls that precede the options for a newcomer, and are broadcast when they change."""
        return ()

    def announce(self, key: str, by: str) -> Call:
        """The call that tells of an option's value. `by` is who set it, or empty."""
        return Call(key, by, self.options[key])

    # What the table hands the game.

    @property
    def players(self) -> tuple[str, ...]:
        """The seats in this game, in order. Before the start, those that are occupied."""
        return self.__context.players

    @property
    def options(self) -> dict[str, Value]:
        return self.__context.options

    @property
    def random(self) -> Random:
        """Seeded afresh for each move, so the draws that players see betray no later ones."""
        context = self.__context
        if context.viewing:
            raise RuntimeError("a view cannot draw chance, which would foretell the next move's")
        if context.random is None:
            context.random = Random(context.step_seed)
        return context.random

    @property
    def now(self) -> float:
        """Seconds of play so far. Suspensions and outages do not count."""
        if self.__context.viewing:
            raise RuntimeError("a view cannot read the clock: clients are sent the timers")
        return self.__context.now

    @property
    def suspended(self) -> bool:
        return self.__context.suspended

    @property
    def eliminated(self) -> tuple[str, ...]:
        """The seats given to `eliminate`, in that order."""
        return self.__context.eliminated

    # What the game asks of the table.

    def tell(self, name: str, *args: Value, to: str | Iterable[str] | None = None) -> None:
        """Call `game.NAME(*args)` on everyone at the table, or on the seats in `to` alone."""
        audience = None if to is None else tuple(sorted(self.__context.seats_in(to)))
        self.__context.told.append(Told(checked(Call(name, *args)), audience))

    def recap(self) -> None:
        """Tell every seat, and the observers, what `describe` has for them."""
        self.__context.told += [
            Told(checked(call), (viewer,))
            for viewer in (*self.players, None)
            for call in self.describe(viewer)
        ]

    def eliminate(self, seat: str) -> None:
        """The seat has no more decisions to make, so the game need not wait for its player."""
        if seat not in self.eliminated:
            self.__context.eliminated += self.__context.seats_in(seat)

    def set_timer(self, name: str, seconds: float) -> None:
        """Have `timer_expired` called after this much play, replacing a timer of that name."""
        if not 0 < seconds < math.inf:
            raise ValueError("a timer needs a positive number of seconds")
        self.__context.timers[sendable(name)] = self.now + max(seconds, SHORTEST_TIMER)

    def cancel_timer(self, name: str) -> None:
        self.__context.timers.pop(name, None)

    def time_left(self, name: str) -> float | None:
        """Seconds until a timer expires, or `None` if it is not running."""
        deadline = self.__context.timers.get(name)
        return None if deadline is None else max(deadline - self.now, 0.0)

    def finish(
        self,
        *places: str | Iterable[str],
        teams: bool = False,
        notes: str = "",
        history: Value = None,
    ) -> None:
        """End the game. Each place, best first, is a seat, or several that tied or are a team."""
        ranking = [list(seats) for seats in map(self.__context.seats_in, places) if seats]
        ranked = [seat for place in ranking for seat in place]
        if len(set(ranked)) < len(ranked):
            raise ValueError("a seat can finish in one place only")
        extras = {"teams": bool(teams) or None, "notes": notes or None, "history": history}
        given = {key: value for key, value in extras.items() if value is not None}
        self.__context.result = Result(sendable(ranking), sendable(given))


def context_of(game: Game) -> Context:
    """The game's context. It is no member of `Game`, where any name may be a ruleset's own."""
    return cast(Context, game._Game__context)  # type: ignore[attr-defined]
