"""`frivolity backup` and `frivolity restore`: all of `state_dir`, to a folder and back."""

import argparse
from pathlib import Path

from frivolity.cli.common import CommandError, Commands, add_config_option
from frivolity.config.loading import load_config
from frivolity.store.backup import back_up, restore


def register(commands: Commands) -> None:
    for name, run, summary, folder in [
        ("backup", run_backup, "copy all that a host stores, even as it runs", "new or empty"),
        ("restore", run_restore, "put a backup into an empty state_dir", "made by `backup`"),
    ]:
        parser = commands.add_parser(name, help=summary)
        parser.add_argument("folder", type=Path, metavar="DIR", help=f"a folder that is {folder}")
        add_config_option(parser)
        parser.set_defaults(run=run)


def run_backup(arguments: argparse.Namespace) -> None:
    state_dir = _state_dir(arguments.config)
    files = back_up(state_dir, arguments.folder)
    print(f"Copied {len(files)} files from {state_dir} to {arguments.folder}")


def run_restore(arguments: argparse.Namespace) -> None:
    state_dir = _state_dir(arguments.config)
    files = restore(arguments.folder, state_dir)
    print(f"Restored {len(files)} files to {state_dir}. The host can now be started")


def _state_dir(path: Path) -> Path:
    config = load_config(path, secrets=False)
    if config.database:
        raise CommandError(f"{path} keeps its games in PostgreSQL: use pg_dump and pg_restore")
    return config.state_dir
