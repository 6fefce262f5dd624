"""How a bot spends its seat's time, going by what the referee's updates say of it."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from frivolity.protocol.values import Value
from frivolity.table.settling import STALL_TIMEOUT
from frivolity.table.table import BOT_SHARE

PAUSE_SHARE = 1 / 120
PATIENCE_SHARE = 1 / 8
"""Of a clock that can run out."""
STALL_SHARE = 2 / 3
"""Of the time after which a table cuts short a game in which nobody moves."""


class Allotment(NamedTuple):
    """The most seconds for each part of a move."""

    pause: float
    search: float
    patience: float
    """For a worker's answer. After that, any move is better than none."""


def allot(latest: Mapping[str, Value], seat: str, age: float, is_abandoned: bool) -> Allotment:
    """`latest` has the members of `frivolity.update`, whose clocks were read `age` seconds ago."""
    turn, terms = latest["turn"], latest["terms"]
    own_timer = latest["timers"].get("game", {}).get(seat, math.inf)
    left = turn.get("clocks", {}).get(seat, own_timer)
    if seat in turn.get("cannot_run_out", ()):
        patience = math.inf
    else:
        left = max(left - age, 0) if seat in turn.get("waiting", ()) else left
        patience = left * PATIENCE_SHARE
    if terms or is_abandoned:
        stall = max(terms.get("bank", 0), terms.get("per_move", 0), STALL_TIMEOUT)
        patience = min(patience, stall * STALL_SHARE)
    return Allotment(left * PAUSE_SHARE, left * BOT_SHARE, patience)
