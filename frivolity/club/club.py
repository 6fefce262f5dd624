"""The club, as a running host uses it: the store, and everyone's standing held in memory."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

from frivolity.club import members, names
from frivolity.club.errors import Denied
from frivolity.club.moderation import KEEP_REPORTS
from frivolity.club.passwords import Passwords
from frivolity.protocol import jids
from frivolity.runtime.clock import date
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.store.club import ClubStore
from frivolity.store.database import StoreError
from frivolity.store.people import Kind, Person
from frivolity.store.transactions import Transactions

REFRESH_SECONDS = 1
"""How soon the operator's commands, which write to the store, take effect."""
SWEEP_SECONDS = 3600

T = TypeVar("T")


class Club(Service):
    def __init__(
        self, store: Transactions[ClubStore], reactor: Any, is_site_address: Callable[[str], bool]
    ) -> None:
        """`is_site_address` tells the addresses of guests and members from XMPP accounts."""
        self.read = store.read
        self.on_change: list[Callable[[Person], object]] = []
        """Each is told when a person's standing, name or sessions have changed."""
        self._store = store
        self._clock = reactor
        self._is_site_address = is_site_address
        self._passwords = Passwords(reactor)
        self._people: dict[str, Person] = {}
        self._seen = 0
        self._next_refresh = Alarm(reactor)
        self._next_sweep = Alarm(reactor)

    def startService(self) -> None:
        super().startService()
        self._keep_fresh()
        self._sweep()

    def stopService(self) -> None:
        super().stopService()
        self._next_refresh.cancel()
        self._next_sweep.cancel()
        self._store.close()

    @property
    def now(self) -> float:
        return date(self._clock)

    # What is known at once.

    def person(self, jid: str) -> Person:
        account = jids.bare(jid)
        return self._people.get(account) or members.stranger(account, self._is_site_address)

    def is_guest(self, jid: str) -> bool:
        return self.person(jid).kind == Kind.GUEST

    def is_banned(self, jid: str) -> bool:
        return self.person(jid).banned_until > self.now

    def is_muted(self, jid: str) -> bool:
        return self.person(jid).muted_until > self.now or self.is_banned(jid)

    def is_unwanted(self, challengers: Collection[str], blocks: Collection[str]) -> bool:
        """Whether a challenge to these people's table is kept from someone with these blocks."""
        are_muted = bool(challengers) and all(map(self.is_muted, challengers))
        return are_muted or any(each in blocks for each in challengers)

    # What takes the store.

    async def write(self, work: Callable[[ClubStore], T]) -> T:
        """Once this returns, `person` knows of the change."""
        result = await self._store.run(work)
        await self._refresh()
        return result

    async def screens(self, account: str, challengers: Collection[str]) -> bool:
        """`is_unwanted`, by that account's blocks."""
        blocks = await self.read(lambda store: store.people.blocked_by(account))
        return self.is_unwanted(challengers, blocks)

    async def find(self, typed: str) -> Person | None:
        return await self.read(lambda store: members.find(store, typed, self._is_site_address))

    async def search(self, typed: str, most: int, start: int = 0) -> list[Person]:
        """Those whose names begin so, or the one who has that address."""
        if "@" in typed:
            return [person] if (person := await self.find(typed)) and not start else []
        if not (prefix := names.folded(typed)) and typed.strip():
            return []
        return await self.read(lambda store: store.people.starting_with(prefix, most, start))

    async def resume_session(self, token: str) -> str:
        """Its account, or nothing if it has ended."""
        if not token:
            return ""
        now = self.now
        account, is_old = await self.read(lambda store: members.find_session(store, token, now))
        if is_old:
            # The page need not wait: if this is lost, the next visit does it.
            extended = self._store.run(lambda store: members.extend_session(store, token, now))
            extended.addErrback(lambda why: why.trap(StoreError))
        return account

    # Each of these returns the token of a new session.

    async def join(self, account: str, typed: str, password: str, invitation: str | None) -> str:
        """`invitation` is `None` if joining needs none."""
        name, guest, now = names.checked(typed), self.person(account), self.now
        if invitation is not None:
            await self.read(lambda store: members.require_invitation(store, invitation, now))
        await self.read(lambda store: members.require_free_name(store, name))
        hashed = await self._passwords.hash(password)

        def join(store: ClubStore) -> str:
            if invitation is not None:
                members.use_invitation(store, invitation, now)
            return members.join(store, guest, name, hashed, now)

        return await self.write(join)

    async def sign_in(self, account: str, password: str) -> str:
        return await self.with_password(account, password, members.start_session)

    async def change_password(self, account: str, old: str, new: str) -> str:
        hashed = await self._passwords.hash(new)
        return await self.with_password(
            account, old, lambda store, _, now: members.set_password(store, account, hashed, now)
        )

    async def reset_password(self, token: str, password: str) -> str:
        now = self.now
        account = await self.read(lambda store: members.account_to_reset(store, token, now))
        members.require_not_banned(self.person(account), now)
        hashed = await self._passwords.hash(password)
        return await self.write(
            lambda store: members.set_password(
                store, members.account_to_reset(store, token, now), hashed, now
            )
        )

    async def with_password(
        self, account: str, password: str, work: Callable[[ClubStore, str, float], T]
    ) -> T:
        """Do `work(store, account, now)` if the password is right, and is still theirs."""
        wrong = Denied("The name or the password is wrong.")
        hashed = await self.read(lambda store: store.people.password_hash(account))
        if not await self._passwords.matches(hashed, password):
            raise wrong
        members.require_not_banned(self.person(account), now := self.now)

        def checked(store: ClubStore) -> T:
            if store.people.password_hash(account) != hashed:
                raise wrong
            return work(store, account, now)

        return await self.write(checked)

    def _keep_fresh(self) -> None:
        self._next_refresh.set(REFRESH_SECONDS, self._keep_fresh)
        Deferred.fromCoroutine(self._refresh()).addErrback(lambda why: why.trap(StoreError))

    def _sweep(self) -> None:
        self._next_sweep.set(SWEEP_SECONDS, self._sweep)
        oldest = self.now - KEEP_REPORTS
        swept = self._store.run(lambda store: store.moderation.forget_closed_reports(oldest))
        swept.addErrback(lambda why: why.trap(StoreError))

    async def _refresh(self) -> None:
        seen = self._seen
        changed, self._seen = await self.read(lambda store: store.people.changed_after(seen))
        self._people.update((person.account, person) for person in changed)
        for listener in self.on_change:
            for person in changed:
                listener(person)
