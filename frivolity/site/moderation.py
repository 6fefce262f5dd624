"""The moderators' operations. They need only the store, so the command has them too."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

import msgspec

from frivolity.protocol.acts import in_words
from frivolity.protocol.messages import Event, Message, Page, Paged, Request
from frivolity.protocol.problems import Problem
from frivolity.site.acts import Moderator
from frivolity.site.connections import Connection
from frivolity.site.members import FOR_EVER
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named, People, Profile

PAGE = 25

T = TypeVar("T")


class TableLink(Message):
    id: str
    game: str


TablesByAccount = dict[str, list[TableLink]]


class Status(Message):
    person: Profile
    muted: float | bool
    """Until when, or true if it has no end."""
    banned: float | bool
    tables: list[TableLink]


class ReportedLine(Message):
    speaker: Named
    words: str
    is_reported: bool


class OpenReport(Message):
    id: int
    time: float
    reporter: Named
    subject: Status
    reason: str
    lines: list[ReportedLine]


class LoggedAct(Message):
    id: int
    time: float
    moderator: Named | None
    act: str
    subject: Named | None
    detail: str


class Moderated(Message):
    status: Status
    link: str | None
    """After a `reset`."""


class Announcement(Event, tag="announcement"):
    id: int
    words: str


class LogQuery(Paged):
    subject: str = ""


class FindPeople(Request):
    search: str = ""


class Moderate(Request):
    verb: Literal[
        "mute",
        "unmute",
        "ban",
        "unban",
        "promote",
        "demote",
        "make_organiser",
        "unmake_organiser",
        "reset",
        "remove",
    ]
    who: str
    days: float = 0
    reason: str = ""


class DismissReport(Request):
    id: int


class VoidGame(Request):
    parlor: str
    game_id: str
    reason: str


class InvitationLink(Request):
    uses: int
    days: float


class Announce(Request):
    words: str
    """Every page shows them, until they are replaced. With none, they are taken down."""


@dataclass(eq=False)
class Moderation:
    _people: People
    _site_url: str
    _has_guests: bool = False
    _tables_of: Callable[[str], list[TableLink]] = lambda account: []
    _announcement: Announcement | None = None

    def __post_init__(self) -> None:
        self._tables_elsewhere = self._people.store.peers.ask_others("tables of", self._tables_here)

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def reports(self, caller: Caller, request: Request) -> Page[OpenReport]:
        """The oldest. Others follow as these are dealt with."""
        self._people.topics.watch(caller.connection, "moderation")
        total, oldest = await self._people.read(
            lambda it: (it.moderation.count_open_reports(), it.moderation.open_reports(PAGE))
        )
        named, reports = self._people.named, []
        subjects = await self.statuses_of([it.subject for it in oldest])
        for it, subject in zip(oldest, subjects, strict=True):
            lines = [ReportedLine(named(x.account), x.text, x.is_reported) for x in it.lines]
            reports += [OpenReport(it.id, it.time, named(it.reporter), subject, it.reason, lines)]
        return Page(reports, total=total)

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def moderation_log(self, caller: Caller, request: LogQuery) -> Page[LoggedAct]:
        def named(account: str) -> Named | None:
            return self._people.named(account) if account else None

        self._people.topics.watch(caller.connection, "moderation")
        acts = await self._people.read(
            lambda it: it.moderation.acts(PAGE + 1, before=request.after, subject=request.subject)
        )
        logged = [
            LoggedAct(it.id, it.time, named(it.moderator), it.act, named(it.subject), detail)
            for it in acts
            for detail in [in_words(it.act, it.detail, caller.words)]
        ]
        return Page.cut(logged, PAGE, lambda last: last.id)

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def statuses(self, caller: Caller, request: FindPeople) -> Page[Status]:
        """Members by name, anyone by address, and guests who are here.

        With no search: moderators, organisers, the muted and the banned.
        """
        people, now = self._people, self._people.now
        people.topics.watch(caller.connection, "moderation")
        if wanted := request.search.strip().casefold():
            accounts = [each.account for each in await people.search(request.search, PAGE)]
            here = (it for it in people.presence.accounts() if wanted in people.name(it).casefold())
            accounts += islice(here, PAGE)
        else:
            marked = await people.read(lambda store: store.people.marked(now, 4 * PAGE))
            accounts = [each.account for each in marked]
        return Page(await self.statuses_of(list(dict.fromkeys(accounts))))

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def moderate(self, caller: Caller, request: Moderate) -> Moderated:
        people = self._people
        if not (person := await people.find(request.who)):
            raise Problem("no_such_player", {"name": request.who[:40]})
        is_configured = people.administered_by(person.account) or people.is_bot(person.account)
        if is_configured and not caller.is_command:
            raise Problem("account_configured")
        path = await self._act(
            caller, lambda it: it.do(request.verb, person, request.days, request.reason)
        )
        (status,) = await self.statuses_of([person.account])
        return Moderated(status, path and self._site_url + path)

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def dismiss_report(self, caller: Caller, request: DismissReport) -> None:
        await self._act(caller, lambda it: it.dismiss(request.id))

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def void_game(self, caller: Caller, request: VoidGame) -> None:
        await self._act(caller, lambda it: it.void(request.parlor, request.game_id, request.reason))

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def invitation_link(self, caller: Caller, request: InvitationLink) -> str:
        return self._site_url + await self._act(
            caller, lambda it: it.invite(request.uses, request.days)
        )

    @operation(Who.MODERATOR, Rate.REQUEST)
    async def announce(self, caller: Caller, request: Announce) -> None:
        await self._act(caller, lambda it: it.announce(request.words))
        await self.read_announcement()

    async def read_announcement(self) -> None:
        act = await self._people.read(lambda store: store.moderation.latest("announce"))
        before, self._announcement = self._announcement, act and Announcement(act.id, act.detail)
        if self._announcement == before:
            return
        for connection in [it for each in self._people.connections.values() for it in each]:
            self.announce_to(connection)

    def announce_to(self, connection: Connection) -> None:
        if self._announcement and (connection.account or self._has_guests):
            connection.send(self._announcement)

    async def _act(self, caller: Caller, work: Callable[[Moderator], T]) -> T:
        account, now = caller.account, self._people.now
        is_operator = caller.is_command or bool(self._people.administered_by(account))
        return await self._people.write(lambda it: work(Moderator(it, account, is_operator, now)))

    async def statuses_of(self, accounts: list[str]) -> list[Status]:
        """With their tables on every host that is quick to answer."""
        elsewhere = msgspec.convert(await self._tables_elsewhere(accounts), list[TablesByAccount])
        hosts = [await self._tables_here(accounts), *elsewhere]
        return [
            self._status(each, {it.id: it for host in hosts for it in host.get(each, ())}.values())
            for each in accounts
        ]

    async def _tables_here(self, accounts: list[str]) -> TablesByAccount:
        return {each: tables for each in accounts if (tables := self._tables_of(each))}

    def _status(self, account: str, tables: Iterable[TableLink]) -> Status:
        def until(end: float) -> float | bool:
            return end > self._people.now and (end == FOR_EVER or end)

        person, profile = self._people.person(account), self._people.profile(account)
        sanctions = until(person.muted_until), until(person.banned_until)
        return Status(profile, *sanctions, list(tables))
