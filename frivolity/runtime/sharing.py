"""Looking something up once for all who ask at about the same time."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

T = TypeVar("T")


class SharedAnswers:
    """Each outcome, a failure too, is kept for at most `seconds`."""

    def __init__(self, clock: IReactorTime, seconds: float) -> None:
        self._clock = clock
        self._seconds = seconds
        self._answers: dict[object, Deferred[list[Any]]] = {}
        self._since = 0.0

    async def get(self, key: object, look_up: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Those who ask while it is looked up wait for that."""
        if (now := self._clock.seconds()) - self._since > self._seconds:
            self._answers, self._since = {}, now
        if not (answer := self._answers.get(key)):
            answer = self._answers[key] = Deferred.fromCoroutine(look_up()).addBoth(lambda x: [x])
        outcome: T | Failure = (await gatherResults([answer]))[0][0]
        return outcome.raiseException() if isinstance(outcome, Failure) else outcome

    def forget(self) -> None:
        self._answers = {}
