"""Lichess's Bot API, as its published description has it."""

import json
from urllib.parse import urlencode

import pytest_twisted
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.endpoints import TCP4ClientEndpoint, connectProtocol

from tests.web.program import Lines, Program, pair
from tests.wire.guest import until

CLOCK = {"clock.limit": 300, "clock.increment": 2}


class Engine:
    def __init__(self, program):
        self.site, self.token = program.site, program.token

    def ask(self, method, path, body=None, **headers):
        bearer = f"Bearer {self.token}"
        return self.site.fetch(path, body, method=method, authorization=bearer, **headers)

    async def get(self, path, **headers):
        response = await self.ask("GET", path, **headers)
        assert response.code == 200, response.text
        return json.loads(response.text)

    async def post(self, path, status=200, **form):
        response = await self.ask("POST", path, urlencode(form).encode())
        assert response.code == status, response.text
        return json.loads(response.text)

    async def stream(self, path):
        server = TCP4ClientEndpoint(reactor, "127.0.0.1", self.site.port)
        lines = await connectProtocol(server, Lines())
        lines.transport.write(
            f"GET {path} HTTP/1.0\r\nAuthorization: Bearer {self.token}\r\n\r\n".encode()
        )
        await until(lambda: b"\r\n\r\n" in lines.data)
        return lines


def line(lines, kind):
    return until(lambda: next((each for each in lines.items[::-1] if each["type"] == kind), None))


@pytest_twisted.async_fixture()
async def engines(website):
    return list(map(Engine, await pair(await website(also="chess"))))


async def start(white, black):
    game = (await white.post("/api/challenge/babbage", color="white", **CLOCK))["id"]
    await black.post(f"/api/challenge/{game}/accept")
    lines = await black.stream(f"/api/bot/game/stream/{game}")
    await line(lines, "gameFull")
    return f"/api/bot/game/{game}", lines


@ensureDeferred
async def test_a_game_from_the_challenge_to_mate_and_its_export(engines):
    ada, babbage = engines
    tested = await ada.site.fetch("/api/token/test", f"{ada.token},wrong".encode())
    known, unknown = json.loads(tested.text).values()
    assert (known["userId"], "bot:play" in known["scopes"], unknown) == ("ada", True, None)
    account = await ada.get("/api/account")
    assert (account["id"], account["username"], account["title"]) == ("ada", "Ada", "BOT")

    events = await babbage.stream("/api/stream/event")
    asked = json.dumps({**CLOCK, "color": "black", "rated": False, "days": None}).encode()
    game = json.loads((await ada.ask("POST", "/api/challenge/Babbage", asked)).text)["id"]
    challenge = (await line(events, "challenge"))["challenge"]
    assert (challenge["id"], challenge["speed"], challenge["finalColor"]) == (
        game,
        "blitz",
        "black",
    )
    assert (challenge["challenger"]["name"], challenge["destUser"]["id"]) == ("Ada", "babbage")
    assert challenge["timeControl"] == {
        "type": "clock",
        "limit": 300,
        "increment": 2,
        "show": "5+2",
    }
    await babbage.post(f"/api/challenge/{game}/accept")
    started = (await line(events, "gameStart"))["game"]
    assert (started["gameId"], started["color"], started["isMyTurn"]) == (game, "white", True)
    (playing,) = (await ada.get("/api/account/playing"))["nowPlaying"]
    assert (playing["opponent"]["username"], playing["isMyTurn"]) == ("Babbage", False)

    lines, at = await ada.stream(f"/api/bot/game/stream/{game}"), f"/api/bot/game/{game}"
    full = await line(lines, "gameFull")
    assert (full["white"]["name"], full["clock"]["initial"]) == ("Babbage", 300_000)
    assert (full["state"]["moves"], full["state"]["btime"]) == ("", 300_000)
    await babbage.post(f"{at}/chat", room="player", text="<good luck>")
    assert (await line(lines, "chatLine"))["text"] == "<good luck>"
    assert "not legal" in (await babbage.post(f"{at}/move/e2e5", 400))["error"]
    await ada.post(f"{at}/move/e7e5", 400)
    assert (await ada.ask("GET", f"/game/export/{game}")).code == 404
    for engine, move in zip([babbage, ada] * 2, ["f2f3", "e7e5", "g2g4", "d8h4"], strict=True):
        await engine.post(f"{at}/move/{move}")
    await until(lambda: lines.is_closed)
    states = [each for each in lines.items if each["type"] == "gameState"]
    assert [len(each["moves"].split()) for each in states] == [1, 2, 3, 4]
    assert (states[-1]["status"], states[-1]["winner"]) == ("mate", "black")
    finished = (await line(events, "gameFinish"))["game"]
    assert (finished["status"], finished["winner"]) == ({"id": 30, "name": "mate"}, "black")

    pgn = (await ada.ask("GET", f"/game/export/{game}")).text
    assert '[White "Babbage"]' in pgn and "2. g4 Qh4# 0-1" in pgn
    assert '[WhiteTitle "BOT"]' in pgn
    record = await ada.get(f"/game/export/{game}", accept="application/json")
    assert (record["moves"], record["status"]) == ("f3 e5 g4 Qh4#", "mate")


@ensureDeferred
async def test_the_other_ways_in_which_a_challenge_or_a_game_ends(engines):
    ada, babbage = engines
    own, others = [await each.stream("/api/stream/event") for each in engines]
    for engine, verb, events, kind in [
        (babbage, "decline", own, "challengeDeclined"),
        (ada, "cancel", others, "challengeCanceled"),
    ]:
        game = (await ada.post("/api/challenge/Babbage", days=3))["id"]
        await until(lambda game=game: game.encode() in others.data)
        await engine.post(f"/api/challenge/{game}/{verb}")
        await until(
            lambda game=game, it=events: it.items and it.items[-1]["challenge"]["id"] == game
        )
        assert (await line(events, kind))["challenge"]["timeControl"]["daysPerTurn"] == 3

    async def ending(lines):
        await until(lambda: lines.is_closed)
        return lines.items[-1]["status"], lines.items[-1].get("winner")

    at, lines = await start(ada, babbage)
    await ada.post(f"{at}/move/e2e4")
    await ada.post(f"{at}/abort")
    assert await ending(lines) == ("aborted", None)

    at, lines = await start(ada, babbage)
    for number, move in enumerate(["e2e4", "e7e5", "g1f3", "g8f6", "f1c4", "f8c5", "e1h1"]):
        await engines[number % 2].post(f"{at}/move/{move}")
    await ada.post(f"{at}/abort", 400)
    await babbage.post(f"{at}/move/e8g8?offeringDraw=true")
    await until(lambda: lines.items[-1].get("bdraw"))
    assert lines.items[-1]["moves"].endswith("e1g1 e8g8")
    await ada.post(f"{at}/draw/no")
    await ada.post(f"{at}/draw/yes")
    await babbage.post(f"{at}/draw/yes")
    assert await ending(lines) == ("draw", None)

    at, lines = await start(ada, babbage)
    await ada.post(f"{at}/move/e2e4")
    await babbage.post(f"{at}/move/e7e5")
    await babbage.post(f"{at}/resign")
    assert await ending(lines) == ("resign", "white")


@ensureDeferred
async def test_lesser_callers_and_bad_requests_are_refused(engines):
    ada, babbage = engines
    site = ada.site
    at, _ = await start(ada, babbage)
    stranger = Engine(await Program.add(site, "Eve"))
    reader = Engine(await Program.of(site, "Ada", scopes=["read"]))
    for action in ("move/e2e4", "resign", "abort", "draw/yes"):
        assert (await site.fetch(f"{at}/{action}", method="POST")).code == 401
        await reader.post(f"{at}/{action}", 403)
        assert (await stranger.ask("POST", f"{at}/{action}")).code in (400, 403)
    (playing,) = (await ada.get("/api/account/playing"))["nowPlaying"]
    assert (playing["lastMove"], playing["status"]["name"]) == ("", "started")

    for field, value in {
        "variant": "atomic",
        "color": [],
        "clock.limit": "x",
        "fen": "8/8",
    }.items():
        body = json.dumps({field: value}).encode()
        response = await ada.ask("POST", "/api/challenge/Eve", body)
        assert response.code == 400 and field in json.loads(response.text)["error"]
    assert (await ada.ask("POST", f"{at}/chat", b"{broken")).code == 400
    await ada.post(f"{at}/chat", 400)
    for path in ("/api/challenge/Nobody", "/api/bot/game/none/resign", f"{at}/dance", "/api/bot"):
        await ada.post(path, 404)

    eve = await Program.of(site, "Eve")
    table = (await eve.start(await Program.of(site, "Ada"))).rpartition("/")[2]
    assert (await ada.stream(f"/api/bot/game/stream/{table}")).status == 400
    assert len((await ada.get("/api/account/playing"))["nowPlaying"]) == 1
