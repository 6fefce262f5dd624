"""Adding all the people on a list as members, or none, without holding up play.

The file comes in parts. Checking it stores its members, hidden, and finishing shows them.
"""

import secrets
from base64 import b64decode, b64encode
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from frivolity.config.basics import GUEST_PREFIX
from frivolity.config.host import Config
from frivolity.i18n import Words
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.site import member_lists, members
from frivolity.site.member_lists import BadRow, Row
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.store.member_imports import Newcomer, State
from frivolity.store.moderation import Act
from frivolity.store.outbox import WELCOMES, Item
from frivolity.store.tables import Store

ROWS_AT_ONCE = 50
"""Every move waits while a transaction writes."""
MOST_SHOWN = 100
MOST_BAD_SHOWN = 5000
IDLE_SECONDS = 3600
"""An import that nobody has finished is discarded after this."""

T = TypeVar("T")


class ListPart(Request):
    content: bytes
    id: str = ""
    """What the first part was answered. Without it, a new import replaces any unfinished one."""


class OfImport(Request):
    id: str


class NewRow(Message):
    name: str
    email: str
    """Where their link will be mailed, if anywhere."""


class RefusedRow(Message):
    line: int
    name: str
    why: str


class Preview(Message):
    """The lists may be cut short; the counts are not. With a bad row it cannot be finished."""

    new: list[NewRow]
    existing: list[str]
    """The names that are members' already."""
    bad: list[RefusedRow]
    new_count: int
    mailed_count: int
    existing_count: int
    bad_count: int


@dataclass(eq=False)
class MemberImports:
    """It needs only the store, so the command has it too."""

    _people: People
    _config: Config
    _after_work: Callable[[], Awaitable[object]]
    """Lets the games of this process have the reactor."""
    _after_write: Callable[[], Awaitable[object]]
    """Lets the games of any process have the store."""

    @operation(Who.OPERATOR, Rate.REQUEST)
    async def upload_members(self, caller: Caller, request: ListPart) -> str:
        """Send a CSV file's parts in order, each once the last is answered. It returns the id."""
        if not self._config.component:
            raise Problem("needs_component")
        import_id, now = request.id or secrets.token_hex(8), self._people.now

        def add(store: Store) -> None:
            if not request.id:
                store.member_imports.begin(import_id, now)
            _advance(store, import_id, "uploading", "uploading", now)
            size = store.member_imports.add_part(import_id, b64encode(request.content).decode())
            member_lists.check_size(size * 3 // 4)

        await self._write(add)
        return import_id

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def check_import(self, caller: Caller, request: OfImport) -> Preview:
        """Says what finishing would do. It takes some seconds for each thousand rows."""
        await self._write(lambda it: _advance(it, request.id, "uploading", "checking", self._now))
        try:
            await self.discard_abandoned()
            found = await self._check(request.id)
        except Problem:
            await self._discard(request.id)
            raise
        if found.bad:
            await self._discard(request.id)
        else:
            await self._write(lambda it: _advance(it, request.id, "checking", "ready", self._now))
        return found.preview(caller.words, is_whole=caller.is_command)

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def finish_import(self, caller: Caller, request: OfImport) -> None:
        """Adds them all, in one step."""
        now = self._now

        def finish(store: Store) -> None:
            if not store.member_imports.finish(request.id):
                raise Problem("import_ended")
            if store.roster.without_password(request.id, 0, 1):
                store.moderation.log(Act(now, caller.account, "import", "", ""))
                store.signals.add(WELCOMES)

        await self._people.write(finish)
        self._people.topics.changed("people")

    @operation(Who.OPERATOR, Rate.LOOKUP)
    async def cancel_import(self, caller: Caller, request: OfImport) -> None:
        await self._discard(request.id)

    async def discard_abandoned(self) -> float:
        """Returns when to look again."""
        idle_since = self._now - IDLE_SECONDS
        for each in await self._people.read(lambda it: it.member_imports.abandoned(idle_since)):
            await self._discard(each)
        return IDLE_SECONDS

    @property
    def _now(self) -> float:
        return self._people.now

    async def _check(self, import_id: str) -> "_Findings":
        content, found, rows = bytearray(), _Findings(), []
        while parts := await self._write(lambda it: it.member_imports.take_parts(import_id)):
            content += b"".join(map(b64decode, parts))
        for part in member_lists.in_parts(bytes(content)):
            found.bad += [each for each in part if isinstance(each, BadRow)]
            rows += [each for each in part if isinstance(each, Row)]
            await self._after_work()
            if len(rows) >= ROWS_AT_ONCE:
                await self._add(import_id, rows, found)
                rows = []
        await self._add(import_id, rows, found)
        return found

    async def _add(self, import_id: str, rows: list[Row], found: "_Findings") -> None:
        """After a bad row, the rest are only checked."""
        now, is_wanted = self._now, not found.bad

        def add(store: Store) -> _Findings:
            _advance(store, import_id, "checking", "checking", now)
            these = self._sorted(store, rows)
            if is_wanted and not these.bad:
                store.member_imports.add(import_id, these.new, now)
                for mailed in (each for each in these.new if each.email):
                    store.outbox.post(Item(WELCOMES, "welcome", mailed.account), wakes=False)
            return these

        these = await self._people.write(add)  # Reading the next rows is pause enough.
        found.new += these.new
        found.existing += these.existing
        found.bad += these.bad

    def _sorted(self, store: Store, rows: list[Row]) -> "_Findings":
        holders = store.people.holders([row.keys for row in rows])
        by_folded = {keys.folded: name for name, keys in holders}
        skeletons = {keys.skeleton for _, keys in holders}
        held = store.moderation.held_among(key for row in rows for key in row.keys)
        found = _Findings()
        for row in rows:
            if row.keys.folded in by_folded:
                found.existing.append(by_folded[row.keys.folded])
            elif row.keys.skeleton in skeletons:
                found.bad.append(BadRow(row.line, row.name, Problem("name_taken")))
            elif held.intersection(row.keys):
                found.bad.append(BadRow(row.line, row.name, Problem("list_name_held")))
            else:
                found.new.append(self._newcomer(row))
        return found

    def _newcomer(self, row: Row) -> Newcomer:
        assert self._config.component
        account = members.new_address(GUEST_PREFIX, self._config.component.domain)
        email = row.email if self._config.notices.smtp else ""
        return Newcomer(account, row.name, row.keys, email, secrets.token_urlsafe(18))

    async def _discard(self, import_id: str) -> None:
        while await self._write(lambda it: it.member_imports.delete_some(import_id, ROWS_AT_ONCE)):
            pass

    async def _write(self, work: Callable[[Store], T]) -> T:
        result = await self._people.write(work)
        await self._after_write()
        return result


@dataclass
class _Findings:
    new: list[Newcomer] = field(default_factory=list)
    existing: list[str] = field(default_factory=list)
    bad: list[BadRow] = field(default_factory=list)

    def preview(self, words: Words, is_whole: bool) -> Preview:
        most, most_bad = (None, None) if is_whole else (MOST_SHOWN, MOST_BAD_SHOWN)
        bad = sorted(self.bad, key=lambda each: each.line)[:most_bad]
        return Preview(
            [NewRow(each.name, each.email) for each in self.new[:most]],
            self.existing[:most],
            [RefusedRow(each.line, each.name, each.problem.say(words)) for each in bad],
            len(self.new),
            sum(bool(each.email) for each in self.new),
            len(self.existing),
            len(self.bad),
        )


def _advance(store: Store, import_id: str, before: State, after: State, now: float) -> None:
    if not store.member_imports.advance(import_id, before, after, now):
        raise Problem("import_ended")
