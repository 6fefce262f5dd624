"""One browser tab, and everything that it can ask of the gateway.

The page sends `[number, request, *arguments]`. The reply is `{"reply": number}` with one of `ok`
(the value), `tokens` (a refusal) and `error` (a sentence, with `is_passing` if a limit caused it).
Unasked, it is sent `{"event": name}`:

    hello        who it is; again after a change of name
    lobby        the games and their tables, while it watches the lobby
    table        the whole table, but only those of the game's calls that are new to it
    line         a line of chat, or a referee's message
    waiting      the table is out of reach for now
    closed       the table is gone
    invitation   someone asks the visitor to a table
"""

import inspect
import json
import re
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from twisted.logger import Logger

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.signature import Signature
from frivolity.protocol.values import Unencodable, Value, sendable
from frivolity.store.database import StoreError
from frivolity.web import records
from frivolity.web.limits import Denied
from frivolity.web.stay import MAX_LINE, Stay
from frivolity.web.visitor import Guest, Member, Visitor

if TYPE_CHECKING:
    from frivolity.web.gateway import Gateway
    from frivolity.web.sockets import Socket

MOST_LISTED = 20

_TABLE_CALL = re.compile(
    r"game\.\w{1,100}|volity\.(sit|stand|ready|unready|suspend_game|kill_game|show_table"
    r"|record_games|set_language|set_timeout|set_timeout_reaction|remove_bot)"
)
"""Calls that go no further than the table. `add_bot` and `invite_player` do, so they are apart."""
_ADMIN_CALL = re.compile(r"admin\.\w{1,100}")

Handler = TypeVar("Handler", bound=Callable[..., object])
_requests: dict[str, tuple[Callable[..., Value], Signature]] = {}

log = Logger()


def request(handler: Handler) -> Handler:
    _requests[handler.__name__] = handler, Signature.of(handler, skip=1)
    return handler


class Tab:
    def __init__(
        self, gateway: "Gateway", socket: "Socket", visitor: Visitor | None, has_lapsed: bool
    ) -> None:
        """With no visitor it can only look at the lobby. `has_lapsed`: it was once signed in."""
        self.write = socket.write
        self._gateway = gateway
        self._directory = gateway.directory
        self._socket = socket
        self._visitor = visitor
        self._has_lapsed = has_lapsed
        self._stay: Stay | None = None
        if visitor:
            visitor.tab_opened(self)

    def send(self, message: Value) -> None:
        self.write(json.dumps(message).encode())

    def greet(self) -> None:
        visitor = self._visitor
        me = visitor and {
            "jid": visitor.jid,
            "name": visitor.display_name,
            "is_guest": isinstance(visitor, Guest),
            "administers": self._directory.administered_by(visitor.jid),
        }
        offer = {"guests": self._gateway.settings.guests, "domains": self._directory.domains()}
        self.send({"event": "hello", "me": me, "has_lapsed": self._has_lapsed, **offer})

    def hang_up(self) -> None:
        self._socket.hang_up()

    def closed(self) -> None:
        self.look_away()
        if self._visitor:
            self._visitor.tab_closed(self)

    async def answer(self, number: int, name: str, args: list[Value]) -> None:
        reply: dict[str, Value]
        try:
            self._gateway.messages.spend(self._socket.address)
            if name not in _requests:
                raise Denied("There is no such request.")
            handler, signature = _requests[name]
            value = handler(self, *signature.accept(sendable(args)))
            reply = {"ok": await value if inspect.isawaitable(value) else value}
        except Refusal as refusal:
            reply = {"tokens": refusal.tokens}
        except Fault as fault:
            reply = {"error": fault.text, "code": fault.code, "is_passing": fault.is_limit}
        except Denied as denied:
            reply = {"error": str(denied), "is_passing": denied.is_passing}
        except Unencodable as error:
            reply = {"error": f"That cannot be sent: it has {error}."}
        except StoreError:
            reply = {"error": "The host cannot store that now."}
        except Exception:
            log.failure("The gateway failed in {name!r}", name=name)
            reply = {"error": "Something went wrong on the host."}
        self.send({"reply": number, **reply})

    @property
    def visitor(self) -> Visitor:
        if not self._visitor:
            raise Denied("Sign in first.")
        return self._visitor

    @property
    def stay(self) -> Stay:
        if not self._stay:
            raise Denied("You are not at a table.")
        return self._stay

    # A tab looks at one thing at a time.

    @request
    def look_away(self) -> None:
        self._gateway.lobby.leave(self)
        if self._stay:
            self._stay.unwatch(self)
            self._stay = None

    @request
    def watch_lobby(self) -> None:
        self.look_away()
        self._gateway.lobby.enter(self)

    @request
    def watch_table(self, table_id: str) -> Value:
        visitor, referee = self.visitor, self._directory.table(table_id)
        self.look_away()
        if not referee:
            raise Denied("This table has closed.")
        if len(visitor.visits) >= MOST_LISTED and referee.room.jid not in visitor.visits:
            raise Denied(f"You are at {MOST_LISTED} tables already.")
        self._stay = visitor.stay_at(referee)
        return self._stay.watch(self)

    # In the lobby.

    @request
    def rename(self, name: str) -> None:
        if not isinstance(self.visitor, Guest):
            raise Denied("An account goes by its own name.")
        self.visitor.rename(name)

    @request
    async def new_table(self, parlor: str) -> str:
        visitor, jid = self.visitor, self._directory.parlor(parlor).jid
        self._gateway.new_tables.spend(self._socket.address)
        return jids.local(await visitor.ask(jid, "volity.new_table", timeout=120))

    @request
    def unfinished(self, table_ids: list[str]) -> Value:
        """Those of these tables at which a game waits for the visitor."""
        account = jids.bare(self.visitor.jid)
        return [
            self._gateway.lobby.summary(referee)
            for referee in map(self._directory.table, table_ids[:MOST_LISTED])
            if referee and (playing := referee.table.playing)
            if any(account in holders for holders in playing.history.values())
        ]

    @request
    async def ladders(self, parlor: str) -> Value:
        return await records.ladders(self.visitor, self._directory.parlor(parlor))

    @request
    async def recent_games(self, parlor: str = "") -> Value:
        return await records.recent(
            self.visitor, self._directory.parlor(parlor) if parlor else None
        )

    @request
    async def replay(self, parlor: str, game_id: str, seat: str, start: int) -> Value:
        found = self._directory.parlor(parlor)
        self._gateway.replays.spend(self._socket.address)
        return await records.replay(self.visitor, found, game_id, seat, start)

    # At a table.

    @request
    async def call(self, method: str, args: list[Value]) -> Value:
        if not _TABLE_CALL.fullmatch(method):
            raise Denied("That call cannot be made from a browser.")
        stay = self.stay
        try:
            return await stay.ask(method, *args)
        finally:
            stay.refresh()  # A secret move is followed by no broadcast.

    @request
    def say(self, words: str) -> None:
        if not self.stay.room.is_inside:
            raise Denied("The table is out of reach for now.")
        if not 1 <= len(words.strip()) <= MAX_LINE:
            raise Denied(f"A message has 1 to {MAX_LINE} characters.")
        self._gateway.chat.spend(self.visitor.jid)
        self.stay.room.say(words.strip())

    @request
    async def bots(self) -> list[dict[str, str]]:
        """The parlor's own, and those of the factories that it recommends."""
        offered = []
        for item in await self.visitor.items_of(self.stay.parlor, "bots"):
            try:
                items = [item] if item.node else await self.visitor.items_of(item.jid, "bots")
            except Fault:
                continue
            offered += [
                {"provider": item.jid, "uri": each.node, "name": each.name or each.node}
                for each in items[:MOST_LISTED]
                if each.node
            ]
        return offered

    @request
    async def add_bot(self, uri: str = "", provider: str = "") -> Value:
        parlor = self._directory.parlor(jids.bare(self.stay.parlor))
        if provider not in ("", parlor.jid, *(each.jid for each in parlor.settings.factories)):
            raise Denied("This table takes no bots from there.")
        return await self.stay.ask("volity.add_bot", uri, provider or parlor.jid, timeout=90)

    @request
    def invitable(self) -> Value:
        """Guests who are looking at the lobby."""
        watchers = {tab._visitor for tab in islice(self._gateway.lobby.tabs, 5 * MOST_LISTED)}
        guests = (each for each in watchers - {self.visitor} if isinstance(each, Guest))
        return [
            {"jid": each.jid, "name": each.display_name} for each in islice(guests, MOST_LISTED)
        ]

    @request
    async def invite(self, jid: str, text: str = "") -> None:
        if isinstance(self.visitor, Guest) and jid not in self._gateway.visitors:
            raise Denied("A guest can invite only those who are here. Send the link instead.")
        self._gateway.chat.spend(self.visitor.jid)
        await self.stay.ask("volity.invite_player", jid, text, timeout=90)

    # For operators. Whoever is called checks the caller again.

    @request
    async def admin(self, jid: str, method: str, args: list[Value]) -> Value:
        services = self._directory.administered_by(self.visitor.jid)
        if not (isinstance(self.visitor, Member) and services):
            raise Denied("You are not an administrator here.")
        referee = self._directory.table(jids.resource(jid))
        is_ours = jid in services or (referee and referee.jid == jid)
        if not (is_ours and _ADMIN_CALL.fullmatch(method)):
            raise Denied("That is not an admin call on this host.")
        return await self.visitor.ask(jid, method, *args)
