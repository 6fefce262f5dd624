"""Finding people, a guest's name, blocks, and one's own data."""

from dataclasses import dataclass

from msgspec.structs import asdict

from frivolity.i18n import languages
from frivolity.notices.channels import Channels, Choices
from frivolity.protocol import jids
from frivolity.protocol.messages import Message, Page, Paged, Request
from frivolity.protocol.problems import Problem
from frivolity.site import acts, members, names
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import Named, People, Profile
from frivolity.site.visitors import Feature
from frivolity.store.people import Kind

PAGE = 25
MOST_ACTS = 1000


class Search(Paged):
    search: str = ""


class FindPlayer(Request):
    who: str
    """A name, or an address."""


class SetLanguage(Request):
    language: str


class Rename(Request):
    name: str


class Block(Request):
    account: str
    is_blocked: bool


class ReportPlayer(Request):
    account: str
    reason: str


class OwnReport(Message):
    time: float
    about: str
    reason: str


class OwnAct(Message):
    time: float
    act: str
    detail: str


class OwnData(Profile):
    language: str
    """All that the club keeps of someone. Their games and ratings are the bookkeeper's."""

    blocks: list[str]
    reports: list[OwnReport]
    moderation: list[OwnAct]
    notices: Choices
    holidays: list[tuple[float, float]]
    """When each began and ended."""


class Profiles:
    """These need only the store, so the command has them too."""

    def __init__(self, people: People) -> None:
        self._people = people

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def find_players(self, caller: Caller, request: Search) -> Page[Profile]:
        self._people.topics.watch(caller.connection, "people")
        found = await self._people.search(request.search, PAGE + 1, request.after)
        profiles = [self._people.profile(each.account) for each in found if each.joined]
        self._people.topics.watch(caller.connection, "people", *(it.account for it in found))
        return Page.cut(profiles, PAGE, lambda _: request.after + PAGE)

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def player(self, caller: Caller, request: FindPlayer) -> Profile:
        person = await self._people.find(request.who)
        if not person or person.kind == Kind.DELETED:
            raise Problem("no_such_player", {"name": request.who[:40]})
        return self._people.profile(person.account)


@dataclass(eq=False)
class OwnProfile(Feature):
    _channels: Channels

    @operation(Who.SPEAKER, Rate.REQUEST)
    async def rename(self, caller: Caller, request: Rename) -> None:
        if not self._people.is_guest(caller.account):
            raise Problem("only_guests_rename")
        name = names.checked(request.name)
        await self._people.read(lambda store: members.require_free_name(store, name))
        await self._people.name_guest(caller.account, name)
        self._visitors.introduce_everywhere(caller.account)

    @operation(Who.MEMBER, Rate.COMPLAINT)
    async def set_language(self, caller: Caller, request: SetLanguage) -> None:
        """For the caller's pages and notices. With none, the browser's or the site's is used."""
        if request.language not in ("", *languages()):
            raise Problem("no_such_language", {"languages": [*languages()]})
        await self._people.write(
            lambda it: it.people.set_language(caller.account, request.language)
        )

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def block(self, caller: Caller, request: Block) -> None:
        me, other = caller.account, jids.bare(jids.normalize(request.account))
        if not jids.is_valid(other):
            raise Problem("no_such_player", {"name": request.account[:40]})
        await self._people.write(
            lambda store: members.set_blocked(store, me, other, request.is_blocked)
        )
        self._people.topics.changed("blocks", me)

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def report_player(self, caller: Caller, request: ReportPlayer) -> None:
        if not (person := await self._people.find(request.account)):
            raise Problem("no_such_player", {"name": request.account[:40]})
        me, now = caller.account, self._people.now
        await self._people.write(
            lambda store: acts.report_player(store, me, person.account, request.reason, now)
        )

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def blocked(self, caller: Caller, request: Request) -> Page[Named]:
        self._people.topics.watch(caller.connection, "blocks", caller.account)
        return Page(list(map(self._people.named, await self._people.blocked_by(caller.account))))

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def my_data(self, caller: Caller, request: Request) -> OwnData:
        """It has the caller's email address and webhook, so a token needs more than `read`."""
        people, me = self._people, caller.account
        reports, acts = await people.read(
            lambda it: (it.moderation.reports_by(me), it.moderation.acts(MOST_ACTS, subject=me))
        )
        return OwnData(
            **asdict(people.profile(me)),
            language=people.person(me).language,
            blocks=await people.blocked_by(me),
            reports=[OwnReport(it.time, it.subject, it.reason) for it in reports],
            moderation=[OwnAct(it.time, it.act, it.words) for it in acts if it.act != "dismiss"],
            notices=await self._channels.describe(me),
            holidays=list(await people.read(lambda it: it.holidays.of(me, 0))),
        )
