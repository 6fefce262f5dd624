"""`frivolity records` and `frivolity ratings`, which work whether or not the host is running."""

import argparse
import json
import sys
from contextlib import AbstractContextManager, closing, nullcontext
from datetime import UTC, datetime

from frivolity.bookkeeper.results import ladders_of
from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.operations import Operator, operator
from frivolity.cli.stores import read_tables
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.host import Config
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, installed_games, load_ruleset
from frivolity.protocol import jids
from frivolity.store.records import ALL, Record, base_uri
from frivolity.store.tables import FILE, Store

GAME_HELP = "an installed game's name, or its URI"
RULESET_HELP = "an installed game's name, a base URI, or a full URI for one set of options"


def register(commands: Commands) -> None:
    records = commands.add_parser("records", help="list the bookkeeper's games, newest first")
    records.add_argument("--ruleset", type=_ruleset, help=RULESET_HELP)
    records.add_argument(
        "--player", metavar="NAME", help="a member, or any address, that held a seat"
    )
    records.add_argument("--parlor", type=_account, metavar="JID", help="where it was played")
    records.add_argument("--since", type=_time, metavar="TIME", help="as 2026-01-31[T18:00], UTC")
    records.add_argument("--rated", action="store_true", help="only what can count on a ladder")
    records.set_defaults(run=list_records)

    void = commands.add_parser("void", help="make a game count for no rating")
    void.add_argument("id", type=_count, metavar="ID", help="as `frivolity records` prints it")
    void.add_argument("--reason", default="", help="for the moderators' log")
    add_config_option(void)
    void.set_defaults(run=void_game)

    ratings = commands.add_parser("ratings", help="show the bookkeeper's ladders")
    ratings.add_argument("ruleset", nargs="?", type=_ruleset, metavar="RULESET", help=GAME_HELP)
    ratings.set_defaults(run=show_ladders)

    for parser in (records, ratings):
        parser.add_argument("--limit", type=_count, default=ALL, metavar="N", help="the first N")
        parser.add_argument("--json", action="store_true", help="print a JSON array")
        add_config_option(parser)


def list_records(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    with closing(_open(config, arguments)) as store, _site(config) as site:
        records = store.records
        found = records.search(
            ruleset=arguments.ruleset or "",
            parlor=arguments.parlor or "",
            player=_player(site, arguments.player or ""),
            since=arguments.since,
            only_rated=arguments.rated,
            most=arguments.limit,
        )
        if arguments.json:
            print(json.dumps(list(found), indent=2))
            return
        for record in found:
            result = _result(site, record) + ("  (void)" if record.get("void") else "")
            _print(f"{record['id']}  {record['end_time']}  {record['game_uri']}  {result}")


def void_game(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    with closing(_open(config, arguments)) as store:
        record = store.records.numbered(arguments.id)
    if not record:
        raise CommandError(f"no record has the id {arguments.id}")
    if record.get("void"):
        raise CommandError("that game is void already")
    if not (config.web and record.get("game_id")):
        raise CommandError("this takes a host with a `web:` section, and a record with a game_id")
    with operator(config) as site:
        game = {"parlor": record["parlor"], "game_id": record["game_id"]}
        site.call("void_game", **game, reason=arguments.reason)
    print("The bookkeeper will mark it void, and work the ratings out again.")


def show_ladders(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    with closing(_open(config, arguments)) as store, _site(config) as site:
        records = store.records
        rulesets = sorted({each.ruleset for each in records.ratings.ladders()})
        wanted = [base_uri(arguments.ruleset)] if arguments.ruleset else rulesets
        most, banned = arguments.limit, site.people.bans.current() if site else []
        ladders = [each for uri in wanted for each in ladders_of(records, uri, most, banned)]
        if records.ratings.ladders("building"):
            print("The bookkeeper has yet to finish rebuilding the ladders.", file=sys.stderr)
        accounts = (entry["players"][0] for ladder in ladders for entry in ladder["entries"])
        names = {each: _name(site, each) for each in accounts}
    if arguments.json:
        print(json.dumps(ladders, indent=2))
        return
    for ladder in ladders:
        _print(f"{ladder['uri']}  {ladder['pace']}")
        print("  rank  rating  games  players")
        for rank, entry in enumerate(ladder["entries"], start=1):
            player = names[entry["players"][0]]
            _print(f"{rank:6}  {entry['rating']:6.0f}  {entry['games']:5}  {player}")


def _open(config: Config, arguments: argparse.Namespace) -> Store:
    """A host that no longer runs a bookkeeper may still have its records."""
    if isinstance(config.bookkeeper, BookkeeperSettings) or config.database:
        return read_tables(config)
    if (config.state_dir / FILE).exists():
        if list((store := read_tables(config)).records.search(most=1)):
            return store
        store.close()
    raise CommandError(f"{arguments.config} runs no bookkeeper: use the file of one that does")


def _site(config: Config) -> AbstractContextManager[Operator | None]:
    return operator(config, writes=False) if config.web else nullcontext()


def _player(site: Operator | None, typed: str) -> str:
    if "@" in typed or not typed:
        return _account(typed)
    if not site:
        raise CommandError("this host has no members: give --player as an address")
    return str(site.call("player", who=typed).account)


def _name(site: Operator | None, account: str) -> str:
    is_named = site and not site.people.is_bot(account)
    return site.people.marked_name(account) if site and is_named else account


def _result(site: Operator | None, record: Record) -> str:
    seats = {
        seat: f"{seat} ({', '.join(_name(site, each) for each in history)})"
        for seat, history in record["seats"].items()
    }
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
