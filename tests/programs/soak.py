"""`make soak-bots`: bots play through `frivolity bot run`, while the host is killed.

Every game that was accepted must finish by its rules, and each seat's moves in its journal must
be exactly those that its bot was told had been taken.
"""

import argparse
import json
import os
import random
import re
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import closing

from frivolity.cli.stores import read_tables
from tests.programs.site import FRIVOLITY, site_of

BOTS = {"tictactoe": 12, "rps": 10, "hearts": 8}
SHARES = {"tictactoe": 48, "rps": 48, "hearts": 4}
AT_ONCE = 20
PATIENCE = 240


def start_bots(site, names, tokens):
    for game, group in names.items():
        for name in group:
            with (site.home / f"{name}.log").open("w") as log:
                command = [FRIVOLITY, "bot", "run", game, "Random", "--site", site.url, "-v"]
                environment = os.environ | {"FRIVOLITY_TOKEN": tokens[name]}
                bot = subprocess.Popen(command, env=environment, stderr=log)
            site.bed.callback(bot.wait)
            site.bed.callback(bot.kill)


def challenge(site, clients, names, chance):
    (game,) = chance.choices(list(SHARES), SHARES.values())
    first, *others = chance.sample(names[game], 4 if game == "hearts" else 2)
    options = {"hearts": {"game_end_score": 1}, "rps": {"best_of": 3}}.get(game, {})
    request = {"game": game, "opponents": others, "terms": {"bank": 600}, "options": options}
    return clients[first].request("POST", "/challenges", request)["table"]


def play(site, clients, names, games, kills):
    chance, tables, running, progress = random.Random(1), [], set(), time.monotonic()
    kill_at = [games * (n + 1) // (kills + 1) for n in range(kills)]
    with closing(read_tables(site.config)) as store:
        while running or len(tables) < games:
            if len(running) < AT_ONCE and len(tables) < games:
                tables.append(challenge(site, clients, names, chance))
                running.add(tables[-1])
            else:
                time.sleep(0.05)
            if ended := {table for table in running if store.last_game(table)}:
                running, progress = running - ended, time.monotonic()
            assert time.monotonic() - progress < PATIENCE, f"stuck: {running}"
            if kill_at and len(tables) >= kill_at[0]:
                time.sleep(chance.uniform(0, 0.2))
                site.bed.kill_host()
                print(f"killed at game {kill_at.pop(0)}, with {len(running)} under way", flush=True)
                site.start()
    return tables


def moves_taken(site):
    taken = defaultdict(list)
    for path in site.home.glob("*.log"):
        text = path.read_text()
        assert "Traceback" not in text, text
        for table, told in re.findall(r"Table (\S+) took (.*)", text):
            seat, move = json.loads(told)
            taken[table, seat].append(move)
    return taken


def audit(site, tables):
    games, journaled = {game["table"]: game for game in site.export()}, defaultdict(list)
    for table in tables:
        assert games[table]["finished"] and not games[table]["forfeits"], games[table]
        for each in games[table]["moves"]:
            journaled[table, each["seat"]].append(each["move"])
    for _ in range(30):  # The last answers may still be on their way.
        taken = moves_taken(site)
        if not (wrong := {at: (it, taken[at]) for at, it in journaled.items() if it != taken[at]}):
            break
        time.sleep(1)
    assert not wrong, wrong
    assert "Traceback" not in site.bed.log(), site.bed.log()
    counts = Counter(games[table]["game"] for table in tables)
    print(f"{dict(counts)}: all finished, and {sum(map(len, journaled.values()))} moves agree")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=10)
    arguments = parser.parse_args()
    names = {game: [f"{game}{n}" for n in range(count)] for game, count in BOTS.items()}
    with site_of(*BOTS, default_limits=False) as site:
        tokens = site.add_bots([name for group in names.values() for name in group])
        site.start()
        start_bots(site, names, tokens)
        clients = {name: site.client(token) for name, token in tokens.items()}
        try:
            audit(site, play(site, clients, names, arguments.games, arguments.kills))
        except BaseException:
            logs = "".join(path.read_text() for path in site.home.glob("*.log"))
            trouble = re.findall(r"(?:Trying again|refused .*|accepted|Table \w+): (.*)", logs)
            print(site.bed.log()[-3000:], Counter(trouble).most_common(20))
            raise


main()
