"""Two bots against each other, to measure one."""

from collections import Counter
from collections.abc import Iterator

from frivolity.game import Bot, Game, RandomBot
from frivolity.game.ruleset import Ruleset, UnusableGame
from frivolity.kit.practice import PracticeTable
from frivolity.table import turns

MAX_MOVES = 5000


def bot_named(ruleset: Ruleset, name: str) -> type[Bot]:
    kinds: list[type[Bot]] = [RandomBot, *ruleset.bots.values()]
    bots = {bot.name.casefold(): bot for bot in kinds}
    if name.casefold() not in bots:
        names = ", ".join(bot.name for bot in bots.values())
        raise UnusableGame(f"{ruleset.name} has no bot {name!r}; it has {names}")
    return bots[name.casefold()]


def outcomes(game: type[Game], bot: type[Bot], rival: type[Bot], seeds: range) -> Iterator[str]:
    """`won`, `tied`, `lost` or `unfinished`, for one game with each seed.

    The bot takes each seat in turn, and its rival all the others.
    """
    for seed in seeds:
        table = PracticeTable(game, seed)
        if not table.ruleset.lists_moves:
            raise UnusableGame(f"{game.name} needs legal_moves for this")
        players = table.start()
        own = players[seed % len(players)]
        for _ in range(MAX_MOVES):
            if not table.in_play:
                break
            choices = ((each, each.consult(bot if each is own else rival)) for each in players)
            if choice := next(((each, move) for each, move in choices if move), None):
                choice[0].play(choice[1])
            elif (deadline := turns.next_deadline(table._table)) is not None:
                table.advance(deadline - table._table.now)
        if table.in_play:
            yield "unfinished"
        elif own.seat in table.winners[0]:
            yield "won" if len(table.winners[0]) == 1 else "tied"
        else:
            yield "lost"


def summary(results: Counter[str]) -> str:
    text = ", ".join(f"{outcome} {results[outcome]}" for outcome in ("won", "tied", "lost"))
    return f"{text}; {results['unfinished']} did not end" if results["unfinished"] else text
