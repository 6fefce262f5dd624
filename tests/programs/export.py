"""`make bench-export`: the host's memory, and a bystander's moves, while 100,000 games are read."""

import json
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

import psutil

from frivolity.store.tables import Store, TableFacts
from tests.programs.site import FRIVOLITY, site_of

GAMES = 100_000
CELLS = [0, 3, 1, 4, 8, 7, 2]


def fill(site):
    parlor = site.config.parlors[0].jid.partition("/")[0]
    record = {
        "parlor": parlor,
        "game_uri": "http://volity.org/games/tictactoe",
        "seats": {"x": ["ann@example.org"], "o": ["bob@example.org"]},
        "winners": [["x"], ["o"]],
        "finished": True,
        "end_time": "2026-01-01T00:00:00Z",
    }
    with closing(Store.open(site.config.state_dir)) as store, store.transaction():
        for number in range(GAMES):
            game = f"game-{number}"
            store.begin_game(game, TableFacts(game, parlor, "tictactoe", "", "", 0), time.time())
            for step, cell in enumerate(CELLS):
                store.append(game, step + 1, [step, "xo"[step % 2], "mark", [cell], 0])
            store.end_game(game, time.time(), True, record | {"game_id": game})


def moves_until(is_done, players):
    """The milliseconds of each, in a game of rock paper scissors that is always tied."""
    request = {"game": "rps", "opponents": ["Two"], "options": {"no_ties": True}}
    table = f"/tables/{players[0].request('POST', '/challenges', request)['table']}"
    players[1].request("POST", f"{table}/accept")
    times = []
    while not is_done():
        time.sleep(0.1)
        player = players[len(times) % 2]
        move = {"move": ["choose_hand", "rock"], "after": player.request("GET", table)["number"]}
        began = time.perf_counter()
        player.request("POST", f"{table}/moves", move)
        times.append(round(1000 * (time.perf_counter() - began), 1))
    p99 = round(statistics.quantiles(times, n=100, method="inclusive")[-1], 1)
    return {
        "moves": len(times),
        "p50_ms": statistics.median(times),
        "p99_ms": p99,
        "max_ms": max(times),
    }


def megabytes_while_reading(lines, memory):
    """At each fifth of the way, from the first line on."""
    samples = []
    for count, _ in enumerate(lines, 1):
        if count % (GAMES // 5) == 1:
            samples.append(memory() >> 20)
    assert count == GAMES, count
    return samples


with site_of("tictactoe", "rps", default_limits=False) as site, ThreadPoolExecutor() as pool:
    players = list(map(site.client, site.add_bots(["One", "Two"]).values()))
    fill(site)
    site.start()
    with subprocess.Popen([FRIVOLITY, "export", "-c", site.path], stdout=subprocess.PIPE) as it:
        memory = psutil.Process(it.pid).memory_info
        figures = {"command_mb": megabytes_while_reading(it.stdout, lambda: memory().rss)}
    figures["with_no_export"] = moves_until(pool.submit(time.sleep, 10).done, players)
    began, download = time.monotonic(), build_opener(ProxyHandler({})).open(f"{site.url}/export")
    reading = pool.submit(megabytes_while_reading, download, lambda: site.bed.usage().host_bytes)
    figures["during_the_download"] = moves_until(reading.done, players)
    figures |= {"host_mb": reading.result(), "seconds": round(time.monotonic() - began)}
    print(json.dumps(figures, indent=2))
