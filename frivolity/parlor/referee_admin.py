"""The admin calls on one table."""

from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.phases import Phase
from frivolity.parlor.runner import Runner
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import date
from frivolity.service.admin import ago, since
from frivolity.table import events
from frivolity.xmpp.room import Room


@dataclass
class RefereeAdmin:
    runner: Runner
    room: Room
    commits: CommitBatcher
    clock: IReactorTime
    phase: Phase
    opened: float
    last_call: float | None

    @rpc("admin.status")
    def status(self, caller: str) -> Value:
        table, now = self.runner.table, self.clock.seconds()
        state = "running" if self.phase is Phase.RUNNING else "joining"
        return {
            "agentstate": "closing" if table.closed else state,
            "state": table.state.value,
            "players": len(self.players(caller)),
            "bots": len(self.bots(caller)),
            **since(self.opened + now - date(self.clock), self.clock),
            "last_activity_at": ago(self.last_call, now),
            "games_completed": table.games_completed,
            **({"held": table.hold} if table.hold else {}),
        }

    @rpc("admin.players")
    def players(self, caller: str) -> list[str]:
        return [player.jid for player in self.runner.table.players.present()]

    @rpc("admin.bots")
    def bots(self, caller: str) -> list[str]:
        return [player.jid for player in self.runner.table.players.present() if player.is_bot]

    @rpc("admin.seats")
    def seats(self, caller: str) -> Value:
        table = self.runner.table
        return {
            "allseats": table.ruleset.seats,
            "reqseats": table.outline.required,
            "occupiedseats": table.in_order(table.players.occupied()),
            **({"gameseats": list(table.playing.history)} if table.playing else {}),
        }

    @rpc("admin.seat")
    def seat(self, caller: str, seat: str) -> Value:
        table = self.runner.table
        if seat not in table.ruleset.seats:
            raise Fault.of("no_such_seat")
        history = table.playing.history if table.playing else {}
        return {
            "id": seat,
            "required": seat in table.outline.required,
            "ingame": seat in history,
            "eliminated": seat in table.eliminated,
            "players": [player.jid for player in table.players.seated() if player.seat == seat],
            "history": history.get(seat, []),
        }

    @rpc("admin.announce")
    def announce(self, caller: str, text: str) -> str:
        self.room.say(text)
        return "announced"

    @rpc("admin.shutdown")
    async def shutdown(self, caller: str) -> str:
        self.runner.happen(events.Closed("admin"))
        await self.commits.flush(self.runner)
        if not self.runner.table.closed:
            error = self.commits.problem
            raise Fault.of("store_failed", error=error) if error else Fault.of("not_stored")
        return "closing"
