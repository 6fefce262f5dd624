"""What a URL may lead to: a replica, a pooler, or a server with settings of its own."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
from pytest_twisted import ensureDeferred

from frivolity.store.database import StoreError
from frivolity.store.postgres.connection import PostgresConnection
from frivolity.store.postgres.ownership import Ownership
from tests.postgres.server import PASSWORD, Postgres
from tests.postgres.test_ownership import said, say
from tests.wire.guest import until
from tests.wire.world import free_ports, is_listening


@contextmanager
def pgbouncer(postgres, pool_mode):
    """Gives the process and its port."""
    (port,) = free_ports(1)
    command = ["setpriv", "--pdeathsig", "KILL"]
    if os.geteuid() == 0:
        command += ["--reuid", "nobody", "--regid", "nogroup", "--clear-groups"]
    command.append(shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin"))
    with TemporaryDirectory() as home:
        Path(home).chmod(0o755)
        Path(home, "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port}"
            f" user=frivolity password={PASSWORD}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = any\npool_mode = {pool_mode}\nignore_startup_parameters = options\n"
        )
        with subprocess.Popen([*command, "pgbouncer.ini"], cwd=home) as process:
            try:
                yield process, port
            finally:
                process.kill()


@contextmanager
def replica_of(primary):
    primary.execute("CHECKPOINT")
    replica = Postgres()
    shutil.rmtree(replica.home / "data")
    source = ["-d", primary.url(), "--write-recovery-conf", "--no-sync", "--checkpoint=fast"]
    assert replica._run("pg_basebackup", *source).wait() == 0, replica._log()
    with replica:
        yield replica


@contextmanager
def server_setting(postgres, name, value):
    """A session that exists already has heard of the change once a new one shows it."""
    with psycopg.connect(postgres.url(), autocommit=True) as admin:

        def change(statement, expected):
            admin.execute(statement)
            admin.execute("SELECT pg_reload_conf()")
            while postgres.execute(f"SHOW {name}") != [(expected,)]:
                pass

        (before,) = admin.execute(f"SHOW {name}").fetchone()
        change(f"ALTER SYSTEM SET {name} = '{value}'", value)
        try:
            yield
        finally:
            change(f"ALTER SYSTEM RESET {name}", before)


@pytest.mark.parametrize("pool_mode", ["session", "transaction"])
@ensureDeferred
async def test_a_pooler_is_refused(postgres, pool_mode):
    with pgbouncer(postgres, pool_mode) as (process, port):
        await until(lambda: is_listening(port) or process.poll())
        with pytest.raises(StoreError, match="leads to a pooler") as caught:
            Ownership(postgres.url(port=port)).acquire(["a"])
    assert PASSWORD not in str(caught.value)
    assert postgres.execute("SELECT to_regclass('hosts')") == [(None,)]


def test_a_host_waits_for_the_primary_and_never_settles_on_the_replica(postgres):
    def url(first, second):
        both = f"127.0.0.1:{first.port},127.0.0.1:{second.port}"
        return postgres.url(schema).replace(f"127.0.0.1:{postgres.port}", both)

    schema = postgres.new_schema()
    with replica_of(postgres) as replica:
        ownership = Ownership(url(postgres, replica))
        with closing(ownership.connection):
            ownership.acquire(["a"])
            while replica.execute("SELECT to_regclass('hosts')", schema) == [(None,)]:
                pass
            postgres.kill()
            try:
                with pytest.raises(StoreError, match="read-only"):
                    ownership.confirm()
            finally:
                postgres.start()
                postgres.wait()
            ownership.confirm()
            say(ownership, "one")
            assert said(ownership) == ["one"]
        with closing(PostgresConnection(url(replica, postgres)).open()) as connection:
            assert connection.execute("SELECT pg_is_in_recovery()").fetchone() == (False,)


def test_a_session_that_has_turned_read_only_is_not_confirmed(postgres):
    ownership = Ownership(postgres.url(postgres.new_schema()))
    with closing(ownership.connection):
        ownership.acquire(["a"])
        with (
            server_setting(postgres, "default_transaction_read_only", "on"),
            pytest.raises(StoreError, match="read-only"),
        ):
            ownership.confirm()
        ownership.confirm()
        assert say(ownership, "one") == "one"


@pytest.mark.parametrize(
    ("servers", "ours"), [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")]
)
def test_commits_wait_for_the_disk_whatever_the_server_says(postgres, servers, ours):
    with (
        closing(PostgresConnection(postgres.url()).open()) as earlier,
        server_setting(postgres, "synchronous_commit", servers),
        closing(PostgresConnection(postgres.url()).open()) as later,
    ):
        assert earlier.execute("SHOW synchronous_commit").fetchone() == ("on",)
        assert later.execute("SHOW synchronous_commit").fetchone() == (ours,)
