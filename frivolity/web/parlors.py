"""The host's parlors and their tables, as calls tell of them. A browser can name no others."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from twisted.internet.defer import Deferred, DeferredList, gatherResults

from frivolity.club.errors import Denied
from frivolity.config.basics import Account
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.values import INTS, Value
from frivolity.web import files
from frivolity.xmpp.entity import Entity

PATIENCE = 5
TABLES_KEPT = 1000


class Parlors:
    """A parlor that does not answer is known by its last answers."""

    def __init__(self, accounts: Mapping[str, Account], client: Entity) -> None:
        self._accounts = accounts
        self._client = client
        self._seen: dict[str, ParlorSettings] = {}
        """Those that have been shut down too, since their tables are stored."""
        self._offers: dict[str, Value] = {}
        self._tables: dict[str, Value] = {}
        self.running()

    def running(self) -> dict[str, ParlorSettings]:
        found = {jid: it for jid, it in self._accounts.items() if isinstance(it, ParlorSettings)}
        self._seen |= found
        return found

    def settings(self, parlor: str) -> ParlorSettings:
        if not (settings := self.running().get(parlor)):
            raise Denied("That game is not offered here.")
        return settings

    def jid_of(self, parlor: str) -> str:
        return self._seen[parlor].jid

    def offers(self) -> dict[str, Value]:
        """The latest answers to `frivolity.get_lobby`."""
        return {jid: self._offers[jid] for jid in self.running() if jid in self._offers}

    async def refresh(self) -> bool:
        """Ask every parlor for its offer. Says whether all have answered."""
        asked = [Deferred.fromCoroutine(self._ask_offer(each)) for each in self.running()]
        answered: list[bool] = await gatherResults(asked)
        return all(answered)

    async def describe(self, parlor: str) -> dict[str, Value]:
        if self.settings(parlor).game != self._offers.get(parlor, {}).get("game"):
            await self._ask_offer(parlor)
        if parlor not in self._offers:
            raise Denied("That game is out of reach for now.", is_passing=True)
        return self.description(parlor, self._offers[parlor])

    def description(self, parlor: str, answer: Value) -> dict[str, Value]:
        """All that a page needs to show the game of an offer or of a table."""
        settings, ruleset = self._seen[parlor], answer["ruleset"]
        return {
            **ruleset,
            **files.game_files(answer["game"], self.folder(answer["game"])),
            "parlor": parlor,
            "description": settings.description or ruleset["description"],
            "has_bots": answer["has_bots"],
            "terms": settings.terms.parse().dump(),
            "max_timeout": settings.max_timeout,
        }

    def folder(self, game: str) -> Path | None:
        is_offered = any(each.game == game for each in (self._seen | self.running()).values())
        return files.game_folder(game) if is_offered else None

    async def table(self, asker: Entity, table_id: str, parlor: str = "") -> Value:
        """Its summary, or `None` once it has closed. The calls count against the asker's limits."""
        last = self._tables.get(table_id)
        parlor = jids.bare(last["referee"]) if last else parlor
        candidates = self._seen | self.running()
        asked = [
            Deferred.fromCoroutine(
                asker.ask(each.jid, "frivolity.get_table", table_id, timeout=PATIENCE)
            )
            for jid, each in candidates.items()
            if parlor in ("", jid)
        ]
        outcome: Value = asked and await DeferredList(asked, True, consumeErrors=True)
        if isinstance(outcome, tuple):
            self._tables[table_id] = outcome[0]
            if len(self._tables) > TABLES_KEPT:
                del self._tables[next(iter(self._tables))]
            return outcome[0]
        if all(getattr(error.value, "code", 0) == Code.ARGUMENT_VALUE for _, error in outcome):
            self._tables.pop(table_id, None)
            return None
        if not last:
            raise Denied("This table is out of reach for now.", is_passing=True)
        return last | {"is_mine": False}

    async def open(self, asker: Entity, table_id: str, parlor: str = "") -> Value:
        """Like `table`, but a slow table is woken, and its `room` is one that can be entered."""
        if not ((table := await self.table(asker, table_id, parlor)) and table["slow"]):
            return table
        jid = self.jid_of(jids.bare(table["referee"]))
        try:
            return table | {"room": await asker.ask(jid, "frivolity.open_table", table_id)}
        except Fault as fault:
            if fault.code == Code.ARGUMENT_VALUE:
                return None
            raise Denied("This table is out of reach for now.", is_passing=True) from None

    async def ask_each(self, asker: Entity, method: str, *args: Value) -> dict[str, Value]:
        """The answers of the running parlors that give one."""
        parlors = self.running()
        asked = (asker.ask(each.jid, method, *args, timeout=PATIENCE) for each in parlors.values())
        answers = await DeferredList(list(map(Deferred.fromCoroutine, asked)), consumeErrors=True)
        return {jid: value for jid, (is_ok, value) in zip(parlors, answers, strict=True) if is_ok}

    async def is_open(self, asker: Entity, table_id: str, parlor: str) -> bool:
        """True unless its parlor says otherwise."""
        with suppress(Denied):
            return bool(await self.table(asker, table_id, parlor))
        return True

    async def _ask_offer(self, parlor: str) -> bool:
        try:
            jid = self.jid_of(parlor)
            offer = await self._client.ask(jid, "frivolity.get_lobby", timeout=PATIENCE)
        except (Refusal, Fault):
            self._offers.get(parlor, {})["online"] = False
            return False
        self._offers[parlor] = offer
        return True


async def ask_for_record(asker: Entity, parlor_jid: str, game_id: str) -> Value:
    """Of a game that the asker may replay. Raises `Fault`."""
    question = "frivolity.get_replay", game_id, "", INTS[-1]
    return (await asker.ask(parlor_jid, *question, timeout=PATIENCE))["record"]
