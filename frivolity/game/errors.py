"""Ready-made ways for a ruleset to say no."""

from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.problems import Problem


class NotYourTurn(Refusal):
    def __init__(self) -> None:
        super().__init__("volity.not_your_turn")


class BadValue(Fault):
    """An argument that no working client would send. What a player can cause is a `Refusal`."""

    def __init__(self, text: str) -> None:
        super().__init__(Code.ARGUMENT_VALUE, Problem("bad_value", {"text": str(text)}))
