"""`frivolity bench-parlors`: what a host with many games costs while nobody plays."""

import argparse
import json
import tempfile
from pathlib import Path

from frivolity.bench import parlors
from frivolity.bench.testbed import Testbed
from frivolity.cli.common import CommandError, Commands
from frivolity.runtime.preflight import CannotStart


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench-parlors", help="measure an idle host with many games")
    add = parser.add_argument
    add("--parlors", type=int, default=80, metavar="N", help="(default: 80)")
    add("--idle", type=float, default=60, metavar="SECONDS", help="time to idle (default: 60)")
    add("--mode", choices=["component", "client"], default="client", help="the parlors' links")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not (0 < arguments.parlors <= 1000 and 0 < arguments.idle <= 3600):
        raise CommandError("--parlors must be from 1 to 1000, and --idle up to 3600")
    with tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home, Testbed(Path(home)) as bed:
        try:
            figures = parlors.measure(bed, arguments.parlors, arguments.mode, arguments.idle)
        except CannotStart as error:
            raise CommandError(str(error)) from None
    print(json.dumps(figures, indent=2))
