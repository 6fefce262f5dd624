"""What is erased is in no file: not in a log, a free page or a copy from before an upgrade."""

import sqlite3
import subprocess
from contextlib import closing
from random import Random

import pytest

from frivolity.site import members
from frivolity.store.database import open_database, open_read_only
from frivolity.store.moderation import Act, Line, Report
from frivolity.store.notices import Channel
from frivolity.store.people import Kind, Person
from frivolity.store.records import Stance
from frivolity.store.stores import FileStores
from frivolity.store.tables import Store
from tests.store.fakes import FakeReactor, FakeThreads

pytestmark = pytest.mark.sqlite

ANN = "guest-ann@games.test"


def secrets_in(folder):
    """By another process: closing a file here would drop SQLite's locks on it."""
    found = subprocess.run(["grep", "-rahoE", "secret[0-9a-z]", folder], capture_output=True)
    return set(found.stdout.decode().split())


@pytest.fixture
def tables(tmp_path):
    clock = FakeReactor()
    with closing(FileStores(tmp_path, "power", clock, FakeThreads())) as stores:

        def write(work, seconds=0):
            stores.store.run(lambda store: work(store.notices))
            clock.pump([0, seconds])

        for account, address in [(ANN, "secreta@example.org"), ("bob", "secretb@example.org")]:
            write(lambda rows, a=account, b=address: rows.keep(Channel(a, "email", b)))
        yield write


def test_an_address_leaves_the_log_and_the_old_copies_with_its_commit(tables, tmp_path):
    (tmp_path / "tables.sqlite.format-2").write_text("secreta")
    tables(lambda rows: rows.drop("nobody", "email"))
    assert (tmp_path / "tables.sqlite.format-2").exists()
    tables(lambda rows: rows.drop(ANN, "email"))
    assert secrets_in(tmp_path) == {"secretb"}
    tables(lambda rows: rows.drop("bob", "email"), seconds=1)
    assert secrets_in(tmp_path) == set()


def test_a_backup_delays_that_and_no_write(tables, tmp_path):
    with closing(open_read_only(tmp_path / "tables.sqlite")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM channels").fetchall()
        tables(lambda rows: rows.drop(ANN, "email"), seconds=1)
        tables(lambda rows: rows.keep(Channel("cy", "email", "secretc@example.org")))
        assert secrets_in(tmp_path) == {"secreta", "secretb", "secretc"}
    tables(lambda rows: None, seconds=1)
    assert secrets_in(tmp_path) == {"secretb", "secretc"}


def test_confirming_an_address_erases_only_one_that_it_replaces(tables, tmp_path):
    def confirm(account, address):
        new = Channel(account, "new_email", address, False, f"token of {account}")
        tables(lambda rows: rows.keep(new))
        tables(lambda rows: rows.confirm(new, True, 0), seconds=1)

    (copy := tmp_path / "tables.sqlite.format-2").touch()
    confirm("cy", "secretc@example.org")
    assert copy.exists()
    confirm(ANN, "secretd@example.org")
    assert secrets_in(tmp_path) == {"secretb", "secretc", "secretd"}


def test_a_large_table_is_written_afresh_less_often(tables, tmp_path):
    tables(lambda rows: [rows.keep(Channel(f"{n}", "xmpp", f"{n}")) for n in range(3000)])
    tables(lambda rows: rows.drop(ANN, "email"))
    tables(lambda rows: rows.drop("bob", "email"), seconds=2)
    assert secrets_in(tmp_path) == {"secretb"}
    tables(lambda rows: None, seconds=2)
    assert secrets_in(tmp_path) == set()


@pytest.mark.parametrize("is_stopped", [False, True])
def test_other_writes_go_between_large_tables(tmp_path, monkeypatch, is_stopped):
    monkeypatch.setattr("frivolity.store.database.LARGE_TABLE_ROWS", 1)
    clock = FakeReactor()
    with closing(FileStores(tmp_path, "power", clock, FakeThreads())) as stores:

        def write(work):
            done = stores.store.run(work)
            clock.pump([0, 0])
            assert done.called

        for account, name in [(ANN, "secreta"), ("guest-bob@games.test", "secretb")]:
            write(lambda it, a=account, n=name: members.join(it, Person(a, Kind.GUEST), n, n, 0))
        write(lambda store: members.delete(store, ANN))
        write(lambda store: store.notices.keep(Channel("cy", "email", "secretc@example.org")))
        assert stores.store._database.rewriting == ["sessions"]
        if not is_stopped:
            clock.pump([0.1, 0, 0])
            assert secrets_in(tmp_path) == {"secretb", "secretc"}
    assert secrets_in(tmp_path) == {"secretb", "secretc"}


def test_members_whose_rows_have_moved_between_pages_leave_nothing_behind(tmp_path):
    random = Random(1)
    accounts = [f"guest-{random.getrandbits(64):x}@games.test" for _ in range(1500)]
    with closing(Store.open(tmp_path)) as store:
        with store.transaction():
            for number, account in enumerate(accounts):
                name = f"{random.getrandbits(24):06x}secret{'ab'[number % 2]}{number}"
                hashed = f"secret{'ab'[number % 2]}{'x' * 80}"
                members.join(store, Person(account, Kind.GUEST), name, hashed, 0)
        with store.transaction():
            for account in random.sample(accounts[::2], 750):
                members.delete(store, account)
        assert secrets_in(tmp_path) == {"secretb"}
        assert all(map(store.people.password_hash, accounts[1::2]))


def test_deleting_a_member_is_one_transaction_that_leaves_nothing_in_any_part(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        with store.transaction():
            store.guests.keep(ANN, "secret1")
            token = members.join(store, Person(ANN, Kind.GUEST), "secret2", "secret3", 0)
            store.notices.keep(Channel(ANN, "email", "secret4@example.org"))
            store.seats.add_line("table", 0, f"{ANN}/web", "I am secret2")
            lines = [Line(ANN, "Boo", True), Line("bob", "Stop it, secret2!", False)]
            store.moderation.add_report(Report(0, "bob", ANN, "secret2 is rude", "table", lines))
            store.moderation.log(Act(0, "", "mute", ANN, "secret2 was rude"))
            store.records.set_stance("bob", Stance(ANN, -1, "secret5"))
        before = list(store._database.iterdump())
        with pytest.raises(ZeroDivisionError), store.transaction():
            members.delete(store, ANN)
            raise ZeroDivisionError
        assert list(store._database.iterdump()) == before and len(secrets_in(tmp_path)) == 5

        with store.transaction():
            members.delete(store, ANN)
            store.notices.keep(Channel(ANN, "new_email", "secret6@example.org"))
        assert secrets_in(tmp_path) == set()
        (report,) = store.moderation.open_reports(9)
        assert report.lines[1].text == "Stop it, Deleted member!"
        assert store.records.ratings.is_anonymous(ANN)
        assert not store.people.find_session(token, 0)[0]


def test_an_upgrade_clears_what_an_earlier_release_left_in_free_pages(tmp_path):
    first = "CREATE TABLE notes (text TEXT)"
    open_database(tmp_path / "db", [first]).close()
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as old:
        old.execute("PRAGMA secure_delete = OFF")
        old.execute("INSERT INTO notes VALUES (?)", ["secreta " * 5000])
        old.execute("DELETE FROM notes")
    assert secrets_in(tmp_path) == {"secreta"}
    with closing(open_database(tmp_path / "db", [first, "CREATE TABLE more (text TEXT)"])):
        assert secrets_in(tmp_path) == set()
