"""What the site calls each player.

A name follows from the address, which the XMPP server vouches for, and never from a nickname.
"""

import functools
import random
from collections import Counter
from collections.abc import Mapping
from itertools import count

from twisted.internet.defer import Deferred

from frivolity.club import members, names
from frivolity.club.club import Club
from frivolity.config.basics import GUEST_PREFIX, Account
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.store.database import StoreError
from frivolity.store.guests import GuestNames
from frivolity.store.people import Kind, Person
from frivolity.store.transactions import Transactions

SHARED_PREFIX = f"{GUEST_PREFIX}watchers-"

_MOODS = "Bold Brisk Calm Canny Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Sly Witty"
_ANIMALS = "Badger Crane Ferret Finch Fox Gecko Hare Heron Lynx Marten Newt Otter Owl Puffin Wren"


class Names:
    def __init__(
        self, guests: Transactions[GuestNames], club: Club, services: Mapping[str, Account]
    ) -> None:
        self.is_guest = club.is_guest
        self.close = guests.close
        self._guests = guests
        self._club = club
        self._services = services
        self._chosen: dict[str, str] = {}
        guests.read(GuestNames.all).addCallback(self._chosen.update)
        club.on_change.append(self._erase_if_deleted)

    def is_bot(self, jid: str) -> bool:
        """Whether it is on the account of a service, or of a factory that a parlor lists."""
        parlors = (each for each in self._services.values() if isinstance(each, ParlorSettings))
        account = jids.bare(jid)
        return account in self._services or any(each.recommends(account) for each in parlors)

    def is_shared(self, jid: str) -> bool:
        """Whether it is the observer that a crowd of watchers follow."""
        return jid.startswith(SHARED_PREFIX) and self.is_guest(jid)

    def of(self, jid: str) -> str:
        """A guest who has chosen none has one that follows from the address."""
        account, kind, name, *_ = self._club.person(jid)
        if kind == Kind.DELETED:
            return names.DELETED
        if kind != Kind.GUEST:
            return name or ("Bot" if self.is_bot(account) else account)
        return self._chosen.get(account) or _made_up(account)

    def marked(self, jid: str) -> str:
        """For running text, where there can be no tag. Guests' names need not be unique."""
        return f"{self.of(jid)} (guest)" if self.is_guest(jid) else self.of(jid)

    def describe(self, jid: str) -> dict[str, str]:
        kind = "bot" if self.is_bot(jid) else self._club.person(jid).kind.value
        return {"account": jids.bare(jid), "name": self.of(jid), "kind": kind}

    async def rename_guest(self, account: str, typed: str) -> None:
        name = names.checked(typed)
        await self._club.read(lambda store: members.require_free_name(store, name))
        await self._keep(account, name)

    def renew_guest(self, account: str) -> Deferred[None]:
        """The names that were used longest ago are the first to be forgotten."""
        return Deferred.fromCoroutine(self._keep(account, self.of(account)))

    async def forget_guest(self, account: str) -> None:
        self._chosen.pop(account, None)
        await self._guests.run(lambda guests: guests.forget(account))

    def _erase_if_deleted(self, person: Person) -> None:
        if person.kind == Kind.DELETED:
            erased = self._guests.run(lambda guests: guests.erase(person.account))
            erased.addErrback(lambda failure: failure.trap(StoreError))

    async def _keep(self, account: str, name: str) -> None:
        for forgotten in await self._guests.run(lambda guests: guests.keep(account, name)):
            self._chosen.pop(forgotten, None)
        self._chosen[account] = name


@functools.lru_cache(maxsize=10_000)
def _made_up(account: str) -> str:
    pick = random.Random(account).choice
    return f"{pick(_MOODS.split())} {pick(_ANIMALS.split())}"


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """By seat, with numbers on those that several seats have, as all bots do in a record."""
    uses = Counter(names.values())
    distinct = dict(names)
    for seat, name in names.items():
        if uses[name] > 1:
            numbered = (f"{name} {number}" for number in count(1))
            distinct[seat] = next(each for each in numbered if each not in distinct.values())
    return distinct
