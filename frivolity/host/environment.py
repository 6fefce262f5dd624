"""The environment of the host's child processes."""

import dataclasses
import os
from collections.abc import Iterator, Mapping
from typing import Any

from frivolity.config.host import Config


def without_secrets(config: Config, environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """All but the variables that a key such as `password_env` names. A bot may need the others."""
    secret = set(_variables(config))
    return {name: value for name, value in environment.items() if name not in secret}


def _variables(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _variables(each)
    elif dataclasses.is_dataclass(value):
        for key, each in vars(value).items():
            yield from [each] if key.endswith("_env") else _variables(each)
