"""The kinds of problem. Each door has its own way to say them: a status, or a fault's code."""

from enum import Enum, auto


class Kind(Enum):
    INVALID = auto()
    """The request is wrong, whoever makes it."""
    UNIDENTIFIED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    CONFLICT = auto()
    """It does not fit how things stand now."""
    LIMITED = auto()
    """The same request may succeed after `retry_after`."""
    UNAVAILABLE = auto()
    """Something that the host relies on has failed, through no bug."""
    INTERNAL = auto()


Catalogue = dict[Kind, dict[str, str]]
"""For each code, a whole sentence in English, with its `{params}`."""
