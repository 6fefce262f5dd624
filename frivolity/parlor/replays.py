"""Finished games, played again from their journals in a worker process."""

from functools import partial
from itertools import islice

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from frivolity.bots.worker_pool import JobFailed, WorkerPool
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.protocol.errors import Fault, over_limit
from frivolity.protocol.values import INTS, Value, page
from frivolity.runtime.limits import RateLimit
from frivolity.store.tables import Store
from frivolity.store.transactions import Transactions
from frivolity.table.match import ReplayError
from frivolity.table.replay import steps

REPLAYS_PER_SECOND = 2
"""Pages, for each account."""
REPLAY_SECONDS = 20
MOST_WAITING = 4

log = Logger()


class Replays:
    def __init__(
        self, parlor: str, store: Transactions[Store], workers: WorkerPool, clock: IReactorTime
    ) -> None:
        self._parlor = parlor
        self._store = store
        self._workers = workers
        self._limit = RateLimit(clock, 2 * REPLAYS_PER_SECOND, 2)
        self._waiting: list[str] = []

    async def get(self, account: str, game_id: str, seat: str, start: int) -> Value:
        """A seat's view is for those who held it, and an unrecorded game for those who played."""
        game = await self._store.read(lambda store: store.finished_game(game_id))
        seats = game.record["seats"] if game else {}
        held = [name for name, holders in seats.items() if account in holders]
        if not game or game.parlor != self._parlor or not (game.recorded or held):
            raise Fault.of("no_such_replay")
        if seat and seat not in held:
            raise Fault.of("not_your_seat_to_replay")
        record = brief(game.record)
        if start == INTS[-1]:
            return {"record": record, "steps": []}
        if self._waiting.count(account) >= MOST_WAITING or not self._limit.allows(account):
            raise over_limit("replays_per_second", REPLAYS_PER_SECOND)
        self._waiting.append(account)
        try:
            journal = await self._store.read(lambda store: store.journal(game_id))
            job = partial(_page, game.ruleset, journal, game.record, seat or None, max(start, 0))
            played = await self._workers.run(job, REPLAY_SECONDS, "replay", account)
        except JobFailed as error:
            log.error("Game {id} could not be replayed: {error}", id=game_id, error=str(error))
            raise Fault.of("replay_failed") from None
        finally:
            self._waiting.remove(account)
        if played is None:
            raise Fault.of("rules_have_changed")
        return {"record": record, **played}


def brief(record: dict[str, Value]) -> dict[str, Value]:
    """Without the members that a ruleset can make long."""
    return {key: value for key, value in record.items() if key not in ("history", "notes")}


def _page(game: str, journal: list[Value], record: Value, seat: str | None, start: int) -> Value:
    try:
        everything = list(steps(load_ruleset(game), journal, seat, record))
    except (ReplayError, UnusableGame):
        return None
    listed = page(step.dump() for step in islice(everything, start, None))
    return {"steps": listed, "total": len(everything)}
