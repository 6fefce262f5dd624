"""Finished games, played again from their journals."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from typing import NamedTuple

from frivolity.game.calls import Call
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.parlor.shared import Shared
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, over_limit
from frivolity.protocol.values import INTS, Value, page
from frivolity.service.limits import RateLimit
from frivolity.store.tables import FinishedGame, Store
from frivolity.table.containment import Guard
from frivolity.table.match import Entry, Match, ReplayError

REPLAYS_PER_SECOND = 2
"""For a whole parlor: a long game takes a tenth of a second, in which no table moves."""


class Step(NamedTuple):
    time: float
    own_move: Call | None
    """Other seats' moves may be secret, and show only in what the game said of them."""
    told: list[Call]


def steps(
    store: Store, game: FinishedGame, seat: str | None, guard: Guard = nullcontext
) -> Iterator[Step]:
    """The game as a seat, or an observer, saw it. Raises `ReplayError` or `UnusableGame`."""
    match = Match(load_ruleset(game.ruleset), guard)
    for entry, told in match.replay(Entry.load(each) for each in store.journal(game.id)):
        own_move = Call(entry.name, *entry.args) if entry.seat == seat else None
        calls = [each.call for each in told if each.reaches(seat)]
        if own_move or calls:
            yield Step(entry.time, own_move, calls)


def for_caller(
    shared: Shared, limit: RateLimit, account: str, game_id: str, seat: str, start: int
) -> Value:
    """A seat's view is for those who held it, and an unrecorded game is for those who played."""
    store = shared.commits.store
    game = store.finished_game(game_id)
    seats = game.record["seats"] if game else {}
    held = [name for name, holders in seats.items() if account in holders]
    if not game or game.parlor != jids.bare(shared.settings.jid) or not (game.recorded or held):
        raise Fault(Code.ARGUMENT_VALUE, "there is no such finished game here")
    if seat and seat not in held:
        raise Fault(Code.FORBIDDEN, "only those who held a seat can see the game from it")
    record = {key: value for key, value in game.record.items() if key not in ("history", "notes")}
    if start == INTS[-1]:
        return {"record": record, "steps": []}
    if not limit.allows(""):
        raise over_limit("replays_per_second", REPLAYS_PER_SECOND)
    try:
        everything = list(steps(store, game, seat or None, shared.policy.guard))
    except (ReplayError, UnusableGame):
        raise Fault(Code.INTERNAL, "the rules have changed since that game was played") from None
    listed = page(
        {"time": step.time, "calls": [[call.name, *call.args] for call in step.told]}
        for step in islice(everything, max(start, 0), None)
    )
    return {"record": record, "steps": listed, "total": len(everything)}
