"""Version numbers, which referees provide, and version specs, which UIs and bots require."""

import math
import re
from typing import NamedTuple

_NUMBER = re.compile(r"([1-9][0-9]{0,8})(?:\.([0-9]{1,9})(?:\.\w[\w.]*)?)?")


class Version(NamedTuple):
    major: int
    minor: int

    @staticmethod
    def parse(text: str) -> "Version":
        """`MAJOR[.MINOR[.RELEASE]]`. The release counts for nothing. Raises `ValueError`."""
        if not (found := _NUMBER.fullmatch(text.strip())):
            raise ValueError(f"{text[:40]!r} is not a version number, such as 1.0")
        return Version(int(found[1]), int(found[2] or 0))


class VersionSpec:
    """The versions that match any of some comma-separated patterns or, with none, all."""

    def __init__(self, text: str) -> None:
        """Raises `ValueError`."""
        try:
            self._ranges = [_range(each.strip()) for each in text.split(",") if text.strip()]
        except ValueError:
            raise ValueError(
                f"{text[:40]!r} is not a version spec, such as 2.3, 2.3- or 1.5-3.2"
            ) from None

    def __contains__(self, version: Version) -> bool:
        return not self._ranges or any(low <= version <= high for low, high in self._ranges)


def _range(pattern: str) -> tuple[tuple[float, float], tuple[float, float]]:
    match pattern.split("-"):
        case [exact] if exact.endswith("."):
            return Version.parse(exact[:-1]), Version.parse(exact[:-1])
        case [least]:
            return Version.parse(least), (Version.parse(least).major, math.inf)
        case ["", most]:
            return (0, 0), Version.parse(most)
        case [least, ""]:
            return Version.parse(least), (math.inf, math.inf)
        case [least, most] if Version.parse(least) <= Version.parse(most):
            return Version.parse(least), Version.parse(most)
    raise ValueError(pattern)
