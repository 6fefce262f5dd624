"""How the club and its site refuse a person."""

import math


class Denied(Exception):
    """The message is a sentence for that person."""

    def __init__(self, sentence: str, *, is_passing: bool = False, retry_after: float = 0) -> None:
        super().__init__(sentence)
        self.is_passing = is_passing or bool(retry_after)
        """Whether the same request may succeed later."""
        self.retry_after = math.ceil(retry_after)
        """If a limit was reached, in how many seconds."""

    def reply(self) -> dict[str, object]:
        return {"error": str(self), "is_passing": self.is_passing, "retry_after": self.retry_after}
