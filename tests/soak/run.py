"""One soak, in one mode."""

from collections import Counter
from dataclasses import dataclass

from tqdm import tqdm

from tests.soak.audit import ACCEPTED, audit
from tests.soak.churn import churn, leaks
from tests.soak.site import Site
from tests.soak.storm import OPTIONS, Storm


@dataclass
class Plan:
    seed: int = 1
    games: int = 2000
    parties: int = 16
    slow_parties: int = 2
    host_kills: int = 50
    server_kills: int = 10
    host_freezes: int = 6
    server_freezes: int = 6
    second_host_kills: int = 8
    postgres_kills: int = 10
    second_host_freezes: int = 2
    postgres_freezes: int = 4
    faults: int = 0
    """If given, there are so many in all, in the proportions above."""
    freeze_seconds: int = 45
    """The longest. Past 30, calls that are under way time out, and are answered later."""
    tables: int = 10_000


async def soak(plan, mode, home, store="sqlite"):
    """The figures, by name, and the findings."""
    site = Site(home, mode, store)
    try:
        await site.open(OPTIONS)
        with tqdm(desc=f"{mode}: games", total=plan.games, mininterval=1) as progress:
            storm = Storm(site, plan, progress)
            await storm.run()
        findings = storm.stuck or await site.leftovers()
        findings += audit(site.store, storm.testimony, site.bookkeeper.records)
        figures = _figures(storm, site.bookkeeper.records)
        if site.postgres:
            figures["times that a host joined"] = site.joinings()
        if plan.tables and not findings:
            with tqdm(desc=f"{mode}: tables", total=plan.tables, mininterval=1) as progress:
                sizes = await churn(site, plan.tables, progress)
            figures["MiB after each tenth of the tables"] = [round(n / 2**20, 1) for n in sizes]
            findings += [*leaks(sizes), *await site.leftovers()]
        return figures, findings + site.complaints()
    finally:
        await site.close()


def _figures(storm, records):
    seats = [stretches for game in storm.testimony.values() for stretches in game.values()]
    calls = Counter(call[0] for stretches in seats for stretch in stretches for call in stretch)
    return {
        "games": storm.played.total(),
        "games of each kind": dict(storm.played),
        "faults": storm.kills.total() + storm.freezes.total(),
        "kills": dict(storm.kills),
        "freezes": dict(storm.freezes),
        "acknowledged moves compared": calls.pop(ACCEPTED, 0),
        "calls compared": calls.total(),
        "games interrupted": sum(
            any(len(stretches) > 1 for stretches in game.values())
            for game in storm.testimony.values()
        ),
        "times that a slow table slept": storm.sleeps,
        "records": len(records),
        "records sent more than once": sum(len(copies) > 1 for copies in records.values()),
        "longest wait for a move, in seconds": round(storm.longest_wait, 1),
    }
