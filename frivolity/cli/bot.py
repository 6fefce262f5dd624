"""`frivolity bot`: play with a bot at a site, or measure one offline."""

import argparse
import json
import logging
import os
import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from frivolity.cli.common import CommandError, Commands, printable
from frivolity.client.api import ApiClient, Refused
from frivolity.client.api_player import ApiPlayer
from frivolity.game.game import Bot
from frivolity.game.ruleset import Ruleset, UnusableGame, load_ruleset
from frivolity.kit import duel

TOKEN = "FRIVOLITY_TOKEN"
BOT = "one of the game's bots, such as Random, or module:Class"


def register(commands: Commands) -> None:
    bot = commands.add_parser("bot", help="run a bot at a site, or measure one")
    actions = bot.add_subparsers(required=True, metavar="ACTION")

    run = actions.add_parser("run", help=f"accept challenges at a site, with the token in {TOKEN}")
    run.add_argument("game", metavar="GAME", help="an installed game, as the site names it")
    run.add_argument("bot", metavar="BOT", help=BOT)
    run.add_argument("--site", required=True, metavar="URL", help="such as https://example.org")
    most = "games at once, beyond which a challenge waits (default: %(default)s)"
    run.add_argument("--games", type=_count, default=20, help=most)
    run.add_argument("-v", "--verbose", action="store_true", help="print each move")
    run.set_defaults(run=_run)

    match = actions.add_parser("match", help="play two bots offline, and give the first's score")
    match.add_argument("game", metavar="GAME", help="an installed game, or module:Class")
    match.add_argument("bot", metavar="BOT", help=BOT)
    match.add_argument("rival", metavar="RIVAL", help="the bot in the other seats")
    match.add_argument("--games", type=_count, default=100, help="(default: %(default)s)")
    match.add_argument("--seed", type=int, default=0, help="of the first game (default: 0)")
    match.add_argument("--json", action="store_true", help="print the figures as JSON")
    match.set_defaults(run=_match)


def _run(arguments: argparse.Namespace) -> None:
    ruleset, (bot,) = _load(arguments.game, arguments.bot)
    if not (token := os.environ.get(TOKEN, "").strip()):
        raise CommandError(f"set {TOKEN} to the bot's token, which is made in the site's Settings")
    try:
        site = ApiClient(arguments.site, token)
    except ValueError as error:
        raise CommandError(str(error)) from None
    level = logging.DEBUG if arguments.verbose else logging.INFO
    logging.basicConfig(level=level, format="%(asctime)s %(message)s", datefmt="%X")
    try:
        ApiPlayer(site, arguments.game, ruleset, bot, arguments.games).run()
    except Refused as refusal:
        raise CommandError(printable(f"{arguments.site}: {refusal}")) from None


def _match(arguments: argparse.Namespace) -> None:
    ruleset, (bot, rival) = _load(arguments.game, arguments.bot, arguments.rival)
    seeds = range(arguments.seed, arguments.seed + arguments.games)
    try:
        games = duel.play(ruleset.game, bot, rival, seeds)
        results = list(tqdm(games, total=len(seeds), leave=False, disable=None))
    except UnusableGame as error:
        raise CommandError(str(error)) from error
    counts, (score, margin) = Counter(each.outcome for each in results), duel.score(results)
    if arguments.json:
        outcomes = {name: counts[name] for name in ("won", "tied", "lost", "unfinished")}
        print(json.dumps({"games": len(results), **outcomes, "score": score, "error": margin}))
    else:
        print(f"{arguments.bot} against {arguments.rival}: {duel.summary(counts)}")
        print(f"Score {score:.1%} ± {margin:.1%}, with 95% confidence. Equal bots score 50%.")


def _load(game: str, *bots: str) -> tuple[Ruleset, list[type[Bot]]]:
    if any(":" in name for name in (game, *bots)):
        sys.path.append(str(Path.cwd()))
    try:
        ruleset = load_ruleset(game)
        return ruleset, [duel.bot_named(ruleset, name) for name in bots]
    except UnusableGame as error:
        raise CommandError(str(error)) from error


def _count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be more than 0")
    return int(text)
