"""The clock that players agree on before a game, and whether the game is rated."""

from collections.abc import Mapping
from dataclasses import dataclass

from frivolity.protocol.calls import Parameter, Signature
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value

HOUR, DAY = 3600, 86400
LIMITS = {"bank": (1, DAY), "increment": (0, HOUR), "per_move": (1, 30 * DAY)}


@dataclass(frozen=True, slots=True)
class Terms:
    """False for an open table, which has none."""

    bank: int = 0
    increment: int = 0
    per_move: int = 0
    rated: bool = False

    def __bool__(self) -> bool:
        return bool(self.allowance)

    @property
    def is_slow(self) -> bool:
        return bool(self.per_move)

    @property
    def allowance(self) -> int:
        """The seconds on a clock that has not run yet."""
        return self.bank or self.per_move

    @staticmethod
    def parse(struct: Mapping[str, Value]) -> "Terms":
        """Raises a `Fault` that says what is wrong."""
        given = {name: _member(name, value) for name, value in struct.items()}
        terms = Terms(**given)
        if terms.per_move and given.keys() & {"bank", "increment"}:
            raise Fault.of("two_clocks")
        if not terms and (terms.rated or "increment" in given):
            raise Fault.of("clock_needed")
        return terms

    def dump(self) -> dict[str, Value]:
        rated = {"rated": True} if self.rated else {}
        if self.is_slow:
            return {"per_move": self.per_move, **rated}
        return {"bank": self.bank, "increment": self.increment, **rated} if self else {}

    def in_words(self) -> str:
        if not self:
            return "This table is open: it has no terms."
        if self.is_slow:
            clock = f"{_duration(self.per_move)} for each move"
        else:
            clock = f"{_duration(self.bank)} for each seat"
            clock += f", plus {_duration(self.increment)} a move" if self.increment else ""
        return (
            f"Terms: {clock}; {'rated' if self.rated else 'unrated'}. A seat that runs out of time"
            f"{'' if self.is_slow else ' or stays away'} forfeits. "
            "Suspending or killing the game takes everyone's consent."
        )


def _member(name: str, value: Value) -> Value:
    if name not in (*LIMITS, "rated"):
        raise Fault.of("unknown_term")
    (value,) = Signature(Parameter(name, int if name in LIMITS else bool)).accept([value])
    if name in LIMITS:
        least, most = LIMITS[name]
        if not least <= value <= most:
            raise Fault.of("seconds_range", name=name, least=least, most=most)
    return value


def _duration(seconds: int) -> str:
    units = {DAY: "day", HOUR: "hour", 60: "minute", 1: "second"}
    size = next(size for size in units if seconds % size == 0)
    return f"{seconds // size} {units[size]}{'s' if seconds != size else ''}"
