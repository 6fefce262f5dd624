"""The two ways to turn a call down: a refusal for normal play, a fault for everything else."""

from collections.abc import Sequence
from enum import IntEnum

OK = "volity.ok"


class Code(IntEnum):
    NETWORK = 600
    SYNTAX = 601
    UNKNOWN_METHOD = 603
    ARGUMENT_COUNT = 604
    ARGUMENT_TYPE = 605
    ARGUMENT_VALUE = 606
    FORBIDDEN = 607
    INTERNAL = 608
    WRONG_STATE = 609


class Fault(Exception):
    """An RPC fault. Programs act on the code; the text is for people."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text

    def __str__(self) -> str:
        return f"{self.text} (fault {self.code:d})"

    @property
    def is_limit(self) -> bool:
        """Whether the same call may succeed later. Volity has no code for that, so we use words."""
        return self.code == Code.WRONG_STATE and self.text.startswith("limit ")

    @property
    def is_passing(self) -> bool:
        """Whether the call is worth making again."""
        return self.is_limit or self.code in (Code.NETWORK, Code.INTERNAL)


class Unavailable(Exception):
    """Something that the host relies on has failed, through no bug. A caller gets fault 608."""


def over_limit(name: str, value: float) -> Fault:
    return Fault(Code.WRONG_STATE, f"limit {name} ({value}) reached")


def internal_error() -> Fault:
    """All that a caller learns of a bug. The rest is for the log."""
    return Fault(Code.INTERNAL, "internal error")


class Token(str):
    """An argument of a refusal that clients translate, such as `game.H` or `seat.white`."""

    __slots__ = ()


class Refusal(Exception):
    """A call that the rules do not allow, named by a token that clients translate.

    A token without a namespace is in `game.`. Arguments are shown as they are, unless they are
    `Token`s.
    """

    def __init__(self, token: str, *args: object) -> None:
        self.tokens = [
            token if "." in token else f"game.{token}",
            *(str(arg) if isinstance(arg, Token) else f"literal.{arg}" for arg in args),
        ]
        super().__init__(*self.tokens)

    def __str__(self) -> str:
        return " ".join(self.tokens)

    @staticmethod
    def of(tokens: Sequence[str]) -> "Refusal":
        """The refusal that a token array stands for."""
        return Refusal(tokens[0], *map(Token, tokens[1:]))
