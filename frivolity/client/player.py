"""One address that sits at tables."""

from collections.abc import Sequence
from typing import Protocol
from xml.etree.ElementTree import Element

from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.xmpp import invitation
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.links import Network
from frivolity.xmpp.markup import bounce
from frivolity.xmpp.room import Room, chat_in, is_for_an_occupant, room_of
from frivolity.xmpp.rpc import Bare, Request, serve


class TableListener(Protocol):
    """What a player passes one table's traffic to. `Visit` is one."""

    room: Room

    @property
    def seat(self) -> str | None: ...
    def receive(self, method: str, args: Sequence[Value]) -> None: ...
    def said(self, nick: str, words: str) -> None: ...
    def end(self) -> None: ...


class Player(Entity):
    role = "player"

    def __init__(self, jid: str, network: Network) -> None:
        super().__init__(jid, network)
        self.visits: dict[str, TableListener] = {}
        """By room."""
        self.by_referee: dict[str, TableListener] = {}

    def invited(self, fields: dict[str, str]) -> None:
        """A hook. `referee` is who sent the invitation; the other fields are only their word."""

    def link_up(self) -> None:
        for visit in list(self.visits.values()):
            visit.room.enter()

    def link_down(self) -> None:
        for visit in list(self.visits.values()):
            visit.room.lost()
        super().link_down()

    def on_presence(self, presence: Element) -> None:
        if visit := self.visits.get(room_of(presence)):
            visit.room.receive(presence)
        elif is_for_an_occupant(presence):
            # A host that was lost has left this address in that room, which now puts it out.
            self.send(bounce(presence, "service-unavailable"))
        else:
            super().on_presence(presence)

    def on_message(self, message: Element) -> None:
        if (visit := self.visits.get(room_of(message))) and (chat := chat_in(message)):
            visit.said(*chat)
        elif fields := invitation.decode(message):
            self.invited({**fields, "referee": message.get("from", "")})

    def on_call(self, request: Request) -> None:
        visit = self.by_referee.get(request.sender)
        if visit and request.method not in ("volity.leave_table", "volity.receive_invitation"):
            request.answer(Bare(True))
            visit.receive(request.method, request.args)
        else:
            serve(request, self)

    @rpc("volity.verify_game")
    def verify_game(self, caller: str, referee: str, fee: int = 0) -> Bare:
        """Consent to what we have already agreed to by sitting, whichever bookkeeper asks."""
        visit = self.by_referee.get(referee)
        return Bare(bool(visit and visit.seat and not fee))

    @rpc("volity.notify_game_record")
    def notify_game_record(self, caller: str, record_id: str) -> Bare:
        return Bare(True)

    @rpc("volity.receive_invitation")
    def receive_invitation(self, caller: str, fields: dict[str, str]) -> Bare:
        if not fields.keys() >= {"player", "table", "referee"} or not jids.is_valid(
            fields["table"]
        ):
            raise Fault.of("incomplete_invitation")
        self.invited({**fields, "referee": caller})
        return Bare(True)

    def get_info(self, caller: str) -> Value:
        return Bare(super().get_info(caller))
