"""The search for a shorter script with the same flaw."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from frivolity.kit.check.findings import Flaw
from frivolity.kit.check.script import Action, Script, Step

STEPS = 20_000
"""What a search may spend. It is no time, so that a seed gives the same finding on any machine."""
_SHORT = 20
_OTHER_LINES = 200


class Failure(NamedTuple):
    flaw: Flaw
    script: Script


class Plan(NamedTuple):
    """A script, then so many random moves, then some last steps."""

    script: Script
    random_moves: int = 0
    ending: tuple[Step, ...] = ()


def shrink(
    best: Failure, attempt: Callable[[Plan], Failure | None], spent: Callable[[], int]
) -> Failure:
    """Stops when no plan does better, or when the attempts have `spent` another `STEPS`."""
    limit = spent() + STEPS
    random = Random(best.script.seed)
    while True:
        for plan in itertools.chain(
            map(Plan, _cuts(best.script)), _other_lines(best.script, random)
        ):
            if spent() > limit:
                return best
            found = attempt(plan)
            if found and found.flaw.key == best.flaw.key and found.script.size < best.script.size:
                best = found
                break
        else:
            return best


def _cuts(script: Script) -> Iterator[Script]:
    for steps in _subsets(script.steps):
        if len(steps) < len(script.steps):
            yield replace(script, steps=steps)
    yield from (replace(script, steps=steps) for steps in _rewrites(script))
    if script.terms:
        yield replace(script, terms={})
    for key in script.options:
        yield replace(script, options={k: v for k, v in script.options.items() if k != key})
    for seat in reversed(script.seats if len(script.seats) > 1 else []):
        yield replace(script, seats=[each for each in script.seats if each != seat])


def _subsets(steps: list[Step]) -> Iterator[list[Step]]:
    """The largest cuts first. The last step is kept where it can be, since it showed the flaw."""
    yield []
    yield steps[-1:]
    yield [step for step in steps[:-1] if step.action is Action.PLAY] + steps[-1:]
    for action in Action:
        yield [step for step in steps[:-1] if step.action is not action] + steps[-1:]
    size = len(steps)
    while size := size // 2:
        for start in reversed(range(0, len(steps), size)):
            yield steps[:start] + steps[start + size :]
    # Where seats take turns, a move can often go only together with another.
    if len(steps) <= _SHORT:
        for pair in itertools.combinations(range(len(steps)), 2):
            yield [step for index, step in enumerate(steps) if index not in pair]


def _rewrites(script: Script) -> Iterator[list[Step]]:
    """Some steps are there only to pass the turn to the last step's seat, or to pass the time."""
    if len(script.steps) < 2:
        return
    *before, last = script.steps
    if last.action is Action.WAIT:
        seconds = sum(step.detail for step in script.steps if step.action is Action.WAIT)
        others = [step for step in before if step.action is not Action.WAIT]
        yield [*others, last._replace(detail=seconds)]
    elif last.action in (Action.TRY, Action.CONSULT):
        yield from ([*before[:-1], last._replace(seat=seat)] for seat in script.seats)


def _other_lines(script: Script, random: Random) -> Iterator[Plan]:
    """No cut finds a shorter way that takes other moves, or that the dice would have to allow."""
    steps = script.steps
    for _ in range(_OTHER_LINES if len(steps) > 1 else 0):
        ending = tuple(steps[-1:]) if random.random() < 0.5 else ()
        room = len(steps) - 1 - len(ending)
        kept = random.choice([0, random.randint(0, room)])
        random_moves = random.randint(0, room - kept) if ending else room - kept
        yield Plan(replace(script, steps=steps[:kept]), random_moves, ending)
