"""The API: the door to the site's operations for a program with a token. It reads no cookie."""

# mypy: allow-untyped-calls

import re
from collections import defaultdict
from functools import cached_property, partial
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.web.resource import Resource

from frivolity.config.web import WebSettings
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import encode, json_of
from frivolity.runtime.scheduling import TurnLimit
from frivolity.site.connections import Connection
from frivolity.site.programs import Program
from frivolity.site.site import Site
from frivolity.web import openapi, origins
from frivolity.web.responses import header, refuse, respond_later, words_for
from frivolity.web.routes import Route, routes
from frivolity.web.streams import Stream

SURE_REQUESTS_PER_SECOND = 50
"""Of each operation, however long the reactor's turns are."""
_NUMBER = re.compile(r"-?[0-9]{1,18}")


class NoRoute(Resource):
    """For `/api`, which has nothing but its children."""

    def getChild(self, path: bytes, request: Any) -> Resource:
        return self

    def render(self, request: Any) -> bytes:
        return refuse(request, Problem("no_such_route"))


class Api(Resource):
    """For `/api/v1`."""

    isLeaf = True

    def __init__(self, site: Site, settings: WebSettings, clock: IReactorTime) -> None:
        super().__init__()
        self._site = site
        self._settings = settings
        self._clock = clock
        self._turns = TurnLimit(clock, 1, SURE_REQUESTS_PER_SECOND)
        """By operation. A move takes several turns of the reactor, so those must stay short."""
        self._routes = routes(site.operations.by_name)
        self._by_path: dict[tuple[str, ...], dict[str, Route]] = defaultdict(dict)
        for route in self._routes:
            self._by_path[tuple(route.path.split("/")[1:])][route.method] = route

    def render(self, request: Any) -> int:
        return respond_later(request, self._respond(request))

    @cached_property
    def _description(self) -> bytes:
        operations, name = self._site.operations.by_name, self._settings.club.name
        return encode(openapi.describe(self._routes, operations, name))

    async def _respond(self, request: Any) -> bytes:
        request.setHeader("Content-Type", "application/json")
        request.setHeader("Cache-Control", "no-store")
        parts = [each.decode(errors="replace") for each in request.postpath]
        if parts == ["openapi.json"]:
            _require_method(request, ["GET"])
            return self._description
        methods, in_path = self._find(parts)
        route = methods[_require_method(request, list(methods))]
        hung_up = request.notifyFinish().addErrback(lambda _: None)
        if route.operation != "move":
            its_turn: Deferred[None] = Deferred()
            self._turns.run(route.operation, partial(its_turn.callback, None))
            await its_turn
        program, network = await identify(self._site, self._settings, request)
        if hung_up.called:
            return b""
        fields = _fields(request) | in_path
        if route.is_stream:
            return await self._stream(request, route, program, network, fields)
        connection = program.connection if route.path.startswith("/ops/") else None
        call, words = self._site.call_as, words_for(request)
        return encode(await call(program, network, route.operation, fields, connection, words))

    async def _stream(
        self, request: Any, route: Route, program: Program, network: str, fields: dict[str, Any]
    ) -> bytes:
        programs = self._site.programs
        stream = Stream(request, self._clock, lambda: programs.close_stream(connection))
        connection = Connection(stream.write, stream.close, words=words_for(request))
        programs.open_stream(program, connection)
        await self._site.call_as(program, network, route.operation, fields, connection)
        if stream.finished.called:
            programs.close_stream(connection)
        stream.begin()
        await stream.finished
        return b""

    def _find(self, parts: list[str]) -> tuple[dict[str, Route], dict[str, str]]:
        """The routes at a path, by method, and the fields that it gives."""
        for pattern, methods in self._by_path.items():
            pairs = list(zip(pattern, parts, strict=False))
            if len(pattern) == len(parts) and all(a == b or (b and "{" in a) for a, b in pairs):
                return methods, {a.strip("{}"): b for a, b in pairs if "{" in a}
        raise Problem("no_such_route")


async def identify(site: Site, settings: WebSettings, request: Any) -> tuple[Program, str]:
    """By the request's token. The second value is its network."""
    peer, forwarded = request.getClientAddress().host, header(request, "X-Forwarded-For")
    network = origins.address(settings, peer, forwarded)
    scheme, _, secret = header(request, "Authorization").partition(" ")
    secret = secret.strip() if scheme.lower() == "bearer" else ""
    request.setHeader("WWW-Authenticate", "Bearer")
    program = await site.programs.identify(secret, network)
    request.responseHeaders.removeHeader("WWW-Authenticate")
    return program, network


def _require_method(request: Any, allowed: list[str]) -> str:
    if (method := request.method.decode("latin-1")) not in allowed:
        request.setHeader("Allow", ", ".join(allowed))
        raise Problem("wrong_method", {"methods": allowed})
    return str(method)


def _fields(request: Any) -> dict[str, Any]:
    """A `GET` has them in its query, where they are whole numbers or text."""
    if request.method == b"GET":
        query = {k.decode("latin-1"): v[-1].decode("latin-1") for k, v in request.args.items()}
        return {key: int(it) if _NUMBER.fullmatch(it) else it for key, it in query.items()}
    body = request.content.read()
    if not isinstance(fields := json_of(body) if body else {}, dict):
        raise Problem("invalid_request", {"why": "Expected `object`"})
    return fields
