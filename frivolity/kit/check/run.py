"""A whole check: many games, and a finding for each different flaw."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from frivolity.game import Game
from frivolity.game.ruleset import Ruleset, UnusableGame
from frivolity.kit.check.findings import CheckReport, Finding, Flaw, Kind
from frivolity.kit.check.generated_inputs import random_setup
from frivolity.kit.check.options import check_option
from frivolity.kit.check.random_play import RandomPlay
from frivolity.kit.check.replicas import Replicas
from frivolity.kit.check.script import Action, Script
from frivolity.kit.check.shrink import Failure, Plan, shrink
from frivolity.kit.check.trial import BadSetup, Trial

GAMES = 200
SECONDS = 20
MAX_MOVES = 5000
MOVE_SECONDS = 2.0

_SETUPS = 500
_FAILURES = 5
"""A check stops after this many failed games, which are mostly one bug over again."""
_COSTLY = {Kind.LOOP, Kind.ENDLESS, Kind.SETUP}
"""Or after one of these, which take seconds each."""
_SHORT_TRIES = [300] * 12
"""The lengths of the short tries to end a game from some position, before the long one."""
_STEPS_FOR_A_SETUP = 5
_STEPS_A_SECOND = 1000
"""What shrinking is charged for starting a game, and for the wait until a loop is stopped."""


def check_game(
    game: type[Game],
    *,
    games: int | None = None,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    move_seconds: float = MOVE_SECONDS,
    progress: Callable[[], object] = lambda: None,
) -> CheckReport:
    """Play random games, with the seeds from `seed` up, and report what is wrong with the rules.

    By default, as many of `GAMES` as can be begun in `SECONDS`. Call it from the main thread,
    since a signal is what stops a move that runs too long.
    """
    ruleset = Ruleset(game)
    if not ruleset.lists_moves:
        raise UnusableGame(
            f"{ruleset.name} cannot be played at random: give {game.__name__} a method "
            "legal_moves(self, seat) that returns each Move which that seat could make"
        )
    report = CheckReport(ruleset.name)
    for key in ruleset.options:
        if failure := check_option(ruleset, key, seed, move_seconds, report.notes):
            report.findings.append(_finding(failure))
    failures: list[Failure] = []
    deadline = time.monotonic() + (SECONDS if games is None else math.inf)
    with Replicas(game, move_seconds) as replicas:
        checker = _Checker(ruleset, replicas, max_moves, move_seconds)
        for number in range(GAMES if games is None else games):
            script, flaw = checker.explore(seed + number)
            report.games += 1
            report.moves += sum(step.action is Action.PLAY for step in script.steps)
            failures += [Failure(flaw, script)] if flaw else []
            progress()
            enough = len(failures) == _FAILURES or (flaw and flaw.kind in _COSTLY)
            if enough or time.monotonic() > deadline:
                break
        longest_first = sorted(failures, key=lambda each: each.script.size, reverse=True)
        for failure in {each.flaw.key: each for each in longest_first}.values():
            report.findings.append(checker.explain(failure))
        if replicas.unavailable:
            report.notes.append(
                f"Another process cannot import {game.__qualname__}, so it was not checked for "
                "depending on the order of a set."
            )
    return report


def _finding(failure: Failure) -> Finding:
    flaw, script = failure
    setup = script.seed, script.seats, script.options
    return Finding(flaw.kind.value, str(flaw), *setup, list(map(str, script.steps)), script)


@dataclass
class _Checker:
    ruleset: Ruleset
    replicas: Replicas
    max_moves: int
    move_seconds: float
    spent: int = 0
    """On shrinking, in steps."""

    def explore(self, seed: int) -> tuple[Script, Flaw | None]:
        """Play the game of this seed, from the first setup that the rules accept."""
        random = Random(seed)
        for _ in range(_SETUPS):
            script = random_setup(self.ruleset, seed, random)
            try:
                trial = Trial(self.ruleset.game, script, self.move_seconds)
                RandomPlay(trial, random).play(self.max_moves)
                self._require_an_end(trial)
                self.replicas.compare(trial.replay.match)
            except BadSetup as error:
                refusal = error
            except Flaw as flaw:
                return script, flaw
            else:
                return script, None
        text = f"None of {_SETUPS} setups could start a game. The last was refused with {refusal}."
        return script, Flaw(Kind.SETUP, text)

    def explain(self, failure: Failure) -> Finding:
        random = Random(failure.script.seed)
        if failure.flaw.kind is Kind.ENDLESS:
            failure = shrink(failure, partial(self._attempt_endless, random), lambda: self.spent)
        elif failure.flaw.kind is not Kind.SETUP:
            attempt = partial(self._attempt, failure.flaw.kind, random)
            failure = shrink(failure, attempt, lambda: self.spent)
        return _finding(failure)

    def _attempt(self, sought: Kind, random: Random, plan: Plan, turns: int = 0) -> Failure | None:
        """Carry out a plan, after which the game must end within `turns`, if any are given."""
        script = played = replace(plan.script, steps=[])
        try:
            trial = Trial(self.ruleset.game, script, self.move_seconds)
            trial.retrace(plan.script.steps)
            if plan.random_moves:
                RandomPlay(trial, random).play_expected_moves(plan.random_moves)
            trial.retrace(plan.ending)
            trial.check_position()
            if sought is Kind.REPLAY:
                self.replicas.compare(trial.replay.match)
            if turns:
                script = replace(script, steps=list(script.steps))
                RandomPlay(trial, random).play_expected_moves(min(turns, self.max_moves))
                self._require_an_end(trial)
        except Flaw as flaw:
            if flaw.kind is Kind.LOOP:
                self.spent += round(self.move_seconds * _STEPS_A_SECOND)
            return Failure(flaw, script)
        except BadSetup:
            pass
        finally:
            self.spent += _STEPS_FOR_A_SETUP + len(played.steps)
        return None

    def _attempt_endless(self, random: Random, plan: Plan) -> Failure | None:
        """What shows a game that cannot end is the way to a position from which it does not."""
        for turns in (*_SHORT_TRIES, self.max_moves):
            failure = self._attempt(Kind.ENDLESS, random, plan, turns)
            if not failure or failure.flaw.kind is not Kind.ENDLESS:
                return None
            plan = Plan(failure.script)
        return failure

    def _require_an_end(self, trial: Trial) -> None:
        if not trial.over:
            text = f"From the position reached here, {self.max_moves:,} random moves find no end."
            raise Flaw(Kind.ENDLESS, text)
