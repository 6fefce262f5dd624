"""The one gate through which every door calls an operation: who may, and how often."""

import inspect
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple, Protocol, TypeVar, get_args, get_origin, get_type_hints

import msgspec
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.config.web import WebSettings
from frivolity.i18n import Words
from frivolity.protocol.errors import Fault, Refusal, Unavailable
from frivolity.protocol.messages import Page, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Unencodable, sendable
from frivolity.runtime.limits import RateLimit
from frivolity.site.connections import Connection
from frivolity.site.people import People
from frivolity.store.peers import Peers

MEMBERS_SHARE = 10
"""One network's members together have this many times one's allowance, since anyone may join."""

Method = TypeVar("Method", bound=Callable[..., object])

log = Logger()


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

    def share(self, peers: Peers) -> None:
        for (rate, share), bucket in self.buckets.items():
            peers.share_limit(f"{rate.name} {share}", bucket)
        peers.share_limit("lines", self._lines)
        peers.share_limit("guesses", self._guesses)
        peers.share_limit("first guesses", self._first_guesses)
        peers.share_limit("guesses from anywhere", self._guesses_from_anywhere)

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


class Who(Enum):
    ANYONE = auto()
    VISITOR = auto()
    """A guest too, where the site has guests."""
    SPEAKER = auto()
    """A visitor who is not muted."""
    MEMBER = auto()
    """Or an XMPP account that has signed in."""
    ORGANISER = auto()
    MODERATOR = auto()
    OPERATOR = auto()
    """An account under `admins`, or the command."""


class Scope(StrEnum):
    """What a token may be used for. It never gives more than its member may do."""

    READ = "read"
    PLAY = "play"
    ORGANISE = "organise"
    MODERATE = "moderate"


_SCOPES = {
    Who.ORGANISER: Scope.ORGANISE,
    Who.MODERATOR: Scope.MODERATE,
    Who.OPERATOR: Scope.MODERATE,
}


@dataclass(frozen=True, slots=True)
class Caller:
    """Who asks, as a door has found out."""

    account: str = ""
    address: Address = Address("")  # noqa: RUF009
    token: str = ""
    """Of their session, if they have signed in."""
    connection: Connection | None = None
    guest: str = ""
    """The address that they would have as a guest, and keep on joining."""
    has_been: Callable[[str], bool] = lambda account: False
    """Whether their browser has ever signed in as that account."""
    is_command: bool = False
    scopes: frozenset[str] | None = None
    """Of their API token, if they call with one."""
    words: Words = field(default_factory=Words)
    """In the language of their page or their request."""

    @property
    def listener(self) -> Connection:
        if not self.connection:
            raise Problem("needs_connection")
        return self.connection


class Operation(NamedTuple):
    run: Callable[[Caller, Any], Any]
    who: Who
    rate: Rate
    request: type[Request]
    result: Any
    scope: Scope | None
    """That a token needs. With none, no token will do."""
    streams: Any
    """The type of each line, if the answer is a stream."""


def operation(
    who: Who, rate: Rate, *, reads: bool = False, by_token: bool = True, streams: Any = None
) -> Callable[[Method], Method]:
    """Declare a feature's `name(caller, request)`. Its annotations are its types at every door.

    One that `reads` changes nothing, which goes without saying for a `Page` or a stream.
    """

    def declare(method: Method) -> Method:
        method.__dict__["operation"] = who, rate, reads, by_token, streams
        return method

    return declare


class OtherHosts(Protocol):
    def is_elsewhere(self, caller: Caller, request: Request) -> bool: ...
    async def call(self, name: str, caller: Caller, request: Any) -> Any: ...


class Operations:
    other_hosts: OtherHosts | None = None

    def __init__(self, people: People, limits: Limits, *features: object) -> None:
        self._people = people
        self._limits = limits
        self.by_name: dict[str, Operation] = {}
        for feature in features:
            for name, method in vars(type(feature)).items():
                if hasattr(method, "operation"):
                    assert name not in self.by_name, f"two operations are called {name}"
                    self.by_name[name] = _declared(getattr(feature, name))

    async def call(self, name: str, caller: Caller, fields: object) -> Any:
        """`fields` are the request's, as JSON gives them. It raises nothing but `Problem`."""
        if not (declared := self.by_name.get(name)):
            raise Problem("unknown_operation")
        try:
            self._admit(caller, declared)
            request = _read(fields, declared.request)
            if self.other_hosts and self.other_hosts.is_elsewhere(caller, request):
                return await self.other_hosts.call(name, caller, request)
            result = declared.run(caller, request)
            return await result if inspect.isawaitable(result) else result
        except Problem:
            raise
        except (Refusal, Fault) as error:
            raise problem_of(error) from None
        except Unencodable as error:
            raise Problem("unsendable", {"what": str(error)}) from None
        except Unavailable as error:
            raise Problem("store_unavailable") from error
        except Exception:
            log.failure("The operation {name!r} failed", name=name)
            raise Problem("internal_error") from None

    def _admit(self, caller: Caller, declared: Operation) -> None:
        people, account, who = self._people, caller.account, declared.who
        if caller.is_command:
            return
        if caller.scopes is not None and declared.scope not in caller.scopes:
            if not declared.scope:
                raise Problem("unknown_operation")
            raise Problem("scope_needed", {"scope": declared.scope.value})
        if who is not Who.ANYONE and not account:
            raise Problem("sign_in_first")
        if who is not Who.ANYONE and people.bans.has(account):
            raise Problem("banned")
        if who is Who.SPEAKER and people.is_muted(account):
            raise Problem("muted")
        if who is Who.MEMBER and people.is_guest(account):
            raise Problem("members_only")
        if who is Who.ORGANISER and not people.is_organiser(account):
            raise Problem("organisers_only")
        if who is Who.MODERATOR and not people.is_moderator(account):
            raise Problem("moderators_only")
        if who is Who.OPERATOR and not people.administered_by(account):
            raise Problem("operator_only")
        if declared.rate is Rate.CHAT:
            self._limits.spend_on_line(account)
        if declared.rate is not Rate.REQUEST:
            self._limits.spend(declared.rate, caller.address)


def _declared(run: Any) -> Operation:
    types, (who, rate, reads, by_token, streams) = get_type_hints(run), run.operation
    result = types["return"]
    kinds = (get_origin(each) or each for each in (result, *get_args(result)))
    is_list = any(isinstance(each, type) and issubclass(each, Page) for each in kinds)
    scope = _SCOPES.get(who) or (Scope.READ if reads or is_list or streams else Scope.PLAY)
    return Operation(run, who, rate, types["request"], result, scope if by_token else None, streams)


def problem_of(error: Refusal | Fault) -> Problem:
    return error.problem() if isinstance(error, Refusal) else error.problem


def _read(fields: object, request: type[Request]) -> Request:
    try:
        return msgspec.convert(sendable(fields), request)
    except msgspec.ValidationError as error:
        raise Problem("invalid_request", {"why": str(error)}) from None
