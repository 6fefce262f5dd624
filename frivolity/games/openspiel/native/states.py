"""OpenSpiel's states, moved alike in sequential, simultaneous and chance turns."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import pyspiel

State = Any

load_game = lru_cache(64)(pyspiel.load_game)


def movers(state: State) -> list[int]:
    """Nobody at a chance node, or at the end."""
    if state.is_simultaneous_node():
        return [player for player in range(state.num_players()) if state.legal_actions(player)]
    return [player] if (player := state.current_player()) >= 0 else []


def apply(state: State, actions: Sequence[int]) -> None:
    """One action for each of the movers, or a chance outcome."""
    if state.is_simultaneous_node():
        chosen = dict(zip(movers(state), actions, strict=True))
        players = range(state.num_players())
        state.apply_actions([chosen.get(player, pyspiel.INVALID_ACTION) for player in players])
    else:
        state.apply_action(*actions)


def replay(game: str, actions: Sequence[int]) -> State:
    state, done = load_game(game).new_initial_state(), 0
    while done < len(actions):
        count = len(movers(state)) or 1
        apply(state, actions[done : done + count])
        done += count
    return state


def observe(state: State, player: int, recalls: bool) -> str:
    return str((state.information_state_string if recalls else state.observation_string)(player))
