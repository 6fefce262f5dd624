"""`make test-bots`: Hard must win four games in five against a one-move greedy bot.

The search is bounded by processor time, so a busy machine makes this slower and no harder.
"""

import argparse
import sys
import time

from frivolity.game.ruleset import load_ruleset
from frivolity.kit import duel
from tests.games import greedy

RIVALS = {"reversi": greedy.Reversi, "checkers": greedy.Checkers, "go": greedy.Go}


def wins(name, level, seeds):
    ruleset, won, began = load_ruleset(name), 0, time.process_time()
    outcomes = duel.outcomes(ruleset.game, duel.bot_named(ruleset, level), RIVALS[name], seeds)
    for number, outcome in enumerate(outcomes, 1):
        won += outcome == "won"
        seconds = time.process_time() - began
        print(f"{name}: {level} has won {won} of {number}, in {seconds:.0f} s of CPU", flush=True)
    return won


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=RIVALS, action="append", help="default: each")
    parser.add_argument("--level", default="Hard")
    parser.add_argument("--games", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="of the first game")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.games)
    counts = [wins(name, given.level, seeds) for name in given.game or RIVALS]
    sys.exit(min(counts) < 0.8 * given.games)
