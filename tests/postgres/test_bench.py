"""`frivolity bench --hosts`, which counts every process."""

import json
import os
import subprocess

import pytest

from tests.wire.world import BIN


def test_two_hosts_and_their_database_are_measured(postgres):
    options = "--via browser --hosts 2 --tables 20 --idle 0.1 --no-restart --json --database-env DB"
    printed = subprocess.check_output(
        [BIN / "frivolity", "bench", *options.split()],
        env=os.environ | {"DB": postgres.url(postgres.new_schema())},
    )
    figures = json.loads(printed)
    assert (figures["games_finished"], figures["errors"]) == (20, {})
    host, server, database, total = (
        figures[f"{each}_cpu_ms_per_table"] for each in ("host", "server", "database", "all")
    )
    assert host and database and total == pytest.approx(host + server + database, abs=0.01)
    assert 1 <= figures["most_shares_of_moves"] < 2
