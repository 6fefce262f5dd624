"""One soak of a club: its faults, with a Swiss always in progress."""

import signal
from collections import Counter, defaultdict
from itertools import cycle, islice
from random import Random
from statistics import median

from tqdm import tqdm
from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredLock, gatherResults

from tests.soak.club.audit import WITNESS, audit
from tests.soak.club.player import Player
from tests.soak.club.site import Club
from tests.soak.site import PATIENCE, sleep

MIX = {"kill": 9, "drain": 7, "short freeze": 6, "long freeze": 4, "database restart": 4}
"""A long freeze lasts until the others have taken over. A short one ends before they may."""
MOVES_BETWEEN_FAULTS = 8


class Stuck(Exception):
    pass


class Faults:
    """Each waits for play to have resumed, and may begin while another host is still starting."""

    def __init__(self, club, players, random):
        self.done, self.takeovers = Counter(), defaultdict(list)
        self._club, self._players, self._random = club, players, random
        self._database = DeferredLock()

    async def run(self, count):
        kinds = [kind for kind, times in MIX.items() for _ in range(times - 1)]
        self._random.shuffle(kinds)
        for kind in tqdm([*islice(cycle([*MIX, *kinds]), count)], "faults", mininterval=10):
            await self._await_play()
            await wait(lambda: len(self._serving()) >= 2, "two hosts to serve")
            await sleep(self._random.uniform(0, 0.3))
            if kind == "database restart":
                await self._restart_database()
            else:
                await self._strike(kind, self._random.choice(self._serving() or self._club.hosts))
            self.done[kind] += 1

    async def keep_a_swiss_going(self, is_wanted):
        query = "SELECT count(*) FROM tournaments WHERE state <> 'finished'"
        while (running := await self._club.ask(query) != [(0,)]) or is_wanted():
            if not running:
                await self._database.run(self._club.begin_swiss)
            await sleep(1)

    def moves(self):
        return sum(len(each.answered) for each in self._players)

    def _serving(self):
        for host in self._club.hosts:
            if host.process.poll() is not None:
                raise Stuck(f"{host.log.name}: the host has exited by itself")
        return [each for each in self._club.hosts if each.id]

    async def _await_play(self):
        goal = self.moves() + MOVES_BETWEEN_FAULTS
        await wait(lambda: self.moves() >= goal, "moves")

    async def _strike(self, kind, host):
        row, began = host.id, reactor.seconds()
        stop = {"kill": signal.SIGKILL, "drain": signal.SIGTERM}.get(kind, signal.SIGSTOP)
        host.process.send_signal(stop)
        if kind == "short freeze":
            await sleep(self._random.uniform(0.2, 4))
        else:
            await self._await_takeover(row)
            self.takeovers[kind].append(reactor.seconds() - began)
        if stop == signal.SIGSTOP:
            await sleep(self._random.uniform(0, 1) if kind == "long freeze" else 0)
            host.process.send_signal(signal.SIGCONT)
        else:
            await wait(lambda: host.process.poll() is not None, f"{host.log.name} to exit")
            host.start()

    async def _await_takeover(self, row):
        query = f"SELECT sum(length(shards)), count(*) FILTER (WHERE id = '{row}') FROM hosts"
        deadline = reactor.seconds() + PATIENCE
        while await self._club.ask(query) != [(33, 0)]:
            if reactor.seconds() > deadline:
                raise Stuck(f"nobody has taken over from {row}")
            await sleep(0.2)

    async def _restart_database(self):
        postgres = self._club.postgres
        async with self._database:
            if self._random.random() < 0.5:
                postgres.kill()
            else:
                postgres.process.send_signal(signal.SIGINT)
                await wait(lambda: postgres.process.poll() is not None, "PostgreSQL to stop")
            await sleep(self._random.uniform(0, 1))
            postgres.start()
            await self._club.ask("SELECT 1")


async def wait(condition, what):
    deadline = reactor.seconds() + PATIENCE
    while not condition():
        if reactor.seconds() > deadline:
            raise Stuck(f"waited in vain for {what}")
        await sleep(0.1)


async def soak(home, faults, players, seed):
    """The figures, by name, and the findings."""
    with Club(home) as club:
        await club.open()
        await club.ask(WITNESS)
        troubles, began, findings = Counter(), reactor.seconds(), []
        members = [
            Player(club, token, Random(f"{seed}:{number}"), troubles)
            for number, token in enumerate(club.add_members(players))
        ]
        storm = Faults(club, members, Random(seed))
        playing = [Deferred.fromCoroutine(each.run()) for each in members]
        events = Deferred.fromCoroutine(
            storm.keep_a_swiss_going(lambda: storm.done.total() < faults)
        )
        try:
            await storm.run(faults)
            while not events.called:
                moves = storm.moves()
                await wait(lambda it=moves: storm.moves() > it or events.called, "the last moves")
            await events
            await _await_records(club)
        except Stuck as stuck:
            findings.append(f"{stuck}: {await club.ask('SELECT id, shards FROM hosts')}")
        for each in members:
            each.is_wanted = False
        await gatherResults(playing)
        sent, answered = (
            set().union(*(getattr(x, it) for x in members)) for it in ("sent", "answered")
        )
        figures, found = audit(club.postgres.execute, sent, answered)
        return {
            "faults": dict(storm.done),
            "minutes": round((reactor.seconds() - began) / 60, 1),
            **figures,
            "seconds until the others held all, median and longest": {
                kind: (round(median(it), 1), round(max(it), 1))
                for kind, it in storm.takeovers.items()
            },
            "why players connected again": dict(troubles.most_common()),
        }, findings + found + club.complaints()


async def _await_records(club):
    for _ in range(PATIENCE):
        if not await club.ask("SELECT 1 FROM outbox"):
            return
        await sleep(1)
    raise Stuck("the outbox is not emptied")
