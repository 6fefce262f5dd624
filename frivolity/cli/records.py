"""`frivolity records` and `frivolity ratings`, which work whether or not the host is running."""

import argparse
import json
import sys
from contextlib import closing
from datetime import UTC, datetime

from frivolity.bookkeeper.results import ladders_of
from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.stores import read_records
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, installed_games, load_ruleset
from frivolity.protocol import jids
from frivolity.store.records import ALL, FILE, Record, Records, base_uri

GAME_HELP = "an installed game's name, or its URI"
RULESET_HELP = "an installed game's name, a base URI, or a full URI for one set of options"


def register(commands: Commands) -> None:
    records = commands.add_parser("records", help="list the bookkeeper's games, newest first")
    records.add_argument("--ruleset", type=_ruleset, help=RULESET_HELP)
    records.add_argument("--player", type=_account, metavar="JID", help="who held a seat")
    records.add_argument("--parlor", type=_account, metavar="JID", help="where it was played")
    records.add_argument("--since", type=_time, metavar="TIME", help="as 2026-01-31[T18:00], UTC")
    records.set_defaults(run=list_records)

    ratings = commands.add_parser("ratings", help="show the bookkeeper's ladders")
    ratings.add_argument("ruleset", nargs="?", type=_ruleset, metavar="RULESET", help=GAME_HELP)
    ratings.set_defaults(run=show_ladders)

    for parser in (records, ratings):
        parser.add_argument("--limit", type=_count, default=ALL, metavar="N", help="the first N")
        parser.add_argument("--json", action="store_true", help="print a JSON array")
        add_config_option(parser)


def list_records(arguments: argparse.Namespace) -> None:
    with closing(_open(arguments)) as records:
        found = records.search(
            ruleset=arguments.ruleset or "",
            parlor=arguments.parlor or "",
            player=arguments.player or "",
            since=arguments.since,
            most=arguments.limit,
        )
        if arguments.json:
            print(json.dumps(list(found), indent=2))
            return
        for record in found:
            _print(f"{record['id']}  {record['end_time']}  {record['game_uri']}  {_result(record)}")


def show_ladders(arguments: argparse.Namespace) -> None:
    with closing(_open(arguments)) as records:
        rulesets = sorted({each.ruleset for each in records.ratings.ladders()})
        wanted = [base_uri(arguments.ruleset)] if arguments.ruleset else rulesets
        ladders = [each for uri in wanted for each in ladders_of(records, uri, arguments.limit)]
        if records.ratings.ladders("building"):
            print("The bookkeeper has yet to finish rebuilding the ladders.", file=sys.stderr)
    if arguments.json:
        print(json.dumps(ladders, indent=2))
        return
    for ladder in ladders:
        _print(f"{ladder['uri']}  {ladder['pace']}")
        print("  rank  rating  games  players")
        for rank, entry in enumerate(ladder["entries"], start=1):
            (player,) = entry["players"]
            _print(f"{rank:6}  {entry['rating']:6.0f}  {entry['games']:5}  {player}")


def _open(arguments: argparse.Namespace) -> Records:
    config = load_config(arguments.config, secrets=False)
    has_bookkeeper = isinstance(config.bookkeeper, BookkeeperSettings)
    if not (has_bookkeeper or config.database or (config.state_dir / FILE).exists()):
        raise CommandError(f"{arguments.config} runs no bookkeeper: use the file of one that does")
    return read_records(config)


def _result(record: Record) -> str:
    seats = {seat: f"{seat} ({', '.join(history)})" for seat, history in record["seats"].items()}
    places = " > ".join(" = ".join(seats[seat] for seat in place) for place in record["winners"])
    return places if record["finished"] else f"unfinished: {places}"


def _print(line: str) -> None:
    print(printable(line).replace("\n", r"\n"))


def _ruleset(typed: str) -> str:
    if ":" in typed:
        return typed
    if typed.lower() not in installed_games():
        raise argparse.ArgumentTypeError(f"give a URI, or one of {', '.join(installed_games())}")
    try:
        return load_ruleset(typed.lower()).uri
    except UnusableGame as error:
        raise argparse.ArgumentTypeError(f"give a URI, since the {error}") from None


def _account(typed: str) -> str:
    return jids.bare(jids.normalize(typed))


def _time(typed: str) -> float:
    try:
        time = datetime.fromisoformat(typed)
    except ValueError:
        raise argparse.ArgumentTypeError("expected a time such as 2026-01-31T18:00") from None
    return time.replace(tzinfo=time.tzinfo or UTC).timestamp()


def _count(typed: str) -> int:
    if not (typed.isdecimal() and 0 < int(typed) < 2**31):
        raise argparse.ArgumentTypeError("expected a whole number from 1 up")
    return int(typed)
