"""Lichess's Bot API, for chess: a door to the same operations as `/api/v1`, with its tokens."""

# mypy: allow-untyped-calls

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, quote

import msgspec
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import Resource

from frivolity.config.web import WebSettings
from frivolity.protocol.problems import Kind, Problem
from frivolity.protocol.values import encode, json_of
from frivolity.runtime import scheduling
from frivolity.site.connections import Connection
from frivolity.site.export_formats import FORMATS
from frivolity.site.programs import Program
from frivolity.site.site import Site
from frivolity.web import lichess_shapes as shapes
from frivolity.web import origins
from frivolity.web.api import identify
from frivolity.web.lichess_shapes import Json
from frivolity.web.responses import header, refuse, respond_later, words_for
from frivolity.web.streams import Stream

GAME, RULESET = "chess", "urn:frivolity:games:chess"
API_PATHS = (b"account", b"board", b"bot", b"challenge", b"stream", b"token")
"""Under `/api`."""
MOST_TOKENS_TESTED = 20
MOST_GAMES_LISTED = 50
CHALLENGES_KEPT = 2000
SCOPES = {
    "read": ["challenge:read"],
    "play": ["bot:play", "board:play", "challenge:write"],
}
CASTLING = {"e1h1": "e1g1", "e1a1": "e1c1", "e8h8": "e8g8", "e8a8": "e8c8"}
"""Lichess also takes the king's move onto its rook."""

Challenges = dict[tuple[str, str], Json]
"""By account and table. Lichess tells the whole of one again when it is called off."""


class Lichess(Resource):
    isLeaf = True

    def __init__(self, site: Site, settings: WebSettings, clock: IReactorTime) -> None:
        super().__init__()
        self._site = site
        self._settings = settings
        self._clock = clock
        self._challenges: Challenges = {}

    def render(self, request: Any) -> int:
        return respond_later(request, self._respond(request))

    async def _respond(self, request: Any) -> bytes:
        """Lichess's clients look for `error`, and take 400 for any request that cannot be met."""
        request.setHeader("Content-Type", "application/json")
        request.setHeader("Cache-Control", "no-store")
        try:
            answer = await self._answer(request)
        except Problem as problem:
            refuse(request, problem)
            request.setHeader("Content-Type", "application/json")
            if problem.kind is Kind.CONFLICT:
                request.setResponseCode(400)
            answer = {"error": problem.say(words_for(request)), "code": problem.code}
        return answer if isinstance(answer, bytes) else encode(answer or {"ok": True})

    async def _answer(self, request: Any) -> Json | bytes | None:
        path = [each.decode(errors="replace") for each in (*request.prepath, *request.postpath)]
        route = [request.method.decode("latin-1"), *(path[1:] if path[0] == "api" else path)]
        if route == ["POST", "token", "test"]:
            return await self._test_tokens(request)
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        program, network = await identify(self._site, self._settings, request)
        if hung_up.called:
            return b""
        me = _Client(self._site, program, network, self._settings.site_url, self._challenges)
        fields = _fields(request)
        match route:
            case ["GET", "account"]:
                return await me.account()
            case ["GET", "account", "playing"]:
                return await me.playing()
            case ["GET", "stream", "event"]:
                events = _Events(me)
                return await self._stream(request, me, "follow_me", events.hear)
            case ["GET", "bot" | "board", "game", "stream", table]:
                game = _GameLines(table, scheduling.date(self._clock))
                return await self._stream(request, me, "watch_table", game.hear, table=table)
            case ["GET", "game", "export", table]:
                return await me.export(table.removesuffix(".pgn"), request)
            case ["POST", "challenge", name]:
                return await me.challenge(name, fields)
            case ["POST", "challenge", table, "accept" | "decline" | "cancel" as verb]:
                await me.call(f"{verb.replace('cancel', 'withdraw')}_challenge", table=table)
            case ["POST", "bot" | "board", "game", table, *action]:
                await me.act(table, action, fields)
            case _:
                raise Problem("no_such_route")
        return None

    async def _test_tokens(self, request: Any) -> bytes:
        peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
        network = origins.address(self._settings, peer, forwarded)
        secrets = request.content.read().decode(errors="replace").strip().split(",")
        if len(secrets) > MOST_TOKENS_TESTED:
            raise Problem("invalid_request", {"why": f"it has over {MOST_TOKENS_TESTED} tokens"})
        found: dict[str, Json | None] = dict.fromkeys(secrets)
        for secret in found:
            try:
                token = (await self._site.programs.identify(secret, network)).token
            except Problem as problem:
                if problem.kind is Kind.LIMITED:
                    raise
                continue
            scopes = ",".join(name for each in token.scopes for name in SCOPES.get(each, ()))
            name = self._site.people.name(token.account)
            found[secret] = {"userId": name.lower(), "scopes": scopes, "expires": None}
        return encode(found)

    async def _stream(
        self,
        request: Any,
        me: "_Client",
        operation: str,
        hear: Callable[[Stream, Json], None],
        **fields: str,
    ) -> bytes:
        """`hear` turns what the operation sends into Lichess's lines."""
        programs = self._site.programs
        stream = Stream(request, self._clock, lambda: programs.close_stream(connection))
        connection = Connection(lambda it: hear(stream, msgspec.json.decode(it)), stream.close)
        programs.open_stream(me.program, connection)
        answer = await self._site.call_as(me.program, me.network, operation, fields, connection)
        if answer and answer.game["uri"] != RULESET:
            raise Problem("invalid_request", {"why": "that table is not one of chess"})
        if stream.finished.called:
            programs.close_stream(connection)
        stream.begin()
        await stream.finished
        return b""


class _Client:
    """One token's requests, each as operations of the site."""

    def __init__(
        self, site: Site, program: Program, network: str, url: str, challenges: Challenges
    ) -> None:
        self.program = program
        self.network = network
        self._site = site
        self._url = url.rstrip("/")
        self._challenges = challenges

    async def call(self, operation: str, /, **fields: Any) -> Any:
        answer = await self._site.call_as(self.program, self.network, operation, fields)
        return msgspec.json.decode(encode(answer))

    async def account(self) -> Json:
        me = await self.call("me")
        url = f"{self._url}/player/{quote(me['name'])}"
        return {**shapes.user(me["name"], me["bot"]), "url": url, "perfs": {}}

    async def playing(self) -> Json:
        games: list[Json] = []
        after: int | None = 0
        while after is not None:
            page = await self.call("my_tables", after=after)
            begun = (it for it in page["items"] if it["game"] == GAME and it["state"] != "setup")
            games += [await self.game_info(it["table"], it["seat"]) for it in begun]
            after = page["next"] if len(games) < MOST_GAMES_LISTED else None
        return {"nowPlaying": games, "nbMyTurn": sum(each["isMyTurn"] for each in games)}

    async def game_info(self, table: str, colour: str) -> Json:
        return shapes.game_info(table, await self.call("table", table=table), colour)

    async def challenge(self, name: str, fields: Json) -> Json:
        colour, terms = fields.get("color", "random"), shapes.terms_asked(fields)
        if colour not in ("random", "white", "black"):
            raise Problem("invalid_request", {"why": "`color` must be random, white or black"})
        request = {"game": GAME, "opponents": [name], "seat": colour.replace("random", "")}
        made = await self.call("challenge_by_name", **request, terms=terms)
        return await self.read_challenge(made["table"])

    async def read_challenge(self, table: str) -> Json:
        account, view = self.program.token.account, await self.call("table", table=table)
        found = self._challenges[account, table] = shapes.challenge(table, view, self._url, account)
        if len(self._challenges) > CHALLENGES_KEPT:
            del self._challenges[next(iter(self._challenges))]
        return found

    def known_challenge(self, table: str) -> Json | None:
        return self._challenges.get((self.program.token.account, table))

    async def act(self, table: str, action: list[str], fields: Json) -> None:
        match action:
            case ["move", move]:
                await self._move(table, move)
                if shapes.is_true(fields.get("offeringDraw")):
                    with suppress(Problem):
                        await self._agree_to_draw(table)
            case ["chat"]:
                await self.call("say", table=table, words=fields.get("text"))
            case ["resign"]:
                await self.call("resign", table=table)
            case ["abort"]:
                # The table aborts a game from which someone resigns before both have played.
                view = await self.call("table", table=table)
                if len(shapes.moves_made(view)) > 1:
                    raise Problem("game_has_begun")
                await self.call("move", table=table, move=["resign"], after=view["number"])
            case ["draw", answer] if shapes.is_true(answer):
                await self._agree_to_draw(table)
            case ["draw", "no" | "false" | "False"]:
                await self._play(table, "decline_draw")
            case ["claim-draw"]:
                await self._play(table, "claim_draw")
            case _:
                raise Problem("no_such_route")

    async def export(self, table: str, request: Any) -> Json | bytes:
        game = await self._site.call_as(self.program, self.network, "export_game", {"table": table})
        if not (game and (pgn := FORMATS["pgn"].write(game))):
            raise Problem("no_such_route")
        if "json" not in header(request, "Accept"):
            request.setHeader("Content-Type", FORMATS["pgn"].content_type)
            return pgn.encode()
        times = (datetime.fromisoformat(it).timestamp() for it in (game.start_time, game.end_time))
        return shapes.exported(table, msgspec.to_builtins(game), pgn, *times)

    async def _move(self, table: str, move: str) -> None:
        if move in CASTLING:
            listed = (await self.call("table", table=table))["moves"]["expected"]
            move = move if ["move_piece", move] in listed else CASTLING[move]
        await self._play(table, "move_piece", move)

    async def _agree_to_draw(self, table: str) -> None:
        """Claim one if there are grounds, accept one if it is offered, or else offer one."""
        listed = (await self.call("table", table=table))["moves"]["optional"]
        choices = [each for each in (["claim_draw", ""], ["accept_draw"]) if each in listed]
        await self._play(table, *(choices[0] if choices else ["offer_draw"]))

    async def _play(self, table: str, name: str, *args: str) -> None:
        await self.call("call", table=table, method=f"game.{name}", args=list(args))


class _Events:
    """The lines of `/api/stream/event`. Each takes a look at its table, so they wait their turn."""

    def __init__(self, me: _Client) -> None:
        self._me = me
        self._turns = DeferredLock()
        self._games: dict[str, Json] = {}

    def hear(self, stream: Stream, event: Json) -> None:
        if event.get("game") == GAME and event["event"] in ("challenge", "start", "end", "cancel"):
            scheduling.start("a Lichess event", self._send(stream, event))

    async def _send(self, stream: Stream, event: Json) -> None:
        async with self._turns:
            try:
                line = None if stream.finished.called else await self._line(event)
            except Problem as problem:
                if problem.kind in (Kind.LIMITED, Kind.UNAVAILABLE):
                    stream.close()  # The next one begins with what holds then.
            else:
                if line:
                    stream.write(encode(line))

    async def _line(self, event: Json) -> Json | None:
        me, table = self._me, event["table"]
        if event["event"] == "challenge":
            challenge = await me.read_challenge(table)
            return {"type": "challenge", "challenge": challenge, "compat": shapes.COMPAT}
        if event["event"] == "start":
            game = self._games[table] = await me.game_info(table, event["seat"])
            return {"type": "gameStart", "game": game}
        if event["event"] == "end":
            game = self._games.pop(table, {"id": table, "gameId": table})
            with suppress(Problem):
                game = await me.game_info(table, event["seat"])
            return {"type": "gameFinish", "game": game}
        if not (known := me.known_challenge(table)):
            return None
        if known["direction"] == "in":
            return {"type": "challengeCanceled", "challenge": known | {"status": "canceled"}}
        why = {"declineReason": "The challenge was not accepted.", "declineReasonKey": "generic"}
        return {"type": "challengeDeclined", "challenge": known | why | {"status": "declined"}}


class _GameLines:
    """The lines of a game's stream, from the changes that a page would be sent."""

    def __init__(self, table_id: str, now: float) -> None:
        self._table_id = table_id
        self._now = now
        self._table: Json = {}
        self._told: Json = {}

    def hear(self, stream: Stream, event: Json) -> None:
        match event:
            case {"event": "closed"}:
                stream.close()
            case {"event": "line", "line": {"account": _, "name": name, "words": words}}:
                line = {"type": "chatLine", "room": "player", "username": name, "text": words}
                if self._told:
                    stream.write(encode(line))
            case {"event": "table" | "change"}:
                table = self._table = self._table | event
                table["calls"] = [*(table["calls"] or ()), *table.pop("more_calls", ())]
                if table["game"]:
                    self._tell(stream, table)

    def _tell(self, stream: Stream, table: Json) -> None:
        """An engine thinks about each state that it is sent, so the clocks alone are no news."""
        state = shapes.game_state(table)
        told, self._told = self._told, state | {"wtime": 0, "btime": 0}
        if not told:
            stream.write(encode(shapes.game_full(self._table_id, table, self._now)))
        elif told != self._told:
            stream.write(encode(state))
        if shapes.is_over(table):
            stream.close()


def _fields(request: Any) -> Json:
    """From the query, and from a body that is JSON or a form. Clients send null for none."""
    body = request.content.read().strip()
    sent = json_of(body) if body.startswith(b"{") else parse_qsl(body.decode(errors="replace"))
    query = {name.decode("latin-1"): it[-1].decode("latin-1") for name, it in request.args.items()}
    return {name: it for name, it in (query | dict(sent)).items() if it not in (None, "")}
