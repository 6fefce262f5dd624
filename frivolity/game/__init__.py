"""Everything that a ruleset is written with. These names are public; the modules are not."""

from frivolity.game import cards
from frivolity.game.bot import RandomBot
from frivolity.game.declarations import Option, Revision, hook, move, query, setting
from frivolity.game.errors import BadValue, NotYourTurn
from frivolity.game.game import Bot, Call, Game, Log, Move, wants_history
from frivolity.game.grids import Grid
from frivolity.game.interruptions import random_bot
from frivolity.game.search import SearchBot, no_secrets
from frivolity.game.seating import by_score, to_the_left
from frivolity.game.timing import CLOCKS, ClockOption, continue_turn, end_turn, terms_of
from frivolity.protocol.errors import Refusal, Token

__all__ = [
    "CLOCKS",
    "BadValue",
    "Bot",
    "Call",
    "ClockOption",
    "Game",
    "Grid",
    "Log",
    "Move",
    "NotYourTurn",
    "Option",
    "RandomBot",
    "Refusal",
    "Revision",
    "SearchBot",
    "Token",
    "by_score",
    "cards",
    "continue_turn",
    "end_turn",
    "hook",
    "move",
    "no_secrets",
    "query",
    "random_bot",
    "setting",
    "terms_of",
    "to_the_left",
    "wants_history",
]
