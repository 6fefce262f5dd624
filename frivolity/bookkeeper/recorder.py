"""Authorizing games and recording them.

`prepare_game` opens a record under the referee's JID, with the players who have consented, and
`record_game` closes it. Neither call names the other's game, and a parlor that could not deliver
a record sends it later, so the open record need not be that of the game in hand.
"""

from twisted.internet.defer import Deferred, gatherResults

from frivolity.bookkeeper import ladders
from frivolity.bookkeeper.rating import pace_of
from frivolity.bookkeeper.record import account_of, checked
from frivolity.bookkeeper.watchers import Watchers
from frivolity.protocol import jids
from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import OK, Fault
from frivolity.protocol.states import State
from frivolity.protocol.values import Value
from frivolity.runtime.scheduling import date
from frivolity.store.records import OpenRecord, Record, Records, base_uri, players_in, timestamp
from frivolity.xmpp.rpc import Bare

MAX_PLAYERS = 200
VERIFY_TIMEOUT = 30


class Recorder(Watchers):
    @rpc("volity.prepare_game")
    async def prepare_game(
        self, caller: str, referee: str, is_new: bool, players: list[str]
    ) -> Bare:
        self._require_parlor(caller, jids.bare(referee))
        players = list(dict.fromkeys(players))
        accounts = [jids.bare(each) for each in players]
        if not (0 < len(accounts) <= MAX_PLAYERS and all(map(jids.is_valid, accounts))):
            raise Fault.of("player_count", most=MAX_PLAYERS)
        resumed = None if is_new else await self.read(lambda it: it.open_record(referee))
        if not (is_new or resumed):
            return Bare(["game_record_missing"])

        asked = [Deferred.fromCoroutine(self._consent(each, referee)) for each in players]
        answers = dict(zip(players, await gatherResults(asked), strict=True))
        for answer, reason in ((None, "players_not_responding"), (False, "players_not_authorized")):
            if named := [player for player in players if answers[player] is answer]:
                return Bare([reason, named])

        now = date(self.network.clock)
        earlier, opened = resumed or ([], now)
        kept_for = self.settings.keep_open_records

        def keep_open(records: Records) -> None:
            if kept_for is not None:
                records.forget_open_records(now - kept_for)
            records.keep_open(referee, OpenRecord(sorted({*earlier, *players}), opened), now)

        await self.write(keep_open)
        return Bare(True)

    @rpc("volity.record_game")
    async def record_game(self, caller: str, struct: dict[str, Value]) -> Bare:
        self._require_parlor(caller, jids.bare(caller))
        record = checked(struct)
        self._require_parlor(caller, record["parlor"])
        # A slow game is never authorized, so any open record is of some other game.
        is_slow = "per_move" in record.get("terms", {})
        current = None if is_slow else await self.read(lambda it: it.open_record(caller))
        counterpart = None if current and await self._predates(record, current, caller) else current
        strangers = self._strangers(record, counterpart) if counterpart else []
        pace = pace_of(record, self.is_unrated)

        def store(records: Records) -> str | Bare:
            """Its id, or the answer if it is not stored."""
            if records.has(record):
                return Bare(True)
            if counterpart and counterpart == records.open_record(caller):
                records.close_record(caller)
                if strangers:
                    return Bare(["player_mismatch", strangers])
            return ladders.add_record(records, record, pace)

        if isinstance(record_id := await self.write(store), Bare):
            return record_id
        self.tell_watchers(base_uri(record["game_uri"]), *players_in(record))
        verified = current.players if current else []
        audience = [jid for jid in verified if account_of(jid) in players_in(record)]
        self.notify(audience, "volity.notify_game_record", [record_id])
        return Bare(True)

    @rpc("volity.game_player_authorized")
    def game_player_authorized(self, caller: str, parlor: str, player: str) -> dict[str, Value]:
        """Every game is free."""
        if player and account_of(player) != account_of(caller):
            raise Fault.of("ask_only_about_yourself")
        terms = {"status": "free", "fee": 0, "parlor": parlor}
        return {**terms, "credits": 0} if player else terms

    def _require_parlor(self, caller: str, parlor: str) -> None:
        if not self.knows(caller):
            raise Fault.of("unknown_parlor", parlor=jids.bare(caller))
        if parlor != jids.bare(caller):
            raise Fault.of("not_your_table")

    async def _consent(self, player: str, referee: str) -> bool | None:
        """`None` if the player gives no answer."""
        try:
            answer = await self.call(
                player, "volity.verify_game", referee, 0, timeout=VERIFY_TIMEOUT
            )
        except Fault:
            return None
        return (answer[0] if answer and isinstance(answer, list) else answer) in (True, OK)

    async def _predates(self, record: Record, current: OpenRecord, referee: str) -> bool:
        """Whether the record is of an earlier game than the one that is open.

        Its time alone cannot tell, being in whole seconds and from another clock. But a referee
        that is not in setup has gone on to another game.
        """
        if "game_id" not in record:
            return False  # Such a parlor never sends a record late.
        if timestamp(record["end_time"]) + 1 <= current.opened:
            return True
        if await self.read(lambda records: records.has(record)):
            return True
        try:
            info = await self.info_of(referee)
        except Fault:
            return False
        return info.form.get("state", State.SETUP) != State.SETUP

    def _strangers(self, record: Record, counterpart: OpenRecord) -> list[str]:
        """Those who never consented. In an outage, games start and resume without asking us."""
        began = counterpart.opened
        if "start_time" in record:
            began = min(began, timestamp(record["start_time"]))
        if began < self.attentive_since:
            return []
        return sorted(
            players_in(record) - {record["parlor"], *map(account_of, counterpart.players)}
        )
