"""Choosing an action for a bot, by playing games out."""

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from random import Random
from statistics import fmean

import pyspiel

from frivolity.games.openspiel.messages import CHANCE, Effort, Guess, Search
from frivolity.games.openspiel.native.states import State, apply, movers, replay
from frivolity.games.openspiel.native.worlds import imagine

EXPLORATION = 1.4
"""For results from -1 to 1."""
TREE_MEGABYTES = 200
TIMED_PLAYOUTS = 3
TERMINAL = int(pyspiel.PlayerId.TERMINAL)


def search(request: Search) -> int | None:
    state, player, effort = replay(request.game, request.actions), request.player, request.effort
    if state.is_simultaneous_node():
        return _best_on_average(repeat(state), player, state.legal_actions(player), effort)
    return _tree_search(state, effort)


def guess(request: Guess) -> int | None:
    return _best_on_average(imagine(request), request.player, request.legal, request.effort)


def _tree_search(state: State, effort: Effort) -> int:
    """OpenSpiel's stops at a count or at a time. A few playouts show which comes first."""
    game, evaluator = state.get_game(), pyspiel.RandomRolloutEvaluator(1, effort.seed)
    began = time.monotonic()
    for seed in range(TIMED_PLAYOUTS):
        _play_out(state.clone(), Random(seed))
    is_too_slow = (time.monotonic() - began) / TIMED_PLAYOUTS * effort.playouts > effort.seconds
    exploration = EXPLORATION * (game.max_utility() - game.min_utility()) / 2
    bot = pyspiel.MCTSBot(
        *(game, evaluator, exploration, effort.playouts, TREE_MEGABYTES),
        solve=True,
        seed=effort.seed,
        verbose=False,
        max_wall_clock_time=effort.seconds if is_too_slow else -1,
    )
    return int(bot.step(state))


def _best_on_average(
    worlds: Iterable[State], player: int, actions: Sequence[int], effort: Effort
) -> int | None:
    """Try every action in each world, and play on at random. The same luck follows each."""
    deadline, random = time.process_time() + effort.seconds, Random(effort.seed)
    results = defaultdict[int, list[float]](list)
    order = random.sample(actions, len(actions))
    for world in islice(worlds, -(-effort.playouts // len(actions))):
        seed, legal = random.getrandbits(31), set(world.legal_actions(player))
        turn = {each: random.choice(world.legal_actions(each)) for each in movers(world)}
        for action in filter(legal.__contains__, order):
            state = world.clone()
            apply(state, list((turn | {player: action}).values()))
            results[action].append(_play_out(state, Random(seed))[player])
            if time.process_time() > deadline:
                break
        if time.process_time() > deadline:
            break
    return max(results, key=lambda action: fmean(results[action]), default=None)


def _play_out(state: State, random: Random) -> Sequence[float]:
    while (player := state.current_player()) != TERMINAL:
        if player == CHANCE:
            state.apply_action(pyspiel.sample_action(state.chance_outcomes(), random.random())[0])
        elif player >= 0:
            state.apply_action(random.choice(state.legal_actions()))
        else:
            apply(state, [random.choice(state.legal_actions(each)) for each in movers(state)])
    return list(state.returns())
