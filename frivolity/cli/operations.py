"""The command's door to the site's operations, whether or not the host is running."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import sleep, time
from typing import Any

from twisted.internet.defer import Deferred, execute
from twisted.internet.task import Clock
from twisted.python.failure import Failure

from frivolity.cli.common import CommandError, printable
from frivolity.cli.stores import open_store, read_tables
from frivolity.config.host import Config
from frivolity.config.web import WebSettings
from frivolity.protocol import jids
from frivolity.protocol.problems import Problem
from frivolity.site.exports import Exports
from frivolity.site.member_imports import MemberImports
from frivolity.site.moderation import Moderation
from frivolity.site.operations import Caller, Limits, Operations
from frivolity.site.people import People
from frivolity.site.profiles import Profiles
from frivolity.site.roster import Roster
from frivolity.site.tokens import Tokens
from frivolity.site.tournaments.features import tournament_features
from frivolity.site.tournaments.journals import Journals
from frivolity.store.tables import FILE, Store
from frivolity.store.transactions import Transactions
from frivolity.store.writer import LOCK_RETRY_SECONDS


class Operator:
    """It has the features that need only the store, so every call ends without a reactor."""

    def __init__(self, config: Config, store: Transactions[Store]) -> None:
        self.settings = web = config.web or WebSettings()
        clock = Clock()
        clock.advance(time())
        accounts = {jids.bare(each.jid): each for each in config.services().values()}
        self.people = people = People(config, accounts, store, clock)
        moderation, pauses = Moderation(people, web.site_url), (_go_on, _let_the_host_write)
        lists = MemberImports(people, config, *pauses), Roster(people, web, moderation, *pauses)
        features = Profiles(people), moderation, *lists
        domain = config.component.domain if config.component else ""
        tokens = Tokens(people, web.site_url, domain)
        exports, limits = Exports(people, clock), Limits(clock, web)
        tournaments = tournament_features(people, Journals(people, execute), limits)
        self._operations = Operations(people, limits, tokens, exports, *tournaments, *features)
        _result_of(people.refresh())

    def call(self, name: str, /, **request: object) -> Any:
        return _result_of(self._operations.call(name, Caller(is_command=True), request))


def has_members(config: Config) -> bool:
    return bool(config.web and (config.database or (config.state_dir / FILE).exists()))


@contextmanager
def operator(config: Config, writes: bool = True) -> Iterator[Operator]:
    opener = open_store if writes else read_tables
    with closing(opener(config)) as store, closing(read_tables(config)) as reader:
        try:
            yield Operator(config, Transactions(store, reader))
        except Problem as problem:
            raise CommandError(printable(str(problem.__cause__ or problem))) from None


async def _go_on() -> None:
    """No game shares this process."""


async def _let_the_host_write() -> None:
    """It tries for the file several times in this pause, so no move waits for two writes."""
    sleep(8 * LOCK_RETRY_SECONDS)


def _result_of(work: Any) -> Any:
    outcomes: list[Any] = []
    Deferred.fromCoroutine(work).addBoth(outcomes.append)
    (outcome,) = outcomes
    return outcome.raiseException() if isinstance(outcome, Failure) else outcome
