"""Every format, in chess and Hearts, through the kills. `make test-kills` runs it."""

import pytest
from pytest_twisted import ensureDeferred

from tests.web.test_tournament_kills import run_through_kills

PLANS = {"swiss": {"rounds": 2}, "round-robin": {}, "knockout": {}, "arena": {"minutes": 0.75}}
EVENTS = [(game, it) for game in ("chess", "hearts") for it in PLANS]
EVENTS.remove(("hearts", "knockout"))


@pytest.mark.timeout(600)
@pytest.mark.parametrize(("game", "kind"), EVENTS)
@ensureDeferred
async def test_it_finishes(world, game, kind):
    await run_through_kills(world, game, format=kind, **PLANS[kind])
