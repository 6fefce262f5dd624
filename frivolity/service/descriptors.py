"""File descriptors, of which each client link needs one."""

import os
import resource

from frivolity.protocol.errors import over_limit

RESERVE = 100
"""Left for the bots and logins of tables that are already open."""


def raise_limit() -> None:
    """Child processes inherit it."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def require_spare() -> None:
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        lowest_free = os.open(os.devnull, os.O_RDONLY)
        os.close(lowest_free)
    except OSError:
        lowest_free = limit
    if lowest_free + RESERVE >= limit:
        raise over_limit("open files", limit)
