"""Stopping an occupant who floods a table's room, on a server that does not."""

from contextlib import suppress
from xml.etree.ElementTree import Element

from frivolity.protocol import jids
from frivolity.runtime import scheduling
from frivolity.runtime.limits import RateLimit
from frivolity.xmpp import ownership
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Unreachable
from frivolity.xmpp.room import Room

CHARACTERS, SECONDS, OVERHEAD = 120_000, 10, 500
"""For each account: twice what mod_room_limits.lua lets through."""
REASON = "Flooding the room"


class FloodGuard:
    """Mutes at the first flood. Since leaving undoes that, it bans at the second."""

    __slots__ = ("_allowance", "_offences", "_owner", "_room")

    def __init__(self, owner: Entity, room: Room) -> None:
        self._owner = owner
        self._room = room
        self._allowance = RateLimit(owner.network.clock, CHARACTERS, SECONDS)
        self._offences: dict[str, bool] = {}
        """Whether the room has yet to act on each offender's latest."""

    def hear(self, stanza: Element, is_oversized: bool) -> None:
        """Count a message or a presence, if it comes from an occupant."""
        room, _, nick = stanza.get("from", "").partition("/")
        if room != self._room.jid or not self._room.is_inside:
            return
        for jid, occupant in self._room.occupants.items():
            if occupant.nick == nick and not occupant.is_owner:
                self._charge(jids.bare(jid), CHARACTERS if is_oversized else _size(stanza))
                return

    def _charge(self, account: str, size: int) -> None:
        if self._offences.get(account):
            return
        if size >= CHARACTERS or not self._allowance.allows(account, size + OVERHEAD):
            scheduling.start("flood stop", self._stop(account))

    async def _stop(self, account: str) -> None:
        is_repeated = account in self._offences
        self._offences[account] = True
        with suppress(Unreachable):
            if is_repeated:
                await ownership.set_affiliation(self._owner, self._room, account, "outcast", REASON)
            else:
                await ownership.mute(self._owner, self._room, account, REASON)
        self._allowance.forgive(account)
        self._offences[account] = False


def _size(stanza: Element) -> int:
    return sum(
        len(each.tag) + len(each.text or "") + len(each.tail or "") + _attributes(each)
        for each in stanza.iter()
    )


def _attributes(element: Element) -> int:
    return sum(len(name) + len(value) for name, value in element.items())
