"""`frivolity check`: the settings as understood, or all that is wrong with them."""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

import yaml

from frivolity.cli.common import Commands, add_config_option
from frivolity.config.basics import Secret
from frivolity.config.loading import load_config


def register(commands: Commands) -> None:
    parser = commands.add_parser("check", help="show a configuration file as it is understood")
    add_config_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    config = load_config(arguments.config)
    if config.database:
        config.durability = "power"  # PostgreSQL syncs every commit, whatever the file says.
    print(yaml.safe_dump(_shown(config, above=None), sort_keys=False, allow_unicode=True), end="")


def _shown(value: Any, above: Any) -> Any:
    """Leaves out what is unset, and what only repeats the section above."""
    if dataclasses.is_dataclass(value):
        return {
            field.name: _shown(each, value)
            for field in dataclasses.fields(value)
            if (each := getattr(value, field.name)) not in (None, "", [], {})
            and not (field.metadata.get("inherited") and each == getattr(above, field.name))
        }
    if isinstance(value, list):
        return [_shown(each, above) for each in value]
    if isinstance(value, Secret):
        return repr(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value) if isinstance(value, Path) else value
