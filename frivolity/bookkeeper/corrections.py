"""What admins can correct: void a game, rebuild the ratings, anonymise a player."""

from frivolity.bookkeeper import ladders
from frivolity.bookkeeper.record import account_of
from frivolity.bookkeeper.watchers import Watchers
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.runtime import scheduling
from frivolity.store.records import Records

PAUSE_SECONDS = 0.005


class Corrections(Watchers):
    _has_rebuilt = False

    def startService(self) -> None:
        super().startService()
        peers, clock = self._store.peers, self.network.clock
        self._rebuilder = scheduling.Loop("rating rebuild", clock, self._rebuild_some, Fault)
        self._rebuild_soon = peers.everywhere("rating rebuild", self._rebuilder.wake)
        peers.on_move.append(self._rebuilder.wake)
        peers.when_leading(self._rebuilder).setServiceParent(self)

    async def status(self, caller: str) -> dict[str, Value]:
        building = await self.read(lambda records: records.ratings.ladders("building"))
        return {**await super().status(caller), "ladders_rebuilding": len(building)}

    @rpc("admin.void_game")
    async def void_game(self, caller: str, parlor: str, game_id: str) -> str:
        def void(records: Records) -> None:
            if not (found := records.find(account_of(parlor), game_id)):
                raise Fault.of("no_such_record")
            ladders.void(records, found)

        await self.write(void)
        self.tell_watchers()
        self._rebuild_soon()
        return "void"

    @rpc("admin.rebuild_ratings")
    async def rebuild_ratings(self, caller: str) -> str:
        def begin(records: Records) -> None:
            for ladder in records.ratings.ladders():
                ladders.begin_rebuild(records, ladder.ruleset, ladder.pace)

        await self.write(begin)
        self.tell_watchers()
        self._rebuild_soon()
        return "rebuilding"

    @rpc("admin.anonymise")
    async def anonymise(self, caller: str, player: str) -> str:
        def forget(records: Records) -> None:
            records.anonymise(account_of(player))

        await self.write(forget)
        self.tell_watchers()
        return "anonymous"

    async def _rebuild_some(self) -> float | None:
        return PAUSE_SECONDS if await self.write(ladders.rebuild_some) else None
