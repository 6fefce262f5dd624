"""Making up states that agree with what one player knows of a game with secrets.

The steps that the player has not seen are guessed. Then one guess at a time is changed, and the
change is kept unless the game agrees less than before with what the player knows.
"""

import time
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from frivolity.games.openspiel.messages import CHANCE, UNSEEN, Guess
from frivolity.games.openspiel.native.states import State, load_game, observe

CHANGES_BETWEEN_WORLDS = 4
_ALL_OFF = 1 << 30
_MOST_FACES = 6


class _Attempt(NamedTuple):
    agreement: tuple[int, int]
    """How many known steps could be made. After all: less one for each line or move that is off."""
    guesses: list[int]
    state: State | None
    """If it came to the player's turn."""
    refused: int | None = None
    """The known action that could not be made."""


def imagine(request: Guess) -> Iterator[State]:
    """Until the time is up. After half of it, a world that only nearly agrees will do."""
    random, began = Random(request.effort.seed), time.process_time()
    best, changes = _attempt(request, [], random), 0
    while (spent := (time.process_time() - began) / request.effort.seconds) < 1:
        other = _attempt(request, _changed(best, random), random)
        if other.agreement >= best.agreement:
            best = other
        changes += 1
        is_exact = best.state is not None and not best.agreement[1]
        is_good = is_exact or (best.state is not None and spent > 0.5)
        if is_good and changes >= CHANGES_BETWEEN_WORLDS:
            changes = 0
            yield best.state


def _changed(attempt: _Attempt, random: Random) -> list[int]:
    """A card that was refused is likely to have been guessed into the wrong hand."""
    guesses = list(attempt.guesses)
    if not guesses:
        return guesses
    one, other = (random.randrange(len(guesses)) for _ in range(2))
    if attempt.refused is not None and random.random() < 0.7:
        guesses = [guesses[one] if each == attempt.refused else each for each in guesses]
        guesses[one] = attempt.refused
    elif random.random() < 0.5:
        guesses[one], guesses[other] = guesses[other], guesses[one]
    else:
        guesses[one] = UNSEEN
    return guesses


def _attempt(request: Guess, wishes: Sequence[int], random: Random) -> _Attempt:
    """Play the known steps. Each other step is as wished if that is legal, and otherwise random."""
    state, steps = load_game(request.game).new_initial_state(), request.steps
    dealt = {action for player, action in steps if player == CHANCE}
    guesses: list[int] = []
    done = 0
    while not state.is_terminal():
        player, legal = state.current_player(), state.legal_actions()
        is_known = done < len(steps) and steps[done][0] == player
        if player == request.player and not is_known:
            break
        action = steps[done][1] if is_known else UNSEEN
        if action == UNSEEN:
            action = wishes[len(guesses)] if len(guesses) < len(wishes) else UNSEEN
            if action not in legal:
                action = _draw(legal, dealt if player == CHANCE else set(), random)
            guesses.append(action)
        elif action not in legal:
            return _Attempt((done, -_ALL_OFF), [*guesses, *wishes[len(guesses) :]], None, action)
        state.apply_action(action)
        done += is_known
    if done < len(steps) or state.is_terminal():
        return _Attempt((done, -_ALL_OFF), guesses, None)
    lines = observe(state, request.player, request.recalls).splitlines()
    off = len({*enumerate(lines)} ^ {*enumerate(request.observation.splitlines())})
    off += len({*state.legal_actions()} ^ {*request.legal})
    return _Attempt((done, -off), guesses, state)


def _draw(legal: Sequence[int], dealt: set[int], random: Random) -> int:
    """From a whole deck, a card that the player is to be dealt later is no use. Dice do repeat."""
    others = [each for each in legal if each not in dealt] if len(legal) > _MOST_FACES else legal
    return random.choice(others or legal)
