"""A process that answers bots' questions, one line of JSON each, until its input ends."""

import json
import os
import random
import signal
import sys
import traceback

from frivolity.game.bot import Situation, decide
from frivolity.game.calls import Call, Move
from frivolity.game.context import checked
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol.values import Value
from frivolity.runtime.budget import OutOfTime, time_budget


def question(game: str, uri: str, seconds: float, situation: Situation) -> bytes:
    heard = [(call.name, *call.args) for call in situation.heard]
    moves = [(move.optional, move.name, *move.args) for move in situation.moves]
    refused = [(move.name, *move.args) for move in situation.refused]
    return f"{json.dumps([game, uri, seconds, situation.seat, heard, moves, refused])}\n".encode()


def answer(line: str) -> dict[str, Value]:
    game, uri, seconds, seat, heard, moves, refused = json.loads(line)
    situation = Situation(
        seat,
        [Call(*call) for call in heard],
        [Move(*move, optional=optional) for optional, *move in moves],
        [Move(*move) for move in refused],
    )
    try:
        bot = load_ruleset(game).bots[uri]
        with time_budget(seconds):
            move = decide(bot, situation, random.Random())
        return {"move": move and (move.name, *checked(move).args)}
    except (Exception, OutOfTime):
        return {"error": traceback.format_exc()}


def main() -> None:
    os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(answer(line)), file=answers, flush=True)


if __name__ == "__main__":
    main()
