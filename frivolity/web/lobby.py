"""The games and their open tables: one bounded view, made once for all who look at it."""

import json
from itertools import islice
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IReactorTime

from frivolity.parlor.parlor import Parlor
from frivolity.parlor.referee import Referee
from frivolity.protocol import jids
from frivolity.protocol.values import Value
from frivolity.runtime.pacing import Alarm
from frivolity.web.directory import Directory

if TYPE_CHECKING:
    from frivolity.web.tab import Tab

REFRESH_SECONDS = 1
TABLES_SHOWN = 12
TABLES_SEARCHED = 500
NAMES_SHOWN = 4


class Lobby:
    def __init__(self, directory: Directory, clock: IReactorTime) -> None:
        self.tabs: set[Tab] = set()
        self._directory = directory
        self._alarm = Alarm(clock)
        self._message = b""

    def enter(self, tab: "Tab") -> None:
        if not self._alarm.is_set:
            self._refresh()
        self.tabs.add(tab)
        tab.write(self._message)

    def leave(self, tab: "Tab") -> None:
        self.tabs.discard(tab)

    def stop(self) -> None:
        self._alarm.cancel()

    def summary(self, referee: Referee) -> Value:
        table = referee.table
        seated = table.players.seated()
        people = [player.jid for player in seated if not player.is_bot]
        return {
            "id": referee.facts.id,
            "parlor": referee.facts.parlor,
            "game": table.ruleset.name,
            "state": table.state.value,
            "people": [self._directory.name(jid) for jid in people[:NAMES_SHOWN]],
            "others": len(people[NAMES_SHOWN:]),
            "bots": len(seated) - len(people),
            "free": len(table.ruleset.seats) - len(table.players.occupied()),
        }

    def _tick(self) -> None:
        if self.tabs:
            self._refresh()

    def _refresh(self) -> None:
        self._alarm.set(REFRESH_SECONDS, self._tick)
        games = [self._game(each) for each in self._directory.parlors if each.settings.visible]
        message = json.dumps({"event": "lobby", "games": games}).encode()
        if message != self._message:
            self._message = message
            for tab in list(self.tabs):
                tab.write(message)

    def _game(self, parlor: Parlor) -> Value:
        described = self._directory.describe(parlor)
        newest = (
            referee
            for referee in islice(reversed(parlor.referees.values()), TABLES_SEARCHED)
            if referee.is_ready and referee.table.settings.show_table and _has_people(referee)
        )
        return {
            **{key: described[key] for key in ("name", "description", "has_bots", "icon")},
            "parlor": jids.bare(parlor.jid),
            "is_open": parlor.is_online and parlor.link.is_up,
            "tables": [self.summary(each) for each in islice(newest, TABLES_SHOWN)],
        }


def _has_people(referee: Referee) -> bool:
    return any(not player.is_bot for player in referee.table.players.present())
