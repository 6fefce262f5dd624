"""The `frivolity` command. Each module here adds its own subcommands in `register`."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module, metadata

from frivolity.cli.common import CommandError
from frivolity.config.schema import ConfigError
from frivolity.store.database import StoreError

_MODULES = (
    "init",
    "check",
    "admin",
    "account",
    "member",
    "tournament",
    "backup",
    "move_to_postgres",
    "upgrade_check",
    "records",
    "replay",
    "export",
    "game",
    "bot",
    "bench",
    "bench_abuse",
    "bench_club",
    "bench_endings",
    "bench_parlors",
    "bench_tournament",
)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="frivolity", description="Run and build Volity games.")
    parser.add_argument("--version", action="version", version=metadata.version("frivolity"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    argv = sys.argv[1:] if argv is None else argv
    # Loading them all takes longer than most commands do.
    named = [each for each in _MODULES if each.replace("_", "-") in argv[:1]]
    for module in named or _MODULES:
        import_module(f"{__name__}.{module}").register(commands)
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
