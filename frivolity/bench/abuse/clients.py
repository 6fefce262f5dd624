"""The accounts, tables and waiting that the ordinary game and the misuses share."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, TypeVar

from twisted.internet import task
from twisted.internet.defer import Deferred

from frivolity.client.player import Player
from frivolity.client.visit import Visit
from frivolity.config.basics import Account
from frivolity.config.host import Config, Embedded
from frivolity.host.embedded.folder import ServerFolder
from frivolity.host.networks import Networks
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value
from frivolity.xmpp.errors import Unreachable

PATIENCE = 60
POLL_SECONDS = 0.05

V = TypeVar("V", bound=Visit)


class Seat(Visit):
    """Says when the referee has announced a move."""

    moved: Deferred[None] | None = None

    def heard(self, method: str, args: Sequence[Value]) -> None:
        if method == "game.turn" and self.moved:
            moved, self.moved = self.moved, None
            moved.callback(None)


class Clients:
    """Each player has an account and a connection of its own, and is no admin."""

    def __init__(self, reactor: Any, config: Config) -> None:
        self.reactor = reactor
        self.config = config
        self.parlors = {each.game: each.jid for each in config.parlors}
        self._networks = Networks(config, reactor)
        self._folder = ServerFolder(config.state_dir)
        self._players: list[Player] = []

    async def log_in(self) -> Player:
        jid = f"player{len(self._players)}@{Embedded.DOMAIN}/bench"
        self._folder.set_password(jids.local(jid), self._folder.secret_for(jids.bare(jid)))
        player = Player(jid, self._networks.of(Account(jid, server="embedded")))
        self._players.append(player)
        player.startService()
        await self.until(lambda: player.link.is_up)
        return player

    async def close(self) -> None:
        for player in self._players:
            await player.stopService()

    async def new_table(self, player: Player, game: str) -> str:
        return str(await self.insist(player, self.parlors[game], "volity.new_table"))

    async def join(self, visit: V, seat: str = "") -> V:
        visit.begin()
        await self.until(lambda: visit.is_current)
        if seat:
            await self.insist(visit.player, visit.referee, "volity.sit", visit.player.jid, seat)
        return visit

    async def start_chess(self, white: Player, black: Player) -> list[Seat]:
        room = await self.new_table(white, "chess")
        seats = [
            await self.join(Seat(player, room, seat), seat)
            for player, seat in ((white, "white"), (black, "black"))
        ]
        for each in seats:
            await each.ask("volity.ready")
        await self.until(lambda: all(each.state in IN_PLAY for each in seats))
        return seats

    async def insist(self, player: Player, to: str, method: str, *args: Value) -> Value:
        """Make a call, and again for as long as a limit refuses it."""
        deadline = perf_counter() + PATIENCE
        while True:
            try:
                return await player.ask(to, method, *args)
            except Fault as fault:
                if not fault.is_limit or perf_counter() > deadline:
                    raise
            await self.pause(POLL_SECONDS)

    async def until(self, condition: Callable[[], object]) -> None:
        deadline = perf_counter() + PATIENCE
        while not condition():
            if perf_counter() > deadline:
                raise Unreachable(f"the host did not get there in {PATIENCE} s")
            await self.pause(POLL_SECONDS)

    async def pause(self, seconds: float) -> None:
        await task.deferLater(self.reactor, seconds)
