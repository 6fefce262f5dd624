"""Running the bots that a table has sent for."""

from collections.abc import Mapping

from frivolity.bots.player import BotPlayer
from frivolity.parlor.context import ParlorContext
from frivolity.store.tables import TableFacts
from frivolity.table.table import OwnBot
from frivolity.xmpp.entity import Entity


class TableBots(dict[str, BotPlayer]):
    """By JID. They are children of the referee's service."""

    __slots__ = ("_context", "_facts", "_referee")

    def __init__(self, referee: Entity, facts: TableFacts, context: ParlorContext) -> None:
        self._referee = referee
        self._facts = facts
        self._context = context

    def match(self, wanted: Mapping[str, OwnBot], may_start: bool) -> None:
        for jid in self.keys() - wanted.keys():
            bot = self.pop(jid)
            bot.visit.end()
            bot.disownServiceParent()
        for jid in [jid for jid in wanted if jid not in self and may_start]:
            self._start(jid, wanted[jid].uri)

    def _start(self, jid: str, uri: str) -> None:
        settings, facts = self._context.settings, self._facts
        self[jid] = BotPlayer(
            jid,
            self._referee.network,
            self._context.workers,
            game=facts.ruleset,
            uri=uri,
            room=facts.room,
            referee=facts.referee,
            owner=facts.creator,
            pause=settings.bot_pause,
            seconds=settings.limits.bot_seconds,
        )
        self[jid].setServiceParent(self._referee)
