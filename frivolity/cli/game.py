"""`frivolity game`: start a ruleset, work on one, and check one."""

import argparse
import math
import sys
import threading
import webbrowser
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from tqdm import tqdm
from twisted.internet.error import CannotListenError

from frivolity.cli.common import CommandError, Commands
from frivolity.game.game import GAME_KINDS
from frivolity.game.ruleset import UnusableGame, all_games, load_ruleset
from frivolity.i18n.catalogues import TEMPLATE, BadCatalogue
from frivolity.i18n.extraction import untranslated, update
from frivolity.kit import duel, messages, scaffold
from frivolity.kit.check import run
from frivolity.parlor.listing import fewest_players
from frivolity.workbench import server
from frivolity.workbench.source import Source

WORKBENCH_PORT = 8090

_NEXT_STEPS = """\
Wrote ./{name}. Its rules are in {name}/src/{name}/rules.py. Next:

  pip install -e ./{name} pytest
  frivolity game dev {name}
  pytest {name}
  frivolity game check {name}

To host it, add this under `parlors:` in etc/parlors.yaml, then `make run`:

  - {{jid: {name}@localhost/volity, game: {name}}}"""


def register(commands: Commands) -> None:
    game = commands.add_parser("game", help="list games, or start, work on or check one")
    actions = game.add_subparsers(required=True, metavar="ACTION")

    listing = actions.add_parser("list", help="show the installed games")
    listing.add_argument("--kind", choices=GAME_KINDS, help="only those of this kind")
    listing.set_defaults(run=_list)

    new = actions.add_parser("new", help="write a small working game as a package in ./NAME")
    new.add_argument("name", metavar="NAME", help="a lower-case Python name")
    new.add_argument(
        "--from",
        dest="start",
        choices=scaffold.STARTS,
        default=scaffold.STARTS[0],
        help="a pile of stones, a grid board or a card table (default: %(default)s)",
    )
    new.set_defaults(run=_new)

    dev = actions.add_parser("dev", help="open a workbench for a game in the browser")
    dev.add_argument("name", metavar="NAME", help="an installed game, or module:Class")
    dev.add_argument(
        "--port", type=_port, default=WORKBENCH_PORT, help="0 is any (default: %(default)s)"
    )
    dev.add_argument(
        "--finding", type=int, metavar="SEED", help="open what the check finds in this game"
    )
    dev.add_argument("--no-browser", action="store_true", help="only print the address")
    dev.set_defaults(run=_dev)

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

    translate = actions.add_parser("translate", help="bring a game's catalogues up to date")
    translate.add_argument("name", metavar="NAME", help="an installed game, or module:Class")
    translate.add_argument("languages", metavar="LANGUAGE", nargs="*", help="to add, such as de")
    translate.set_defaults(run=_translate)

    match = actions.add_parser("duel", help="play one of a game's bots against another")
    match.add_argument("name", metavar="NAME", help="an installed game, or module:Class")
    match.add_argument("bot", metavar="BOT", help="a bot's name, such as Hard")
    match.add_argument("rival", metavar="RIVAL", help="the bot in the other seats, such as Random")
    match.add_argument("--games", type=_positive(int), default=100, help="(default: %(default)s)")
    match.set_defaults(run=_duel)


def _list(arguments: argparse.Namespace) -> None:
    rows = [("NAME", "SEATS", "MINUTES", "KIND", "TITLE")]
    for name in all_games():
        try:
            ruleset = load_ruleset(name)
            fewest, most = fewest_players(name, nullcontext), len(ruleset.seats)
        except UnusableGame as error:
            print(error, file=sys.stderr)
            continue
        game, seats = ruleset.game, f"{fewest}-{most}" if fewest < most else str(most)
        if arguments.kind in (None, game.game_kind):
            rows.append((name, seats, str(game.usual_minutes or "?"), game.game_kind, game.name))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def _new(arguments: argparse.Namespace) -> None:
    try:
        scaffold.write_package(arguments.name, Path(), arguments.start)
    except (scaffold.BadName, OSError) as error:
        raise CommandError(str(error)) from error
    print(_NEXT_STEPS.format(name=arguments.name))


def _dev(arguments: argparse.Namespace) -> None:
    from twisted.internet import reactor

    _search_this_folder(arguments.name)
    query = "" if arguments.finding is None else f"?finding={arguments.finding}"
    try:
        url, once = server.listen(reactor, Source(arguments.name), arguments.port, query)
    except UnusableGame as error:
        raise CommandError(str(error)) from error
    except CannotListenError as error:
        raise CommandError(f"{error.socketError}: choose another with --port") from error
    print(f"The workbench is at {url}\nStop it with Ctrl-C.", flush=True)
    if not arguments.no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()
    reactor.run()


def _check(arguments: argparse.Namespace) -> int:
    _search_this_folder(arguments.name)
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
        print(f"To step through it: frivolity game dev {arguments.name} --finding SEED")
    return 0 if report.ok else 1


def _translate(arguments: argparse.Namespace) -> None:
    _search_this_folder(arguments.name)
    try:
        folder = (ruleset := load_ruleset(arguments.name)).folder
        others = messages.neighbours(ruleset)
        paths = update(
            folder, messages.game_template(folder, [ruleset, *others]), arguments.languages
        )
    except (UnusableGame, BadCatalogue, OSError) as error:
        raise CommandError(str(error)) from error
    print(f"Wrote {folder / 'locale' / TEMPLATE}")
    for path in paths:
        print(f"{path}: {untranslated(path)} to translate")


def _duel(arguments: argparse.Namespace) -> None:
    _search_this_folder(arguments.name)
    try:
        ruleset = load_ruleset(arguments.name)
        bot, rival = (duel.bot_named(ruleset, name) for name in (arguments.bot, arguments.rival))
        outcomes = duel.outcomes(ruleset.game, bot, rival, range(arguments.games))
        results = Counter(tqdm(outcomes, total=arguments.games, leave=False, disable=None))
    except UnusableGame as error:
        raise CommandError(str(error)) from error
    print(f"{bot.name} against {rival.name}: {duel.summary(results)}")


def _search_this_folder(name: str) -> None:
    if ":" in name:
        sys.path.append(str(Path.cwd()))


def _port(text: str) -> int:
    if int(text) not in range(65536):
        raise argparse.ArgumentTypeError("must be from 0 to 65535")
    return int(text)


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError("must be more than 0")
        return value

    return number
