"""What becomes of a request that is under way when its table changes hosts."""

import json

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.defer import ensureDeferred as begin

from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller
from frivolity.site.table_session import TableSession
from frivolity.store.peers import SHARDS
from frivolity.store.postgres import peers
from tests.postgres.test_club import Club, play
from tests.wire.guest import until


@pytest.fixture
def mode():
    return "component"


async def game_that_will_move(world, postgres, monkeypatch):
    """On a lone host, in a shard that it will give to the next."""
    monkeypatch.setattr(peers, "MOVE_SECONDS", 60)
    club = Club(world, postgres)
    first = await club.add()
    with monkeypatch.context() as patch:
        patch.setattr("frivolity.parlor.creation.secrets.choice", lambda among: among[-1])
        table, tabs = await club.game_at(first, door=first)
    assert table[0] == SHARDS[-1]
    return club, first, table, tabs


def hold_up(monkeypatch, owner, name):
    """Each call waits until its entry in the list has been cleared."""
    method, waiting = getattr(owner, name), []

    async def held(*args):
        waiting.append(args)
        await until(lambda: not waiting)
        return await method(*args)

    monkeypatch.setattr(owner, name, held)
    return waiting


@ensureDeferred
async def test_a_move_that_outlives_its_socket_counts_once_and_makes_only_another_stale(
    world, postgres, monkeypatch
):
    club, first, table, (x, o) = await game_that_will_move(world, postgres, monkeypatch)
    await until(lambda: x.latest("table")["moves"]["expected"])
    sent = {"table": table, "move": ["mark", 4], "after": x.latest("table")["number"]}
    with monkeypatch.context() as patch:
        releasing = hold_up(patch, first.host._lease, "release")
        moving = hold_up(patch, TableSession, "move")
        joining = begin(club.add())
        await until(lambda: releasing)
        x.sendMessage(b'[0, "move", %s]' % json.dumps(sent).encode())
        await x.ok("stop_seeking")  # So the move has been read.
        releasing.clear()
        second = await joining
        await until(lambda: x.closed_with and moving)
    assert not [each for each in x.messages if each.get("reply") == 0]

    x, o = [await second.tab(each.cookie, table=table) for each in (x, o)]
    for tab in (x, o):
        await tab.join(table)
    seen = x.latest("table")
    assert not any(seen["view"]["cells"])
    moving.clear()
    await until(lambda: x.latest("table")["view"]["cells"][4])
    other = await x.ask("move", move=["mark", 0], after=seen["number"])
    assert other["problem"]["code"] == "stale_move"
    await x.ok("move", **sent)
    await play([o, x], 0)
    assert "".join(each or "." for each in o.latest("table")["view"]["cells"]) == "o...x...."
    first.hang_up()


@ensureDeferred
async def test_one_who_waits_at_a_table_as_it_moves_is_not_told_that_it_has_closed(
    world, postgres, monkeypatch
):
    club, first, table, _ = await game_that_will_move(world, postgres, monkeypatch)
    monkeypatch.setattr("frivolity.site.tables.LOOK_AGAIN_SECONDS", 30)
    monkeypatch.setattr(TableSession, "fetch_state", lambda *_: None)
    watcher = Caller((await first.tab()).me["account"])
    asking = begin(first.app.operations.call("table", watcher, {"table": table}))
    await until(lambda: table in first.app.visitors.of(watcher).sessions())
    await club.add()
    with pytest.raises(Problem) as refusal:
        await asking
    assert refusal.value.code == "table_elsewhere"
    first.hang_up()
