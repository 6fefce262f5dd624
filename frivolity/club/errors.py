"""How the club and its site refuse a person."""


class Denied(Exception):
    """The message is a sentence for that person."""

    def __init__(self, sentence: str, *, is_passing: bool = False) -> None:
        super().__init__(sentence)
        self.is_passing = is_passing
        """Whether the same request may succeed later."""

    def reply(self) -> dict[str, object]:
        return {"error": str(self), "is_passing": self.is_passing}
