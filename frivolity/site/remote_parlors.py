"""The parlors in `web.parlors`, which run on other hosts."""

from pathlib import Path

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from frivolity.config.parlor import ParlorSettings, Recommendation
from frivolity.game.ruleset import UnusableGame, installed_games, load_ruleset
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.pacing import Alarm
from frivolity.runtime.services import Service
from frivolity.site import game_files
from frivolity.site.answers import ask_parlor
from frivolity.xmpp.entity import Entity

POLL_SECONDS = 1

log = Logger()


class RemoteParlors(Service):
    """Each is polled by itself, so that a host that has frozen keeps no page waiting."""

    def __init__(self, settings: dict[str, ParlorSettings], client: Entity) -> None:
        self.settings = settings
        """By bare JID. Each one's `factories` are those of its latest offer."""
        self.offers: dict[str, Value] = {}
        self._client = client
        self._installed = installed_games() if self.settings else []
        self._alarms = {parlor: Alarm(client.network.clock) for parlor in self.settings}

    def startService(self) -> None:
        for parlor in self.settings:
            Deferred.fromCoroutine(self._poll(parlor))

    def stopService(self) -> None:
        while self._alarms:
            self._alarms.popitem()[1].cancel()

    def folder(self, offer: Value) -> Path | None:
        """Of the same ruleset, if it is installed here. Another host cannot name a module."""
        game, theirs = offer["game"], offer["ruleset"]
        try:
            ours = game in self._installed and load_ruleset(game)
        except UnusableGame:
            return None
        is_same = ours and (ours.uri, ours.game.version) == (theirs["uri"], theirs["version"])
        return game_files.folder_of(game) if is_same else None

    async def _poll(self, parlor: str, trouble: str = "") -> None:
        settings = self.settings[parlor]
        try:
            offer = await ask_parlor(self._client, settings.jid, "frivolity.get_lobby")
        except (Refusal, Fault) as error:
            self.offers.get(parlor, {})["online"] = False
            if self._client.link.is_up and trouble != str(error):
                trouble = str(error)
                log.warn("The site cannot list {jid}: {why}", jid=parlor, why=trouble)
        else:
            self.offers[parlor], trouble = offer, ""
            settings.factories = [Recommendation(jid) for jid in offer["factories"]]
        if alarm := self._alarms.get(parlor):
            alarm.set(POLL_SECONDS, lambda: Deferred.fromCoroutine(self._poll(parlor, trouble)))
