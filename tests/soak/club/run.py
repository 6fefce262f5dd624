"""One soak of a club: its faults, with a Swiss always in progress."""

from pprint import pformat
from random import Random
from statistics import median

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults

from tests.soak.club.audit import TRIGGERS, Evidence, Testimony, audit, figures_of
from tests.soak.club.faults import Faults, Stuck
from tests.soak.club.player import Player
from tests.soak.club.site import Club
from tests.soak.site import PATIENCE, sleep


async def soak(home, faults, players, seed):
    """The figures, by name, and the findings."""
    with Club(home) as club:
        await club.open()
        await club.ask(TRIGGERS)
        testimony, began, findings = Testimony(), reactor.seconds(), []
        members = [
            Player(club, token, Random(f"{seed}:{number}"), testimony)
            for number, token in enumerate(club.add_members(players))
        ]
        storm = Faults(club, testimony, seed)
        playing = [Deferred.fromCoroutine(each.run()) for each in members]
        raging = Deferred.fromCoroutine(storm.run(faults))
        try:
            await _run_tournaments(club, raging)
            await _await_none(club, "SELECT id FROM tournaments WHERE state <> 'finished'")
            await _await_none(club, "SELECT queue, subject FROM outbox")
            await _await_none(club, "SELECT id FROM tables")
        except Stuck as stuck:
            findings.append(f"{stuck}, when the hosts held {club.shards}")
        for each in members:
            each.is_wanted = False
        await gatherResults(playing)
        evidence = Evidence.read(club.postgres.execute)
        findings += [*audit(evidence, testimony), *club.complaints()]
        if findings:
            (home / "evidence.txt").write_text(pformat(evidence))
        return {
            "minutes": round((reactor.seconds() - began) / 60, 1),
            "faults": dict(storm.done),
            "faults that began while a host was out": storm.overlapping,
            "faults of the leading host": storm.at_the_lead,
            **figures_of(evidence, testimony),
            **{f"takeovers after a {k}": _spread(it) for k, it in sorted(storm.takeovers.items())},
            "why players connected again": dict(testimony.troubles.most_common()),
        }, findings


async def _run_tournaments(club, raging):
    """One after another, until the faults are over."""
    while not raging.called:
        if not await club.ask("SELECT 1 FROM tournaments WHERE state <> 'finished'"):
            await club.begin_swiss()
        await sleep(0.5)
    await raging


async def _await_none(club, query):
    """It is patient for as long as moves are stored."""
    moves = deadline = None
    while rows := await club.ask(query):
        if moves != (moves := await club.ask("SELECT count(*) FROM journal")):
            deadline = reactor.seconds() + PATIENCE
        if reactor.seconds() > deadline:
            raise Stuck(f"{query} still finds {rows}")
        await sleep(0.5)


def _spread(seconds):
    return f"{len(seconds)}; median {median(seconds):.1f} s, longest {max(seconds):.1f} s"
