"""Taking back a move by consent, where nothing hidden or random has been shown since."""

import copy
from collections.abc import Sequence
from functools import partial

from frivolity.game.game import Told, context_of
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.table import burst, consent, turns
from frivolity.table.match import TABLE, TAKEBACK, Entry, Match, RulesetError, contained, digest
from frivolity.table.table import MOST_TAKEBACKS, Participant, Table, Takeback

OTHER_DRAWS = 40
"""More than two dice have outcomes."""


@rpc("frivolity.take_back", IN_PLAY, seated=True)
def take_back(table: Table, caller: Participant) -> None:
    """Ask to take back one's last move, or agree to another seat's request."""
    playing, seat = table.playing, caller.seat
    assert playing and seat
    consent.require_in_game(table, caller)
    if not (request := playing.takeback):
        request = playing.takeback = Takeback(_step_to_undo(table, seat), [])
    elif not request.agreed:
        raise Fault.of("takeback_was_declined")
    if seat in request.agreed:
        return
    request.agreed.append(seat)
    table.changed = True
    if table.players.seats_of_people() <= {*request.agreed, *table.out_of_game}:
        _undo(table, request)
    elif request.agreed == [seat]:
        table.note("takeback_asked", seat=seat, by=caller.jid)


@rpc("frivolity.decline_takeback", IN_PLAY, seated=True)
def decline_takeback(table: Table, caller: Participant) -> None:
    assert table.playing
    consent.require_in_game(table, caller)
    if (request := table.playing.takeback) and request.agreed:
        request.agreed = []
        table.note("takeback_declined", seat=caller.seat, by=caller.jid)


def _undo(table: Table, request: Takeback) -> None:
    playing, seat = table.playing, request.agreed[0]
    assert playing
    turns.step(table, Entry(table.game_time, TABLE, TAKEBACK, [request.step]))
    playing.takebacks_made += 1
    if playing.clocks and seat not in playing.clocks.taken_back:
        playing.clocks.taken_back.append(seat)
    table.note("taken_back", seat=seat)
    for player in table.players.listeners():
        burst.push(table, player)


def _step_to_undo(table: Table, seat: str) -> int:
    """Asking again and again costs the host one search."""
    playing, real = table.playing, table.match
    assert playing and real
    if not table.allows_takebacks:
        raise Fault.of("no_takebacks_when_rated")
    if playing.takebacks_made >= MOST_TAKEBACKS:
        raise Fault.of("too_many_takebacks", most=MOST_TAKEBACKS)
    if playing.has_secrets:
        raise Fault.of("takeback_with_secrets")
    if seat not in playing.undoable:
        playing.undoable[seat] = _search(real, seat)
    if isinstance(found := playing.undoable[seat], str):
        raise Fault.of(found)
    return found


def _search(real: Match, seat: str) -> int | str:
    """The seat's last move that the game waited for, found by playing the game again.

    If that cannot be undone, the code of the problem.
    """
    match = Match(real.ruleset, real.guard, tracks_positions=False)
    found, fixed, tried, standing = 0, 0, set(), real.standing_steps()
    for number in standing:
        entry = real.journal[number]
        if entry.seat == seat and _is_waited_for(match, entry):
            found = number
            fixed = number if match.context.timers else fixed
        told = match.perform_as(number, entry)
        if match.step_drew_chance or (entry.seat == TABLE and entry.name != "resume"):
            fixed = number
        if real.ruleset.has_no_secrets:
            continue
        is_new_draw = match.step_drew_chance and entry.name not in tried
        if not _shows_all_alike(match, entry, told) or (
            is_new_draw and not _shows_its_chance(real, [n for n in standing if n <= number])
        ):
            return "takeback_with_secrets"
        if is_new_draw:
            tried.add(entry.name)
    if not found:
        return "no_move_to_take_back"
    return found if found > fixed else "takeback_after_chance"


def _is_waited_for(match: Match, entry: Entry) -> bool:
    if not match.ruleset.knows_turns:
        return True
    if entry.seat not in match.waiting_for(entry.time):
        return False
    moves = match.legal_moves(entry.seat, entry.time) if match.ruleset.lists_moves else []
    return not moves or any(each.name == entry.name and not each.optional for each in moves)


def _shown(match: Match, told: Sequence[Told], viewer: str | None) -> str:
    view = match.view(viewer) if match.ruleset.has_view else {}
    return repr((view, [each.call for each in told if each.reaches(viewer)]))


def _shows_all_alike(match: Match, entry: Entry, told: Sequence[Told]) -> bool:
    """A move that is neither told nor in a view is a secret too."""
    is_shown = entry.seat == TABLE or bool(told) or match.ruleset.has_view
    shown = {_shown(match, told, viewer) for viewer in (*match.context.players, None)}
    return is_shown and len(shown) == 1 and not match.turn_is_secret()


class _OtherChance(Match):
    draw = 0

    def step_seed(self, number: int) -> str:
        return f"other draw {self.draw}" if self.draw else super().step_seed(number)


def _shows_its_chance(real: Match, steps: Sequence[int]) -> bool:
    """Whether the last of these steps, tried with other chance, hides none of what it draws.

    Dice pass: there are few outcomes, and each looks different. A shuffled deck does not.
    """
    match = _OtherChance(real.ruleset, real.guard, tracks_positions=False)
    *earlier, last = steps
    for number in earlier:
        match.perform_as(number, real.journal[number])
    before = match.game if earlier else None
    outcomes = set()
    try:
        for match.draw in range(1, OTHER_DRAWS + 1):
            if before:
                match.game = contained(real.guard, lambda: copy.deepcopy(before))
                match.context = context_of(match.game)
            told = match.perform_as(last, real.journal[last])
            state = [each for each in vars(match.game).values() if each is not match.context]
            outcomes.add((_shown(match, told, None), contained(real.guard, partial(digest, state))))
    except (Refusal, Fault, RulesetError):
        return False
    return len(outcomes) == len(dict(outcomes)) < OTHER_DRAWS
