"""What hosts say to each other, on a fake clock and with no database."""

import json
from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

from frivolity.protocol.errors import Fault, Refusal
from frivolity.runtime.services import Service
from frivolity.store.postgres.peers import ClusterPeers


class Hosts:
    """Messages wait until `deliver`, and reach those who were listening when they were sent."""

    def __init__(self):
        self.clock, self.listening, self._sent = Clock(), {}, []

    def join(self, name, held=""):
        def send(to, kind, *args):
            hearers = [it for key, it in self.listening.items() if to in ("", key) and key != name]
            self._sent += [(each, name, kind, json.dumps(args)) for each in hearers]

        peers = self.listening[name] = ClusterPeers(name, "club", b"key", self.clock)
        peers.notifications = SimpleNamespace(send=send)
        peers.hold(held)
        peers.greet()
        return peers

    def deliver(self):
        while self._sent:
            hearer, sender, kind, args = self._sent.pop(0)
            hearer.hear(sender, kind, json.loads(args))


@pytest.fixture
def hosts():
    return Hosts()


def outcome_of(work):
    found = []
    Deferred.fromCoroutine(work).addCallbacks(found.append, lambda why: found.append(why.value))
    return found


def test_what_a_new_host_does_before_it_is_answered_is_heard_all_the_same(hosts):
    first, second = hosts.join("first", "*a"), hosts.join("second")
    seen = first.replica("it", int)
    second.hold("b")
    second.replica("it", int).put("key", 1)
    hosts.deliver()
    assert (first.holders, second.holders) == ({"b": "second"}, {"*": "first", "a": "first"})
    assert seen.elsewhere("key") == {"second": 1}


def test_a_host_that_was_cut_off_catches_up_and_a_dropped_one_is_not_heard(hosts):
    first, second = hosts.join("first", "*a"), hosts.join("second", "b")
    own, seen = first.replica("it", int), second.replica("it", int)
    own.put("old", 1)
    hosts.deliver()
    hosts.listening.pop("second").cut_off()
    own.put("old", None)
    own.put("new", 2)
    hosts.listening["second"] = second
    second.greet()
    hosts.deliver()
    assert seen.others == {"first": {"new": 2}} and first.holders == {"b": "second"}
    second.drop(["first"])
    own.put("late", 3)
    hosts.deliver()
    assert not seen.others and not second.holders


def test_a_question_follows_a_moving_shard_and_fails_with_its_host(hosts):
    async def refuse(table_id):
        raise Refusal("not_now", table_id)

    first, second, third = (hosts.join(*each) for each in [("1", "*"), ("2", "a"), ("3", "")])
    ask, *_ = [each.at_holder("it", refuse) for each in (first, second, third)]
    hosts.deliver()
    moved = outcome_of(ask("apple"))
    second.hold("")
    hosts.deliver()
    third.hold("a")
    for _ in range(3):
        hosts.clock.advance(0.05)
        hosts.deliver()
    assert [each.tokens for each in moved] == [["game.not_now", "literal.apple"]]
    lost = outcome_of(ask("apple"))
    first.drop(["3"])
    assert isinstance(lost[0], Fault) and lost[0].problem.code == "no_answer"


def test_a_host_that_has_fallen_silent_is_given_no_table(hosts):
    first, second = hosts.join("first", "*a"), hosts.join("second", "b")
    first.report_load(2)
    second.report_load(0)
    hosts.deliver()
    assert [first.least_loaded() for _ in range(4)] == ["b", "b", "", "b"]
    hosts.clock.advance(3)
    assert [first.least_loaded() for _ in range(3)] == ["", "", ""]


def test_work_that_is_done_once_begins_when_its_host_comes_to_lead(hosts):
    peers, work = hosts.join("second", "a"), Service()
    peers.when_leading(work).startService()
    assert not work.running
    peers.hold("*a")
    assert work.running
