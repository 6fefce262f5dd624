"""The calls by which players find a parlor's tables, and their way back to their own."""

import json
from collections import defaultdict
from itertools import chain, islice, zip_longest
from typing import Any

import msgspec
from twisted.internet.defer import Deferred, DeferredList

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import Ruleset, load_ruleset
from frivolity.parlor import listing
from frivolity.parlor.chat import stored_lines
from frivolity.parlor.context import ParlorContext
from frivolity.parlor.other_hosts import MOST_REFEREES, OpenTables, OtherHosts, places_taken
from frivolity.parlor.referee import Referee
from frivolity.parlor.referees import Referees
from frivolity.parlor.replays import brief
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault, over_limit
from frivolity.protocol.listings import AccountGames, UnseenResult
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import date
from frivolity.service import descriptors
from frivolity.store.records import players_in
from frivolity.store.seats import SeatRow
from frivolity.store.tables import Store
from frivolity.table import events, turns

TABLES_SHOWN = 12
TABLES_SEARCHED = 500
RESULTS_SHOWN = 20
CHALLENGES_SHOWN = 20
GAMES_AT_ONCE = 100

LiveSeats = dict[str, tuple[SeatRow | None, bool]]
"""By the id of each live table: an account's row there, and whether its seat is marked absent."""


class Lookup:
    def __init__(self, tables: Referees, context: ParlorContext) -> None:
        self._tables = tables
        self._context = context
        self._store = context.commits.store
        self._parlor = parlor = jids.bare(context.settings.jid)
        self._peers = peers = self._store.peers
        self._send_on_holiday = peers.at_holder(f"holiday at {parlor}", self._tell_of_holiday)
        self._live_seats_in = peers.at_holder(f"live seats at {parlor}", self._live_seats)
        self.other_hosts = OtherHosts(context, tables, self._own_open_tables)

    async def open_tables(self, account: str) -> list[Value]:
        """The newest that are listed and have people, and then slow ones that seek players."""
        lists = [self._in_use(), *(each.shown for each in self.other_hosts.open_tables)]
        awake = islice(filter(None, chain(*zip_longest(*lists))), TABLES_SHOWN)
        shown = [summary | {"is_mine": account in holders} for summary, holders in awake]
        ruleset = self._context.settings.game

        def seeking(store: Store) -> list[Value]:
            return [
                listing.summary_asleep(each, store.seats.at(each.id), account)
                | {"pace": json.loads(row.snapshot).get("terms", {})}
                for each in store.seeking(self._parlor, TABLES_SHOWN)
                if each.ruleset == ruleset and (row := store.table(each.id))
            ]

        return shown + await self._store.read(seeking)

    @rpc("frivolity.get_table")
    async def get_table(self, caller: str, table_id: str) -> Value:
        """A player who came to a new table's room before its referee would keep the referee out."""
        account = jids.bare(caller)
        if table_id in self._tables.new and (referee := self._tables.by_id.get(table_id)):
            await referee.wait_for_room()
        if referee := await self._tables.find(table_id):
            summary = listing.summary(referee.facts, referee.runner.listed, account)
            return summary | offer(referee.table.ruleset, self._context.settings)
        row, seats = await self._store.read(
            lambda store: (self._tables.row(store, table_id), store.seats.at(table_id))
        )
        if not row or table_id in self._tables.unloadable:
            raise self._not_found(table_id)
        summary = listing.summary_asleep(row.facts, seats, account)
        return summary | offer(load_ruleset(row.facts.ruleset), self._context.settings)

    @rpc("frivolity.open_table")
    async def open_table(self, caller: str, table_id: str) -> str:
        """The second try is for a table that was just falling asleep."""
        for _ in range(2):
            if not await self._tables.find(table_id):
                self.require_space()
            if not (referee := await self._tables.wake(table_id)):
                raise self._not_found(table_id)
            if await referee.wait_for_room():
                return referee.room.jid
            if referee.running:
                break
        raise Fault.of("no_room_yet", muc=self._context.settings.muc)

    @rpc("frivolity.get_games_of")
    async def get_games_of(self, caller: str, account: str, start: int = 0) -> Value:
        self._require_own(caller, account)
        return msgspec.to_builtins(await self._games_of(account, start))

    @rpc("frivolity.my_games")
    async def my_games(self, caller: str, start: int = 0) -> Value:
        return msgspec.to_builtins(await self._games_of(jids.bare(caller), start))

    @rpc("frivolity.my_tables")
    async def my_tables(self, caller: str, start: int = 0) -> Value:
        return [each for each in (await self.my_games(caller, start))["tables"] if each["seat"]]

    @rpc("frivolity.my_results")
    async def my_results(self, caller: str) -> Value:
        return (await self.my_games(caller))["results"]

    @rpc("frivolity.dismiss_result")
    async def dismiss_result(self, caller: str, game_id: str) -> None:
        def dismiss(store: Store) -> None:
            store.seats.delete_result(jids.bare(caller), game_id)
            store.notices.withdraw_result(jids.bare(caller), game_id)

        await self._store.run(dismiss)

    @rpc("frivolity.get_challenge_of")
    async def get_challenge_of(self, caller: str, account: str, table_id: str) -> Value:
        self._require_own(caller, account)
        found = await self._store.read(lambda it: it.challenges.at(table_id, account, self._parlor))
        return msgspec.to_builtins(found)

    @rpc("frivolity.dismiss_challenge")
    async def dismiss_challenge(self, caller: str, table_id: str) -> None:
        await self._store.run(lambda store: store.challenges.dismiss(table_id, jids.bare(caller)))

    @rpc("frivolity.get_last_game")
    async def get_last_game(self, caller: str, table_id: str) -> Value:
        game = await self._store.read(lambda store: store.last_game(table_id))
        if not game or game.parlor != self._parlor:
            return {}
        is_public = game.recorded and not game.record.get("hidden")
        has_played = jids.bare(caller) in players_in(game.record)
        return brief(game.record) if is_public or has_played else {}

    @rpc("frivolity.get_last_chat")
    async def get_last_chat(self, caller: str, table_id: str) -> Value:
        """Of a table that has closed, for those who played its last game."""

        def read(store: Store) -> Value:
            game = None if store.table(table_id) else store.last_game(table_id)
            is_ours = game and game.parlor == self._parlor
            has_played = game and is_ours and jids.bare(caller) in players_in(game.record)
            return stored_lines(store, table_id) if has_played else []

        return await self._store.read(read)

    @rpc("frivolity.set_holiday")
    async def set_holiday(self, caller: str, account: str, seconds: int, only: str = "") -> None:
        """The site keeps the allowance. `only` is the id of one of the account's tables."""
        if caller != self._context.publisher.site:
            raise Fault.of("holidays_are_the_sites")
        ids = await self._store.read(lambda it: it.seats.states(account, self._parlor))
        for table_id in ids.keys() & {only} if only else ids:
            await self._send_on_holiday(table_id, account, max(seconds, 0))

    def require_space(self) -> None:
        """For one more table in memory. The other hosts hear at once that its place is taken."""
        limit, taken = self._context.settings.limits.tables_per_parlor, places_taken(self._tables)
        if taken + self.other_hosts.places_taken >= limit:
            raise over_limit("tables_per_parlor", limit)
        descriptors.require_spare()
        self.other_hosts.share_places(taken + 1)

    def _in_use(self) -> list[tuple[dict[str, Value], list[str]]]:
        found = (
            (listing.summary(it.facts, listed, "") | {"pace": listed.terms.dump()}, listed.holders)
            for it in islice(reversed(self._tables.by_id.values()), TABLES_SEARCHED)
            if it.is_listed_in_lobby and (listed := it.runner.listed).is_in_use
        )
        return list(islice(found, TABLES_SHOWN))

    def _own_open_tables(self) -> OpenTables:
        newest = islice(reversed(self._tables.by_id.values()), MOST_REFEREES)
        listed = [each.jid for each in newest if each.is_listed_in_lobby]
        return OpenTables(len(self._tables.by_id), self._in_use(), listed)

    async def _tell_of_holiday(self, table_id: str, account: str, seconds: int) -> None:
        await self._tables.tell(table_id, events.WentOnHoliday(account, seconds))

    async def _games_of(self, account: str, start: int) -> AccountGames:
        """The index does not follow a live table's moves, so those are looked up in memory."""
        start, parlor = max(start, 0), self._parlor

        def read(store: Store) -> tuple[dict[str, str], list[tuple[str, dict[str, Value]]]]:
            results = [] if start else store.seats.results(account, parlor, RESULTS_SHOWN)
            return store.seats.states(account, parlor), results

        states, results = await self._store.read(read)
        challenges = await self._store.read(
            lambda store: [] if start else store.challenges.of(account, parlor, CHALLENGES_SHOWN)
        )
        live = await self._all_live_seats(account, list(states))
        most, rows = start + GAMES_AT_ONCE + len(live), []
        if len(states) > len(live):
            stored = await self._store.read(lambda store: store.seats.of(account, parlor, most))
            rows = [row for row in stored if row.table_id not in live]
        for table_id, (row, _) in live.items():
            del states[table_id]
            if row:
                rows.append(row)
                states[table_id] = row.state
        now = self._context.uptime.seconds(), date(self._context.account.network.clock)
        shown = sorted(rows, key=listing.urgency)[start : start + GAMES_AT_ONCE]
        held = [listing.held_seat(row, *now) for row in shown]
        for each in held:
            if each.id in live and live[each.id][1]:
                each.is_absent = True
        return AccountGames(
            load_ruleset(self._context.settings.game).name,
            held,
            [UnseenResult(table_id, brief(record)) for table_id, record in results],
            len(states),
            sum(state != State.SETUP for state in states.values()),
            challenges,
        )

    async def _all_live_seats(self, account: str, ids: list[str]) -> LiveSeats:
        """All are asked at once: one after another, each could wait for two more commits."""
        by_shard = defaultdict(list)
        for table_id in ids:
            by_shard[table_id[0] if self._peers.is_cluster else ""].append(table_id)
        asked = [self._live_seats_in(shard, account, some) for shard, some in by_shard.items()]
        answers: Any = await DeferredList([*map(Deferred.fromCoroutine, asked)], consumeErrors=True)
        found: LiveSeats = {}
        for has_answered, answer in answers:
            found |= answer if has_answered else answer.raiseException()
        return msgspec.convert(found, LiveSeats) if self._peers.is_cluster else found

    async def _live_seats(self, shard: str, account: str, ids: list[str]) -> LiveSeats:
        awake = filter(None, map(self._tables.by_id.get, ids))
        live = [each for each in awake if not each.table.terms.is_slow]
        asked = {it.facts.id: Deferred.fromCoroutine(self._seat_at(it, account)) for it in live}
        return {table_id: await seat for table_id, seat in asked.items()}

    async def _seat_at(self, referee: Referee, account: str) -> tuple[SeatRow | None, bool]:
        await self._context.commits.flush(referee.runner)
        rows = listing.rows_of(referee.facts, referee.table, referee.runner.epoch)
        row = next((each for each in rows if each.account == account), None)
        return row, bool(row and row.seat in turns.absences(referee.table))

    def _require_own(self, caller: str, account: str) -> None:
        if caller != self._context.publisher.site and account != jids.bare(caller):
            raise Fault.of("ask_only_about_yourself")

    def _not_found(self, table_id: str) -> Fault:
        if not self._peers.holds(table_id):
            return Fault.of("table_out_of_reach")
        if table_id in self._tables.unloadable:
            return Fault.of("table_does_not_load")
        return Fault.of("no_such_table")


def offer(ruleset: Ruleset, settings: ParlorSettings) -> dict[str, Value]:
    """An option's default is the value that this parlor's tables begin with."""
    declared, usual = ruleset.declaration(), settings.usual_options()
    for option in declared["options"]:
        option["default"] = usual.get(option["key"], option["default"])
    return {
        "ruleset": declared,
        "description": settings.description or ruleset.description,
        "has_bots": bool(ruleset.bots),
        "terms": settings.terms.parse().dump(),
        "max_timeout": settings.max_timeout,
    }
