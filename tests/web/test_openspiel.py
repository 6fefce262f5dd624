"""OpenSpiel's games have what any game has: the API, clocks, ratings, replays and tournaments."""

import pytest
from pytest_twisted import ensureDeferred

from tests.web.program import Program, pair
from tests.web.test_tournaments import boards, call, create, eventually, points, state

TERMS = {"bank": 600, "increment": 600, "rated": True}
THE_FIRST_SEAT_WINS = {
    "hex": [(n % 2, f"{'ac'[n % 2]}{n // 2 + 1}") for n in range(9)],
    "kuhn_poker": [(0, "Bet"), (1, "Pass")],
    "matrix_pd": [(0, "Defect"), (1, "Cooperate")],
}


async def seen_by(programs, table):
    seen = [await each.ok("GET", table) for each in programs]
    return [{key: each.get(key) for key in ("number", "view", "moves")} for each in seen]


@pytest.mark.parametrize("name", THE_FIRST_SEAT_WINS)
@ensureDeferred
async def test_a_tournament_game_is_played_over_the_api_rated_and_replayed(website, name):
    game, options = f"openspiel:{name}", {"board_size": 5} if name == "hex" else {}
    site = await website(also=game, has_books=True)
    players = {each.name: each for each in await pair(site)}
    watcher = await Program.add(site, "Cy")
    event = await create(site, players, game=game, terms=TERMS, options=options)
    await call(site, "start_tournament", id=event)
    (board,) = await boards(site, event, 1)
    table, seated = f"/tables/{board.table}", [players[each.name] for each in board.seats.values()]
    await seen_by(seated, table)
    await eventually(lambda: watcher.ok("GET", table), lambda it: it["state"] == "active")
    game_id = (await watcher.ok("GET", table))["game"]["id"]
    for number, (mover, text) in enumerate(THE_FIRST_SEAT_WINS[name]):
        if number == 1:
            first, _ = (await watcher.ok("GET", table))["clocks"].values()
            assert first > TERMS["bank"]
            others = str(await seen_by([seated[1], watcher], table))
            assert "['player0', 'Defect']" not in others and "'chosen': 'Defect'" not in others
            early = await watcher.ask("POST", "/ops/replay", parlor=game, game_id=game_id)
            assert early.problem == "no_such_replay"
        await seated[mover].move(table, "play", text)

    await state(site, event, "finished")
    assert await points(site, event) == {seated[0].name: 1, seated[1].name: 0}
    ladder = await eventually(
        lambda: watcher.ok("POST", "/ops/ladder", parlor=game, pace="bots"), lambda it: it["items"]
    )
    assert [each["player"]["name"] for each in ladder["items"]] == [each.name for each in seated]
    replay = await watcher.ok("POST", "/ops/replay", parlor=game, game_id=game_id)
    last = replay["steps"][-1]["view"]
    assert [text for _, text in last["recent"]] == [text for _, text in THE_FIRST_SEAT_WINS[name]]
    assert not any(each["view"].get("known") for each in replay["steps"] if "view" in each)
    seat = next(iter(board.seats))
    theirs = await watcher.ask("POST", "/ops/replay", parlor=game, game_id=game_id, seat=seat)
    assert theirs.problem == "not_your_seat_to_replay"


@ensureDeferred
async def test_a_hidden_try_is_no_news_to_the_opponent_or_a_watcher(website):
    site = await website(also="openspiel:phantom_ttt")
    (ada, babbage), watcher = await pair(site), await Program.add(site, "Cy")
    table = await ada.start(babbage, game="openspiel:phantom_ttt")
    await seen_by([ada, babbage, watcher], table)
    await eventually(lambda: ada.ok("GET", table), lambda it: len(it["people"]) == 3)
    middle = (await ada.ok("GET", table))["moves"]["expected"][4]
    await ada.move(table, *middle)
    await eventually(lambda: babbage.ok("GET", table), lambda it: it["moves"]["expected"])
    before = await seen_by([ada, watcher], table)
    await babbage.move(table, *(await babbage.ok("GET", table))["moves"]["expected"][4])
    assert (await babbage.ok("GET", table))["turn"]["waiting"] == ["o"]
    assert await seen_by([ada, watcher], table) == before
