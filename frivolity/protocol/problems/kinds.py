"""The kinds of problem. Each door has its own way to say them: a status, or a fault's code."""

from enum import Enum, IntEnum, auto


class Kind(Enum):
    INVALID = auto()
    """The request is wrong, whoever makes it."""
    UNIDENTIFIED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    WRONG_METHOD = auto()
    TOO_LARGE = auto()
    CONFLICT = auto()
    """It does not fit how things stand now."""
    LIMITED = auto()
    """The same request may succeed after `retry_after`."""
    UNAVAILABLE = auto()
    """Something that the host relies on has failed, through no bug."""
    INTERNAL = auto()


class Code(IntEnum):
    """Volity's fault codes."""

    NETWORK = 600
    SYNTAX = 601
    UNKNOWN_METHOD = 603
    ARGUMENT_COUNT = 604
    ARGUMENT_TYPE = 605
    ARGUMENT_VALUE = 606
    FORBIDDEN = 607
    INTERNAL = 608
    WRONG_STATE = 609


Catalogue = dict[Kind, dict[str, str]]
"""For each code, a whole sentence in English, with its `{params}`."""
