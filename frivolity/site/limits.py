"""Limiting how often an operation may be called."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from frivolity.config.web import WebSettings
from frivolity.protocol.problems import Problem
from frivolity.runtime.rate_limit import RateLimit

MEMBERS_SHARE = 10
"""One network's members together have this many times one's allowance, since anyone may join."""


class Rate(Enum):
    """An allowance that operations share. A door counts every request under `REQUEST` too."""

    REQUEST = auto()
    LOOKUP = auto()
    COMPLAINT = auto()
    REPLAY = auto()
    OBSERVER = auto()
    NEW_TABLE = auto()
    SIGN_IN = auto()
    JOIN = auto()
    MAIL = auto()
    CHAT = auto()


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


class Limits:
    def __init__(self, clock: IReactorTime, settings: WebSettings) -> None:
        allowances = {
            Rate.REQUEST: (5 * settings.messages_per_second, 5),
            Rate.LOOKUP: (300, 10),
            Rate.COMPLAINT: (200, 3600),
            Rate.REPLAY: (100, 10),
            Rate.OBSERVER: (30, 30),
            Rate.NEW_TABLE: (settings.tables_per_minute, 60),
            Rate.SIGN_IN: (settings.sign_ins_per_minute, 60),
            Rate.JOIN: (5 * settings.sign_ins_per_minute, 300),
            Rate.MAIL: (200, 3600),
            Rate.CHAT: (150, 10),
        }
        self.buckets = {
            (rate, share): RateLimit(clock, share * amount, seconds)
            for rate, (amount, seconds) in allowances.items()
            for share in (1, MEMBERS_SHARE)
        }
        self._lines = RateLimit(clock, 15, 10)
        self._guesses = RateLimit(clock, 10, 60)
        self._first_guesses = RateLimit(clock, 3, 3600)
        self._guesses_from_anywhere = RateLimit(clock, 30, 60)

    def spend(self, rate: Rate, address: Address, cost: float = 1) -> None:
        for bucket, key in self._buckets_of(rate, address):
            _spend(bucket, key, rate, 0)
        self.charge(rate, address, cost)

    def charge(self, rate: Rate, address: Address, cost: float) -> None:
        """For a cost that is known only once the work is done."""
        for bucket, key in self._buckets_of(rate, address):
            bucket.charge(key, cost)

    def spend_on_line(self, account: str) -> None:
        """Each speaker has a part of their address's `CHAT`."""
        _spend(self._lines, account, Rate.CHAT)

    def spend_on_guess(self, address: Address, account: str) -> None:
        """Others' guesses hold up neither the owner's browser, nor a network's first few."""
        _spend(self._guesses, key := f"{address} {account}", Rate.SIGN_IN)
        if address.member != account and not self._first_guesses.allows(key):
            _spend(self._guesses_from_anywhere, account, Rate.SIGN_IN)

    @contextmanager
    def signing_in(self, address: Address) -> Iterator[None]:
        """Only a failure is counted, so that any number of members can share a network."""
        self.spend(Rate.SIGN_IN, address, 0)
        try:
            yield
        except Problem as problem:
            self.charge(Rate.SIGN_IN, address, not problem.retry_after)
            raise

    def _buckets_of(self, rate: Rate, address: Address) -> list[tuple[RateLimit, str]]:
        """Mail may be going to strangers, so it counts by network even for members."""
        counted = Address(address.network) if rate in (Rate.JOIN, Rate.MAIL) else address
        return [(self.buckets[rate, share], key) for key, share in counted.shares]


def _spend(bucket: RateLimit, key: str, rate: Rate, cost: float = 1) -> None:
    if not bucket.allows(key, cost):
        raise Problem(f"rate_{rate.name.lower()}", retry_after=math.ceil(bucket.wait(key)))
