"""`frivolity game`: start a ruleset, and check one."""

import argparse
import math
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from frivolity.cli.common import CommandError, Commands
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.kit import duel, scaffold
from frivolity.kit.check import run

_NEXT_STEPS = """\
Wrote ./{name}. Its rules are in {name}/src/{name}/rules.py. Next:

  pip install -e ./{name} pytest
  pytest {name}
  frivolity game check {name}

To host it, add this under `parlors:` in etc/parlors.yaml, then `make run`:

  - {{jid: {name}@localhost/volity, game: {name}}}"""


def register(commands: Commands) -> None:
    game = commands.add_parser("game", help="start a new game, or check one")
    actions = game.add_subparsers(required=True, metavar="ACTION")

    new = actions.add_parser("new", help="write a small working game as a package in ./NAME")
    new.add_argument("name", metavar="NAME", help="a lower-case Python name")
    new.set_defaults(run=_new)

    check = actions.add_parser("check", help="play random games and report faults in the rules")
    check.add_argument("name", metavar="NAME", help="an installed game, or module:Class")
    check.add_argument(
        "--games",
        type=_positive(int),
        help=f"how many to play (default: {run.GAMES}, or as many as begin in {run.SECONDS} s)",
    )
    check.add_argument("--seed", type=int, default=0, help="of the first game (default: 0)")
    check.add_argument(
        "--max-moves",
        type=_positive(int),
        default=run.MAX_MOVES,
        help="after which a game counts as endless (default: %(default)s)",
    )
    check.add_argument(
        "--move-seconds",
        type=_positive(float),
        default=run.MOVE_SECONDS,
        help="after which a move counts as an endless loop (default: %(default)s)",
    )
    check.set_defaults(run=_check)

    match = actions.add_parser("duel", help="play one of a game's bots against another")
    match.add_argument("name", metavar="NAME", help="an installed game, or module:Class")
    match.add_argument("bot", metavar="BOT", help="a bot's name, such as Hard")
    match.add_argument("rival", metavar="RIVAL", help="the bot in the other seats, such as Random")
    match.add_argument("--games", type=_positive(int), default=100, help="(default: %(default)s)")
    match.set_defaults(run=_duel)


def _new(arguments: argparse.Namespace) -> None:
    try:
        scaffold.write_package(arguments.name, Path())
    except (scaffold.BadName, OSError) as error:
        raise CommandError(str(error)) from error
    print(_NEXT_STEPS.format(name=arguments.name))


def _check(arguments: argparse.Namespace) -> int:
    if ":" in arguments.name:
        sys.path.append(str(Path.cwd()))
    try:
        game = load_ruleset(arguments.name).game
        with tqdm(
            total=arguments.games or run.GAMES, unit="game", leave=False, disable=None
        ) as bar:
            report = run.check_game(
                game,
                games=arguments.games,
                seed=arguments.seed,
                max_moves=arguments.max_moves,
                move_seconds=arguments.move_seconds,
                progress=bar.update,
            )
    except UnusableGame as error:
        raise CommandError(str(error)) from error
    print(report)
    if not report.ok:
        print(f"To see one again: frivolity game check {arguments.name} --games 1 --seed SEED")
    return 0 if report.ok else 1


def _duel(arguments: argparse.Namespace) -> None:
    if ":" in arguments.name:
        sys.path.append(str(Path.cwd()))
    try:
        ruleset = load_ruleset(arguments.name)
        bot, rival = (duel.bot_named(ruleset, name) for name in (arguments.bot, arguments.rival))
        outcomes = duel.outcomes(ruleset.game, bot, rival, range(arguments.games))
        results = Counter(tqdm(outcomes, total=arguments.games, leave=False, disable=None))
    except UnusableGame as error:
        raise CommandError(str(error)) from error
    print(f"{bot.name} against {rival.name}: {duel.summary(results)}")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError("must be more than 0")
        return value

    return number
