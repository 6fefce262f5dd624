"""`frivolity bench-tournament`: how soon a large round starts, and what it costs bystanders."""

import argparse
import json
import tempfile
from pathlib import Path

from frivolity.bench.tournaments import TournamentRun
from frivolity.cli.common import CommandError, Commands
from frivolity.cli.operations import operator
from frivolity.runtime.preflight import CannotStart

PLAYERS = {"swiss": 2000, "arena": 5000}


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench-tournament", help="measure a large made-up tournament")
    parser.add_argument("format", choices=PLAYERS)
    parser.add_argument("--players", type=int, metavar="N", help="(default: 2000, or 5000)")
    parser.add_argument("--seconds", type=float, default=30, help="of an arena (default: 30)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    players = arguments.players or PLAYERS[arguments.format]
    if not 4 <= players <= 9000:
        raise CommandError("--players must be from 4 to 9000")
    with (
        tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home,
        TournamentRun(Path(home), players, operator) as bench,
    ):
        try:
            is_swiss = arguments.format == "swiss"
            figures = bench.swiss() if is_swiss else bench.arena(arguments.seconds)
        except CannotStart as error:
            raise CommandError(str(error)) from None
    print(json.dumps({"players": players} | figures, indent=2))
