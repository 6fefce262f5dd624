"""The `frivolity` command. Each module here adds its own subcommands in `register`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import metadata

from frivolity.cli import (
    account,
    admin,
    backup,
    bench,
    bench_abuse,
    bench_club,
    check,
    game,
    member,
    move_to_postgres,
    records,
    replay,
    upgrade_check,
)
from frivolity.cli.common import CommandError
from frivolity.config.schema import ConfigError
from frivolity.store.database import StoreError


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="frivolity", description="Run and build Volity games.")
    parser.add_argument("--version", action="version", version=metadata.version("frivolity"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (
        check,
        admin,
        account,
        member,
        backup,
        move_to_postgres,
        upgrade_check,
        records,
        replay,
        game,
        bench,
        bench_abuse,
        bench_club,
    ):
        module.register(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments) or 0
    except (CommandError, ConfigError, StoreError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
