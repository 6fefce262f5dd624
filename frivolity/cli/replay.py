"""`frivolity replay`: a finished game, from its journal."""

import argparse
from contextlib import closing

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.stores import read_tables
from frivolity.config.loading import load_config
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.store.tables import FinishedGame, Store
from frivolity.table.match import ReplayError
from frivolity.table.replay import steps

LISTED = 20


def register(commands: Commands) -> None:
    parser = commands.add_parser("replay", help="print a finished game, or list the latest")
    parser.add_argument("game_id", nargs="?", metavar="GAME_ID")
    parser.add_argument("--seat", help="as this seat saw it (default: as an observer did)")
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    with closing(read_tables(load_config(arguments.config, secrets=False))) as store:
        if not arguments.game_id:
            for each in store.finished_games(LISTED):
                print(f"{each.id}  {each.record['end_time']}  {each.ruleset}  {_result(each)}")
        elif game := store.finished_game(arguments.game_id):
            _print(store, game, arguments.seat)
        else:
            raise CommandError("no finished game has that id; leave it out to list the latest")


def _print(store: Store, game: FinishedGame, seat: str | None) -> None:
    seats = game.record["seats"]
    if seat is not None and seat not in seats:
        raise CommandError(f"that game's seats are {', '.join(seats)}")
    print(game.record["game_uri"])
    for name, holders in seats.items():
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
