"""Everyone's name, sanctions and connections, held in memory beside the store.

A name follows from the address, which the XMPP server vouches for, and never from a nickname.
"""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from twisted.internet.interfaces import IReactorTime

from frivolity.config.basics import GUEST_PREFIX, Account
from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.host import Config
from frivolity.config.parlor import FactorySettings, ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.messages import Message
from frivolity.protocol.standings import Standings
from frivolity.runtime import scheduling
from frivolity.runtime.limits import Bans
from frivolity.runtime.scheduling import date
from frivolity.runtime.services import MultiService
from frivolity.site import members, names
from frivolity.site.connections import Connection, Topics
from frivolity.site.presence import Presence
from frivolity.store.database import StoreError
from frivolity.store.erasure import replacing
from frivolity.store.people import PEOPLE, Kind, Person
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions

SWEEP_SECONDS = 3600
REREAD_SECONDS = 5
KEEP_REPORTS = 90 * members.DAY
BOT_MEMBER = "bot_member"
SHARED_PREFIX = f"{GUEST_PREFIX}watchers-"

T = TypeVar("T")

_ROLES = {ParlorSettings: "parlor", FactorySettings: "factory", BookkeeperSettings: "bookkeeper"}


class Named(Message):
    account: str
    name: str
    kind: str
    """`member`, `bot_member`, `account`, `guest`, `bot` (one of the host's) or `deleted`."""


class Profile(Named):
    joined: float
    is_moderator: bool
    is_here: bool
    is_organiser: bool


class People(MultiService):
    def __init__(
        self,
        config: Config,
        accounts: Mapping[str, Account],
        store: Transactions[Store],
        clock: IReactorTime,
    ) -> None:
        """`accounts` has the settings of each running service, by bare JID, and may change."""
        super().__init__()
        self.read = store.read
        self.is_site_address = config.is_site_address
        self.remote_parlors = config.remote_parlor_settings()
        self.accounts: Mapping[str, Account] = ChainMap(self.remote_parlors, accounts)  # type: ignore[arg-type]
        self.on_change: list[Callable[[Person], object]] = []
        """Each is told when a person's sanctions, name or sessions have changed."""
        self.on_delete: list[Callable[[str, set[str], Callable[[str], str]], object]] = []
        """Each is given the account, its tables' ids, and what takes its name out of a text."""
        self.on_guest_named: Callable[[], None] = lambda: None
        self.connections: dict[str, set[Connection]] = {}
        """By account, which is empty for those who are nobody."""
        self.bans = Bans(lambda: date(clock))
        self.standings = Standings(lambda: self.now)
        self.store = store
        self._clock = clock
        self.topics = Topics(clock, store.peers)
        self.presence = Presence(self.connections, store.peers)
        self._people: dict[str, Person] = {}
        self._guest_names: dict[str, str] = {}
        self._seen = 0
        refreshing = scheduling.Loop("people", clock, self.refresh, StoreError)
        refreshing.setServiceParent(self)
        store.listen(PEOPLE, refreshing.wake)
        sweeping = scheduling.Loop("old reports", clock, self._sweep, StoreError)
        store.peers.when_leading(sweeping).setServiceParent(self)
        self.games_changed_everywhere = store.peers.everywhere("games", self.games_changed)
        self._name_everywhere = store.peers.everywhere("guests' names", self._set_guest_names)
        if store.peers.is_cluster:
            rereading = scheduling.Loop(
                "guests' names", clock, self._reread_guest_names, StoreError, rest=REREAD_SECONDS
            )
            rereading.setServiceParent(self)
            store.peers.on_move.append(rereading.wake)
        else:
            store.read(lambda it: it.guests.all()).addCallback(self._guest_names.update)

    @property
    def now(self) -> float:
        return date(self._clock)

    # What is known at once.

    def person(self, jid: str) -> Person:
        account = jids.bare(jid)
        return self._people.get(account) or members.stranger(account, self.is_site_address)

    def is_guest(self, jid: str) -> bool:
        return self.person(jid).kind == Kind.GUEST

    def is_banned(self, jid: str) -> bool:
        return self.bans.has(jids.bare(jid))

    def is_muted(self, jid: str) -> bool:
        return self.person(jid).muted_until > self.now or self.is_banned(jid)

    def is_moderator(self, jid: str) -> bool:
        return self.person(jid).is_moderator or bool(self.administered_by(jid))

    def is_organiser(self, jid: str) -> bool:
        return self.person(jid).is_organiser or bool(self.administered_by(jid))

    def is_bot(self, jid: str) -> bool:
        """Whether it is on the account of a service, or of a factory that a parlor lists."""
        parlors = (each for each in self.accounts.values() if isinstance(each, ParlorSettings))
        account = jids.bare(jid)
        return account in self.accounts or any(each.recommends(account) for each in parlors)

    def is_shared(self, jid: str) -> bool:
        """Whether it is the observer that a crowd of watchers follow."""
        return jid.startswith(SHARED_PREFIX) and self.is_guest(jid)

    def blocks_of(self, account: str) -> Collection[str]:
        standing = self.standings.by_account.get(account)
        return standing.blocks if standing else ()

    def is_unwanted(self, challengers: Collection[str], blocks: Collection[str]) -> bool:
        """Whether a challenge to these people's table is kept from someone with these blocks."""
        are_muted = bool(challengers) and all(map(self.is_muted, challengers))
        return are_muted or any(each in blocks for each in challengers)

    def administered_by(self, jid: str) -> dict[str, str]:
        """The role of each service, by JID, that lists this account as an admin."""
        services = self.accounts.values()
        return {each.jid: _ROLES[type(each)] for each in services if jids.bare(jid) in each.admins}

    def name(self, jid: str) -> str:
        account, kind, name, *_ = self.person(jid)
        if kind == Kind.DELETED:
            return names.DELETED
        if kind != Kind.GUEST:
            return name or ("Bot" if self.is_bot(account) else account)
        return self._guest_names.get(account) or names.made_up(account)

    def marked_name(self, jid: str) -> str:
        """For running text, where there can be no tag. Guests' names need not be unique."""
        if self.named(jid).kind == BOT_MEMBER:
            return f"{self.name(jid)} (bot)"
        return f"{self.name(jid)} (guest)" if self.is_guest(jid) else self.name(jid)

    def named(self, jid: str) -> Named:
        kind = "bot" if self.is_bot(jid) else self.person(jid).kind.value
        if kind == Kind.MEMBER and jids.is_bot_member(jid):
            kind = BOT_MEMBER
        return Named(jids.bare(jid), self.name(jid), kind)

    def profile(self, jid: str) -> Profile:
        it, joined = self.named(jid), self.person(jid).joined
        is_here = it.account in self.presence
        return Profile(
            it.account,
            it.name,
            it.kind,
            joined,
            self.is_moderator(jid),
            is_here,
            self.is_organiser(jid),
        )

    # What takes the store.

    async def write(self, work: Callable[[Store], T]) -> T:
        """Once this returns, `person` knows of the change."""
        result = await self.store.run(lambda store: work(store.locking_people()))
        await self.refresh()
        self.topics.changed("moderation")
        return result

    async def refresh(self) -> None:
        seen = self._seen
        changed, reached, standings = await self.read(
            lambda it: (
                *(found := it.people.changed_after(seen)),
                it.people.standings(seen, found[1]),
            )
        )
        if reached == self._seen:
            return
        self._seen, before = reached, [self.person(each.account) for each in changed]
        self._people.update((person.account, person) for person in changed)
        self.bans.until.update((person.account, person.banned_until) for person in changed)
        for standing in standings:
            self.standings.put(standing)
        self.topics.changed("people")
        self.topics.changed("moderation")
        for old, person in zip(before, changed, strict=True):
            if person.kind == Kind.DELETED and old.name and self.on_delete:
                scheduling.start("name erasure", self._erase_name(old), StoreError)
            for listener in self.on_change:
                listener(person)

    def games_changed(self, account: str) -> None:
        self.topics.changed("games", among=self.connections.get(account, ()))

    async def blocked_by(self, account: str) -> list[str]:
        return await self.read(lambda store: store.people.blocked_by(account))

    async def screens(self, account: str, challengers: Collection[str]) -> bool:
        """`is_unwanted`, by that account's blocks."""
        return self.is_unwanted(challengers, await self.blocked_by(account))

    async def find(self, typed: str) -> Person | None:
        """By name, or by address."""
        return await self.read(lambda store: members.find(store, typed, self.is_site_address))

    async def search(self, typed: str, most: int, start: int = 0) -> list[Person]:
        """Those whose names begin so, or the one who has that address."""
        if "@" in typed:
            return [person] if (person := await self.find(typed)) and not start else []
        if not (prefix := names.folded(typed)) and typed.strip():
            return []
        return await self.read(lambda store: store.people.starting_with(prefix, most, start))

    async def name_guest(self, account: str, name: str) -> None:
        """The names that were kept longest ago are the first to be forgotten."""
        forgotten = await self.store.run(
            lambda store: store.locking(f"name of {account}").guests.keep(account, name)
        )
        if forgotten or self._guest_names.get(account) != name:
            self._name_everywhere(dict.fromkeys(forgotten, "") | {account: name})

    async def forget_guest(self, account: str) -> None:
        self._name_everywhere({account: ""})
        await self.store.run(lambda store: store.guests.forget(account))

    def _set_guest_names(self, changes: dict[str, str]) -> None:
        self._guest_names |= changes
        for account in [account for account, name in changes.items() if not name]:
            del self._guest_names[account]
        self.on_guest_named()

    async def _reread_guest_names(self) -> None:
        """For those that were not heard of. One that changes meanwhile is newer than the read."""
        names, before = self._guest_names, dict(self._guest_names)
        stored = await self.read(lambda store: store.guests.all())
        differing = {account for account, _ in before.items() ^ stored.items()}
        if missed := [each for each in differing if names.get(each) == before.get(each)]:
            self._set_guest_names({each: stored.get(each, "") for each in missed})

    async def _erase_name(self, old: Person) -> None:
        lines = await self.read(lambda store: store.seats.lines_near(old.account))
        for listener in self.on_delete:
            listener(old.account, {line[0] for line in lines}, replacing(old.name, names.DELETED))

    async def _sweep(self) -> float:
        def sweep(store: Store) -> None:
            store.moderation.forget_closed_reports(now - KEEP_REPORTS)
            store.moderation.release_names(now, members.NAME_HELD_SECONDS)

        now = self.now
        await self.store.run(sweep)
        return SWEEP_SECONDS
