"""What has ended leaves memory without the cycle collector, whose full pass would stop the host."""

import gc
from weakref import ref

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.task import Clock

from frivolity.runtime import garbage
from tests.wire.guest import until


@pytest.fixture
def retiring(monkeypatch):
    monkeypatch.setattr(garbage.population, "clock", clock := Clock())
    gc.disable()
    yield clock
    gc.enable()


def parts_of(site):
    (referee,) = site.host.supervisor.parlors[0].referees.values()
    visitors = list(site.visitors.values())
    sessions = [each for visitor in visitors for each in visitor.sessions().values()]
    tabs = [each for visitor in visitors for each in visitor.tabs]
    sockets = [each.hang_up.__self__ for each in tabs]
    parts = referee, referee.runner, referee.table.match.game, *visitors, *sessions, *tabs, *sockets
    return [ref(each) for each in parts]


@ensureDeferred
async def test_a_closed_table_and_the_players_who_left_are_freed(website, retiring):
    site = await website(grace_seconds=0.1)
    x, _ = await site.playing(terms={"bank": 600})
    await x.move("mark", 0)
    parts = parts_of(site)
    parts[0]().close("admin")
    await until(lambda: not site.host.supervisor.parlors[0].referees)
    site.hang_up()
    await until(lambda: not site.visitors)
    retiring.pump([4 * garbage.RETIRING_SECONDS] * 5)
    assert len(parts) == 11 and [each() for each in parts if each()] == []
