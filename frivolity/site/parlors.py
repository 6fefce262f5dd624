"""The site's parlors and their tables, as calls tell of them. A browser can name no others."""

from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from twisted.internet.defer import Deferred, DeferredList, gatherResults

from frivolity.client.player import Player
from frivolity.config.basics import Account
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.problems import Problem
from frivolity.protocol.values import INTS, Value
from frivolity.site import game_files
from frivolity.site.answers import ask_parlor
from frivolity.site.remote_parlors import RemoteParlors
from frivolity.xmpp.entity import Entity

TABLES_KEPT = 1000
OPENING_PATIENCE = 120
PATIENCE_WITH_A_CHOICE = 10
"""For a new table, while another parlor could still be asked."""


class Parlors:
    """A parlor that does not answer is known by its last answers."""

    def __init__(
        self, accounts: Mapping[str, Account], remote: RemoteParlors, client: Player
    ) -> None:
        self._accounts = accounts
        self._remote = remote
        self.client = client
        self._seen: dict[str, ParlorSettings] = {}
        """Those that have been shut down too, since their tables are stored."""
        self._own_offers: dict[str, Value] = {}
        self._offers = ChainMap(self._own_offers, remote.offers)
        self._tables: dict[str, Value] = {}
        self.running()

    def running(self) -> dict[str, ParlorSettings]:
        """This host's, and then the others'."""
        found = self._own() | self._remote.settings
        self._seen |= found
        return found

    def settings(self, parlor: str) -> ParlorSettings:
        if not (settings := self.running().get(parlor)):
            raise Problem("game_not_offered")
        return settings

    def jid_of(self, parlor: str) -> str:
        return self._seen[parlor].jid

    def offers(self) -> dict[str, Value]:
        """The latest answers to `frivolity.get_lobby`."""
        return {jid: self._offers[jid] for jid in self.running() if jid in self._offers}

    def groups(self) -> list[dict[str, Value]]:
        """The offers that are shown as one game. A remote one joins the first that is like it."""
        groups: list[dict[str, Value]] = []
        first_of_kind: dict[object, dict[str, Value]] = {}
        for parlor, offer in self.offers().items():
            kind = offer["ruleset"]["uri"], offer["visible"], frozenset(offer["terms"].items())
            if parlor in self._remote.settings and kind in first_of_kind:
                first_of_kind[kind][parlor] = offer
            else:
                groups.append({parlor: offer})
                first_of_kind.setdefault(kind, groups[-1])
        return groups

    def group_of(self, parlor: str) -> list[str]:
        return next((list(each) for each in self.groups() if parlor in each), [parlor])

    async def refresh(self) -> bool:
        """Ask each of this host's parlors for its offer. Says whether all have answered."""
        asked = [Deferred.fromCoroutine(self._ask_offer(each)) for each in self._own()]
        answered: list[bool] = await gatherResults(asked)
        return all(answered)

    async def describe(self, parlor: str) -> dict[str, Value]:
        game = self.settings(parlor).game
        if parlor in self._own() and game != self._offers.get(parlor, {}).get("game"):
            await self._ask_offer(parlor)
        if parlor not in self._offers:
            raise Problem("game_out_of_reach")
        return self.description(parlor, self._offers[parlor])

    def description(self, parlor: str, answer: Value) -> dict[str, Value]:
        """All that a page needs to show the game of an offer or of a table."""
        game, is_remote = answer["game"], parlor in self._remote.settings
        return {
            **answer["ruleset"],
            **game_files.urls(
                game, self._remote.folder(answer) if is_remote else self.folder(game)
            ),
            **{key: answer[key] for key in ("description", "has_bots", "terms", "max_timeout")},
            "parlor": parlor,
        }

    def folder(self, game: str) -> Path | None:
        if game and any(each.game == game for each in (self._seen | self.running()).values()):
            return game_files.folder_of(game)
        offers = (each for each in self._remote.offers.values() if each["game"] == game)
        return next(filter(None, map(self._remote.folder, offers)), None)

    async def new_table(self, asker: Entity, parlor: str) -> tuple[str, str]:
        """The table's id, and which parlor of the group has it: the least loaded that will."""

        def rank(parlor: str) -> tuple[bool, int]:
            offer = self._offers.get(parlor)
            return (not offer["online"], offer["load"]) if offer else (True, 0)

        async def open_at(parlor: str, timeout: float) -> tuple[str, str]:
            jid = self.settings(parlor).jid
            if offer := self._offers.get(parlor):
                offer["load"] += 1
            room = await ask_parlor(asker, jid, "volity.new_table", timeout=timeout)
            return jids.local(room), parlor

        *preferred, last = sorted(self.group_of(parlor), key=rank)
        refusals = []
        for each in preferred:
            try:
                return await open_at(each, PATIENCE_WITH_A_CHOICE)
            except (Refusal, Fault) as error:
                refusals.append(error)
        try:
            return await open_at(last, OPENING_PATIENCE)
        except (Refusal, Fault) as error:
            raise [*refusals, error][0] from None

    async def table(self, asker: Entity, table_id: str, parlor: str = "") -> Value:
        """Its summary, or `None` once it has closed. The calls count against the asker's limits."""
        last = self._tables.get(table_id)
        parlor = jids.bare(last["referee"]) if last else parlor
        candidates = self._seen | self.running()
        asked = [
            Deferred.fromCoroutine(_ask_for_table(asker, each.jid, table_id))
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
            raise Problem("table_out_of_reach")
        return last | {"is_mine": False}

    async def open(self, asker: Entity, table_id: str, parlor: str = "") -> Value:
        """Like `table`, but a slow table is woken, and its `room` is one that can be entered."""
        parlor = parlor if parlor and self.group_of(parlor) == [parlor] else ""
        if not ((table := await self.table(asker, table_id, parlor)) and table["slow"]):
            return table
        jid = self.jid_of(jids.bare(table["referee"]))
        try:
            room = await ask_parlor(asker, jid, "frivolity.open_table", table_id, timeout=30)
        except Fault as fault:
            if fault.code == Code.ARGUMENT_VALUE:
                return None
            raise Problem("table_out_of_reach") from None
        return table | {"room": room}

    async def ask_each(self, asker: Entity, method: str, *args: Value) -> dict[str, Value]:
        """The answers of the running parlors that give one."""
        parlors = self.running()
        asked = (ask_parlor(asker, each.jid, method, *args) for each in parlors.values())
        answers = await DeferredList(list(map(Deferred.fromCoroutine, asked)), consumeErrors=True)
        return {jid: value for jid, (is_ok, value) in zip(parlors, answers, strict=True) if is_ok}

    async def is_open(self, asker: Entity, table_id: str, parlor: str) -> bool:
        """True unless its parlor says otherwise."""
        with suppress(Problem):
            return bool(await self.table(asker, table_id, parlor))
        return True

    def _own(self) -> dict[str, ParlorSettings]:
        return {jid: it for jid, it in self._accounts.items() if isinstance(it, ParlorSettings)}

    async def _ask_offer(self, parlor: str) -> bool:
        try:
            offer = await ask_parlor(self.client, self._own()[parlor].jid, "frivolity.get_lobby")
        except (Refusal, Fault):
            self._own_offers.get(parlor, {})["online"] = False
            return False
        self._own_offers[parlor] = offer
        return True


async def _ask_for_table(asker: Entity, parlor_jid: str, table_id: str) -> Value:
    table = await ask_parlor(asker, parlor_jid, "frivolity.get_table", table_id)
    is_its_own = table["referee"] == f"{jids.bare(parlor_jid)}/{table_id}"
    if not (is_its_own and table["id"] == table_id and jids.is_valid(table["room"])):
        raise Fault(Code.INTERNAL, f"{parlor_jid} told of another table than was asked for")
    return table


async def ask_for_record(asker: Entity, parlor_jid: str, game_id: str) -> Value:
    """Of a game that the asker may replay. Raises `Fault`."""
    question = "frivolity.get_replay", game_id, "", INTS[-1]
    return (await ask_parlor(asker, parlor_jid, *question))["record"]
