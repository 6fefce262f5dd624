"""A backup that is taken in mid-play, on a machine that is then lost."""

import json
import shutil
import signal

from pytest_twisted import ensureDeferred
from twisted.internet import reactor, task
from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThread

from tests.cli.site import log_in
from tests.wire.guest import Guest, start_game, until

PARLOR = "ttt@games.localhost/volity"
X_WINS = [0, 3, 1, 4, 2]


async def play(guests, cells):
    for cell in cells:
        await guests[X_WINS.index(cell) % 2].ask("game.mark", cell)


@ensureDeferred
async def test_games_are_finished_and_recorded_after_a_restore(site, tmp_path):
    def frivolity(*args, **options):
        return site.run("frivolity", *args, "-c", "host.yaml", **options)

    site.write(bookkeeper={"jid": "keeper@localhost"}, limits={"calls_per_second": 10_000})
    for name in ("ann", "bob"):
        frivolity("account", "add", name, "--password-stdin", input="secret")
    site.start()
    players = [await log_in(site, name, "secret") for name in ("ann", "bob")]
    tables = []
    for moves in (5, 1, 4, 0):
        room = await players[0].ask(PARLOR, "volity.new_table")
        tables.append([await Guest.join(player, room) for player in players])
        for guest, seat in zip(tables[-1], "xo", strict=True):
            await guest.ask("volity.sit", guest.player.jid, seat)
        await start_game(*tables[-1])
        await play(tables[-1], X_WINS[:moves])
    _, early, late, busy = tables

    async def keep_playing():
        games = 0
        while not backing_up.called:
            await play(busy, X_WINS)
            await until(lambda: all(guest.state == "setup" for guest in busy))
            await start_game(*busy)
            await task.deferLater(reactor, 0.02)
            games += 1
        return games

    backing_up = deferToThread(frivolity, "backup", tmp_path / "copy")
    assert await Deferred.fromCoroutine(keep_playing())
    assert (await backing_up).stderr == ""
    assert "another host is using" in frivolity("restore", tmp_path / "copy").stderr
    await play(late, X_WINS[4:])
    site.stop(signal.SIGKILL)
    site.pidfile.unlink()
    shutil.rmtree(site.home / "var")
    await until(lambda: not any(player.link.is_up for player in players))

    assert frivolity("restore", tmp_path / "copy").stderr == ""
    site.start()
    await until(lambda: all(guest.is_current for guest in (*early, *late)), patience=60)
    await play(early, X_WINS[1:])
    await play(late, X_WINS[4:])

    def is_all_recorded():
        finished = frivolity("replay").stdout.splitlines()
        recorded = {each["game_id"] for each in json.loads(frivolity("records", "--json").stdout)}
        return len(finished) >= 3 and {line.split()[0] for line in finished} <= recorded

    await until(lambda: all(guest.state == "setup" for guest in (*early, *late)))
    await until(is_all_recorded)
    for player in players:
        await player.stopService()
