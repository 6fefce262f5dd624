"""Bots play a tournament over the API while its host is killed in every phase of a round."""

import json
import random
import sys
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPException

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater

from frivolity.cli.operations import operator
from frivolity.config.loading import load_config
from frivolity.store.tables import Store
from tests.web import dying_host
from tests.web.caller import Website
from tests.web.program import LIVE, Program

NAMES = ["Ada", "Bob", "Cy", "Di"]
OPTIONS = {"hearts": {"game_end_score": 1}}
LONGEST_CHESS_GAME = 8


async def take_turns(bot, game, chance, made):
    """`made` counts the moves at each table."""
    for each in await answer(bot.ask("GET", "/me/games"), "items"):
        table = f"/tables/{each['table']}"
        view = json.loads((await bot.ask("GET", table)).text)
        if not (moves := view.get("moves", {}).get("expected")):
            continue
        if game == "chess" and made[table] >= LONGEST_CHESS_GAME:
            await bot.ask("POST", f"{table}/resign")
        else:
            move = {"move": chance.choice(moves), "after": view["number"]}
            made[table] += (await bot.ask("POST", f"{table}/moves", **move)).code == 200


async def answer(response, member):
    return json.loads((await response).text).get(member, [])


async def run_through_kills(world, game, **plan):
    site = Website(world, {"messages_per_second": 1000}, "" if game == "tictactoe" else game)
    host, config = await world.spawn_host(site.path), load_config(site.path)
    (marks := world.home / "marks").mkdir()
    host.kill()
    host.twistd = [sys.executable, dying_host.__file__, marks]
    with operator(config) as command:
        for name in NAMES:
            command.call("add_member", name=name, is_bot=True)
        tokens = [command.call("make_token", who=it, scopes=["read", "play"]).token for it in NAMES]
        plan |= {"name": "Cup", "game": game, "terms": LIVE, "options": OPTIONS.get(game, {})}
        event = command.call("create_tournament", **plan, players=NAMES).id
        command.call("start_tournament", id=event)
    bots = [Program(site, *each) for each in zip(NAMES, tokens, strict=True)]
    chance, made, starts, was_killed_in_play = random.Random(1), Counter(), 0, False
    with operator(config, writes=False) as command:
        while command.call("tournament", id=event).state != "finished":
            if host.process.poll() is not None:
                starts += 1
                assert starts < 10, host.log.read_text()
                host.start()
            with suppress(OSError, HTTPException, ValueError):
                for bot in bots:
                    await take_turns(bot, game, chance, made)
                    if made.total() > 2 and not was_killed_in_play:
                        was_killed_in_play = True
                        host.kill()
            await deferLater(reactor, 0.05)
        view = command.call("tournament", id=event)
        rounds = [
            command.call("tournament_boards", id=event, round=number + 1).items
            for number in range(view.rounds)
        ]
    phases = {*dying_host.BEFORE.values(), *dying_host.AFTER.values()}
    assert was_killed_in_play
    assert {each.name for each in marks.iterdir()} == phases
    assert view.ending == ("time_up" if plan["format"] == "arena" else "complete")
    first = [[player.account for player in board.seats.values()] for board in rounds[0]]
    for phase in ("paired", "round stored"):
        games = json.loads((marks / phase).read_text())["round"]["games"]
        assert [each["players"] for each in games] == first
    boards = {board.game_id: board for each in rounds for board in each}
    assert len(boards) == sum(map(len, rounds))
    with closing(Store.read_only(config.state_dir)) as store:
        played = {each.id: each for each in store.finished_games(1000)}
        assert set(store.table_ids()) <= {each.table for each in boards.values()}
    assert played.keys() == boards.keys()
    for game_id, board in boards.items():
        places = played[game_id].record["winners"]
        assert board.result.places == [[board.seats[it].account for it in x] for x in places]
    assert "Traceback" not in host.log.read_text()
    return rounds


@ensureDeferred
async def test_a_knockout_finishes_and_no_game_is_lost_or_played_twice(world):
    rounds = await run_through_kills(world, "tictactoe", format="knockout", playoff_games=0)
    assert [len(each) for each in rounds] == [2, 1]
