"""What a parlor hands to each of its referees."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.parlor import ParlorSettings
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.listing import Publisher
from frivolity.parlor.outbox import Outbox
from frivolity.runtime.limits import Allowance
from frivolity.runtime.scheduling import Uptime
from frivolity.table.table import Policy
from frivolity.xmpp.entity import Entity


@dataclass
class ParlorContext:
    """A reload replaces `settings` and `policy`."""

    settings: ParlorSettings
    policy: Policy
    commits: CommitBatcher
    outbox: Outbox
    workers: WorkerPool
    account: Entity
    """The parlor's own address, from which the bookkeeper must be asked about a game."""
    allowance: Allowance
    uptime: Uptime
    publisher: Publisher
    release: Callable[[str], Awaitable[None]]
    """Drops a table, by its id, once its room is gone: it has closed, or is falling asleep."""
