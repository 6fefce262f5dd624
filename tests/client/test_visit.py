"""Coming back after the referee's restart costs one burst, however slow the machine is.

A long game's burst is hundreds of calls, and nobody can move until the last one asked for ends.
"""

from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from frivolity.client.visit import Visit
from frivolity.xmpp.errors import Unreachable
from frivolity.xmpp.room import Admission, Occupant

REFEREE = "parlor@test/table"


class Player:
    jid, role = "ann@test/home", "player"

    def __init__(self):
        self.network = SimpleNamespace(clock=Clock())
        self.by_referee = {}
        self.requests = []

    async def ask(self, to, method, timeout):
        """Never answered, as when the referee dies."""
        self.requests.append(method)
        answer = Deferred()
        self.network.clock.callLater(timeout, answer.errback, Unreachable("no answer"))
        await answer


@pytest.fixture
def visit():
    visit = Visit(Player(), "table@rooms.test", "ann", REFEREE)
    visit.room.occupants[REFEREE] = Occupant("referee", "referee", True)
    visit.room_entered(Admission(created=False, is_owner=False, shows_jids=True))
    assert visit.player.requests.pop() == "volity.send_state"
    return visit


def wait(visit, seconds):
    visit.player.network.clock.pump([0.5] * 2 * seconds)


def burst(visit):
    visit.receive("volity.receive_state", [{"state": "active"}])
    visit.receive("volity.state_sent", [])


def restart(visit):
    visit.occupant_left(REFEREE)
    visit.occupant_arrived(REFEREE)


def test_a_lost_request_is_made_again(visit):
    wait(visit, 31)
    assert visit.player.requests == ["volity.send_state"]


def test_a_lost_request_is_not_made_again_once_a_burst_has_come(visit):
    burst(visit)
    wait(visit, 120)
    assert (visit.player.requests, visit.is_current) == ([], True)


def test_requests_lost_in_several_restarts_are_made_again_as_one(visit):
    for _ in range(3):
        restart(visit)
        wait(visit, 5)
    visit.player.requests.clear()
    wait(visit, 30)
    assert visit.player.requests == ["volity.send_state"]


def test_a_referee_that_knows_us_gets_time_to_brief_us_unasked(visit):
    burst(visit)
    restart(visit)
    wait(visit, 8)
    assert visit.player.requests == []
    wait(visit, 3)
    assert visit.player.requests == ["volity.send_state"]
