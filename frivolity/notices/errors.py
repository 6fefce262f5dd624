"""How sending a notice fails."""


class Undelivered(Exception):
    """The message is for the log, so it holds no address, link, secret or words of a server."""

    def __init__(self, why: str, *, refusal: str = "", retry_after: float = 0) -> None:
        super().__init__(why)
        self.refusal = refusal
        """If trying again would get the same answer, a code for the address's owner."""
        self.retry_after = retry_after
        """Seconds for which nothing must be sent to that address."""
