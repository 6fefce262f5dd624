"""The two ways to turn a call down: a refusal for normal play, a fault for everything else."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from frivolity.protocol.problems import ON_THE_WIRE, Kind, Param, Problem, Refused
from frivolity.protocol.problems.kinds import Code as Code

OK = "volity.ok"


_CODES = {
    Kind.INVALID: Code.ARGUMENT_VALUE,
    Kind.NOT_FOUND: Code.ARGUMENT_VALUE,
    Kind.UNIDENTIFIED: Code.FORBIDDEN,
    Kind.FORBIDDEN: Code.FORBIDDEN,
    Kind.CONFLICT: Code.WRONG_STATE,
    Kind.LIMITED: Code.WRONG_STATE,
    Kind.UNAVAILABLE: Code.INTERNAL,
    Kind.INTERNAL: Code.INTERNAL,
}


class Fault(Exception):
    """A problem as the outcome of a call. A Volity client gets its `code` and its `text`."""

    def __init__(self, code: int, why: Problem | str) -> None:
        """Ours are made by `of`. `why` is words only if another program has written them."""
        super().__init__(code, why)
        self.code = code
        self.problem = Problem("foreign_fault", {"text": why}) if isinstance(why, str) else why

    @staticmethod
    def of(code: str, /, **params: Param) -> "Fault":
        return Fault.carrying(Problem(code, params))

    @staticmethod
    def carrying(problem: Problem) -> "Fault":
        known = ON_THE_WIRE.get(problem.code)
        return Fault(known[0] if known else _CODES[problem.kind], problem)

    @staticmethod
    def received(code: int, text: str, dumped: object) -> "Fault":
        """With the problem that came beside it, if our catalogue gives that the same words."""
        try:
            fault = Fault(code, Problem.load(dumped))
            return fault if fault.text == text else Fault(code, text)
        except (ValueError, TypeError, LookupError):
            return Fault(code, text)

    @property
    def text(self) -> str:
        known = ON_THE_WIRE.get(self.problem.code)
        return self.problem.fill(known[1]) if known else str(self.problem)

    def __str__(self) -> str:
        return f"{self.text} (fault {self.code:d})"

    @property
    def is_limit(self) -> bool:
        """Whether the same call may succeed later. Only a host of ours can say so."""
        return self.problem.kind is Kind.LIMITED

    @property
    def is_temporary(self) -> bool:
        """Whether the call is worth making again."""
        return self.is_limit or self.code in (Code.NETWORK, Code.INTERNAL)


class Unavailable(Exception):
    """Something that the host relies on has failed, through no bug. A caller gets fault 608."""


def over_limit(name: str, value: float) -> Fault:
    return Fault.carrying(
        Problem(f"limit_{name.replace(' ', '_')}", {"limit": name, "most": value}, 0)
    )


def internal_error() -> Fault:
    """All that a caller learns of a bug. The rest is for the log."""
    return Fault.of("internal_error")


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
        self.sentences: Mapping[str, str] = {}
        """The ruleset's, once it has passed through something that knows them."""
        self.folder: Path | None = None
        """The game's, with the catalogues that translate them."""

    def __str__(self) -> str:
        return " ".join(self.tokens)

    def problem(self, sentences: Mapping[str, str] | None = None) -> Problem:
        return Refused(self.tokens, sentences or self.sentences, self.folder)

    @staticmethod
    def of(tokens: Sequence[str]) -> "Refusal":
        """The refusal that a token array stands for."""
        return Refusal(tokens[0], *map(Token, tokens[1:]))
