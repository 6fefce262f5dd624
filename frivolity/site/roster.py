"""The operator's list of members: searching it, renaming, exporting, and first password links."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from frivolity.config.web import WebSettings
from frivolity.protocol import jids
from frivolity.protocol.messages import Message, Page, Paged, Request
from frivolity.protocol.problems import Problem
from frivolity.site import members, names
from frivolity.site.link_sheet import LinkSheet
from frivolity.site.moderation import PAGE, Moderation, Status
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named, People
from frivolity.site.spreadsheets import as_csv, as_text
from frivolity.store.moderation import Act
from frivolity.store.people import Kind
from frivolity.store.roster import Listed, Search
from frivolity.store.tables import Store

LINKS_AT_ONCE = 100
EXPORTED_AT_ONCE = 250
COLUMNS = ("name", "email", "confirmed", "has_password", "joined", "roles", "banned", "address")


class MemberQuery(Paged):
    search: str = ""
    """Part of a name or, with an `@`, of an email address."""


class ListedMember(Status):
    email: str
    is_confirmed: bool
    has_password: bool


class RenameMember(Request):
    who: str
    name: str


class ExportMembers(Request):
    after: str = ""
    """The `next` of the part before."""


class LinkQuery(Paged):
    import_id: str = ""
    """Only those whom this import added."""


class FirstLink(Message):
    name: str
    link: str
    """It sets a password, once."""


class MembersPart(Message):
    text: str
    next: str | None


class SheetPart(Message):
    text: str
    slips: int
    next: int | None


@dataclass(eq=False)
class Roster:
    """It needs only the store, so the command has it too."""

    _people: People
    _settings: WebSettings
    _moderation: Moderation
    _after_work: Callable[[], Awaitable[object]]
    _after_write: Callable[[], Awaitable[object]]

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def members(self, caller: Caller, request: MemberQuery) -> Page[ListedMember]:
        """With accounts that have signed in, and anyone whom a moderator has dealt with."""
        self._people.topics.watch(caller.connection, "moderation")
        typed = request.search.strip()
        search = Search(address=typed.lower()) if "@" in typed else Search(names.folded(typed))
        if typed and not any(search):
            return Page([], total=0)

        def read(store: Store) -> tuple[list[Listed], int]:
            total = store.roster.count(search)
            size = total if caller.is_command else PAGE
            return store.roster.page(search, size, request.after), total

        found, total = await self._people.read(read)
        reached = request.after + len(found)
        statuses = await self._moderation.statuses_of([each.account for each in found])
        described = [
            ListedMember(it.person, it.muted, it.banned, it.tables, *listed[1:])
            for it, listed in zip(statuses, found, strict=True)
        ]
        return Page(described, reached if reached < total else None, total)

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def rename_member(self, caller: Caller, request: RenameMember) -> Named:
        """They sign in by the new name from then on, and their past games show it."""
        people, name, now = self._people, names.checked(request.name), self._people.now

        def rename(store: Store) -> str:
            if not (person := members.find(store, request.who, people.is_site_address)):
                raise Problem("no_such_player", {"name": request.who[:40]})
            if person.kind != Kind.MEMBER:
                raise Problem("not_a_member")
            if name != person.name:
                members.rename(store, person, name)
                store.moderation.log(Act(now, caller.account, "rename", person.account, ""))
            return person.account

        return people.named(await people.write(rename))

    @operation(Who.OPERATOR, Rate.REQUEST)
    async def export_members(self, caller: Caller, request: ExportMembers) -> MembersPart:
        """CSV, which `upload_members` takes. The mark at its start tells Excel that it is UTF-8."""
        found = await self._people.read(
            lambda store: store.roster.members_after(request.after, EXPORTED_AT_ONCE)
        )
        heading = "" if request.after else f"\ufeff{as_csv([COLUMNS])}"
        text = heading + as_csv(self._row(listed) for _, listed in found)
        return MembersPart(text, found[-1][0] if len(found) == EXPORTED_AT_ONCE else None)

    @operation(Who.OPERATOR, Rate.REQUEST)
    async def first_links(self, caller: Caller, request: LinkQuery) -> Page[FirstLink]:
        """A new link for each member who has yet to choose a password. Earlier ones still work."""
        now, site = self._people.now, self._settings.site_url

        def make(store: Store) -> Page[FirstLink]:
            found = store.roster.without_password(request.import_id, request.after, LINKS_AT_ONCE)
            if found and not (request.after or request.import_id):
                store.moderation.log(Act(now, caller.account, "first_links", "", ""))
            links = [
                FirstLink(name, site + members.first_link_path(store, account, now))
                for _, account, name in found
                if not jids.is_bot_member(account)
            ]
            return Page(links, found[-1][0] if len(found) == LINKS_AT_ONCE else None)

        made = await self._people.write(make)
        await self._after_write()
        return made

    @operation(Who.OPERATOR, Rate.REQUEST)
    async def link_sheet(self, caller: Caller, request: LinkQuery) -> SheetPart:
        """`first_links`, as the parts of an HTML page to print."""
        sheet, links = LinkSheet(self._settings), await self.first_links(caller, request)
        text = "" if request.after else sheet.opening()
        for each in links.items:
            text += sheet.slip(each.name, each.link)
            await self._after_work()
        return SheetPart(text, len(links.items), links.next)

    def _row(self, listed: Listed) -> list[object]:
        person = self._people.person(listed.account)
        roles = {
            "moderator": person.is_moderator,
            "organiser": person.is_organiser,
            "bot": jids.is_bot_member(person.account),
        }
        return [
            as_text(person.name),
            as_text(listed.email),
            int(listed.is_confirmed),
            int(listed.has_password),
            datetime.fromtimestamp(person.joined, UTC).date(),
            " ".join(role for role, has_it in roles.items() if has_it),
            int(self._people.is_banned(person.account)),
            person.account,
        ]
