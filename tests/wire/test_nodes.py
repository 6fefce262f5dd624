"""Choosing among a server's nodes, and finding the rooms that were lost with one."""

import yaml
from pytest_twisted import ensureDeferred
from twisted.internet.task import Clock

from frivolity.xmpp.nodes import Nodes
from frivolity.xmpp.room_checks import RoomChecks
from tests.wire.world import free_ports


class CountingRoom:
    checks = 0

    def check(self):
        self.checks += 1


def test_many_links_that_fail_at_one_node_move_on_by_one():
    nodes = Nodes(("a", 1), ("b", 1), ("c", 1))
    for _ in range(3):
        nodes.blame(("a", 1))
    assert nodes.current == ("b", 1)
    nodes.blame(("b", 1))
    nodes.blame(("c", 1))
    assert nodes.current == ("a", 1)


def test_on_one_server_each_room_is_checked_at_long_intervals_and_few_at_once():
    clock, rooms = Clock(), [CountingRoom() for _ in range(500)]
    checks = RoomChecks(clock, is_cluster=False)
    for room in rooms:
        checks.add(room)
    counts = []
    for seconds in (899, 1, 1, 1, 897, 1):
        clock.advance(seconds)
        counts.append(sum(room.checks for room in rooms))
    assert counts == [0, 200, 400, 500, 500, 700]


def test_one_room_is_checked_each_second_until_a_loss_and_then_all():
    clock, rooms = Clock(), [CountingRoom() for _ in range(1000)]
    checks = RoomChecks(clock, is_cluster=True)
    for room in rooms:
        checks.add(room)
    clock.pump([1] * 10)
    assert sum(room.checks for room in rooms) == 10
    checks.sweep()
    clock.pump([1] * 5)
    assert all(room.checks for room in rooms)
    clock.pump([1] * 10)
    before = sum(room.checks for room in rooms)
    clock.advance(1)
    assert sum(room.checks for room in rooms) == before + 1
    for room in rooms:
        checks.discard(room)
    assert not clock.getDelayedCalls()


@ensureDeferred
async def test_a_host_logs_in_at_a_fallback_when_its_first_node_is_down(world):
    (dead,), server = free_ports(1), world.server
    path = world.write_config(parlors=[parlor := world.parlor("rps")])
    settings = yaml.safe_load(path.read_text())
    for key, port in ("server", server.port), ("component", server.component_port):
        if key in settings:
            settings[key] |= {"port": dead, "fallbacks": [{"host": "127.0.0.1", "port": port}]}
    path.write_text(yaml.safe_dump(settings))
    await world.run_host(path)
    assert await world.table(parlor["jid"], "white")
