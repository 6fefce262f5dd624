"""The outbox, and the signals that take the place of polling."""

from contextlib import closing

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor

from frivolity.protocol.errors import Code, Fault
from frivolity.store.delivery import Delivery
from frivolity.store.outbox import Item
from frivolity.store.stores import FileStores
from frivolity.store.tables import Store
from tests.store.fakes import FakeReactor, FakeThreads
from tests.wire.guest import until

pytestmark = pytest.mark.sqlite


class Queue:
    def __init__(self, stores, clock):
        self.store, self.clock, self.sent, self.errors = stores.store, clock, [], {}
        self.delivery = Delivery("queue", self.store, clock, {"kind": self.handle})
        self.delivery.startService()

    async def handle(self, item):
        if error := self.errors.get(item.subject):
            raise error
        self.sent.append(item.subject)

    def post(self, subjects, then=lambda: None):
        def post(store):
            for subject in subjects:
                store.outbox.post(Item("queue", "kind", subject))
            then()

        self.store.run(post).addErrback(lambda failure: failure.trap(ZeroDivisionError))
        self.clock.pump([0] * 9)


@pytest.fixture
def queue(tmp_path):
    clock = FakeReactor()
    with closing(FileStores(tmp_path, "power", clock, FakeThreads())) as stores:
        yield Queue(stores, clock)


def test_what_is_committed_is_sent_at_once_and_then_nothing_is_scheduled(queue):
    queue.post("x", then=lambda: 1 / 0)
    queue.post("aba")
    assert queue.sent == ["a", "b"] and not queue.clock.getDelayedCalls()


def test_a_failure_is_tried_again_and_keeps_the_order(queue):
    queue.errors["a"] = Fault(Code.NETWORK, "away")
    queue.post("ab")
    queue.post("c")
    queue.clock.pump([10] * 5)
    assert queue.sent == []
    queue.errors.clear()
    queue.clock.pump([10] * 10)
    assert queue.sent == ["a", "b", "c"] and not queue.clock.getDelayedCalls()


def test_one_that_breaks_its_handler_stays_and_holds_up_no_other(queue):
    queue.errors["a"] = Fault(Code.INTERNAL, "choked")
    queue.post("ab")
    assert queue.sent == ["b"]
    queue.errors.clear()
    queue.clock.pump([10] * 10)
    assert queue.sent == ["b", "a"]


@ensureDeferred
async def test_a_command_wakes_the_host(tmp_path):
    with closing(FileStores(tmp_path, "power", reactor).listen_for_commands()) as stores:
        woken = []
        stores.store.listen("anything", lambda: woken.append(True))
        for count in (1, 2):
            with closing(Store.open(tmp_path)) as command, command.transaction():
                command.people.block("ann", str(count))
            await until(lambda count=count: len(woken) == count)
    assert not (tmp_path / "wake").exists()
