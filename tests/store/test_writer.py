"""One writer for a file: what shares a sync, what waits for one, and what does not."""

import sqlite3
import threading
from contextlib import closing

import pytest
import pytest_twisted
from twisted.internet import reactor

from frivolity.store.database import StoreError
from frivolity.store.stores import FileStores
from frivolity.store.tables import Store
from tests.store.disk import Disk
from tests.store.fakes import FakeReactor, FakeThreads

pytestmark = pytest.mark.sqlite


class Names:
    def __init__(self, folder):
        self.clock, self.threads = FakeReactor(), FakeThreads()
        self.stores = FileStores(folder, "power", self.clock, self.threads)
        self.guests = self.stores.store

    def run(self, work):
        outcome = []
        self.guests.run(lambda store: work(store.guests)).addBoth(outcome.append)
        return outcome

    def keep(self, name):
        return self.run(lambda guests: guests.keep(name, name))

    def all(self):
        found = []
        self.guests.read(lambda store: store.guests.all()).addCallback(found.extend)
        return sorted(found)


@pytest.fixture
def disk(tmp_path):
    with Disk(tmp_path).watched() as disk:
        yield disk


@pytest.fixture
def names(tmp_path, disk):
    names = Names(tmp_path)
    names.keep("ann")
    names.clock.advance(0)
    yield names
    names.guests.close()
    names.stores.close()
    names.clock.advance(0)
    assert names.clock.getDelayedCalls() == []


def test_work_that_arrives_together_or_during_a_sync_shares_one(names, disk):
    syncs = []
    disk.before_sync, names.threads.is_holding = syncs.append, True
    first = [names.keep(f"first {n}") for n in range(50)]
    second = []
    for n in range(50):
        names.clock.advance(0.001)
        second.append(names.keep(f"second {n}"))
    assert not any(first) and names.all() == ["ann"]
    names.threads.release()
    names.clock.advance(0)
    assert all(first) and not any(second) and len(names.all()) == 51
    names.threads.release()
    names.clock.advance(0)
    assert all(second) and [each.name for each in syncs] == ["tables.sqlite-wal"] * 2


def test_a_read_does_not_see_a_commit_that_is_written_and_not_yet_synced(names, disk):
    seen = []
    disk.before_sync = lambda path: seen.append(names.all())
    names.keep("bob")
    names.clock.advance(0)
    assert seen == [["ann"]] and names.all() == ["ann", "bob"]
    disk.before_sync = lambda path: None


def test_work_that_fails_takes_back_only_its_own_writes(names):
    before = names.keep("bob")
    failed = names.run(lambda guests: guests.keep("cy", "Cy") or 1 / 0)
    after = names.keep("di")
    names.clock.advance(0)
    assert before == after == [[]] and failed[0].check(ZeroDivisionError)
    assert names.all() == ["ann", "bob", "di"]


def test_when_the_disk_fills_exactly_what_was_answered_is_stored(names):
    names.guests._database.execute("PRAGMA max_page_count = 8")
    outcomes = {name: names.keep(name) for name in ("bob", "x" * 100_000, "cy")}
    names.clock.advance(0)
    stored = [name for name, (outcome,) in outcomes.items() if outcome == []]
    assert all(outcomes[name][0].check(StoreError) for name in outcomes.keys() - stored)
    assert names.all() == ["ann", *stored] and len(stored) < 3
    later = names.keep("di")
    names.clock.advance(0)
    assert later == [[]]


def test_a_read_cannot_write(names):
    outcome = []
    names.guests.read(lambda store: store.guests.keep("bob", "Bob")).addBoth(outcome.append)
    assert outcome[0].check(StoreError) and names.all() == ["ann"]


def test_a_transaction_holds_the_right_to_write_from_its_start(tmp_path):
    """Otherwise one that reads first fails if another process writes meanwhile."""
    with closing(Store.open(tmp_path)) as store, store.transaction():
        other = sqlite3.connect(tmp_path / "tables.sqlite", timeout=0)
        with closing(other), pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")


@pytest.mark.parametrize("seconds", [2, 6])
def test_the_host_waits_a_while_for_a_command_that_is_writing(names, tmp_path, seconds):
    with closing(Store.open(tmp_path)) as command, command.transaction():
        command.guests.keep("bob", "Bob")
        outcome = names.keep("cy")
        names.clock.pump([0.01] * 100 * seconds)
        assert names.all() == ["ann"]
    names.clock.advance(0.01)
    if seconds < 5:
        assert outcome == [[]] and names.all() == ["ann", "bob", "cy"]
    else:
        assert "locked" in str(outcome[0].value) and names.all() == ["ann", "bob"]


def test_closing_stores_what_waits_and_refuses_more(names, tmp_path):
    waiting = names.keep("bob")
    names.guests.close()
    assert waiting == [[]] and names.keep("cy")[0].check(StoreError)
    with closing(Store.open(tmp_path)) as store:
        assert sorted(store.guests.all()) == ["ann", "bob"]


@pytest_twisted.ensureDeferred
async def test_no_sync_is_on_the_reactors_thread(tmp_path, disk):
    """It writes enough to fill SQLite's cache and its log, and then erases."""
    with closing(FileStores(tmp_path, "power", reactor)) as stores:
        threads = []
        disk.before_sync = lambda path: threads.append(threading.current_thread())
        for jid in "abc":
            await stores.store.run(lambda it, jid=jid: it.guests.keep(jid, jid * 3_000_000))
        await stores.store.run(lambda it: it.guests.forget("a"))
        assert len(threads) > 4 and threading.current_thread() not in threads
