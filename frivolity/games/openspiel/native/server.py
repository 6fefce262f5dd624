"""The engine's process. Any failure ends it, since native code may have left anything behind."""

import os
import pickle
import resource
import signal
from contextlib import suppress
from multiprocessing.connection import Connection

from frivolity.games.openspiel.messages import (
    CHANCE,
    RAISED,
    STEP_SECONDS,
    Guess,
    Look,
    Position,
    Request,
    Search,
)
from frivolity.games.openspiel.native import search
from frivolity.games.openspiel.native.states import State, apply, movers, observe, replay

REPLAY_SECONDS = 5.0
"""For loading a game and reaching a position again, which has been done before."""
SEARCH_GRACE_SECONDS = 3.0
MOST_BYTES = 2 << 30
STATES_KEPT = 512

_states: dict[tuple[str, tuple[int, ...]], State] = {}


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    connection: Connection[object, Request] = Connection(0)
    try:
        while True:
            answer = _answer(connection.recv())
            left = _allow(0)
            connection.send((pickle.dumps(answer), max(STEP_SECONDS - left, 0)))
    finally:
        os._exit(RAISED)


def _allow(seconds: float) -> float:
    """The signal has no handler, so it ends the process even inside native code.

    Gives what was left of the last allowance.
    """
    return signal.setitimer(signal.ITIMER_PROF, seconds)[0]


def _answer(request: Request) -> object:
    match request:
        case Look():
            return _look(request)
        case Search():
            _allow(request.effort.seconds + SEARCH_GRACE_SECONDS)
            return search.search(request)
        case Guess():
            _allow(request.effort.seconds + SEARCH_GRACE_SECONDS)
            return search.guess(request)


def _look(request: Look) -> Position:
    game, recalls, before, latest = request
    _allow(REPLAY_SECONDS)
    known = _states.get((game, before))
    state = replay(game, before) if known is None else known.clone()
    _allow(STEP_SECONDS)
    last: tuple[str, ...] = ()
    if latest:
        last = tuple(map(state.action_to_string, movers(state) or [CHANCE], latest))
        apply(state, latest)
    _states[game, before + latest] = state
    if len(_states) > STATES_KEPT:
        del _states[next(iter(_states))]
    if state.is_chance_node():
        return Position({}, dict(state.chance_outcomes()), last)
    legal = {
        player: {each: state.action_to_string(player, each) for each in state.legal_actions(player)}
        for player in movers(state)
    }
    seen = tuple(observe(state, player, recalls) for player in range(state.num_players()))
    returns = tuple(state.returns()) if state.is_terminal() else ()
    return Position(legal, {}, last, seen, str(state), returns)


if __name__ == "__main__":
    main()
