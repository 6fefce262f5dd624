"""`frivolity bench-endings`: what many games that end at once cost bystanders."""

import argparse
import json
import tempfile
from pathlib import Path

from frivolity.bench.endings import EndingsRun
from frivolity.cli.common import CommandError, Commands
from frivolity.runtime.preflight import CannotStart

MOST_GAMES = 400
"""Each has a connection, and this process may have only 1,024 files open."""


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench-endings", help="measure rated games that end at once")
    parser.add_argument("--games", type=int, default=100, metavar="N", help="(default: 100)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not 1 <= arguments.games <= MOST_GAMES:
        raise CommandError(f"--games must be from 1 to {MOST_GAMES}")
    with (
        tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home,
        EndingsRun(Path(home), 2 * arguments.games) as bench,
    ):
        try:
            print(json.dumps(bench.measure(), indent=2))
        except CannotStart as error:
            raise CommandError(str(error)) from None
