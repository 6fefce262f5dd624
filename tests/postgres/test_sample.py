"""What release 0.2 stored in PostgreSQL must open whole with today's code.

`samples/0.2.sql` is pg_dump's output for a site of that release, less its comments, its settings
and the schema's name. Ann has beaten Zoë once, and is to move in their private second game. Never
edit or regenerate it.
"""

from contextlib import closing
from pathlib import Path

import pytest
import yaml
from pytest_twisted import ensureDeferred

from frivolity.store.database import StoreError
from frivolity.store.postgres.connection import LOCK_KEY, PostgresConnection
from frivolity.store.postgres.hosts import Taken
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.sql import upsert
from tests.store.test_one_file import WAITING_CALLS, WAITING_ITEMS
from tests.web.caller import Website
from tests.wire.guest import until

SAMPLE = Path(__file__).with_name("samples") / "0.2.sql"
PARLOR, BOOKS = "sample@games.localhost", "sample-books@games.localhost"
FIRST_GAME, SECOND_TABLE = "feb9391e48607de2021f", "mxc5tfw4ic4wsb4c"
NOT_KEPT = {"formats", "owners", "ladders", "ratings", "outbox", "bookkeeper_outbox"}
"""Two are about hosts, two held Elo's figures, and the outboxes have become one."""


@pytest.fixture
def mode():
    return "component"


@pytest.fixture
def schema(postgres):
    postgres.execute(SAMPLE.read_text("utf-8"), name := postgres.new_schema())
    return name


def take_over(postgres, schema):
    ownership = Ownership(postgres.url(schema))
    with closing(ownership.connection):
        ownership.acquire([PARLOR])


def columns(postgres, schema):
    return postgres.execute(
        "SELECT table_name, column_name, data_type, collation_name, is_nullable, is_identity"
        f" FROM information_schema.columns WHERE table_schema = '{schema}' ORDER BY 1, 2"
    )


def test_migrating_keeps_every_row_and_ends_with_the_tables_of_a_new_database(postgres, schema):
    def rows(table):
        names = ", ".join(column for name, column, *_ in old_columns if name == table)
        return set(postgres.execute(f"SELECT {names} FROM {table}", schema))

    old_columns = columns(postgres, schema)
    before = {table: rows(table) for table in {each[0] for each in old_columns} - NOT_KEPT}
    assert len(before["journal"]) == 11 and len(before["people"]) == 3
    take_over(postgres, schema)
    for table, old in before.items():
        assert rows(table) >= old, table
    take_over(postgres, new := postgres.new_schema())
    assert columns(postgres, schema) == columns(postgres, new)


def test_what_waited_in_either_outbox_waits_in_the_one(postgres, schema):
    postgres.execute(f"{WAITING_CALLS}; INSERT INTO outbox VALUES ('{FIRST_GAME}')", schema)
    take_over(postgres, schema)
    query = "SELECT queue, kind, subject, detail FROM outbox ORDER BY id"
    record, *calls = postgres.execute(query, schema)
    assert record[:3] == (PARLOR, "record", FIRST_GAME) and calls == WAITING_ITEMS


def test_migrating_waits_for_that_releases_host_and_puts_out_those_of_others(postgres, schema):
    def older(account):
        connection = PostgresConnection(postgres.url(schema), f"frivolity {account}").open()
        connection.execute(f"SELECT pg_advisory_lock({LOCK_KEY})", [account])
        connection.execute(upsert("owners", "account", "owner, commits"), (account, account, 0))
        return closing(connection)

    with older("other@games.localhost") as other, older(PARLOR) as ours:
        with pytest.raises(Taken):
            take_over(postgres, schema)
        ours.execute("SELECT pg_advisory_unlock_all()")
        take_over(postgres, schema)
        with pytest.raises(StoreError):
            other.execute("SELECT 1")


@ensureDeferred
async def test_its_members_sign_in_replay_their_game_and_finish_the_next(world, postgres, schema):
    async def signed_in(name):
        return await site.tab((await site.sign_in(name)).headers["set-cookie"])

    async def rated_games():

        return [each["games"] for each in await ann.items("ratings", account=ann.me["account"])]

    site = Website(world, {})
    settings = yaml.safe_load(site.path.read_text())
    settings["parlors"][0]["jid"] = f"{PARLOR}/volity"
    settings |= {"bookkeeper": {"jid": f"{BOOKS}/volity"}}
    site.path.write_text(yaml.safe_dump(settings | {"database": {"url": postgres.url(schema)}}))
    standby = await world.run_host(site.path, wait=False)
    site.host = await until(lambda: standby.host)
    await until(lambda: not site.host._problem() and site.app.parlors.offers())
    try:
        ann, zoe = await signed_in("Ann"), await signed_in("Zoë")
        assert len(ann.me["blocks"]) == 1 and await rated_games() == [1]
        replay = await ann.ok("replay", parlor=PARLOR, game_id=FIRST_GAME, seat="x", after=0)
        assert replay["record"]["winners"] == [["x"], ["o"]] and len(replay["steps"]) == 6

        await zoe.join(SECOND_TABLE)
        await until(lambda: "Your move, 李明 🦊" in str(zoe.messages))
        await ann.join(SECOND_TABLE)
        await until(lambda: ann.latest("table")["state"] == "active")
        await ann.ok("call", method="game.mark", args=[7])
        await until(lambda: postgres.execute("SELECT 1 FROM records WHERE id = 2", schema))
        assert await rated_games() == [2]
    finally:
        site.hang_up()
