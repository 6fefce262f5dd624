"""How sending a notice fails."""


class Undelivered(Exception):
    """The message is for the log, so it holds no address or link."""

    def __init__(self, why: str, *, is_final: bool = False) -> None:
        super().__init__(why)
        self.is_final = is_final
        """Whether trying again would get the same answer."""
