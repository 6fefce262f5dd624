"""Refusing a browser's request, and limiting how often it may be made."""

from twisted.internet.interfaces import IReactorTime

from frivolity.service.limits import RateLimit


class Denied(Exception):
    """The gateway's own refusal. The message is a sentence for the visitor."""

    def __init__(self, sentence: str, *, is_passing: bool = False) -> None:
        super().__init__(sentence)
        self.is_passing = is_passing
        """Whether the same request may succeed later."""

    def reply(self) -> dict[str, object]:
        return {"error": str(self), "is_passing": self.is_passing}


class RequestLimit(RateLimit):
    def __init__(self, clock: IReactorTime, amount: int, seconds: float, what: str) -> None:
        super().__init__(clock, amount, seconds)
        self._what = what

    def spend(self, key: str) -> None:
        if not self.allows(key):
            raise Denied(f"Too many {self._what}. Wait a little, and try again.", is_passing=True)
