"""The admin calls on one table."""

from typing import TYPE_CHECKING

from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.service.admin import ago, since

if TYPE_CHECKING:
    from frivolity.parlor.referee import Referee


class RefereeAdmin:
    def __init__(self, referee: "Referee") -> None:
        self._referee = referee
        self._table = referee.table

    @rpc("admin.status")
    def status(self, caller: str) -> Value:
        referee, table = self._referee, self._table
        now = referee.network.clock.seconds()
        return {
            "agentstate": "closing"
            if table.closed
            else "running"
            if referee.is_ready
            else "joining",
            "state": table.state.value,
            "players": len(self.players(caller)),
            "bots": len(self.bots(caller)),
            **since(referee.facts.opened, now),
            "last_activity_at": ago(referee.last_call, now),
            "games_completed": table.games_completed,
            **({"held": table.hold} if table.hold else {}),
        }

    @rpc("admin.players")
    def players(self, caller: str) -> list[str]:
        return [player.jid for player in self._table.players.present()]

    @rpc("admin.bots")
    def bots(self, caller: str) -> list[str]:
        return [player.jid for player in self._table.players.present() if player.is_bot]

    @rpc("admin.seats")
    def seats(self, caller: str) -> Value:
        table = self._table
        return {
            "allseats": table.ruleset.seats,
            "reqseats": table.outline.required,
            "occupiedseats": table.in_order(table.players.occupied()),
            **({"gameseats": list(table.playing.history)} if table.playing else {}),
        }

    @rpc("admin.seat")
    def seat(self, caller: str, seat: str) -> Value:
        table = self._table
        if seat not in table.ruleset.seats:
            raise Fault(Code.ARGUMENT_VALUE, "there is no such seat")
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
        self._referee.room.say(text)
        return "announced"

    @rpc("admin.shutdown")
    def shutdown(self, caller: str) -> str:
        self._referee.close("An administrator has closed this table.")
        commits = self._referee.parlor.host.commits
        commits.commit()
        if not self._referee.table.closed:
            raise Fault(Code.INTERNAL, commits.problem)
        return "closing"
