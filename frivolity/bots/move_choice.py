"""Having a bot choose its move in a worker process."""

from dataclasses import replace
from functools import partial
from random import Random

from twisted.logger import Logger

from frivolity.bots.worker_pool import JobFailed, WorkerPool
from frivolity.game.bot import RandomBot, decide
from frivolity.game.game import Move, Situation, checked
from frivolity.game.ruleset import load_ruleset

log = Logger()


async def choose_move(
    workers: WorkerPool, game: str, uri: str, seconds: float, owner: str, situation: Situation
) -> Move | None:
    """If the bot fails, its seat makes a random move rather than stall the game."""
    situation = replace(situation, seconds=min(situation.seconds, workers.fair_seconds()))
    try:
        return await workers.run(partial(_decide, game, uri, situation), seconds, game, owner)
    except JobFailed as error:
        log.error("The bot {uri} failed: {error}", uri=uri, error=str(error))
        return decide(RandomBot, situation, Random())


def _decide(game: str, uri: str, situation: Situation) -> Move | None:
    move = decide(load_ruleset(game).bots[uri], situation, Random())
    return move and Move(move.name, *checked(move).args)
