"""`frivolity bench-club`: what a large club's pages cost the host."""

import argparse
import json
import tempfile
from pathlib import Path

from twisted.internet import task

from frivolity.bench.club import ClubRun
from frivolity.cli.common import CommandError, Commands
from frivolity.runtime.preflight import CannotStart


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench-club", help="measure the pages of a large made-up club")
    members = "each has played 20 games (default: 100000)"
    parser.add_argument("--members", type=int, default=100_000, metavar="N", help=members)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not 10 <= arguments.members <= 10**6:
        raise CommandError("--members must be from 10 to a million")
    with tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home:
        task.react(lambda reactor: _report(ClubRun(reactor, Path(home), arguments.members)))


async def _report(bench: ClubRun) -> None:
    try:
        print(json.dumps(await bench.measure(), indent=2))
    except CannotStart as error:
        raise SystemExit(str(error)) from None
