"""The seats' clocks in a game under terms. All times are the game's."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from frivolity.table.terms import Terms

NOTICE = 15
"""Seconds in which to notice that a game has begun."""
BOT_SHARE = 1 / 30
"""The part of its clock that a bot may spend on one move."""
MOST_CHARGED_TO_A_BOT = 2
"""Seconds for one move: a pause and a search. Any more is a wait for the host's processors."""


class Turn(NamedTuple):
    waiting: Sequence[str] = ()
    secret: bool = False


class Action(NamedTuple):
    """What the clocks need to know of a step of the game."""

    seat: str
    """Empty unless it was a move."""
    is_public: bool
    """Whether the game told the whole table anything."""
    was_expected: bool = False
    reopens_choice: bool = False
    """Whether it was optional, and added to the moves expected of the seat, as withdrawing does."""
    ends_turn: bool | None = None
    """What the game said, if it did."""


@dataclass(slots=True)
class Clocks:
    """A secret turn has clocks of its own, since the banks would show afterwards who had moved."""

    left: dict[str, float]
    """For each seat that has not forfeited, its seconds as of `since`."""
    since: float
    """When those of `waiting` began to run, or will."""
    own_bots: set[str]
    """The seats that only the parlor's bots hold. The host's delays are not theirs to pay for."""
    waiting: list[str] = field(default_factory=list)
    moved: list[str] = field(default_factory=list)
    """The seats that have shown by a move of any kind that they know the game has begun."""
    taken_back: list[str] = field(default_factory=list)
    """The seats that have taken back a move, whose next move earns no time."""
    banks: dict[str, float] | None = None
    """In a secret turn, what `left` was before it."""
    secret_since: float = 0.0
    stopped: dict[str, float] = field(default_factory=dict)
    """What the clocks of the seats that have forfeited last showed."""

    @staticmethod
    def for_new_game(terms: Terms, seats: Sequence[str], own_bots: set[str]) -> "Clocks":
        since = max(NOTICE - terms.per_move, 0)
        return Clocks(dict.fromkeys(seats, terms.allowance), since, own_bots)

    @property
    def is_secret(self) -> bool:
        return self.banks is not None

    def deadlines(self) -> dict[str, float]:
        """When each running clock runs out. That of the parlor's bot never does."""
        running = [seat for seat in self.waiting if seat in self.left and seat not in self.own_bots]
        return {seat: round(self.since + self.left[seat], 3) for seat in running}

    def shown(self, terms: Terms, time: float) -> dict[str, float]:
        """What anyone may know. In a secret turn, no seat really has less than this."""
        if self.is_secret:
            return dict.fromkeys(self.left, _run(terms.allowance, self.secret_since, time))
        return self._read(time)

    def remove(self, terms: Terms, time: float, seat: str) -> None:
        self.stopped[seat] = self.shown(terms, time)[seat]
        del self.left[seat]
        if self.banks is not None:
            del self.banks[seat]

    def advance(self, terms: Terms, time: float, turn: Turn, action: Action) -> None:
        """The game has taken a step, and this is now the turn."""
        self.left = self._read(time)
        if action.seat and action.seat not in self.moved:
            self.moved.append(action.seat)
        all_have_noticed = self.left.keys() <= set(self.moved) and not self.is_secret
        self.since = time if all_have_noticed else max(time, self.since)
        # Otherwise a team could keep a secret turn going for ever by changing its mind.
        if action.is_public or not self.is_secret:
            self._give_time(terms, turn, action)
        self.waiting = list(turn.waiting)
        if turn.secret != self.is_secret:
            self._switch_secrecy(terms)

    def _give_time(self, terms: Terms, turn: Turn, action: Action) -> None:
        mover = action.seat
        if mover in self.waiting and self._ends_turn(turn, action):
            if mover in self.taken_back:
                self.taken_back.remove(mover)
            elif mover in self.left:
                self.left[mover] = terms.per_move or self.left[mover] + terms.increment
        newly_waiting = (self.left.keys() - self.waiting).intersection(turn.waiting)
        takes_back = action.reopens_choice or mover in newly_waiting
        self.taken_back = [
            seat
            for seat in turn.waiting
            if seat in self.taken_back or (seat == mover and takes_back)
        ]
        if terms.is_slow:
            self.left |= dict.fromkeys(newly_waiting - {mover}, terms.per_move)

    def _ends_turn(self, turn: Turn, action: Action) -> bool:
        """Unless the game says, a turn lasts while its seat is waited for and no round begins."""
        if action.ends_turn is not None:
            return action.ends_turn
        begins_round = turn.secret != self.is_secret or not set(turn.waiting) <= set(self.waiting)
        is_solitaire = len(self.left) == 1
        return action.seat not in turn.waiting or (
            action.was_expected and (begins_round or is_solitaire)
        )

    def _switch_secrecy(self, terms: Terms) -> None:
        fresh: dict[str, float] = dict.fromkeys(self.left, terms.allowance)
        self.taken_back = []
        if self.banks is None:
            self.banks, self.left, self.secret_since = self.left, fresh, self.since
        else:
            self.left = fresh if terms.is_slow else self.banks
            self.banks = None

    def _read(self, time: float) -> dict[str, float]:
        return self.left | {
            seat: _run(seconds, self.since, min(time, self.since + self._most_charged(seat)))
            for seat, seconds in self.left.items()
            if seat in self.waiting
        }

    def _most_charged(self, seat: str) -> float:
        seconds = self.left[seat]
        return min(seconds * BOT_SHARE, MOST_CHARGED_TO_A_BOT) if seat in self.own_bots else seconds


def _run(seconds: float, since: float, time: float) -> float:
    return round(max(seconds - max(time - since, 0.0), 0.0), 3)
