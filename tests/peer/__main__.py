"""A browser's move beside boardgame.io's: the same game and tables, and both servers warm."""

import json
import os
import subprocess
import sys
from pathlib import Path

TABLES, PARALLEL, WARM_UP_GAMES, GAMES = 100, 20, 3, 5


def figures_of(*command, **environment):
    return json.loads(subprocess.check_output([*map(str, command)], env=os.environ | environment))


def ours(*options):
    figures = figures_of(
        *(Path(sys.executable).with_name("frivolity"), "bench", "--via", "browser", "--json"),
        *("--tables", TABLES, "--parallel", PARALLEL, "--idle", 0.1, "--no-restart"),
        *("--warm-up", WARM_UP_GAMES, "--games", GAMES, *options),
    )
    return figures["host_cpu_ms_per_move"] + figures["server_cpu_ms_per_move"]


def theirs(modules):
    command = (
        "node",
        Path(__file__).with_name("players.cjs"),
        TABLES,
        PARALLEL,
        WARM_UP_GAMES,
        GAMES,
    )
    return figures_of(*command, NODE_PATH=modules, NODE_ENV="production")["cpu_ms_per_move"]


if __name__ == "__main__":
    peer, plain, timed = theirs(Path(sys.argv[1]).resolve()), ours(), ours("--clocks")
    print(f"A move: {plain:.3f} ms, and boardgame.io's {peer:.3f} ms: {plain / peer:.2f} times")
    print(f"With clocks: {timed:.3f} ms: {timed / plain:.2f} times")
