"""A member who plays whatever games they are given, as a page does, through any outage."""

import json
from contextlib import suppress
from itertools import count

from autobahn.twisted.websocket import WebSocketClientFactory, WebSocketClientProtocol
from twisted.internet import reactor
from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.endpoints import TCP4ClientEndpoint
from twisted.internet.error import ConnectError

from tests.soak.club.audit import Move
from tests.soak.site import sleep

LONGEST_SILENCE = 9
"""As in `session.js`."""
LONGEST_ANSWER = 40


class Trouble(Exception):
    pass


class Refused(Trouble):
    """For good: to ask again would not help."""


class Tab(WebSocketClientProtocol):
    def __init__(self, shown):
        super().__init__()
        self._shown = shown
        self.me = self.view = None
        self.trouble = ""
        self._replies, self._numbers, self._news = {}, count(), Deferred()

    def onMessage(self, payload, isBinary):
        match message := json.loads(payload):
            case {"reply": number}:
                self._replies[number] = message
            case {"event": "hello"}:
                self.me = message["me"]
                self.trouble = "" if self.me else "signed out"
            case {"event": "table"}:
                self.view = message
            case {"event": "change"} if self.view:
                self.view |= message
            case {"event": "waiting"}:
                self.view = None
            case {"event": "closed"}:
                self.trouble = "table_closed"
        if self.view and self.view["view"]:
            self._shown.add((self.view["table"], tuple(self.view["view"]["cells"])))
        self._wake()

    def onClose(self, wasClean, code, reason):
        self.trouble = "socket closed"
        self._wake()

    async def until(self, condition, patience=LONGEST_ANSWER):
        deadline = reactor.seconds() + patience
        while not (found := condition()):
            if self.trouble or reactor.seconds() > deadline:
                raise Trouble(self.trouble or "waited long")
            self._news = Deferred()
            await self._news.addTimeout(LONGEST_SILENCE, reactor)
        return found

    async def ask(self, operation, **request):
        if self.trouble:
            raise Trouble(self.trouble)
        number = next(self._numbers)
        self.sendMessage(json.dumps([number, operation, request]).encode())
        reply = await self.until(lambda: self._replies.pop(number, None))
        if problem := reply.get("problem"):
            is_temporary = problem["is_temporary"] or problem["code"] == "cannot_store"
            raise (Trouble if is_temporary else Refused)(problem["code"])
        return reply["ok"]

    def _wake(self):
        if not self._news.called:
            self._news.callback(None)


class Player:
    def __init__(self, club, token, random, testimony):
        self.is_wanted = True
        self._club, self._token, self._random, self._testimony = club, token, random, testimony
        self._table = ""
        self._unanswered = None
        """A move, with its request. It may yet be made, so no other is chosen meanwhile."""

    async def run(self):
        while self.is_wanted:
            tab = Tab(self._testimony.shown)
            try:
                await self._connect(tab)
                while self.is_wanted:
                    self._table = self._table or await self._next_table(tab)
                    if self._table:
                        await self._play(tab)
            except (Trouble, TimeoutError, ConnectError) as error:
                why = str(error) if isinstance(error, Trouble) else type(error).__name__
                self._testimony.troubles[why] += 1
                self._table = "" if why in ("table_closed", "waited long") else self._table
                await sleep(0 if why == "table_elsewhere" else self._random.uniform(0.1, 0.4))
            finally:
                with suppress(AttributeError):
                    tab.dropConnection(abort=True)

    async def _connect(self, tab):
        url, cookie = self._club.url, f"frivolity-account={self._token}"
        factory = WebSocketClientFactory(
            f"ws{url[4:]}/socket?table={self._table}", origin=url, headers={"Cookie": cookie}
        )
        factory.setProtocolOptions(openHandshakeTimeout=0)
        factory.protocol = lambda: tab
        await TCP4ClientEndpoint(reactor, "127.0.0.1", self._club.port).connect(factory)
        await tab.until(lambda: tab.me)

    async def _next_table(self, tab):
        await sleep(self._random.uniform(0.3, 1))
        games = (await tab.ask("my_games"))["items"]
        return next((each["id"] for each in games if each["state"] != "setup"), "")

    async def _play(self, tab):
        def next_step():
            view = tab.view
            return view and ("over" if _is_over(view) else view["moves"].get("expected"))

        table, tab.view = self._table, None
        await tab.ask("watch_table", table=table)
        if self._unanswered and self._unanswered[0].table == table:
            await tab.until(lambda: tab.view)
            await self._send(tab)
        while (moves := await tab.until(next_step)) != "over":
            move, view = self._random.choice(moves), dict(tab.view)
            await sleep(self._random.uniform(0.05, 0.6))
            self._testimony.seats.add((table, view["seat"], tab.me["account"]))
            request = {"table": table, "move": move, "after": view["number"]}
            self._unanswered = Move(table, _marks(view), view["seat"], move[1]), request
            await self._send(tab)
        self._table = ""
        await tab.ask("look_away")

    async def _send(self, tab):
        made, request = self._unanswered
        self._testimony.sent.append(made)
        try:
            await tab.ask("move", **request)
        except Refused as refusal:
            self._unanswered = None
            self._testimony.refused.append((made, str(refusal)))
            raise
        self._unanswered = None
        self._testimony.answered.append((made, reactor.seconds()))
        await tab.until(lambda: not tab.view or _is_over(tab.view) or _marks(tab.view) > made.ply)


def _marks(view):
    return sum(map(bool, view["view"]["cells"]))


def _is_over(view):
    return view["state"] == "setup"
