"""Moving what the releases stored into PostgreSQL, and the commands that then read it."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import yaml

from frivolity.cli import main
from frivolity.config.loading import load_config
from frivolity.host.environment import without_secrets
from frivolity.plugin import assemble
from frivolity.store.database import StoreError, lock_folder
from frivolity.store.guests import GuestNames
from frivolity.store.postgres import schema
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.postgres.transfer import MOVED, move_in
from frivolity.store.stores import COOKIE_KEY
from tests.postgres.proxy import LossyProxy
from tests.postgres.server import PASSWORD
from tests.store.test_samples import SAMPLES


class Site:
    def __init__(self, home, url, capsys, samples):
        self.url, self.path, self.state = url, home / "host.yaml", home / "var"
        self._capsys = capsys
        (self.state / COOKIE_KEY).parent.mkdir(parents=True)
        (self.state / COOKIE_KEY).write_bytes(b"\0key")
        for dump in samples.glob("*.sql"):
            with closing(sqlite3.connect(self.state / f"{dump.stem}.sqlite")) as database:
                database.executescript(dump.read_text("utf-8"))
        self.write(database={"url_env": "GAMES_URL"})

    def write(self, **keys):
        settings = {
            "muc": "rooms.test",
            "component": {"domain": "games.test", "secret": "s"},
            "parlors": [{"jid": "rps@games.test", "game": "rps"}],
            "web": {},
        }
        self.path.write_text(yaml.safe_dump(settings | keys))

    def run(self, *args, status=0):
        returned = main([*args, "-c", str(self.path)])
        printed = "".join(self._capsys.readouterr())
        assert returned == status and PASSWORD not in printed, printed
        return printed


@pytest.fixture
def site(postgres, tmp_path, monkeypatch, capsys, request):
    monkeypatch.setenv("GAMES_URL", url := postgres.url(postgres.new_schema()))
    return Site(tmp_path, url, capsys, SAMPLES.with_name(getattr(request, "param", "format-1")))


@pytest.mark.parametrize("site", ["format-1", "release-0.2"], indirect=True)
def test_every_row_moves_and_the_commands_say_what_they_did_before(site):
    commands = [["records", "--json"], ["ratings"], ["replay"], ["upgrade-check"]]
    site.run("move-to-postgres")
    commands.append(["replay", site.run("replay").split()[0]])
    after = [site.run(*each) for each in commands]
    with closing(schema.open_beside_host(site.url, writable=True)) as connection:
        for path in (site.state / MOVED).glob("*.sqlite"):
            with closing(sqlite3.connect(path)) as file:
                names = "SELECT name FROM sqlite_master WHERE type = 'table'"
                for (name,) in set(file.execute(names)) - {("sqlite_sequence",)}:
                    query = f"SELECT * FROM {name}"
                    assert set(connection.execute(query)) == set(file.execute(query))
        assert schema.keep_cookie_key(connection, b"another") == b"\0key"
        assert GuestNames(connection).keep("new@games.test", "New") == []
    site.write(state_dir=f"var/{MOVED}")
    assert [site.run(*each) for each in commands] == after


def test_members_are_managed_and_backups_are_left_to_pg_dump(site, tmp_path):
    assert "no host has stored anything" in site.run("member", "list", status=1)
    site.run("move-to-postgres")
    site.run("member", "ban", "eve@example.org")
    assert "banned for ever" in site.run("member", "list")
    assert "pg_dump" in site.run("backup", str(tmp_path / "copy"), status=1)


def test_the_url_is_a_secret(site):
    assert "url: '********'" in site.run("check")
    assert "GAMES_URL" not in without_secrets(load_config(site.path))


def test_no_host_starts_empty_beside_the_games(site):
    with pytest.raises(StoreError, match="move-to-postgres"):
        assemble(site.path, None)
    site.run("move-to-postgres")
    site.write()
    with pytest.raises(StoreError, match="is missing"):
        assemble(site.path, None)


def test_a_running_host_and_a_used_database_are_refused(site):
    with lock_folder(site.state):
        assert "another host" in site.run("move-to-postgres", status=1)
    site.run("move-to-postgres")
    for path in (site.state / MOVED).iterdir():
        path.rename(site.state / path.name)
    with closing(sqlite3.connect(site.state / "tables.sqlite")) as database, database:
        database.execute("UPDATE names SET name = 'Renamed since'")
    assert "in use already" in site.run("move-to-postgres", status=1)
    assert not any((site.state / MOVED).iterdir())


def test_a_database_that_a_host_has_made_its_own_is_refused(site):
    host = Ownership(site.url)
    with closing(host.connection):
        host.acquire(["rps@games.test"])
    assert "in use already" in site.run("move-to-postgres", status=1)


@pytest.mark.parametrize("renamed", range(4))
def test_a_move_that_died_after_its_commit_is_finished(site, monkeypatch, renamed):
    def rename_or_die(path, target):
        if target.parent.name == MOVED and len(list(target.parent.iterdir())) == renamed:
            raise KeyboardInterrupt
        return rename(path, target)

    files, rename = {"tables.sqlite"}, Path.rename
    with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
        patch.setattr(Path, "rename", rename_or_die)
        move_in(site.state, site.url)
    assert len(list((site.state / MOVED).iterdir())) == renamed
    records = site.run("records", "--json")
    assert "can now be started" in site.run("move-to-postgres")
    assert {each.name for each in (site.state / MOVED).glob("*.sqlite")} == files
    assert not any(site.state.glob("*.sqlite*")) and site.run("records", "--json") == records


@pytest.mark.parametrize("lose", ["rest", "commit", "answer"])
def test_a_move_that_was_cut_off_is_finished_though_its_session_lingers(site, postgres, lose):
    with closing(LossyProxy(postgres.port)) as proxy:
        proxy.lose, proxy.of = lose, b"UPDATE moved_files"
        with pytest.raises(StoreError, match="out of reach"):
            move_in(site.state, site.url.replace(f":{postgres.port}/", f":{proxy.port}/"))
        assert "can now be started" in site.run("move-to-postgres")
    assert "tictactoe" in site.run("records", "--json")


def test_a_move_that_fails_leaves_the_database_empty_and_the_files_in_place(site):
    with closing(sqlite3.connect(site.state / "tables.sqlite")) as database, database:
        database.execute("UPDATE games SET started = 'soon'")
    assert "a row of games" in site.run("move-to-postgres", status=1)
    assert "no host has stored anything" in site.run("replay", status=1)
    assert (site.state / "tables.sqlite").exists()
