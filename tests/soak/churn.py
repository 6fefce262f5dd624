"""Opening and closing tables, to see whether the host's memory stays level."""

import psutil
from twisted.internet.defer import Deferred, gatherResults

from tests.wire.guest import Guest, until

AT_ONCE = 10
ROUNDS = 10
WARM_UP = 2
"""Rounds in which caches fill, and the allocator finds its level."""
ALLOWED_GROWTH = 2 << 20


async def churn(site, tables, progress):
    """The host's resident bytes after each round. Somebody sits at every table."""
    players = [await site.world.player() for _ in range(AT_ONCE)]
    process = psutil.Process(site.host.process.pid)

    async def visit(player, turns):
        for _ in turns:
            room = await player.ask(site.parlors["rps"], "volity.new_table")
            guest = await Guest.join(player, room)
            await guest.ask("volity.sit", player.jid)
            await site.admin.ask(guest.referee, "admin.shutdown")
            await until(lambda guest=guest: guest.has_ended)
            progress.update()

    sizes = []
    for number in range(ROUNDS):
        turns = iter(range(number, tables, ROUNDS))
        visits = [Deferred.fromCoroutine(visit(player, turns)) for player in players]
        await gatherResults(visits, consumeErrors=True)
        sizes.append(process.memory_info().rss)
    return sizes


def leaks(sizes):
    growth = sizes[-1] - max(sizes[:WARM_UP])
    if growth > ALLOWED_GROWTH:
        yield f"the host's memory grew by {growth / 2**20:.1f} MiB after warming up"
