"""What a soak runs on: a Prosody, a host with its parlors, and a bookkeeper that outlives both.

On PostgreSQL there is a second host too.
"""

from collections import defaultdict
from contextlib import ExitStack, suppress

from twisted.internet import reactor, task, threads

from frivolity.config.host import Embedded
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.store.postgres.schema import open_beside_host
from frivolity.store.tables import Store
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.rpc import Bare
from tests.postgres.server import Postgres
from tests.wire.world import HostProcess, Prosody, World

CLEANUP_SECONDS = 3
SLOW = {"terms": {"per_move": 86400}, "sleep_after": 0.3}
REFUSING = "Moves are being refused: PostgreSQL"
PATIENCE = 120
"""Longer than any back-off, and shorter than the time after which a table gives a player up."""


def sleep(seconds):
    return task.deferLater(reactor, seconds)


class Bookkeeper(Entity):
    role = "bookkeeper"

    def __init__(self, jid, network):
        super().__init__(jid, network)
        self.records = defaultdict(list)

    @rpc("volity.prepare_game")
    def prepare_game(self, caller: str, referee: str, is_new: bool, players: list[str]):
        return Bare(True)

    @rpc("volity.record_game")
    def record_game(self, caller: str, record: dict):
        self.records[record["game_id"]].append(record)
        return Bare(True)


class Site:
    def __init__(self, home, mode, store="sqlite"):
        # Prosody lists only public rooms, and those on disk only if it keeps a list of them.
        self.server = Prosody(home / "server", "muc_room_default_public = true")
        lua = self.server.folder.config_file
        lua.write_text(lua.read_text().replace('storage = { persistent = "none" }', ""))
        self.world = World(self.server, home, mode)
        self.postgres = self.store = None
        self.is_store_away = False
        self._hosts = []
        self._has_postgres = store == "postgres"
        self._stack = ExitStack()

    @property
    def host(self):
        return self._hosts[0]

    @property
    def second_host(self):
        return self._hosts[1]

    async def open(self, games):
        parlors = [self.world.parlor(game, cleanup_timeout=CLEANUP_SECONDS) for game in games]
        self.parlors = {parlor["game"]: parlor["jid"] for parlor in parlors}
        parlors.append(self.world.parlor("tictactoe", cleanup_timeout=CLEANUP_SECONDS, **SLOW))
        self.parlors["slow"] = parlors[-1]["jid"]
        self.server.lift_limits(self.parlors.values())
        self.server.start()
        self.bookkeeper = await self.world.player("bookkeeper", Bookkeeper)
        self.admin = await self.world.admin()
        if self._has_postgres:
            self.postgres = self._stack.enter_context(Postgres())
        for name in ("host", "second_host") if self.postgres else ("host",):
            path = self.world.write_config(
                name,
                parlors=parlors,
                bookkeeper=self.bookkeeper.jid,
                bot_processes=1,
                limits={"calls_per_second": 10_000, "tables_per_player": 10_000},
                database=self.postgres and {"url": self.postgres.url()},
            )
            self._hosts.append(host := HostProcess(path))
            self._stack.callback(host.kill)
            await self.world.start(host)
        await self.open_store()

    async def open_store(self):
        """Reading it blocks, so nobody may while it `is_store_away`."""
        if self.store:
            self.store.close()
        if self.postgres:
            await threads.deferToThread(self.postgres.wait)
            self.store = Store(open_beside_host(self.postgres.url(), writable=False))
        else:
            self.store = Store.read_only(self.world.home / "host")
        self.is_store_away = False

    async def close(self):
        try:
            await self.world.close()
        finally:
            self._stack.close()
            self.server.kill()
        if self.store:
            self.store.close()

    def tables(self, game):
        """The rooms of a parlor's stored tables."""
        return [
            f"{each}@{Embedded.MUC}"
            for each in self.store.awake_tables(jids.bare(self.parlors[game]))
        ]

    async def leftovers(self, patience=PATIENCE):
        """What is still there after everyone has left and the host has had time to tidy up."""
        deadline = reactor.seconds() + patience
        found = ["the server does not list its rooms"]
        while True:
            with suppress(Fault):
                found = await self._look_around()
            if not found or reactor.seconds() >= deadline:
                return found
            await sleep(0.25)

    def joinings(self):
        return sum(host.log.read_text().count("is now serving") for host in self._hosts)

    def complaints(self):
        """The errors in the host's log. Outages only warrant warnings, unless moves are refused."""
        lines = [line for host in self._hosts for line in host.log.read_text().splitlines()]
        lines = [line for line in lines if not (self.postgres and REFUSING in line)]
        return [f"the host logged: {x}" for x in lines if "#error]" in x or "#critical]" in x]

    async def _look_around(self):
        rooms = await self.admin.items_of(Embedded.MUC)
        found = [f"{room.jid}: the room is still on the server" for room in rooms]
        for game, parlor in self.parlors.items():
            found += [f"{room}: the table is still stored" for room in self.tables(game)]
            waiting = self.store.undelivered(jids.bare(parlor))
            found += [f"{game_id}: the record is still in the outbox" for game_id in waiting]
        return found
