"""A copy of a game, rebuilt from a journal, in which other things can be tried."""

from collections.abc import Sequence

from frivolity.game import Call, Move
from frivolity.game.game import Told, Viewer
from frivolity.kit.check.state_diff import Facts, facts_of
from frivolity.protocol.errors import Fault, Refusal
from frivolity.table.match import Entry, Match


class Fork:
    """Time stands still in it. A bug in the rules is raised as a `RulesetError`."""

    def __init__(self, original: Match, steps: int | None = None) -> None:
        """The original's position, or the one after so many steps of its journal."""
        self.match = Match(original.ruleset, original.guard, tracks_positions=False)
        self.match.restore(original.journal[:steps])
        self.time = original.journal[-1].time
        self._told: Sequence[Told] = ()

    @property
    def over(self) -> bool:
        return self.match.context.result is not None

    @property
    def viewers(self) -> list[Viewer]:
        return [None, *self.match.context.players]

    def enter(self, entry: Entry) -> Refusal | Fault | None:
        """Play an entry of a journal, and return the objection to it, if any."""
        self._told = ()
        try:
            self._told = self.match.play(entry)
        except (Refusal, Fault) as objection:
            return objection
        return None

    def play(self, seat: str, move: Move) -> Refusal | Fault | None:
        return self.enter(Entry(self.time, seat, move.name, move.args))

    def told(self, viewer: Viewer) -> list[Call]:
        """What the last step told the viewer, apart from their view."""
        calls = [each.call for each in self._told if each.reaches(viewer)]
        sends_view = self.match.ruleset.sends_view
        return [call for call in calls if not (sends_view and call.name == "view")]

    def burst(self, viewer: Viewer) -> list[Call]:
        """With the history, and then without it, if that is another."""
        whole, brief = (self.match.describe(viewer, self.time, each) for each in (True, False))
        return whole if brief == whole else whole + brief

    def view(self, viewer: Viewer) -> list[Call]:
        """As a call for each of its keys, so that two views are compared as two bursts are."""
        view = self.match.view(viewer) if self.match.ruleset.has_view else {}
        return [Call(key, value) for key, value in view.items()]

    def moves(self, viewer: Viewer) -> list[Move]:
        listed = self.match.legal_moves(viewer, self.time) if viewer else []
        return sorted(listed, key=repr)

    def expected(self, viewer: Viewer) -> list[Move]:
        return [move for move in self.moves(viewer) if not move.optional]

    def turns(self) -> list[tuple[str, Move]]:
        """Each move that the game is waiting for, with its seat."""
        seats = () if self.over else self.match.waiting_for(self.time)
        return [(seat, move) for seat in seats for move in self.expected(seat)]

    def facts(self) -> Facts:
        return facts_of(self.match.game, self.match.context)


def first_difference(these: Sequence[object], those: Sequence[object]) -> str:
    """Of two lists that differ."""
    only_here = next((each for each in these if each not in those), None)
    only_there = next((each for each in those if each not in these), None)
    if only_here is None and only_there is None:
        return f"{_short(these)} became {_short(those)}"
    return f"{_short(only_here)} became {_short(only_there)}"


def _short(value: object) -> str:
    text = "nothing" if value is None else repr(value)
    return text if len(text) <= 120 else f"{text[:120]}..."
