"""Limiting how often a browser may make a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from weakref import WeakValueDictionary

from twisted.internet.defer import DeferredSemaphore
from twisted.internet.interfaces import IReactorTime

from frivolity.club.errors import Denied
from frivolity.config.web import WebSettings
from frivolity.service.limits import RateLimit

MEMBERS_SHARE = 10
"""One network's members together have this many times one's allowance, since anyone may join."""
FORMS_AT_ONCE, MOST_FORMS_WAITING = 2, 500
"""From one network."""


class Address(NamedTuple):
    """Whom a request is counted against. Guests go by network, since a new cookie is a new one."""

    network: str
    member: str = ""
    """The bare JID of whoever has signed in."""

    @property
    def shares(self) -> list[tuple[str, int]]:
        """Each key that it is counted under, with how many allowances that key has."""
        if self.member:
            return [(self.member, 1), (f"members at {self.network}", MEMBERS_SHARE)]
        return [(self.network, 1)]


class RequestLimit(RateLimit):
    def __init__(self, clock: IReactorTime, amount: int, seconds: float, what: str) -> None:
        super().__init__(clock, amount, seconds)
        self._what = what

    def spend(self, who: str | Address, cost: float = 1) -> None:
        key = who.network if isinstance(who, Address) else who
        if not self.allows(key, cost):
            until_full = self._full_at[key] - self._clock.seconds()
            wait = until_full - self._seconds * (1 - 1 / self.amount)
            raise Denied(f"Too many {self._what}. Wait a little, and try again.", retry_after=wait)


class AddressLimit:
    """An allowance for each member, and one for all the guests of each network."""

    def __init__(self, clock: IReactorTime, amount: int, seconds: float, what: str) -> None:
        self.buckets = RequestLimit(clock, amount, seconds, what)
        self._shared = RequestLimit(clock, MEMBERS_SHARE * amount, seconds, what)

    def spend(self, address: Address, cost: float = 1) -> None:
        for key, allowances in address.shares:
            (self._shared if allowances > 1 else self.buckets).spend(key, 0)
        self.charge(address, cost)

    def charge(self, address: Address, cost: float) -> None:
        for key, allowances in address.shares:
            (self._shared if allowances > 1 else self.buckets).charge(key, cost)


class Limits:
    def __init__(self, clock: IReactorTime, settings: WebSettings) -> None:
        self.messages = AddressLimit(clock, 5 * settings.messages_per_second, 5, "requests")
        self.lookups = AddressLimit(clock, 300, 10, "requests")
        self.complaints = AddressLimit(clock, 200, 3600, "blocks, reports and downloads")
        self.mails = RequestLimit(clock, 200, 3600, "email addresses")
        """By network even for members, since the mail may be going to strangers."""
        self.replays = AddressLimit(clock, 100, 10, "replays")
        self.observers = AddressLimit(clock, 30, 30, "crowded tables")
        self.new_tables = AddressLimit(clock, settings.tables_per_minute, 60, "new tables")
        self.sign_ins = AddressLimit(clock, settings.sign_ins_per_minute, 60, "sign-ins")
        self.joins = RequestLimit(clock, 5 * settings.sign_ins_per_minute, 300, "new members")
        self._chat = RequestLimit(clock, 15, 10, "messages")
        self._chat_by_address = AddressLimit(clock, 150, 10, "messages")
        self._guesses = RequestLimit(clock, 10, 60, "sign-ins")
        self._first_guesses = RateLimit(clock, 3, 3600)
        self._guesses_from_anywhere = RequestLimit(clock, 30, 60, "sign-ins")
        self._forms: WeakValueDictionary[str, DeferredSemaphore] = WeakValueDictionary()

    def spend_on_chat(self, address: Address, jid: str) -> None:
        self._chat.spend(jid)
        self._chat_by_address.spend(address)

    def spend_on_guess(self, address: Address, account: str) -> None:
        """Others' guesses hold up neither the owner's browser, nor a network's first few."""
        self._guesses.spend(key := f"{address} {account}")
        if address.member != account and not self._first_guesses.allows(key):
            self._guesses_from_anywhere.spend(account)

    @contextmanager
    def signing_in(self, address: Address) -> Iterator[None]:
        """Only a failure is counted, so that any number of members can share a network."""
        self.sign_ins.spend(address, 0)
        try:
            yield
        except Denied as denied:
            self.sign_ins.charge(address, not denied.retry_after)
            raise

    def turn(self, network: str) -> DeferredSemaphore:
        """A network's forms wait for each other, so that they hold up no other network's."""
        turns = self._forms.setdefault(network, DeferredSemaphore(FORMS_AT_ONCE))
        if len(turns.waiting) >= MOST_FORMS_WAITING:
            raise Denied("Too many sign-ins are waiting. Try again in a moment.", retry_after=5)
        return turns
