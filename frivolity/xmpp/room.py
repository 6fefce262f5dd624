"""Being in a chat room (XEP-0045), staying in it, and knowing who else is."""

from functools import lru_cache
from typing import NamedTuple, Protocol
from xml.etree.ElementTree import Element

from twisted.python.failure import Failure

from frivolity.protocol import jids
from frivolity.protocol.jids import intern
from frivolity.runtime.scheduling import Alarm, backoff
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced, Expelled
from frivolity.xmpp.markup import PING, caps, child, role_in, tag, text

MUC = "http://jabber.org/protocol/muc"
MUC_USER = f"{MUC}#user"

JOIN_TIMEOUT = 30
SETTLED_SECONDS = 600
"""After so long in the room, earlier failures no longer lengthen the wait to return."""
CHECK_SPACING = 5
MAX_NICK_ATTEMPTS = 100

_NON_ANONYMOUS, _SELF, _CREATED, _NEW_NICK = "100", "110", "201", "303"
_EXPULSIONS = {"301": "banned", "307": "kicked", "321": "members-only", "322": "members-only"}
_BY_ACCIDENT = "333"
_STILL_INSIDE = ("service-unavailable", "feature-not-implemented")
"""To a self-ping (XEP-0410), these mean that the room passed it on.

The XEP also lists `item-not-found`, but Prosody says that of a room that it has lost, and
joining again does no harm to one who is inside.
"""


class Occupant(NamedTuple):
    nick: str
    role: str
    """The Volity role in their capabilities, if any."""
    is_owner: bool


_occupant = lru_cache(256)(Occupant)
"""Each of this process's addresses in a room is told of the same ones."""


class Admission(NamedTuple):
    created: bool
    is_owner: bool
    shows_jids: bool


class RoomListener(Protocol):
    def room_entered(self, admission: Admission) -> None: ...
    def room_lost(self) -> None: ...
    def room_refused(self, error: Bounced) -> None: ...
    def occupant_arrived(self, jid: str) -> None: ...
    def occupant_left(self, jid: str) -> None: ...
    def occupant_renamed(self, jid: str) -> None: ...


class Room:
    """From `enter` until `leave`, it goes on trying to be in the room.

    Its entity passes on presence, calls `enter` when its link comes up and `lost` when it goes
    down. A room that has been destroyed refuses with `gone`. One that kicks or bans us refuses
    with `Expelled`, and this object never enters again, unless we own the room.
    """

    def __init__(self, entity: Entity, jid: str, nick: str, listener: RoomListener) -> None:
        self.jid = intern(jid)
        self.nick = self._first_nick = intern(jids.nickname(nick) or entity.role)
        self.is_inside = False
        self.left_by_accident = False
        """Whether the room dropped the last occupant to leave because it could not reach them."""
        self.has_knocked = False
        self.occupants: dict[str, Occupant] = {}
        """The others, by real JID."""
        self._entity = entity
        self._listener = listener
        self._alarm = Alarm(entity.network.clock)
        self._is_wanted = self._is_owner = self._is_expelled = False
        self._failures = 0
        self._conflicts = 0
        self._checked = self._entered = 0.0

    def enter(self) -> None:
        if self._is_expelled:
            return
        self._is_wanted = True
        self._alarm.cancel()
        if self._entity.link.is_up:
            self._entity.network.joins.queue(self, self._knock)

    def leave(self) -> None:
        if self._is_wanted and self.has_knocked:
            self._present(kind="unavailable")
        self.lost()

    def come_back_later(self) -> None:
        self.leave()
        self._is_wanted = True
        self._retry()

    def lost(self) -> None:
        """We are out, and need not say so."""
        self._is_wanted = False
        self._alarm.cancel()
        self._entity.network.joins.leave(self)
        self.occupants = {}
        if self.is_inside:
            self.is_inside = False
            network = self._entity.network
            network.room_checks.discard(self)
            if network.clock.seconds() - self._entered > SETTLED_SECONDS:
                self._failures = 0
            self._listener.room_lost()

    def say(self, words: str) -> None:
        body, sender = tag("body", text(words)), self._entity.jid
        self._entity.send(tag("message", body, type="groupchat", from_=sender, to=self.jid))

    def check(self) -> None:
        """Find out whether the room has dropped us without a word."""
        now = self._entity.network.clock.seconds()
        if self.is_inside and now - self._checked >= CHECK_SPACING:
            self._checked = now
            ping = self._entity.query(f"{self.jid}/{self.nick}", "get", tag("ping", xmlns=PING))
            ping.addErrback(self._check_failed)

    def receive(self, presence: Element) -> None:
        room, _, nick = presence.get("from", "").partition("/")
        if room != self.jid or not self._is_wanted:
            return
        kind = presence.get("type")
        user = child(presence, "x", MUC_USER)
        user = Element("x") if user is None else user
        codes = {status.get("code", "") for status in user.findall("status")}
        items = user.findall("item")
        is_self = _SELF in codes or any(item.get("jid") == self._entity.jid for item in items)

        if kind == "error":
            if not self.is_inside:
                self._refused(Bounced.in_stanza(presence))
        elif kind == "unavailable":
            if user.find("destroy") is not None:
                self._refused(Bounced("gone", user.findtext("destroy/reason", "")))
            elif _NEW_NICK in codes:
                pass  # The presence under the new nick follows.
            elif is_self and nick == self.nick:
                if self.is_inside:
                    self._put_out(codes, user.findtext("item/reason", ""))
            else:
                self.left_by_accident = _BY_ACCIDENT in codes
                self._update(nick, {})
        elif kind is None and items:
            role, nick = intern(role_in(presence)), intern(nick)
            others = {
                intern(jid): _occupant(nick, role, item.get("affiliation") == "owner")
                for item in items
                if (jid := item.get("jid")) and jid != self._entity.jid
            }
            self._update(nick, others)
            if _SELF in codes:
                is_owner = items[0].get("affiliation") == "owner"
                self._admitted(
                    nick, Admission(_CREATED in codes, is_owner, _NON_ANONYMOUS in codes)
                )

    def _knock(self) -> None:
        if not self._entity.link.is_up:
            self._entity.network.joins.leave(self)
            return
        self.occupants = {}
        self.has_knocked = True
        self._alarm.set(JOIN_TIMEOUT, self.enter)
        self._present(tag("x", tag("history", maxstanzas="0"), xmlns=MUC), caps(self._entity.role))

    def _present(self, *payload: str, kind: str | None = None) -> None:
        sender, to = self._entity.jid, f"{self.jid}/{self.nick}"
        self._entity.send(tag("presence", *payload, type=kind, from_=sender, to=to))

    def _admitted(self, nick: str, admission: Admission) -> None:
        self.nick, self._is_owner = nick, admission.is_owner
        if not self.is_inside:
            network = self._entity.network
            self.is_inside, self._entered = True, network.clock.seconds()
            network.room_checks.add(self)
            network.joins.leave(self)
            self._alarm.cancel()
            self._listener.room_entered(admission)

    def _refused(self, error: Bounced) -> None:
        if error.condition == "conflict" and self._conflicts < MAX_NICK_ATTEMPTS:
            self._conflicts += 1
            self.nick = jids.nickname(self._first_nick, f"-{self._conflicts + 1}")
            self._knock()
        else:
            self._retry()
            self._listener.room_refused(error)

    def _put_out(self, codes: set[str], reason: str) -> None:
        how = next((how for code, how in _EXPULSIONS.items() if code in codes), None)
        if not how or _BY_ACCIDENT in codes or self._is_owner:
            self._retry()
        else:
            self._is_expelled = True
            self.lost()
            self._listener.room_refused(Expelled(how, reason[:200]))

    def _retry(self) -> None:
        self.lost()
        self._is_wanted = True
        self._alarm.set(backoff(self._failures), self.enter)
        self._failures += 1

    def _check_failed(self, failure: Failure) -> None:
        error = failure.value
        if self.is_inside and isinstance(error, Bounced) and error.condition not in _STILL_INSIDE:
            self._retry()
            self._entity.network.room_checks.sweep()

    def _update(self, nick: str, holders: dict[str, Occupant]) -> None:
        """These are now all who hold the nick: several resources of an account may share one."""
        for jid, occupant in holders.items():
            before = self.occupants.get(jid)
            self.occupants[jid] = before._replace(nick=nick) if before else occupant
            if self.is_inside and not before:
                self._listener.occupant_arrived(jid)
            elif self.is_inside and before and before.nick != nick:
                self._listener.occupant_renamed(jid)
        for jid, occupant in list(self.occupants.items()):
            if occupant.nick == nick and jid not in holders:
                del self.occupants[jid]
                if self.is_inside:
                    self._listener.occupant_left(jid)


def room_of(stanza: Element) -> str:
    return jids.bare(stanza.get("from", ""))


def is_for_an_occupant(presence: Element) -> bool:
    """Whether a room sends it to one whom it takes to be inside."""
    return presence.get("type") is None and child(presence, "x", MUC_USER) is not None


def chat_in(message: Element) -> tuple[str, str] | None:
    """The nick and the words of a message to the whole room."""
    words = message.findtext("body")
    if words and message.get("type") == "groupchat":
        return jids.resource(message.get("from", "")), words
    return None
