"""A parlor that nobody uses costs next to nothing, and is still known to be up or down."""

import pytest

from frivolity.runtime import scheduling
from tests.host.rig import PARLOR

PARLORS = [{"jid": f"other{number}@games.test/volity", "game": "rps"} for number in range(9)]


@pytest.fixture
def r(rig):
    r = rig(is_watchful=True, parlors=[{"jid": PARLOR, "game": "rps"}, *PARLORS])
    r.run(5)
    return r


def uptimes(r):
    return [parlor.uptime.seconds() for parlor in r.host.supervisor.parlors]


def test_one_probe_serves_them_all(r):
    before = scheduling.started["uptime probe"]
    r.run(30)
    assert 20 <= scheduling.started["uptime probe"] - before <= 31
    assert all(34 <= each <= 36 for each in uptimes(r))
    assert all(each >= 23 for _, each in r.store.services().values())


def test_a_frozen_server_stops_all_their_clocks(r):
    r.is_frozen = True
    r.run(20)
    assert r.host._problem() == "the XMPP server is silent"
    r.is_frozen = False
    r.run(3)
    assert r.host._problem() == "" and all(each < 9 for each in uptimes(r))


def test_a_parlor_with_a_table_probes_for_itself(r):
    r.open_table()
    r.run(3)
    assert not r.host.supervisor.parlors[0].uptime._is_borrowing
