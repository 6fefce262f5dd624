"""Asking a bot for its move, and the bot that every game has."""

from collections.abc import Callable, Sequence
from random import Random

from frivolity.game.game import Bot, Move, Situation


class RandomBot(Bot):
    name = "Random"

    def choose(self, moves: Sequence[Move]) -> Move | None:
        return self.random.choice(moves) if moves else None


def has_a_say(kind: type[Bot], moves: Sequence[Move]) -> bool:
    """Whether a bot is to be asked, when these are its seat's listed moves."""
    return not all(move.optional for move in moves) or bool(moves and _interrupt(kind))


def decide(kind: type[Bot], situation: Situation, random: Random) -> Move | None:
    bot = kind(situation, random)
    bot.start()
    for call in situation.heard:
        if handler := getattr(bot, f"on_{call.name}", None):
            handler(*call.args)
    untried = [move for move in situation.moves if move not in situation.refused]
    interrupt = _interrupt(kind)
    if interrupt and situation.moves and all(move.optional for move in situation.moves):
        return interrupt(bot, untried) if untried else None
    return bot.choose([move for move in untried if not move.optional])


def _interrupt(kind: type[Bot]) -> Callable[[Bot, Sequence[Move]], Move | None] | None:
    return getattr(kind, "interrupt", None)
