"""What a parlor hands to each of its referees."""

from collections.abc import Callable
from dataclasses import dataclass

from frivolity.bots.worker_pool import WorkerPool
from frivolity.config.parlor import ParlorSettings
from frivolity.parlor.commits import CommitBatcher
from frivolity.parlor.outbox import Outbox
from frivolity.table.settings import Policy
from frivolity.xmpp.entity import Entity


@dataclass
class Shared:
    """A reload replaces `settings` and `policy`."""

    settings: ParlorSettings
    policy: Policy
    commits: CommitBatcher
    outbox: Outbox
    workers: WorkerPool
    account: Entity
    """The parlor's own address, from which the bookkeeper must be asked about a game."""
    admit: Callable[[str, str], None]
    """Counts a call against the parlor's rate limit."""
    forget: Callable[[str], None]
    """Deletes a table, by its id, once it has closed and its room is gone."""
