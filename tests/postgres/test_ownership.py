"""Rows of hosts, and commits whose answers are lost, with no reactor."""

import os
import random
import select
import socket
import time
from contextlib import ExitStack, closing
from threading import Event, Timer

import psycopg
import pytest

from frivolity.store.database import StoreError
from frivolity.store.peers import SHARDS
from frivolity.store.postgres.connection import LOCK_KEY
from frivolity.store.postgres.hosts import LEAD, HostRow, Hosts, Taken, share
from frivolity.store.postgres.ownership import Lost, Ownership
from frivolity.store.postgres.schema import _STORES
from frivolity.store.tables import Store
from tests.postgres.proxy import LossyProxy


@pytest.fixture
def schema(postgres):
    return postgres.new_schema()


@pytest.fixture
def proxy(postgres):
    with closing(LossyProxy(postgres.port)) as proxy:
        yield proxy


@pytest.fixture
def own(postgres, schema, proxy):
    def own(*accounts, is_on_loopback=False):
        ownership = Ownership(postgres.url(schema, proxy.port))
        stack.callback(ownership.connection.close)
        stack.callback(ownership.reader.close)
        ownership.acquire(accounts, is_on_loopback)
        return ownership

    with ExitStack() as stack:
        yield own


def say(ownership, words):
    def add(store):
        store.seats.add_line("table", 0, "ann", words)
        return words

    return ownership.transact(Store(ownership.connection), add)


def said(ownership):
    return [line[2] for line in Store(ownership.connection).seats.chat("table")]


def read(ownership):
    lines = ownership.read(Store(ownership.reader), lambda store: store.seats.chat("table"))
    return [line[2] for line in lines]


def end_sessions(postgres):
    ours = "application_name LIKE 'frivolity %'"
    postgres.execute(f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE {ours}")


def settle(ownership, in_use=""):
    hosts = ownership.hosts
    return ownership.transact(Store(ownership.connection), lambda _: hosts.settle(in_use, True))


def test_hosts_with_an_account_in_common_are_one_club_and_no_other_can_add_it(own):
    first, second, apart = own("a", "b"), own("b"), own("c")
    assert first.club == second.club != apart.club
    assert (set(first.held), second.held, apart.held) == ({LEAD, *SHARDS}, "", first.held)
    with pytest.raises(Taken, match="serves c"):
        first.extend(["b", "c"])
    first.extend(["b", "d"])
    assert own("d").club == first.club


def test_a_host_that_another_machine_could_not_reach_stands_by_for_it(own, proxy, postgres):
    first = own("a", is_on_loopback=True)
    assert own("a", is_on_loopback=True).club == first.club
    proxy.source = "127.0.0.2"
    with pytest.raises(Taken, match=r"set web\.host"):
        own("a", is_on_loopback=True)
    assert own("b", is_on_loopback=True).held == first.held
    assert own("a").club == first.club
    end_sessions(postgres)
    assert own("a", is_on_loopback=True).held == first.held


def test_a_shard_is_taken_only_once_its_holder_has_let_go(own):
    first, second = own("a"), own("a")
    assert settle(first, in_use=first.held) == first.held and settle(second) == ""
    kept, taken = settle(first), settle(second)
    assert len(taken) == 16 and sorted(kept + taken) == sorted(first.held) and LEAD in kept
    first.leave()
    assert settle(second) == first.held


@pytest.mark.parametrize("count", [1, 2, 3, 5, 32, 40])
def test_hosts_that_take_their_shares_in_any_order_come_to_equal_parts(count):
    rows, chance = [], random.Random(count)
    for step in [*range(count), *[None] * (count // 2)]:
        if step is None:
            del rows[chance.randrange(len(rows))]
        else:
            rows.append(HostRow(str(step), "club", "[]", "", True))
        for _ in range(2):
            for n in chance.sample(range(len(rows)), len(rows)):
                rows[n] = rows[n]._replace(shards=share(rows, rows[n].id))
                assert len(held := "".join(it.shards for it in rows)) == len(set(held))
        sizes = [len(it.shards.replace(LEAD, "")) for it in rows]
        assert set(held) == {LEAD, *SHARDS} and max(sizes) - min(sizes) <= 1


def test_postgres_is_told_to_end_a_hosts_session_after_7_s_of_silence(own):
    for name in ("idle_session_timeout", "idle_in_transaction_session_timeout"):
        assert own("a").connection.execute(f"SHOW {name}").fetchone() == ("7s",)


def test_a_host_that_exits_with_an_answer_unread_frees_its_locks(own, postgres, schema):
    libpq = own("a").connection._session.pgconn
    libpq.send_query_params(b"SELECT 1", [])
    libpq.pipeline_sync()
    select.select([libpq.socket], [], [])
    with socket.socket() as nothing:
        os.dup2(nothing.fileno(), libpq.socket)  # Closes the socket as an exit does.
    key = LOCK_KEY.replace("?", "'a'")
    postgres.execute(f"SET lock_timeout = '5s'; SELECT pg_advisory_xact_lock({key})", schema)
    assert said(own("a")) == []


def test_a_commit_whose_answer_is_lost_happens_once(own, proxy):
    ownership = own("a")
    proxy.lose = "answer"
    assert say(ownership, "one") == "one"
    assert proxy.lose is None
    say(ownership, "two")
    assert said(ownership) == ["one", "two"]


def test_a_commit_that_never_arrived_is_refused(own, proxy):
    ownership = own("a")
    proxy.lose = "commit"
    with pytest.raises(StoreError) as caught:
        say(ownership, "one")
    assert not isinstance(caught.value, Lost)
    say(ownership, "two")
    assert said(ownership) == ["two"]


def test_a_lost_answer_is_not_guessed_at_once_another_host_has_owned(own, proxy, postgres):
    ownership = own("a")
    proxy.lose = "answer"
    proxy.before_cutting = lambda: (end_sessions(postgres), own("a").connection.close())
    with pytest.raises(Lost, match="taken over"):
        say(ownership, "one")


def test_a_commit_is_not_acknowledged_before_a_synchronous_replica_has_it(own, postgres):
    def require_replicas(names):
        postgres.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        postgres.execute("SELECT pg_reload_conf()")
        postgres.execute("CHECKPOINT")  # The checkpointer is what applies the setting.

    def relent():
        has_relented.append(True)
        require_replicas("")

    ownership, has_relented, later = own("a"), [], Timer(4, relent)
    require_replicas("absent")
    ownership.connection.patience = 1
    later.start()
    try:
        assert say(ownership, "one") == "one" and has_relented
    finally:
        later.join()
    assert said(ownership) == ["one"]


def test_a_host_that_falls_silent_halfway_through_sending_is_replaced(own, proxy, monkeypatch):
    ownership = own("a")
    ownership.is_given_up, proxy.lose = True, "rest"
    with pytest.raises(Lost):
        say(ownership, "one")
    watcher = Hosts(own("b").connection, "")
    assert watcher.rows()[0].is_alive
    time.sleep(1)
    monkeypatch.setattr("frivolity.store.postgres.connection.IDLE_SECONDS", 1)
    assert said(successor := own("a")) == [] and successor.held == ownership.held


def test_a_database_that_has_gone_back_ends_the_ownership(own, postgres, schema):
    ownership = own("a")
    say(ownership, "one")
    end_sessions(postgres)
    ownership.confirm()
    postgres.execute("UPDATE hosts SET commits = 0", schema)
    end_sessions(postgres)
    with pytest.raises(Lost, match="gone back"):
        ownership.confirm()


def test_a_newer_release_migrates_nothing_until_the_clubs_hosts_have_gone(
    own, postgres, schema, monkeypatch
):
    older = own("a")
    monkeypatch.setitem(_STORES, "newer", ["CREATE TABLE added (it TEXT)"])
    with pytest.raises(Taken, match="another release"):
        own("a")
    assert postgres.execute("SELECT to_regclass('added')", schema) == [(None,)]
    end_sessions(postgres)
    assert own("a").held == older.held
    assert postgres.execute("SELECT * FROM added", schema) == []


def test_a_replaced_host_whose_session_lives_commits_nothing(own):
    first = own("a")
    say(first, "one")
    first.connection.execute("SET application_name = 'as good as dead'")
    second = own("a")
    with pytest.raises(Lost, match="taken over"):
        say(first, "two")
    with pytest.raises(Lost, match="taken over"):
        first.confirm()
    assert said(second) == ["one"]


def test_a_replaced_host_reads_nothing(own, postgres):
    first = own("a")
    say(first, "one")
    assert read(first) == ["one"]
    end_sessions(postgres)
    assert read(first) == ["one"]
    own("a")
    with pytest.raises(StoreError, match="replaced"):
        read(first)


def test_a_read_is_refused_if_it_writes_or_would_miss_an_answered_commit(own, postgres, schema):
    ownership = own("a")
    say(ownership, "one")
    with pytest.raises(StoreError, match="read-only"):
        ownership.read(Store(ownership.reader), lambda store: store.append("game", 0, []))
    postgres.execute("UPDATE hosts SET commits = 0", schema)
    with pytest.raises(StoreError, match="replaced"):
        read(ownership)


@pytest.mark.parametrize(
    "obstacle",
    [
        "SELECT * FROM hosts FOR UPDATE",
        f"SELECT pg_advisory_xact_lock({LOCK_KEY.replace('?', repr('formats'))})",
    ],
)
def test_a_takeover_that_is_blocked_gives_up_and_frees_its_locks(
    own, postgres, schema, monkeypatch, obstacle
):
    own("a")
    end_sessions(postgres)
    with psycopg.connect(postgres.url(schema)) as other, monkeypatch.context() as patch:
        patch.setattr("frivolity.store.postgres.connection.LOCK_SECONDS", 1)
        other.execute("SET idle_in_transaction_session_timeout = '15s'")  # Fail, and do not hang.
        other.execute(obstacle)
        with pytest.raises(StoreError, match="lock timeout"):
            own("a")
        other.rollback()
    key = LOCK_KEY.replace("?", "'a'")
    postgres.execute(f"SET lock_timeout = '5s'; SELECT pg_advisory_xact_lock({key})", schema)
    assert said(own("a")) == []


def test_a_takeover_that_gets_no_answer_gives_up_and_can_be_tried_again(
    own, postgres, schema, proxy, monkeypatch
):
    own("b")
    monkeypatch.setattr("frivolity.store.postgres.ownership.ANSWER_SECONDS", 2)
    ownership, silence = Ownership(postgres.url(schema, proxy.port)), Event()
    proxy.lose, proxy.of = "commit", b"INTO hosts"
    proxy.before_cutting = lambda: silence.wait(15)
    with closing(ownership.connection):
        with pytest.raises(StoreError, match="does not answer"):
            ownership.acquire(["a"])
        silence.set()
        ownership.acquire(["a"])
        assert say(ownership, "one") == "one"
