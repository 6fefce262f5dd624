"""A stay at a table that follows the table's numbered view, in place of Volity's calls."""

from collections.abc import Awaitable, Mapping, Sequence

import msgspec

from frivolity.client.player import Player
from frivolity.client.visit import Stay
from frivolity.protocol.errors import Refusal
from frivolity.protocol.values import Value
from frivolity.protocol.views import TableView, ViewChange
from frivolity.xmpp.entity import CALL_TIMEOUT

MOST_PARTS = 200


class Following(Stay):
    def __init__(
        self, player: Player, room: str, nick: str, referee: str, sentences: Mapping[str, str]
    ) -> None:
        """`sentences` are the ruleset's, for its refusals."""
        super().__init__(player, room, nick, referee)
        self.view: TableView | None = None
        self._sentences = sentences
        self._parts: list[str] = []

    @property
    def seat(self) -> str | None:
        return self.view.seat if self.view else None

    @property
    def is_reachable(self) -> bool:
        return self.is_current and self.referee in self.room.occupants

    def begin(self) -> None:
        self.player.network.local.watchers[self.referee, self.player.jid] = self.show
        super().begin()

    def ended(self) -> None:
        self.is_current = False
        del self.player.network.local.watchers[self.referee, self.player.jid]

    def show(self, change: ViewChange) -> None:
        """A hook, which is given each change as it arrives."""

    def take(self, change: ViewChange) -> TableView | None:
        """The view after a change. None if it must wait for a whole one."""
        if change.is_whole:
            self.view = msgspec.convert(change.members, TableView)
            self.is_current = True
            self.state_is_coming()
        elif self.view and self.is_current:
            self.view = self.view.changed(change.members)
        else:
            return None
        return self.view

    async def move(self, after: int, move: list[Value]) -> None:
        """A referee of this host is called without the link."""
        if call := self.player.network.local.referees.get(self.referee):
            await self._with_sentences(call(self.player.jid, "frivolity.move", [after, move]))
        else:
            await self.ask("frivolity.move", after, move)

    async def ask_for_state(self) -> None:
        await self.ask("frivolity.watch")

    def receive(self, method: str, args: Sequence[Value]) -> None:
        """From another host, a change comes as JSON, in parts."""
        match method, args:
            case "frivolity.view", [str(part), int(index), int(count)] if count <= MOST_PARTS:
                self._parts = [*self._parts[: min(index, count)], part]
                if len(self._parts) == count == index + 1:
                    text, self._parts = "".join(self._parts), []
                    self.show(msgspec.json.decode(text, type=ViewChange))

    async def ask(self, method: str, *args: Value, timeout: float = CALL_TIMEOUT) -> Value:
        return await self._with_sentences(super().ask(method, *args, timeout=timeout))

    async def _with_sentences(self, answer: Awaitable[Value]) -> Value:
        try:
            return await answer
        except Refusal as refusal:
            refusal.sentences = self._sentences
            raise
