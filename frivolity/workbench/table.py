"""A practice table that takes a line's steps, and shows all there is to see at it."""

import contextlib
import pprint
from typing import Any

from frivolity.game import Call, Game, Move
from frivolity.game.game import Context, Viewer
from frivolity.kit.practice import PracticePlayer, PracticeTable
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.limits import time_budget
from frivolity.table.table import Policy
from frivolity.workbench.line import Resign, Resume, SeatMove, Setup, Step, Wait

MOVE_SECONDS = 5
BOT_SECONDS = 30
_LONGEST_VALUE = 20_000


class WorkbenchTable(PracticeTable):
    _policy = Policy(guard=lambda: time_budget(MOVE_SECONDS))

    def __init__(self, game: type[Game], setup: Setup) -> None:
        super().__init__(game, setup.seed, terms=setup.terms)
        self.setup = setup
        self.steps: list[Step] = []
        observer = self.join("observer")
        players = self.start(*setup.seats, **setup.options)
        self.viewers: dict[Viewer, PracticePlayer] = dict(zip(setup.seats, players, strict=True))
        self.viewers[None] = observer
        self._match = self._table.match
        """The table lets go of it when the game ends."""

    @staticmethod
    def begin(game: type[Game], setup: Setup) -> "WorkbenchTable":
        if setup.seats:
            return WorkbenchTable(game, setup)
        for count in range(2, len(game.seats)):
            with contextlib.suppress(Refusal):
                return WorkbenchTable(game, setup._replace(seats=list(game.seats[:count])))
        return WorkbenchTable(game, setup._replace(seats=list(game.seats)))

    @property
    def first_in_game(self) -> str:
        """An eliminated seat cannot suspend the game."""
        out = self._match.context.eliminated if self._match else ()
        return next((seat for seat in self.setup.seats if seat not in out), self.setup.seats[0])

    def take(self, step: Step) -> None:
        """Raises the refusal, the fault or the bug that stops it."""
        if self.records:
            raise Fault.of("game_is_over")
        match step:
            case SeatMove(seat, move):
                self.viewers[seat].play(move)
            case Wait(seconds):
                self.advance(seconds)
            case Resume():
                self.viewers[self.first_in_game].call("volity.suspend_game")
                self.ready()
            case Resign(seat):
                self.viewers[seat].resign()
        self.steps.append(step)
        if self.in_play:
            # A stand-in takes over a seat that has forfeited.
            self.viewers |= {each.seat: each for each in self.players.values() if each.seat}

    def consult(self, seat: str, bot_uri: str) -> Move | None:
        assert self._match
        # One budget cannot run within another.
        self._match.guard = contextlib.nullcontext
        try:
            with time_budget(BOT_SECONDS):
                return self.viewers[seat].consult(self.ruleset.bots[bot_uri])
        finally:
            self._match.guard = self._policy.guard

    def position(self) -> dict[str, Value]:
        match, observer = self._match, self.viewers[None]
        return {
            "viewers": [self._seen_by(viewer) for viewer in self.viewers],
            "seats": list(self._table.in_order(self.setup.seats)),
            "options": observer.call("frivolity.get_options"),
            "timers": observer.call("frivolity.get_timers")["game"],
            "waiting": list(match.waiting_for()) if match and self.in_play else [],
            "clocks": self.turn["clocks"],
            "record": self.records[-1] if self.records else None,
            "state": _attributes(match.game) if match else {},
        }

    def _seen_by(self, viewer: Viewer) -> dict[str, Value]:
        player = self.viewers[viewer]
        can_list = viewer and self.in_play and self.ruleset.lists_moves
        play = player._model.play
        return {
            "seat": viewer,
            "view": player.view if self.ruleset.has_view else {},
            "calls": [[c.name, *c.args] for c in (play.calls if play else []) if self._is_event(c)],
            "moves": player.call("frivolity.get_moves")
            if can_list
            else {"expected": [], "optional": []},
        }

    def _is_event(self, call: Call) -> bool:
        return not (self.ruleset.sends_view and call.name == "view")


def _attributes(game: Game) -> dict[str, str]:
    return {
        name: _Printer(width=36, compact=True, sort_dicts=False).pformat(value)[:_LONGEST_VALUE]
        for name, value in vars(game).items()
        if not isinstance(value, Context)
    }


class _Printer(pprint.PrettyPrinter):
    """An object with no `__repr__` shows its attributes in place of its address."""

    def format(self, value: Any, context: Any, maxlevels: int, level: int) -> Any:
        is_opaque = repr(value) == object.__repr__(value) and hasattr(value, "__dict__")
        if not is_opaque or id(value) in context:
            return super().format(value, context, maxlevels, level)
        text, *rest = super().format(vars(value), context | {id(value): 1}, maxlevels, level)
        return f"{type(value).__name__}({text})", *rest
