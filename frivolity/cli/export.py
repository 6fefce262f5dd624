"""`frivolity export`: finished games, on standard output."""

import argparse
import sys

from frivolity.cli.common import CommandError, Commands, add_config_option
from frivolity.cli.operations import operator
from frivolity.config.loading import load_config
from frivolity.site.export_formats import FORMATS

FILTERS = {
    "game": ("GAME", "as the configuration names it"),
    "player": ("NAME", "only those that this person played"),
    "since": ("DAY", "the first day, such as 2026-01-31, in UTC"),
    "until": ("DAY", "the last day"),
    "tournament": ("ID", "only those of this tournament"),
}


def register(commands: Commands) -> None:
    parser = commands.add_parser("export", help="print finished games, hidden ones too")
    parser.add_argument("--format", choices=[*FORMATS, "trf"], default="jsonl")
    for name, (value, words) in FILTERS.items():
        parser.add_argument(f"--{name}", metavar=value, help=words)
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    query = {name: value for name in ("format", *FILTERS) if (value := getattr(arguments, name))}
    with operator(load_config(arguments.config, secrets=False), writes=False) as site:
        if arguments.format == "trf":
            if query.keys() != {"format", "tournament"}:
                raise CommandError("a TRF file is of one whole tournament: give only --tournament")
            print(
                site.call("export_tournament", id=arguments.tournament, format="trf").text, end=""
            )
            return
        after = ""
        while after is not None:
            part = site.call("export_games", **query, after=after)
            sys.stdout.buffer.write(part.text.encode())
            after = part.next
