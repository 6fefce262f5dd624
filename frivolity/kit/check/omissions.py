"""Whether a game's own `describe` leaves out a part of the position.

A burst may forget history, and may put things in other words than live play does. So an omission
shows only as two positions that have the same bursts, but not the same future.
"""

from collections.abc import Sequence
from random import Random

from frivolity.game import Call, Move
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.kit.check.fork import Fork, first_difference
from frivolity.table.match import TABLE, Match

_LINES = 4
_LINE_MOVES = 3
_MOVES_TO_MEET = 4
"""How long two games are given to come to the same bursts."""
_MOVES_TO_PART = 100
"""And how long after that to show that they differ."""


def check_describe(match: Match, random: Random) -> None:
    """A game with a view shows a newcomer the same as everyone else."""
    if match.ruleset.describes_itself and not match.ruleset.has_view:
        _check_not_empty(match)
        _check_legal_moves(match, random)
        if match.journal[-1].seat != TABLE:
            _check_last_move(match, random)


def _check_not_empty(match: Match) -> None:
    """At the start nothing is history yet."""
    if len(match.journal) == 1:
        fork = Fork(match, 0)
        fork.enter(match.journal[0])
        for viewer in fork.viewers:
            told = [call for call in fork.told(viewer) if call.args]
            if told and not fork.burst(viewer):
                text = f"{viewer or 'An observer'} was told {told[0]}, but has an empty burst."
                raise Flaw(Kind.OMISSION, text)


def _check_legal_moves(match: Match, random: Random) -> None:
    seen: dict[tuple[str, str], tuple[list[Move], list[str]]] = {}
    for _ in range(_LINES):
        fork, line = Fork(match), list[str]()
        while len(line) < _LINE_MOVES and (turns := fork.turns()):
            seat, move = random.choice(turns)
            if fork.play(seat, move) or fork.over:
                break
            line = [*line, f"{seat} plays {move}"]
            for each in fork.match.context.players:
                moves = fork.expected(each)
                known, other = seen.setdefault((each, repr(fork.burst(each))), (moves, line))
                if known != moves:
                    raise Flaw(
                        Kind.OMISSION,
                        f"From here, {each} has the same burst after ({_say(other)}) as after "
                        f"({_say(line)}), but other legal moves: {first_difference(known, moves)}.",
                    )


def _check_last_move(match: Match, random: Random) -> None:
    entry = match.journal[-1]
    real, other = (Fork(match, len(match.journal) - 1) for _ in range(2))
    made = Move(entry.name, *entry.args)
    if not (others := [move for move in other.expected(entry.seat) if move != made]):
        return
    move = random.choice(others)
    if real.play(entry.seat, made) or other.play(entry.seat, move):
        return
    if _all_told(real) == _all_told(other):
        return
    line: list[str] = []
    while _all_bursts(real) != _all_bursts(other):
        if len(line) == _MOVES_TO_MEET or not _play_in_both(real, other, line, random):
            return
    meeting = f" after ({_say(line)})" if line else ""
    for _ in range(_MOVES_TO_PART):
        moved = _play_in_both(real, other, line, random)
        these, those = _outlook(real, moved), _outlook(other, moved)
        if these != those:
            raise Flaw(
                Kind.OMISSION,
                f"Had {entry.seat} played {move} in place of {made}, every burst would be the "
                f"same{meeting}. Yet the position is not, for the same moves then lead "
                f"elsewhere: {first_difference(these, those)}.",
            )
        if not moved:
            return


def _play_in_both(real: Fork, other: Fork, line: list[str], random: Random) -> bool:
    turns = other.turns()
    if not (shared := [turn for turn in real.turns() if turn in turns]):
        return False
    seat, move = random.choice(shared)
    line.append(f"{seat} plays {move}")
    return not (real.play(seat, move) or other.play(seat, move))


def _outlook(fork: Fork, moved: bool) -> list[object]:
    result = fork.match.context.result
    told = _all_told(fork) if moved else []
    return [*told, *(f"{seat} to play {move}" for seat, move in fork.turns())] + (
        [f"the places {result.places}"] if result else []
    )


def _all_told(fork: Fork) -> list[Call]:
    return [call for viewer in fork.viewers for call in fork.told(viewer)]


def _all_bursts(fork: Fork) -> object:
    """A game that is over has none, and so is like no other."""
    return fork if fork.over else [fork.burst(viewer) for viewer in fork.viewers]


def _say(line: Sequence[str]) -> str:
    return ", ".join(line)
