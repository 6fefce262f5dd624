"""What a soak runs on: a Prosody, a host with its parlors, and a bookkeeper that outlives both."""

from collections import defaultdict
from contextlib import suppress

from twisted.internet import reactor, task

from frivolity.config.host import Embedded
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.store.tables import Store
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.rpc import Bare
from tests.wire.world import Prosody, World

CLEANUP_SECONDS = 3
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
    def __init__(self, home, mode):
        # Prosody lists only public rooms, and those on disk only if it keeps a list of them.
        self.server = Prosody(home / "server", "muc_room_default_public = true")
        lua = self.server.folder.config_file
        lua.write_text(lua.read_text().replace('storage = { persistent = "none" }', ""))
        self.world = World(self.server, home, mode)
        self.host = self.store = None

    async def open(self, games):
        self.server.start()
        self.bookkeeper = await self.world.player("bookkeeper", Bookkeeper)
        self.admin = await self.world.admin()
        parlors = [self.world.parlor(game, cleanup_timeout=CLEANUP_SECONDS) for game in games]
        self.parlors = {parlor["game"]: parlor["jid"] for parlor in parlors}
        path = self.world.write_config(
            parlors=parlors,
            bookkeeper=self.bookkeeper.jid,
            bot_processes=1,
            limits={"calls_per_second": 10_000, "tables_per_player": 10_000},
        )
        self.host = await self.world.spawn_host(path)
        self.store = Store.read_only(path.with_suffix(""))

    async def close(self):
        try:
            await self.world.close()
        finally:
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

    def complaints(self):
        """The errors in the host's log. Outages only warrant warnings."""
        lines = self.host.log.read_text().splitlines()
        return [f"the host logged: {x}" for x in lines if "#error]" in x or "#critical]" in x]

    async def _look_around(self):
        rooms = await self.admin.items_of(Embedded.MUC)
        found = [f"{room.jid}: the room is still on the server" for room in rooms]
        for game, parlor in self.parlors.items():
            found += [f"{room}: the table is still stored" for room in self.tables(game)]
            waiting = self.store.undelivered(jids.bare(parlor))
            found += [f"{game_id}: the record is still in the outbox" for game_id in waiting]
        return found
