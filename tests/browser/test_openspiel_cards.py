"""The OpenSpiel games that are drawn on the card table, each played to its end on a phone."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from frivolity.game.cards import DECK
from frivolity.game.ruleset import load_ruleset
from frivolity.games.openspiel.gin_rummy.bot import Melder
from frivolity.kit import PracticeTable
from tests.browser.boards import PHONE, fits, show_practice_table
from tests.browser.site import Site
from tests.browser.steps import status

GAMES = ["bridge", "crazy_eights", "cribbage", "euchre", "gin_rummy"]
CONTROLS = {"Draw": "pile-0", "Draw stock": "pile-0", "Draw upcard": "pile-1"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), {n: f"openspiel:{n}" for n in GAMES}) as site:
        yield site


class AmongOthers:
    """A player whose opponents answer at once."""

    def __init__(self, name):
        self.table, self.random = PracticeTable(load_ruleset(f"openspiel:{name}").game), Random(1)
        self.player, *self.others = self.table.start()
        self.made = []
        self._let_others_move()

    def __getattr__(self, name):
        return getattr(self.player, name)

    def legal_moves(self):
        return self.player.legal_moves() if self.table.in_play else []

    def choice_of(self, player):
        """Gin Rummy at random would never come to a knock."""
        if "deadwood" in player.view:
            return player.consult(Melder).args[0]
        return self.random.choice(player.legal_moves()).args[0]

    def play(self, *move):
        self.player.play(*move)
        self.made.append(move[1])
        self._let_others_move()

    def _let_others_move(self):
        while self.table.in_play and self.player.seat not in (turn := self.player.view["turn"]):
            mover = next(each for each in self.others if each.seat in turn)
            mover.play("play", self.choice_of(mover))


@pytest.mark.parametrize("name", GAMES)
def test_a_game_is_played_to_its_end_by_its_cards_piles_and_buttons(visitor, name):
    page, player = visitor(**PHONE), AmongOthers(name)
    expect(page.locator(".game")).to_have_count(len(GAMES))
    show_practice_table(page, f"openspiel%3A{name}", player, name in ("bridge", "cribbage"))

    def use(key):
        page.locator(f'[data-key="{key}"][aria-disabled=false]').press("Enter")

    while player.table.in_play:
        move, count = player.choice_of(player.player), len(player.made)
        assert fits(page)
        is_picked = any(
            " " in each.args[0] and each.args[0].split()[0] in DECK for each in player.legal_moves()
        )
        if move.split()[0] in DECK:
            for card in move.split():
                use(card)
            if is_picked:
                use("use-0")
        else:
            use(CONTROLS.get(move, f"play-{move}"))
        page.evaluate("tableAfter()")
        assert player.made[count:] == [move]
    expect(status(page)).to_contain_text(re.compile("win|level"))
    assert fits(page)
