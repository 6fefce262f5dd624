"""The two intervals that decide how soon a standby takes over."""

from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

from twisted.internet.defer import fail, succeed
from twisted.internet.task import Clock

from frivolity.host import standby
from frivolity.store.postgres.ownership import Ownership, Taken


def test_a_standby_serves_a_quarter_of_a_second_after_the_accounts_are_free(monkeypatch):
    clock, stores = Clock(), Mock()
    stores.acquire = lambda _: succeed(None) if clock.seconds() > 600 else fail(Taken("taken"))
    monkeypatch.setattr(standby, "PostgresStores", lambda *_: stores)
    monkeypatch.setattr(standby, "Host", Mock())
    config = SimpleNamespace(database=Mock(), web=None, service_accounts=list)
    waiting = standby.Standby(None, config, clock)
    waiting.startService()
    clock.pump([0.25] * 2400)
    assert not waiting.host
    clock.advance(0.25)
    waiting.host.startService.assert_called_once()


def test_postgres_is_told_to_end_an_owners_session_after_10_s_of_silence(postgres):
    ownership = Ownership(postgres.url(postgres.new_schema()))
    with closing(ownership.connection) as connection:
        ownership.acquire(["parlor@localhost"])
        for name in ("idle_session_timeout", "idle_in_transaction_session_timeout"):
            assert connection.execute(f"SHOW {name}").fetchone() == ("10s",)
