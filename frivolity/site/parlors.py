"""The site's parlors and their tables, as calls tell of them. A browser can name no others."""

from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from twisted.internet.defer import Deferred, DeferredList

from frivolity.client.player import Player
from frivolity.client.questions import ask_for, ask_for_table
from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import UnusableGame, installed_games, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.listings import Offer, Rules, TableDetails
from frivolity.protocol.problems import Problem
from frivolity.protocol.table_spec import Created, TableSpec
from frivolity.protocol.values import Value
from frivolity.site import game_files
from frivolity.site.directory import Directory
from frivolity.xmpp.entity import Entity

T = TypeVar("T")

TABLES_KEPT = 1000
OPENING_PATIENCE = 120
PATIENCE_WITH_A_CHOICE = 10
"""For a new table, while another parlor could still be asked."""
MAY_BE_MADE = ("no_answer", "no_room_yet")
"""After these faults, to ask another parlor could give the same people two games."""


class Parlors:
    """A parlor that does not answer is known by its last answers."""

    def __init__(self, directory: Directory, client: Player) -> None:
        self.directory = directory
        self.client = client
        self._offers = directory.offers
        self._installed = installed_games() if directory.remote else []
        self._seen = directory.running_parlors()
        """Those that have been shut down too, since their tables are stored."""
        self._tables: dict[str, TableDetails] = {}
        self._rulesets: dict[str, Any] = {}

    def running(self) -> dict[str, ParlorSettings]:
        self._seen |= (found := self.directory.running_parlors())
        return found

    def settings(self, parlor: str) -> ParlorSettings:
        if not (settings := self.running().get(parlor)):
            raise Problem("game_not_offered")
        return settings

    def jid_of(self, parlor: str) -> str:
        return self._seen[parlor].jid

    def offers(self) -> dict[str, Offer]:
        """Those of the running parlors."""
        return {jid: self._offers[jid] for jid in self.running() if jid in self._offers}

    def last_offers(self) -> dict[str, Offer]:
        """Those of parlors that have been stopped too."""
        return dict(self._offers)

    def groups(self) -> list[dict[str, Offer]]:
        """The offers that are shown as one game. A remote one joins the first that is like it."""
        groups: list[dict[str, Offer]] = []
        first_of_kind: dict[object, dict[str, Offer]] = {}
        for parlor, offer in self.offers().items():
            kind = offer["ruleset"]["uri"], offer["visible"], frozenset(offer["terms"].items())
            if parlor in self.directory.remote and kind in first_of_kind:
                first_of_kind[kind][parlor] = offer
            else:
                groups.append({parlor: offer})
                first_of_kind.setdefault(kind, groups[-1])
        return groups

    def group_of(self, parlor: str) -> list[str]:
        return next((list(each) for each in self.groups() if parlor in each), [parlor])

    async def describe(self, parlor: str) -> dict[str, Value]:
        """A parlor that has not yet published its offer, or its new game, is asked."""
        settings, offer = self.settings(parlor), self._offers.get(parlor)
        if not offer or settings.game not in ("", offer["game"]):
            try:
                asked = await ask_for(self.client, Offer, settings.jid, "frivolity.get_lobby")
            except (Refusal, Fault):
                raise Problem("game_out_of_reach") from None
            self._offers[parlor] = offer = asked
        return self.description(parlor, offer)

    async def refresh(self) -> bool:
        """Ask those of this host's parlors that have yet to publish. Says whether all are known."""
        missing = self.running().keys() - self._offers.keys() - self.directory.remote.keys()
        for parlor in missing - self.directory.silent:
            with suppress(Problem):
                await self.describe(parlor)
        return missing <= self._offers.keys()

    def description(self, parlor: str, rules: Rules) -> dict[str, Value]:
        """All that a page needs to show the game of an offer or of a table."""
        game, is_remote = rules["game"], parlor in self.directory.remote
        return {
            **rules["ruleset"],
            **game_files.urls(game, self._folder_like(rules) if is_remote else self.folder(game)),
            "description": rules["description"],
            "has_bots": rules["has_bots"],
            "terms": rules["terms"],
            "max_timeout": rules["max_timeout"],
            "parlor": parlor,
        }

    def folder(self, game: str) -> Path | None:
        if game and any(each.game == game for each in (self._seen | self.running()).values()):
            return game_files.folder_of(game)
        offers = (each for each in self._offers.values() if each["game"] == game)
        return next(filter(None, map(self._folder_like, offers)), None)

    def folder_at(self, parlor: str) -> Path | None:
        offer = self._offers.get(parlor)
        return self.folder(offer["game"]) if offer else None

    def games(self) -> set[str]:
        """Those that are offered now or were, by the names under which they are installed."""
        return {each.game for each in self.running().values() if each.game} | {
            each["game"] for each in self._offers.values()
        }

    async def new_table(self, parlor: str, spec: TableSpec) -> str:
        """The id of a table at the least loaded parlor of the group that will make it."""

        def rank(parlor: str) -> tuple[bool, int]:
            offer = self._offers.get(parlor)
            return (not offer["online"], offer["load"]) if offer else (True, 0)

        ranked, refusals = sorted(self.group_of(parlor), key=rank), []
        question = "frivolity.create_table", msgspec.to_builtins(spec)
        for each in ranked:
            jid = self.settings(each).jid
            if offer := self._offers.get(each):
                offer["load"] += 1
            timeout = OPENING_PATIENCE if each == ranked[-1] else PATIENCE_WITH_A_CHOICE
            try:
                return (await ask_for(self.client, Created, jid, *question, timeout=timeout)).id
            except (Refusal, Fault) as error:
                refusals.append(error)
                if spec.seats and isinstance(error, Fault) and error.problem.code in MAY_BE_MADE:
                    raise
        raise refusals[0]

    async def table(self, asker: Entity, table_id: str, parlor: str = "") -> TableDetails | None:
        """Its summary, or `None` once it has closed. The calls count against the asker's limits."""
        last = self._tables.get(table_id)
        parlor = jids.bare(last["referee"]) if last else parlor
        candidates = self._seen | self.running()
        asked = [
            Deferred.fromCoroutine(ask_for_table(asker, each.jid, table_id))
            for jid, each in candidates.items()
            if parlor in ("", jid)
        ]
        outcome: Any = asked and await DeferredList(asked, True, consumeErrors=True)
        if isinstance(outcome, tuple):
            table: TableDetails = outcome[0]
            # Each session keeps its summary, most of which is the same for all of a game's tables.
            if self._rulesets.get(name := jids.bare(table["referee"])) == table["ruleset"]:
                table["ruleset"] = self._rulesets[name]
            self._rulesets[name] = table["ruleset"]
            self._tables[table_id] = table
            if len(self._tables) > TABLES_KEPT:
                del self._tables[next(iter(self._tables))]
            return table
        if all(getattr(error.value, "code", 0) == Code.ARGUMENT_VALUE for _, error in outcome):
            self._tables.pop(table_id, None)
            return None
        if not last:
            raise Problem("table_out_of_reach")
        return {**last, "is_mine": False}

    async def open(self, asker: Entity, table_id: str) -> TableDetails | None:
        """Like `table`, but a slow table is woken, and its `room` is one that can be entered."""
        if not ((table := await self.table(asker, table_id)) and table["slow"]):
            return table
        jid = self.jid_of(jids.bare(table["referee"]))
        try:
            room = await ask_for(asker, str, jid, "frivolity.open_table", table_id, timeout=30)
        except Fault as fault:
            if fault.code == Code.ARGUMENT_VALUE:
                return None
            raise Problem("table_out_of_reach") from None
        return {**table, "room": room}

    async def ask_each(
        self, asker: Entity, kind: type[T], method: str, *args: Value
    ) -> tuple[dict[str, T], bool]:
        """The answers of the running parlors, and whether every one has given one."""
        parlors = self.running()
        heard = {jid: it for jid, it in parlors.items() if jid not in self.directory.silent}
        asked = (ask_for(asker, kind, each.jid, method, *args) for each in heard.values())
        outcomes = await DeferredList(list(map(Deferred.fromCoroutine, asked)), consumeErrors=True)
        answers = {jid: value for jid, (is_ok, value) in zip(heard, outcomes, strict=True) if is_ok}
        return answers, len(answers) == len(parlors)

    def _folder_like(self, rules: Rules) -> Path | None:
        """Of the same ruleset, if it is installed here. Another host cannot name a module."""
        game, theirs = rules["game"], rules["ruleset"]
        try:
            ours = game in self._installed and load_ruleset(game)
        except UnusableGame:
            return None
        is_same = ours and (ours.uri, ours.game.version) == (theirs["uri"], theirs["version"])
        return game_files.folder_of(game) if is_same else None
