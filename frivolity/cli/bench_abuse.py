"""`frivolity bench-abuse`: whether one visitor can slow another's game."""

import argparse
import json
import tempfile
from collections.abc import Awaitable
from pathlib import Path
from typing import Any

from twisted.internet import task

from frivolity.bench.abuse.testbed import DefaultTestbed
from frivolity.cli.common import CommandError, Commands
from frivolity.runtime.preflight import CannotStart


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench-abuse", help="time an ordinary game beside each misuse")
    add = parser.add_argument
    add("--scale", type=float, default=1, help="a fraction of each misuse (default: 1)")
    add("--mode", choices=["component", "client"], default="component", help="the parlors' link")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    if not 0 < arguments.scale <= 1:
        raise CommandError("--scale must be more than 0, and at most 1")
    with (
        tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home,
        DefaultTestbed(Path(home)) as bed,
    ):
        try:
            config = bed.set_up_defaults(arguments.mode)
        except CannotStart as error:
            raise CommandError(str(error)) from None
        # It needs the chess extra, which loading the configuration has now checked for.
        from frivolity.bench.abuse.run import AbuseRun

        def main(reactor: Any) -> Any:
            bench = AbuseRun(reactor, bed, config, arguments.scale)
            return _report(bench.measure(), arguments.json)

        task.react(main)


async def _report(measuring: Awaitable[dict[str, Any]], as_json: bool) -> None:
    try:
        results = await measuring
    except CannotStart as error:
        raise SystemExit(str(error)) from None
    if as_json:
        print(json.dumps(results, indent=2))
    else:
        print(f"{'beside':20}{'slowest move':>13}{'moves':>7}  what became of the misuse")
        for name, it in results.items():
            outcomes = "; ".join(f"{count} {what}" for what, count in it["outcomes"].items())
            print(f"{name:20}{it['slowest_ms']:10} ms{it['moves']:7}  {outcomes}")
    if errors := [f"{name}: {error}" for name, it in results.items() for error in it["errors"]]:
        raise SystemExit("\n".join(errors))
