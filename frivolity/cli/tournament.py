"""`frivolity tournament`. It writes to the store, from which the host runs the event."""

import argparse
import json
from datetime import datetime
from pathlib import Path

from frivolity.cli.common import CommandError, Commands, add_config_option, printable
from frivolity.cli.member_import import content_of
from frivolity.cli.operations import Operator, has_members, operator
from frivolity.config.loading import load_config
from frivolity.protocol.values import Value
from frivolity.site import member_lists
from frivolity.site.tournaments.messages import TournamentBoard

_NUMBERS = {
    "rounds": (int, "of a Swiss (default: 5, or as many as a short list allows)"),
    "seats": (int, "at a table (default: the fewest that can play)"),
    "minutes": (float, "how long an arena lasts (default: 60)"),
    "break_seconds": (int, "between rounds (default: 0)"),
}


def register(commands: Commands) -> None:
    tournament = commands.add_parser("tournament", help="make, start and follow tournaments")
    actions = tournament.add_subparsers(required=True, metavar="ACTION")
    create = actions.add_parser("create", help="make one, and print its id")
    create.add_argument("name", metavar="NAME")
    create.add_argument("--game", required=True, help="as the configuration names it")
    create.add_argument(
        "--format", required=True, choices=("swiss", "round-robin", "knockout", "arena")
    )
    create.add_argument("--terms", required=True, type=_object, metavar="JSON", help="its clocks")
    who = create.add_mutually_exclusive_group()
    who.add_argument("--players", metavar="A,B", help="enter these, and admit nobody else")
    who.add_argument("--players-file", type=Path, metavar="FILE", help="the same, from a CSV list")
    who.add_argument("--everyone", action="store_true", help="enter every member")
    for name, (kind, purpose) in _NUMBERS.items():
        create.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=purpose)
    for name, purpose in ("starts", "when it starts by itself"), ("last-day", "its latest end"):
        create.add_argument(f"--{name}", type=_time, metavar="TIME", help=f"{purpose}, in ISO 8601")
    create.add_argument(
        "--with",
        dest="others",
        type=_object,
        default={},
        metavar="JSON",
        help="any other members of create_tournament",
    )
    create.set_defaults(work=_create, words=lambda made: made["id"], writes=True)
    start = actions.add_parser("start", help="start one now")
    start.set_defaults(work=_start, words=lambda it: it["state"], writes=True)
    show = actions.add_parser("show", help="print its rounds and standings")
    show.set_defaults(work=_show, words=_in_words, writes=False)
    for parser in (start, show):
        parser.add_argument("id", metavar="ID")
    for parser in actions.choices.values():
        parser.add_argument("--json", action="store_true", help="print JSON")
        add_config_option(parser)
        parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    if not config.web:
        raise CommandError(f"{arguments.config} has no `web:` section, and so no tournaments")
    if not has_members(config):
        raise CommandError(f"{config.state_dir} has no members yet: start the host once")
    with operator(config, arguments.writes) as site:
        result = arguments.work(site, arguments)
    print(json.dumps(result, indent=2) if arguments.json else printable(arguments.words(result)))


def _create(site: Operator, arguments: argparse.Namespace) -> Value:
    names = "name", "game", "format", "terms", "starts", "last_day", "everyone", *_NUMBERS
    request = {key: it for key in names if (it := getattr(arguments, key)) is not None}
    if arguments.players is not None:
        players = [name for each in arguments.players.split(",") if (name := each.strip())]
        request |= {"players": players, "admission": {"invited": []}}
    if arguments.players_file:
        request |= {"players": _listed(arguments.players_file), "admission": {"invited": []}}
    return {"id": site.call("create_tournament", **request | arguments.others).id}


def _listed(path: Path) -> list[str]:
    rows, bad = member_lists.read(content_of(path))
    if lines := [f"{path}, line {it.line}, {it.name!r}: {it.problem}" for it in bad]:
        raise CommandError(printable("\n".join(lines)))
    return [row.name for row in rows]


def _start(site: Operator, arguments: argparse.Namespace) -> Value:
    site.call("start_tournament", id=arguments.id)
    return {"id": arguments.id, "state": "running"}


def _show(site: Operator, arguments: argparse.Namespace) -> Value:
    """A round has begun once all its tables are made."""
    view, rounds = site.call("tournament", id=arguments.id), []
    for number in range(1, view.rounds + 1):
        boards = site.call("tournament_boards", id=view.id, round=number).items
        if view.state != "cancelled" and not all(it.table or it.result for it in boards):
            break
        games = [_game(each) for each in boards if each.table]
        rounds.append({"games": games, "unplayed": [_game(it) for it in boards if not it.table]})
    standings = [
        {
            "rank": row.rank,
            "name": row.player.name,
            "points": row.points,
            "tie_breaks": dict(zip(view.tie_breaks, row.tie_breaks, strict=True)),
            "withdrawn": row.is_withdrawn,
        }
        for row in site.call("tournament_standings", id=view.id).items
    ]
    heading = {key: getattr(view, key) for key in ("id", "name", "format", "state", "ending")}
    return heading | {"rounds": rounds, "standings": standings}


def _game(board: TournamentBoard) -> Value:
    seats = {seat: player.name for seat, player in board.seats.items()}
    return {"board": board.board, "table": board.table, "seats": seats, "points": board.points}


def _in_words(shown: Value) -> str:
    ending = f" ({shown['ending']})" if shown["ending"] else ""
    lines = [f"{shown['name']}: {shown['state']}{ending}"]
    for number, round_ in enumerate(shown["rounds"], 1):
        lines.append(f"\nRound {number}")
        for game in sorted(round_["games"] + round_["unplayed"], key=lambda it: it["board"]):
            points = "-".join(f"{each:g}" for each in game["points"].values()) or "*"
            lines.append(f"{game['board']:4}  {', '.join(game['seats'].values())}  {points}")
    rows = (f"{it['rank']:4}  {it['name']:24}  {it['points']:g}" for it in shown["standings"])
    return "\n".join([*lines, "\nStandings", *rows])


def _object(text: str) -> dict[str, Value]:
    try:
        value = json.loads(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"it is not JSON: {error}") from None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('it must be a JSON object, such as {"bank": 300}')
    return value


def _time(text: str) -> float:
    """Without an offset, it is this machine's local time."""
    try:
        return datetime.fromisoformat(text).timestamp()
    except ValueError:
        raise argparse.ArgumentTypeError("write it as 2027-03-01T19:30") from None
