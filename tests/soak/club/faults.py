"""Killing, draining and freezing a club's hosts, and restarting its PostgreSQL."""

import signal
from collections import Counter, defaultdict
from itertools import cycle, islice
from random import Random

from tqdm import tqdm
from twisted.internet import reactor
from twisted.internet.defer import Deferred

from frivolity.store.peers import SHARDS
from frivolity.store.postgres.hosts import LEAD
from tests.soak.site import PATIENCE, sleep

KILL, DRAIN, SHORT_FREEZE, LONG_FREEZE = "kill", "drain", "short freeze", "long freeze"
DATABASE = "database restart"
MIX = {KILL: 7, DRAIN: 5, SHORT_FREEZE: 8, LONG_FREEZE: 6, DATABASE: 4}
"""A long freeze lasts until the others have taken over. A short one ends before they may."""
MOVES_BETWEEN_FAULTS = 4
AT_THE_LEAD = 0.3
"""So many faults come as a round ends, or soon after. The others come as a move is sent."""


class Stuck(Exception):
    pass


class Faults:
    """Each waits until moves are answered again, but not until the last fault is over."""

    def __init__(self, club, testimony, seed):
        self.done, self.takeovers = Counter(), defaultdict(list)
        self.overlapping = self.at_the_lead = 0
        self._club, self._testimony, self._seed = club, testimony, seed
        self._struck, self._failures = set(), []

    async def run(self, count):
        kinds = [kind for kind, times in MIX.items() for _ in range(times - 1)]
        Random(self._seed).shuffle(kinds)
        for kind in tqdm([*islice(cycle([*MIX, *kinds]), count)], "faults", mininterval=30):
            random = Random(f"{self._seed}:{self.done.total()}")
            await self._wait(lambda: len(self._serving()) >= 2, "two hosts to serve")
            await self._await_play()
            victim = await self._aim(random)
            self.overlapping += bool(self._struck) or len(self._serving()) < len(self._club.hosts)
            self.done[kind] += 1
            if kind == DATABASE:
                await self._restart_database(random)
            else:
                self._struck.add(victim)
                striking = Deferred.fromCoroutine(self._strike(kind, victim, random))
                striking.addErrback(self._failures.append)
        await self._wait(lambda: self._serving() == self._club.hosts, "every host to serve")
        await self._await_play()

    def _serving(self):
        spared = [each for each in self._club.hosts if each not in self._struck]
        for host in spared:
            if host.process.poll() is not None:
                raise Stuck(f"{host.name} has exited by itself")
        return [each for each in spared if each.id in self._club.shards]

    async def _await_play(self):
        answered = self._testimony.answered
        goal = len(answered) + MOVES_BETWEEN_FAULTS
        await self._wait(lambda: len(answered) >= goal, "moves")

    async def _aim(self, random):
        """The host that is busy with a move, or with pairing a round."""
        club, shard = self._club, LEAD
        if random.random() < AT_THE_LEAD:
            deadline = reactor.seconds() + 2
            while club.games_in_play and reactor.seconds() < deadline:
                await sleep(0.02)
            await sleep(random.uniform(0, 0.2))
        else:
            sent, before = self._testimony.sent, len(self._testimony.sent)
            await self._wait(lambda: len(sent) > before, "a move to be sent", glance=0.005)
            shard = sent[-1].table[0]
            await sleep(random.uniform(0, 0.02))
        await self._wait(self._serving, "a host to serve")
        return max(self._serving(), key=lambda each: shard in club.shards[each.id])

    async def _strike(self, kind, host, random):
        club, row, began = self._club, host.id, reactor.seconds()
        held, number = club.shards[row], self.done.total()
        is_alone = self._struck == {host}
        self.at_the_lead += LEAD in held
        club.note(f"{kind} of {host.name}, which is {row} with {held}")
        stop = {KILL: signal.SIGKILL, DRAIN: signal.SIGTERM}.get(kind, signal.SIGSTOP)
        host.process.send_signal(stop)
        if kind == SHORT_FREEZE:
            await sleep(random.uniform(0.2, 4))
        else:
            await self._wait(lambda: self._is_replaced(row), f"a takeover from {host.name}")
            is_alone &= number == self.done.total()
            self.takeovers[kind if is_alone else f"{kind}, among other faults"].append(
                reactor.seconds() - began
            )
        if stop == signal.SIGSTOP:
            await sleep(random.uniform(0, 1) if kind == LONG_FREEZE else 0)
            host.process.send_signal(signal.SIGCONT)
        else:
            await self._wait(lambda: host.process.poll() is not None, f"{host.name} to exit")
            host.start()
        club.note(f"{host.name} goes on")
        self._struck.remove(host)

    def _is_replaced(self, row):
        shards = self._club.shards
        return row not in shards and set("".join(shards.values())) == {LEAD, *SHARDS}

    async def _restart_database(self, random):
        club, postgres = self._club, self._club.postgres
        if random.random() < 0.5:
            club.note("kill of PostgreSQL")
            postgres.kill()
        else:
            club.note("shutdown of PostgreSQL")
            postgres.process.send_signal(signal.SIGINT)
            await self._wait(lambda: postgres.process.poll() is not None, "PostgreSQL to stop")
        await sleep(random.uniform(0, 1))
        postgres.start()
        await club.ask("SELECT 1")
        club.note("PostgreSQL goes on")

    async def _wait(self, condition, what, glance=0.05):
        deadline = reactor.seconds() + PATIENCE
        while not condition():
            for failure in self._failures:
                failure.raiseException()
            if reactor.seconds() > deadline:
                raise Stuck(f"waited in vain for {what}")
            await sleep(glance)
