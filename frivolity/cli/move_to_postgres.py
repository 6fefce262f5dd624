"""`frivolity move-to-postgres`: from the files in `state_dir` to the `database:`."""

import argparse

from frivolity.cli.common import CommandError, Commands, add_config_option
from frivolity.cli.stores import url_of
from frivolity.config.loading import load_config


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "move-to-postgres", help="move a stopped host's state_dir into its empty database"
    )
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config, secrets=False)
    if not config.database:
        raise CommandError(f"first give {arguments.config} a `database:` to move to")
    from frivolity.store.postgres.transfer import MOVED, move_in

    for name, rows in move_in(config.state_dir, url_of(config.database)).items():
        print(f"{name}: {rows} rows")
    print(f"The host can now be started. The old files are in {config.state_dir / MOVED}")
