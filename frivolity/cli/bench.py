"""`frivolity bench`: how much this machine and an XMPP server can carry."""

import argparse
import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any

from twisted.internet import task

from frivolity.bench.idle_pages import IdlePagesRun
from frivolity.bench.run import Plan, Run
from frivolity.bench.sleeping import SleepingRun
from frivolity.bench.tables import fewest_seats
from frivolity.bench.testbed import Testbed
from frivolity.cli.common import CommandError, Commands
from frivolity.cli.operations import operator
from frivolity.cli.stores import url_of
from frivolity.config.database import Database
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.runtime.preflight import CannotStart
from frivolity.service import descriptors
from frivolity.store.peers import SHARDS


def register(commands: Commands) -> None:
    parser = commands.add_parser("bench", help="measure a throw-away host under load")
    add = parser.add_argument
    add("--game", default="tictactoe", help="any ruleset with a bot (default: tictactoe)")
    add("--via", choices=["xmpp", "browser", "api"], default="xmpp", help="how players connect")
    add("--watchers", type=int, default=0, metavar="N", help="browsers that watch each table")
    add("--pace", type=float, default=0, metavar="SECONDS", help="all tables play, a move so often")
    add("--clocks", action="store_true", help="play with a clock")
    add("--games", type=int, default=1, help="games to play at each table, or 0 (default: 1)")
    add("--warm-up", type=int, default=0, metavar="GAMES", help="to play first, unmeasured")
    add("--no-restart", action="store_true", help="do not end by killing the host")
    add("--tables", type=int, default=500, help="tables to hold open (default: 500)")
    add("--parallel", type=int, default=20, help="tables that act at one time (default: 20)")
    add("--seconds", type=float, default=120, help="for opening, and for playing (default: 120)")
    add("--idle", type=float, default=5, metavar="SECONDS", help="time to idle (default: 5)")
    add("--sleeping", type=int, metavar="GAMES", help="instead, measure so many sleeping games")
    add("--due", type=int, metavar="N", help="of those, how many fall due (default: 1 in 100)")
    add("--idle-pages", type=int, metavar="N", help="instead, measure so many open front pages")
    add("--mode", choices=["component", "client"], default="component", help="the parlor's link")
    add("-c", "--config", type=Path, metavar="FILE", help="use this file's server and logins")
    add(
        "--database-env",
        metavar="NAME",
        help="a variable with an empty PostgreSQL's URL",
    )
    add("--hosts", type=int, default=1, metavar="N", help="workers that share that database")
    add("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    sizes = arguments.tables, arguments.parallel, arguments.games
    times = arguments.seconds, arguments.idle
    phases = arguments.warm_up, not arguments.no_restart
    plan = Plan(*sizes, *times, arguments.watchers, arguments.pace, *phases)
    counts = [plan.tables, plan.parallel, plan.seconds, plan.idle_seconds]
    counts += filter(
        None, [plan.games, plan.watchers, plan.pace, plan.warm_up_games, arguments.due]
    )
    if arguments.sleeping is not None:
        arguments.game = "chess"
        counts.append(arguments.sleeping)
    if (pages := arguments.idle_pages) is not None:
        counts.append(pages)
    if not all(0 < number <= 10**6 for number in counts):
        raise CommandError("counts and times must be more than 0, and at most a million")
    if plan.watchers or plan.pace or pages:
        if arguments.via == "api":
            raise CommandError(
                "--watchers, --pace and --idle-pages measure browsers, not --via api"
            )
        arguments.via = "browser"
    has_site = arguments.via != "xmpp"
    if has_site and arguments.mode != "component":
        raise CommandError("browsers play as guests, who need --mode component")
    if not 1 <= arguments.hosts <= len(SHARDS):
        raise CommandError(f"--hosts must be from 1 to {len(SHARDS)}")
    if arguments.hosts > 1 and not arguments.database_env:
        raise CommandError("several hosts share a PostgreSQL: name it with --database-env")
    if arguments.database_env and arguments.sleeping:
        raise CommandError("--sleeping measures only SQLite")
    source = load_config(arguments.config) if arguments.config else None
    descriptors.raise_limit()
    with tempfile.TemporaryDirectory(prefix="frivolity-bench-") as home, Testbed(Path(home)) as bed:
        try:
            ruleset = load_ruleset(arguments.game)
            if not ruleset.bots:
                raise UnusableGame(
                    f"{ruleset.name} has no bot, and lists no moves for the free one"
                )
            if has_site and not ruleset.lists_moves:
                raise UnusableGame(f"{ruleset.name} lists no moves for a browser to choose from")
            fewest_seats(ruleset)
            if arguments.database_env:
                bed.use_database(url_of(Database(url_env=arguments.database_env)), arguments.hosts)
            config = bed.set_up(
                source, arguments.game, arguments.mode, has_site, arguments.clocks, bool(pages)
            )
        except (UnusableGame, CannotStart) as error:
            raise CommandError(str(error)) from None
        if games := arguments.sleeping:
            asleep = config, games, min(arguments.due or max(games // 100, 1), games)
            task.react(lambda reactor: _report(SleepingRun(reactor, bed, *asleep), arguments))
        if pages:
            idle = config, pages, plan.idle_seconds
            task.react(lambda reactor: _report(IdlePagesRun(reactor, bed, *idle), arguments))
        if arguments.via == "api":
            plan = replace(plan, new_bot=partial(_new_bot, config))
        task.react(lambda reactor: _report(Run(reactor, bed, config, plan), arguments))


def _new_bot(config: Config) -> tuple[str, str]:
    with operator(config) as site:
        name = site.call("add_member", name=f"Bench {token_hex(6)}", is_bot=True).name
        return name, site.call("make_token", who=name).token


async def _report(bench: Run | SleepingRun | IdlePagesRun, arguments: argparse.Namespace) -> None:
    figures: dict[str, Any] = {"game": arguments.game, "mode": arguments.mode, "via": arguments.via}
    try:
        figures |= await bench.measure()
    except CannotStart as error:
        raise SystemExit(str(error)) from None
    if arguments.json:
        print(json.dumps(figures, indent=2))
    else:
        for name, value in figures.items():
            print(f"{name:27}{'none' if value in (None, {}) else value}")
    if figures.get("errors"):
        raise SystemExit(1)
