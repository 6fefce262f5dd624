"""Keeping a private table's room members-only, with the table's guests as its members."""

from collections.abc import Callable, Set
from contextlib import suppress
from typing import Literal

from twisted.logger import Logger

from frivolity.runtime import scheduling
from frivolity.table.access import Access
from frivolity.xmpp import ownership
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced, Unreachable
from frivolity.xmpp.room import Room

NOT_CLOSED = "The chat server would not close this room, so strangers may read what you say here."

log = Logger()


class RoomMembers:
    """A room gives its history to whoever enters, and its archive to whoever may.

    So putting a stranger out comes too late, and the room itself must refuse them.
    """

    __slots__ = ("_owner", "_room", "_wanted", "waiting")

    def __init__(self, owner: Entity, room: Room) -> None:
        self._owner = owner
        self._room = room
        self._wanted: tuple[bool, frozenset[str]] | None = None
        self.waiting: list[Callable[[], object]] | None = None
        """While the room is being changed, what is to be done afterwards."""

    def forget(self) -> None:
        """The room may be a new one, or have missed a change."""
        self._wanted = None

    def follow(self, access: Access) -> None:
        if (wanted := (access.private, access.guests())) != self._wanted:
            self._wanted = wanted
            if self.waiting is None:
                self.waiting = []
                scheduling.start("room members", self._catch_up())

    async def _catch_up(self) -> None:
        applied = None
        while self._wanted and self._wanted is not applied:
            applied = self._wanted
            try:
                await self._apply(*applied)
            except Unreachable as error:
                log.warn("{room} did not take its members: {why!r}", room=self._room.jid, why=error)
                if self._room.is_inside and (not isinstance(error, Bounced) or error.says_wait):
                    self._room.come_back_later()
                elif self._room.is_inside and applied[0]:
                    self._room.say(NOT_CLOSED)
        waiting, self.waiting = self.waiting or [], None
        for action in waiting:
            action()

    async def _apply(self, is_private: bool, guests: frozenset[str]) -> None:
        owner, room = self._owner, self._room
        if not is_private:
            await ownership.open_to_all(owner, room)
            return
        members = await ownership.affiliated(owner, room, "member")
        # Making a member of someone who is banned would lift the ban.
        banned = await ownership.affiliated(owner, room, "outcast")
        await self._affiliate(guests - members - banned, "member")
        await ownership.close_to_strangers(owner, room)
        await self._affiliate(members - guests, "none")

    async def _affiliate(self, accounts: Set[str], kind: Literal["member", "none"]) -> None:
        for account in sorted(accounts):
            with suppress(Bounced):  # It is the room's owner, or no account at all.
                await ownership.set_affiliation(self._owner, self._room, account, kind)
