"""Two bots against each other, to measure one."""

import math
import pkgutil
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean, pvariance
from typing import NamedTuple

from frivolity.game import Bot, Game, RandomBot
from frivolity.game.ruleset import Ruleset, UnusableGame
from frivolity.kit.practice import PracticeTable
from frivolity.table import turns

MAX_MOVES = 5000
Z_95 = 1.96


class Result(NamedTuple):
    outcome: str
    """`won`, `tied`, `lost` or `unfinished`."""
    share: float
    """Of the other seats, how many the bot beat. A tie counts half."""


def bot_named(ruleset: Ruleset, name: str) -> type[Bot]:
    """One of the game's own, or `module:Class`."""
    if ":" in name:
        return _imported(name)
    kinds: list[type[Bot]] = [RandomBot, *ruleset.bots.values()]
    bots = {bot.name.casefold(): bot for bot in kinds}
    if name.casefold() not in bots:
        names = ", ".join(bot.name for bot in bots.values())
        raise UnusableGame(f"{ruleset.name} has no bot {name!r}; it has {names}")
    return bots[name.casefold()]


def _imported(name: str) -> type[Bot]:
    try:
        found = pkgutil.resolve_name(name)
    except Exception as error:
        raise UnusableGame(f"the bot {name!r} does not load: {error}") from error
    if not (isinstance(found, type) and issubclass(found, Bot)):
        raise UnusableGame(f"{name!r} is not a subclass of frivolity.game.Bot")
    return found


def outcomes(game: type[Game], bot: type[Bot], rival: type[Bot], seeds: range) -> Iterator[str]:
    return (each.outcome for each in play(game, bot, rival, seeds))


def play(game: type[Game], bot: type[Bot], rival: type[Bot], seeds: range) -> Iterator[Result]:
    """One game with each seed. The bot takes each seat or side in turn, and its rival the rest."""
    for seed in seeds:
        table = PracticeTable(game, seed)
        if not table.ruleset.lists_moves:
            raise UnusableGame(f"{game.name} needs legal_moves for this")
        players = table.start()
        own = table.ruleset.side_of(players[seed % len(players)].seat or "")
        for _ in range(MAX_MOVES):
            if not table.in_play:
                break
            choices = ((each, each.consult(bot if each.seat in own else rival)) for each in players)
            if choice := next(((each, move) for each, move in choices if move), None):
                choice[0].play(choice[1])
            elif (deadline := turns.next_deadline(table._table)) is not None:
                table.advance(deadline - table._table.now)
        yield Result("unfinished", 0.5) if table.in_play else _result(own, table.winners)


def _result(side: Sequence[str], places: Sequence[Sequence[str]]) -> Result:
    rank = next(number for number, place in enumerate(places) if side[0] in place)
    tied, beaten = len(places[rank]) - len(side), sum(map(len, places[rank + 1 :]))
    outcome = "lost" if rank else "tied" if tied else "won"
    return Result(outcome, (beaten + tied / 2) / max(sum(map(len, places)) - len(side), 1))


def score(results: Sequence[Result]) -> tuple[float, float]:
    """The mean share, and half its 95% interval.

    The error is reckoned with two more wins and losses, after Agresti and Coull, so that a short
    clean sweep does not seem certain.
    """
    shares = [each.share for each in results]
    padded = [*shares, 0, 0, 1, 1]
    return round(fmean(shares), 4), round(Z_95 * math.sqrt(pvariance(padded) / len(padded)), 4)


def summary(results: Counter[str]) -> str:
    text = ", ".join(f"{outcome} {results[outcome]}" for outcome in ("won", "tied", "lost"))
    return f"{text}; {results['unfinished']} did not end" if results["unfinished"] else text
