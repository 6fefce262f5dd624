"""`frivolity replay`: a finished game, from its journal."""

import argparse
import json
from contextlib import closing

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.stores import read_tables
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.parlor.replays import brief
from frivolity.store.tables import FinishedGame, Store
from frivolity.table.match import ReplayError
from frivolity.table.replay import steps

LISTED = 20


def register(commands: Commands) -> None:
    parser = commands.add_parser("replay", help="print a finished game, or list the latest")
    parser.add_argument("game_id", nargs="?", metavar="GAME_ID")
    parser.add_argument("--seat", help="as this seat saw it (default: as an observer did)")
    parser.add_argument("--json", action="store_true", help="print it as JSON")
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with closing(read_tables(load_config(arguments.config, secrets=False))) as store:
        if arguments.json and not arguments.game_id:
            latest = store.finished_games(LISTED)
            print(json.dumps([{"game": each.ruleset, **brief(each.record)} for each in latest]))
        elif not arguments.game_id:
            for each in store.finished_games(LISTED):
                print(f"{each.id}  {each.record['end_time']}  {each.ruleset}  {_result(each)}")
        elif game := store.finished_game(arguments.game_id):
            seats = game.record["seats"]
            if arguments.seat is not None and arguments.seat not in seats:
                raise CommandError(f"that game's seats are {', '.join(seats)}")
            (_print_json if arguments.json else _print)(store, game, arguments.seat)
        else:
            raise CommandError("no finished game has that id; leave it out to list the latest")


def _print_json(store: Store, game: FinishedGame, seat: str | None) -> None:
    listed = []
    try:
        for step in steps(load_ruleset(game.ruleset), store.journal(game.id), seat, game.record):
            own = step.own_move
            listed.append(step.dump() | ({"move": [own.name, *own.args]} if own else {}))
    except (ReplayError, UnusableGame) as error:
        raise CommandError(f"the rules have changed since: {error}") from None
    print(json.dumps({"game": game.ruleset, "record": game.record, "steps": listed}))


def _print(store: Store, game: FinishedGame, seat: str | None) -> None:
    print(game.record["game_uri"])
    for name, holders in game.record["seats"].items():
        print(printable(f"{name}: {', '.join(holders)}"))
    try:
        for step in steps(load_ruleset(game.ruleset), store.journal(game.id), seat, game.record):
            if step.own_move:
                print(f"{step.time:9.1f} s  > {step.own_move!r}")
            for call in step.told:
                print(f"{step.time:9.1f} s    {call!r}")
            if step.view is not None:
                print(f"{step.time:9.1f} s    view {step.view!r}")
            for each in step.forfeits:
                print(f"{step.time:9.1f} s    {each['seat']} forfeits: {each['reason']}")
            if step.turn:
                clocks = ", ".join(f"{who} {left:.1f}" for who, left in step.turn["clocks"].items())
                print(f"{step.time:9.1f} s    clocks: {clocks}")
    except (ReplayError, UnusableGame) as error:
        print(_result(game))
        raise CommandError(f"the rules have changed since: {error}") from None
    print(_result(game))


def _result(game: FinishedGame) -> str:
    if not game.record["finished"]:
        return "aborted" if game.record.get("aborted") else "unfinished"
    return " > ".join(" = ".join(place) for place in game.record["winners"])
