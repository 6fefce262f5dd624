"""Every board shows a viewer who comes back just what it showed before.

The games are seeded and played at a `PracticeTable`. A `TableModel` follows each viewer's calls, as
the site's does, and Chromium draws what it holds with the game's own view.
"""

import json
from random import Random

import pytest

from frivolity.client.model import TableModel
from frivolity.game.ruleset import installed_games, load_ruleset
from frivolity.kit import PracticeTable
from tests.browser.boards import facts_of

MOMENTS = 6
SETUPS = {
    "backgammon": (2, {}, 200),
    "checkers": (2, {}, 40),
    "chess": (2, {}, 60),
    "fourinarow": (2, {}, 20),
    "go": (2, {}, 60),
    "hearts": (4, {}, 130),
    "liarsdice": (3, {}, 30),
    "reversi": (2, {}, 50),
    "rps": (2, {"best_of": 21}, 40),
    "spades": (4, {}, 50),
    "tictactoe": (2, {}, 7),
    "werewolf": (9, {"werewolf": 2, "seer": 1, "fool": 1, "priest": 1}, 60),
}
"""For each game: its number of players, its options, and the most moves before a moment."""

DRAW = """async ([game, tables]) => {
  const { draw } = await import(`/games/${game}/view.js`);
  const rest = { ui: {}, clock: () => null, sentence: (token) => token, can_move: true };
  return JSON.parse(tables).map((table) => draw({ ...rest, ...table }).outerHTML);
}"""


class Viewer:
    def __init__(self, player):
        self.player = player
        self.begin()

    def begin(self):
        """With no memory of the table."""
        self.model = TableModel()
        self.player.received.clear()
        self.player.call("frivolity.subscribe")
        self.player.call("volity.send_state")

    def table(self):
        for method, *args in self.player.received:
            self.model.receive(method, args)
        self.player.received.clear()
        latest = self.model.latest
        return {
            **facts_of(self.player),
            "seat": self.model.seats.get(self.player.jid),
            "view": latest["view"],
            "moves": {"expected": [], "optional": [], **latest["moves"]},
            "calls": [[call.name, *call.args] for call in self.model.play.calls],
        }


def play_at_random(table, players, random, moves):
    for _ in range(moves):
        if table.in_play:
            listed = [(p, move) for p in players for move in p.legal_moves() if not move.optional]
            player, move = random.choice(listed)
            player.play(move)


def running_games(name):
    """Each table, with its players and an observer, who have all been there since the start."""
    game, (count, options, most_moves) = load_ruleset(name).game, SETUPS[name]
    found = 0
    for seed in range(100):
        table, random = PracticeTable(game, seed), Random(seed)
        players = table.start(*game.seats[:count], **options)
        viewers = [Viewer(player) for player in (*players, table.join())]
        play_at_random(table, players, random, random.randint(1, most_moves))
        if table.in_play:
            yield table, viewers
            found += 1
        if found == MOMENTS:
            return
    raise AssertionError("too few games lasted")


def reload(table, viewers):
    for viewer in viewers:
        viewer.player.leave()
        viewer.player.come_back()


def resume(table, viewers):
    players = [each.player for each in viewers if each.player.seat not in table.game.eliminated]
    players[0].call("volity.suspend_game")
    for player in players[:-1]:
        player.call("volity.ready")


def restart(table, viewers):
    table.restart()


@pytest.mark.parametrize("name", installed_games())
def test_a_viewer_who_reloads_sees_what_one_who_stayed_sees(visitor, name):
    page = visitor()

    def boards(viewers):
        return page.evaluate(DRAW, [name, json.dumps([viewer.table() for viewer in viewers])])

    drawn = set()
    for table, viewers in running_games(name):
        stayed = boards(viewers)
        drawn.update(stayed)
        for interruption in (reload, resume, restart):
            interruption(table, viewers)
            assert boards(viewers) == stayed, f"after a {interruption.__name__}"
            for viewer in viewers:
                viewer.begin()
            assert boards(viewers) == stayed, f"on a new page after a {interruption.__name__}"
    assert len(drawn) > MOMENTS
