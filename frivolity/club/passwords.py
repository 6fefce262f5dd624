"""Hashing and checking members' passwords, off the reactor."""

from collections.abc import Callable
from typing import Any, TypeVar

import precis_i18n
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from twisted.internet.defer import DeferredSemaphore
from twisted.internet.threads import deferToThreadPool

from frivolity.club.errors import Denied

LENGTHS = range(8, 201)
AT_ONCE = 2
"""Each takes 64 MiB while it runs."""
MOST_WAITING = 1000

T = TypeVar("T")

_OPAQUE = precis_i18n.get_profile("OpaqueString")


class Passwords:
    def __init__(self, reactor: Any) -> None:
        self._reactor = reactor
        self._hasher = PasswordHasher()
        self._turns = DeferredSemaphore(AT_ONCE)

    async def hash(self, typed: str) -> str:
        if len(typed) not in LENGTHS:
            raise Denied(f"A password has {LENGTHS[0]} to {LENGTHS[-1]} characters.")
        try:
            password = _OPAQUE.enforce(typed)
        except UnicodeError:
            raise Denied("A password cannot have invisible or unassigned characters.") from None
        return await self._in_thread(lambda: self._hasher.hash(password))

    async def matches(self, hashed: str, typed: str) -> bool:
        if not (hashed and len(typed) in LENGTHS):
            return False
        try:
            password = _OPAQUE.enforce(typed)
            return await self._in_thread(lambda: self._hasher.verify(hashed, password))
        except (UnicodeError, VerificationError):
            return False

    async def _in_thread(self, work: Callable[[], T]) -> T:
        if len(self._turns.waiting) >= MOST_WAITING:
            raise Denied("The host is busy. Try again in a moment.", retry_after=5)
        async with self._turns:
            return await deferToThreadPool(self._reactor, self._reactor.getThreadPool(), work)
