"""Two hosts under load on a cluster of two nodes, each of which is killed in turn."""

from collections import Counter
from contextlib import closing, suppress
from itertools import cycle, islice, product
from random import Random

import psutil
import pytest
import pytest_twisted
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.threads import deferToThread

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.store.tables import Store
from tests.ejabberd.cluster import Cluster, ClusterWorld
from tests.soak.audit import ACCEPTED, audit
from tests.soak.site import PATIENCE, Bookkeeper, sleep
from tests.soak.storm import OPTIONS
from tests.soak.witness import Orders, Witness
from tests.wire.guest import until

MODES = ("component", "client")
GAMES = ("tictactoe", "rps", "hearts")
PARTIES = 24
SECONDS_OF_PLAY = 10


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.kill()


@pytest_twisted.async_yield_fixture()
async def world(cluster, tmp_path):
    world = ClusterWorld(cluster, tmp_path)
    yield world
    await world.close()


class Party:
    """Players who play one game at each of one table after another."""

    def __init__(self, mode, parlor, players):
        self.mode = mode
        self.testimony = {}
        """By table and seat."""
        self.is_wanted = True
        self._parlor = parlor
        self._players = players
        self._witnesses = []

    @property
    def last_move(self):
        moved = (each for each in self._witnesses if each.games and each.is_current)
        return max((each.last_progress for each in moved), default=0)

    async def play(self):
        deadline = reactor.seconds() + PATIENCE
        while self.is_wanted:
            assert reactor.seconds() < deadline, f"{self._parlor['jid']} opens no table"
            with suppress(Fault):
                opener = self._players[0]
                await self._play_at(
                    await opener.ask(self._parlor["jid"], "volity.new_table", timeout=5)
                )
                deadline = reactor.seconds() + PATIENCE
            await sleep(0.25)

    async def _play_at(self, room):
        game, random = self._parlor["game"], Random(room)
        witnesses = self._witnesses = [
            Witness(player, room, Orders(seat, 1, {} if n else OPTIONS[game], None), random)
            for n, (player, seat) in enumerate(
                zip(self._players, load_ruleset(game).seats, strict=True)
            )
        ]
        for witness in witnesses:
            witness.begin()
        while not all(each.games_over for each in witnesses):
            waited = reactor.seconds() - max(each.last_progress for each in witnesses)
            views = [(it.state.value, it.is_current, list(it.room.occupants)) for it in witnesses]
            assert waited < PATIENCE, f"{game} at {room} is stuck; its players see {views}"
            await sleep(0.1)
        for witness in witnesses:
            witness.end()
        self.testimony[jids.local(room)] = {it.orders.seat: it.games[0] for it in witnesses}


def test_the_nodes_are_joined_and_listen_on_loopback_alone(cluster):
    for number, node in enumerate(cluster.nodes, 1):
        process = psutil.Process(node.process.pid)
        family = [process, *process.children(recursive=True)]
        sockets = [each for member in family for each in member.net_connections()]
        assert {each.laddr.ip for each in sockets if not each.raddr} == {
            "127.0.0.1",
            f"127.0.0.{number}",
        }
        assert any(each.raddr for each in sockets)


@ensureDeferred
async def test_no_game_is_lost_with_either_node(cluster, world):
    books = await world.player("bookkeeper", Bookkeeper)
    parlors = {
        (mode, game): {**world.account("parlor", mode), "game": game}
        for mode, game in product(MODES, GAMES)
    }
    paths = [
        world.write_config(
            mode,
            has_component=mode == "component",
            parlors=[parlors[mode, game] for game in GAMES],
            bookkeeper=books.jid,
            limits={"calls_per_second": 10_000, "tables_per_player": 10_000},
        )
        for mode in MODES
    ]
    hosts = [await world.spawn_host(path) for path in paths]
    parties = []
    for (mode, game), parlor in islice(cycle(parlors.items()), PARTIES):
        players = [await world.player() for _ in load_ruleset(game).seats]
        parties.append(Party(mode, parlor, players))

    async def kill_each_node():
        for node in cluster.nodes:
            await sleep(SECONDS_OF_PLAY)
            node.kill()
            killed = reactor.seconds()
            await sleep(1)
            waiting = set(parties)
            while waiting := {each for each in waiting if each.last_move < killed + 1}:
                await sleep(0.1)
            print(f"Every party was playing again {reactor.seconds() - killed:.0f} s after a kill")
            await deferToThread(node.start)
        await sleep(SECONDS_OF_PLAY)
        for party in parties:
            party.is_wanted = False

    tasks = [kill_each_node(), *(party.play() for party in parties)]
    await gatherResults(map(Deferred.fromCoroutine, tasks), consumeErrors=True)

    for mode, host in zip(MODES, hosts, strict=True):
        heard = {k: v for it in parties if it.mode == mode for k, v in it.testimony.items()}
        with closing(Store.read_only(world.home / mode)) as store:
            ids = {table: store.last_game(table).id for table in heard}
            await until(lambda ids=ids: books.records.keys() >= set(ids.values()), PATIENCE)
            testimony = {ids[table]: seats for table, seats in heard.items()}
            records = {each: books.records[each] for each in testimony}
            assert not list(audit(store, testimony, records))
        assert "Traceback" not in host.log.read_text()
        seats = [stretches for game in heard.values() for stretches in game.values()]
        calls = Counter(call[0] for each in seats for stretch in each for call in stretch)
        interrupted = sum(any(len(each) > 1 for each in game.values()) for game in heard.values())
        assert interrupted
        print(f"{mode}: {len(heard)} games, {interrupted} interrupted, {calls[ACCEPTED]} moves")
