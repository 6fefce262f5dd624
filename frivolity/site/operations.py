"""Declaring what a person can do, and the one gate through which every door calls it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from twisted.logger import Logger

from frivolity.protocol.errors import Fault, Refusal, Unavailable
from frivolity.protocol.messages import Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import Unencodable, sendable
from frivolity.site.connections import Connection
from frivolity.site.limits import Address, Limits, Rate
from frivolity.site.people import People

Method = TypeVar("Method", bound=Callable[..., object])

log = Logger()


class Who(Enum):
    ANYONE = auto()
    VISITOR = auto()
    """A guest too, where the site has guests."""
    SPEAKER = auto()
    """A visitor who is not muted."""
    MEMBER = auto()
    """Or an XMPP account that has signed in."""
    MODERATOR = auto()
    OPERATOR = auto()
    """An account under `admins`, or the command."""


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


def operation(who: Who, rate: Rate) -> Callable[[Method], Method]:
    """Declare a feature's `name(caller, request)`. Its annotations are its types at every door."""

    def declare(method: Method) -> Method:
        method.__dict__["operation"] = who, rate
        return method

    return declare


class Operations:
    def __init__(self, people: People, limits: Limits, *features: object) -> None:
        self._people = people
        self._limits = limits
        self.by_name: dict[str, Operation] = {}
        for feature in features:
            for name, method in vars(type(feature)).items():
                if hasattr(method, "operation"):
                    assert name not in self.by_name, f"two operations are called {name}"
                    types, (who, rate) = get_type_hints(method), method.operation
                    self.by_name[name] = Operation(
                        getattr(feature, name), who, rate, types["request"], types["return"]
                    )

    async def call(self, name: str, caller: Caller, fields: object) -> Any:
        """`fields` are the request's, as JSON gives them. It raises nothing but `Problem`."""
        if not (declared := self.by_name.get(name)):
            raise Problem("unknown_operation")
        try:
            self._admit(caller, declared)
            result = declared.run(caller, _read(fields, declared.request))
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
        if who is not Who.ANYONE and not account:
            raise Problem("sign_in_first")
        if who is not Who.ANYONE and people.is_banned(account):
            raise Problem("banned")
        if who is Who.SPEAKER and people.is_muted(account):
            raise Problem("muted")
        if who is Who.MEMBER and people.is_guest(account):
            raise Problem("members_only")
        if who is Who.MODERATOR and not people.is_moderator(account):
            raise Problem("moderators_only")
        if who is Who.OPERATOR and not people.administered_by(account):
            raise Problem("operator_only")
        if declared.rate is Rate.CHAT:
            self._limits.spend_on_line(account)
        if declared.rate is not Rate.REQUEST:
            self._limits.spend(declared.rate, caller.address)


def problem_of(error: Refusal | Fault) -> Problem:
    return error.problem() if isinstance(error, Refusal) else error.problem


def _read(fields: object, request: type[Request]) -> Request:
    try:
        return msgspec.convert(sendable(fields), request)
    except msgspec.ValidationError as error:
        raise Problem("invalid_request", {"why": str(error)}) from None
