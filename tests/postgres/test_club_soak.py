"""The short form of `make soak-club`, and that its triggers see a second owner."""

from pytest_twisted import ensureDeferred

from frivolity.store.postgres import schema
from frivolity.store.postgres.connection import PostgresConnection
from tests.soak.club.audit import TRIGGERS, Evidence
from tests.soak.club.run import soak


@ensureDeferred
async def test_nothing_is_lost_when_one_of_three_hosts_is_killed_and_one_drained(tmp_path):
    figures, findings = await soak(tmp_path, faults=2, players=6, seed=1)
    assert findings == []
    assert figures["faults"] == {"kill": 1, "drain": 1}
    assert figures["games"] >= 6 and figures["answered moves compared"] >= 20
    assert not any("factory" in log.read_text() for log in tmp_path.glob("host*.log"))


def test_the_triggers_note_a_writer_with_no_lease_and_a_shard_with_two(postgres):
    name = postgres.new_schema()
    connection = PostgresConnection(postgres.url(name), "frivolity one").open(may_idle=True)
    with connection.transaction(lock="formats"):
        schema.migrate(connection)
    postgres.execute(TRIGGERS, name)
    with connection.transaction():
        for host, shards in [("one", "ab"), ("two", "c")]:
            connection.execute(
                "INSERT INTO hosts (id, club, accounts, shards, commits) VALUES (?, '', '', ?, 0)",
                (host, shards),
            )
        for table in ("a1", "c1"):
            connection.execute(
                "INSERT INTO tables (id, parlor, ruleset, room, creator, opened, snapshot)"
                " VALUES (?, '', '', '', '', 0, '')",
                [table],
            )
        connection.execute("UPDATE hosts SET shards = 'bc' WHERE id = 'two'")
    connection.close()
    evidence = Evidence.read(lambda query: postgres.execute(query, name))
    assert sorted(evidence.writers) == [("a1", "one", True), ("c1", "one", False)]
    assert evidence.double_leases == ["b"]
