"""`frivolity bot run`: bots of every kind play through the API."""

import json
from contextlib import asynccontextmanager

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread

from frivolity.cli import main
from frivolity.client import api
from frivolity.client.api import ApiClient
from frivolity.client.api_player import ApiPlayer
from frivolity.game import Bot, Move
from frivolity.game.ruleset import load_ruleset
from frivolity.game.search import Easy
from frivolity.site.operations import Caller
from frivolity.web import streams
from tests.web.program import LIVE, Program, pair


class Follower(Bot):
    """It knows the board from the calls alone, and begins with a move that is refused."""

    def start(self):
        self.taken = set()

    def on_mark(self, seat, cell):
        self.taken.add(cell)

    def choose(self, moves):
        return Move("mark", min(set(range(9)) - self.taken) if self.refused else 9)


class Searcher(Easy):
    depths = []

    def choose(self, moves):
        self.depths.append(sum(map(bool, self._position().game.cells)) + len(moves))
        return super().choose(moves)


@asynccontextmanager
async def running(monkeypatch, game, bots, most_games=20):
    monkeypatch.setattr(streams, "BEAT_SECONDS", 0.1)
    clients = [ApiClient(program.site.url, program.token) for program in bots]
    ended = [
        deferToThread(ApiPlayer(client, game, load_ruleset(game), bot, most_games).run)
        for client, bot in zip(clients, bots.values(), strict=True)
    ]
    try:
        yield
    finally:
        for client in clients:
            client.stopped.set()
        for each in ended:
            await each


async def ended(site, table):
    fields = {"table": table.rpartition("/")[2]}
    for _ in range(600):
        if game := await site.app.operations.call("export_game", Caller(is_command=True), fields):
            return game
        await deferLater(reactor, 0.1)
    raise AssertionError("the game has not ended")


@ensureDeferred
async def test_a_follower_and_a_searcher_play_on_though_answers_are_lost(
    website, monkeypatch, caplog
):
    site = await website(messages_per_second=1000)
    ada, babbage = await pair(site)
    send, sent = ApiClient._send, set()

    def lose_each_first_answer(self, connection, method, path, body=None):
        response = send(self, connection, method, path, body)
        if (key := (self, path, json.dumps(body))) not in sent:
            sent.add(key)
            raise TimeoutError
        return response

    monkeypatch.setattr(ApiClient, "_send", lose_each_first_answer)
    monkeypatch.setattr(api, "LONGEST_WAIT", 0.01)
    tables = [await ada.challenge(babbage, seat=seat) for seat in "xox"]
    async with running(monkeypatch, "tictactoe", {ada: Follower, babbage: Searcher}, most_games=2):
        games = [await ended(site, table) for table in tables]
    for game in games:
        cells = [each.move[1] for each in game.moves]
        assert game.finished and not game.forfeits and len(set(cells)) == len(cells)
        for number, each in enumerate(game.moves):
            if game.seats[each.seat] == ["Ada"]:
                assert cells[number] == min(set(range(9)) - set(cells[:number]))
    assert set(Searcher.depths) == {9} and "The bot failed" not in caplog.text


@ensureDeferred
async def test_four_bots_play_a_deal_of_hearts(website, monkeypatch, caplog):
    site = await website(also="hearts", messages_per_second=1000)
    first, *others = [await Program.add(site, name) for name in ("North", "East", "South", "West")]
    bot = next(iter(load_ruleset("hearts").bots.values()))
    async with running(monkeypatch, "hearts", dict.fromkeys([first, *others], bot)):
        fields = {"opponents": [each.name for each in others], "options": {"game_end_score": 1}}
        made = await first.ok("POST", "/challenges", game="hearts", terms=LIVE, **fields)
        game = await ended(site, made["table"])
    assert game.finished and sum(game.scores.values()) in (26, 78)
    assert "The bot failed" not in caplog.text and "refused" not in caplog.text


@ensureDeferred
async def test_the_command_says_what_is_wrong(website, monkeypatch, capsys):
    site = await website()
    for token, url, words in [
        ("", site.url, "set FRIVOLITY_TOKEN"),
        ("a-secret", "example.org", "must begin with https://"),
        ("a-secret", site.url, "token"),
    ]:
        monkeypatch.setenv("FRIVOLITY_TOKEN", token)
        assert await deferToThread(main, ["bot", "run", "tictactoe", "Easy", "--site", url]) == 1
        said = capsys.readouterr().err
        assert words in said and "a-secret" not in said
