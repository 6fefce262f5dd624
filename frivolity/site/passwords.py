"""Hashing and checking members' passwords, off the reactor."""

from collections.abc import Callable
from typing import Any, TypeVar

import precis_i18n
from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from twisted.internet.defer import DeferredSemaphore
from twisted.internet.threads import deferToThreadPool

from frivolity.protocol.problems import Problem
from frivolity.site import members
from frivolity.site.people import People
from frivolity.store.tables import Store

LENGTHS = range(8, 201)
AT_ONCE = 2
"""Each takes 64 MiB while it runs."""
MOST_WAITING = 1000

T = TypeVar("T")

_OPAQUE = precis_i18n.get_profile("OpaqueString")


class Passwords:
    def __init__(self, reactor: Any, people: People) -> None:
        self._people = people
        self._reactor = reactor
        self._hasher = PasswordHasher()
        self._turns = DeferredSemaphore(AT_ONCE)

    async def hash(self, typed: str) -> str:
        if len(typed) not in LENGTHS:
            raise Problem("password_length", {"least": LENGTHS[0], "most": LENGTHS[-1]})
        try:
            password = _OPAQUE.enforce(typed)
        except UnicodeError:
            raise Problem("password_invisible") from None
        return await self._in_thread(lambda: self._hasher.hash(password))

    async def do(self, account: str, typed: str, work: Callable[[Store, str, float], T]) -> T:
        """Do `work(store, account, now)` if the password is right, and is still theirs."""
        hashed = await self._people.read(lambda store: store.people.password_hash(account))
        if not await self._matches(hashed, typed):
            raise Problem("wrong_password")
        members.require_not_banned(self._people.person(account), now := self._people.now)

        def checked(store: Store) -> T:
            if store.people.password_hash(account) != hashed:
                raise Problem("wrong_password")
            return work(store, account, now)

        return await self._people.write(checked)

    async def _matches(self, hashed: str, typed: str) -> bool:
        if not (hashed and len(typed) in LENGTHS):
            return False
        try:
            password = _OPAQUE.enforce(typed)
            return await self._in_thread(lambda: self._hasher.verify(hashed, password))
        except (UnicodeError, VerificationError):
            return False

    async def _in_thread(self, work: Callable[[], T]) -> T:
        if len(self._turns.waiting) >= MOST_WAITING:
            raise Problem("host_busy", retry_after=5)
        async with self._turns:
            return await deferToThreadPool(self._reactor, self._reactor.getThreadPool(), work)
