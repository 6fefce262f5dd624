"""The OpenSpiel games that are drawn on a grid."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from frivolity.game.ruleset import load_ruleset
from frivolity.kit import PracticeTable
from tests.browser.boards import PHONE, among_people, drag, facts_of, fits
from tests.browser.site import Site
from tests.browser.steps import board, cell, press, status

GAMES = {
    "amazons": {"board_size": 6},
    "breakthrough": {"rows": 10, "columns": 6},
    "clobber": {},
    "gomoku": {"size": 9},
    "havannah": {"board_size": 4},
    "hex": {"board_size": 5},
    "lines_of_action": {},
    "mancala": {},
    "shogi": {},
    "xiangqi": {},
    "y": {"board_size": 6},
}
MOST_MOVES = 50

# For each position, the paths that the board offers, each with the moves that it makes.
OFFERS = """async ([game, tables]) => {
  const { draw } = await import(`/games/${game}/view.js`);
  const offersOf = async (facts) => {
    const [ui, made, found] = [{}, [], []];
    const table = { ...facts, ui, play: (_, text) => made.push(text), redraw() {} };
    draw(table);
    const input = ui.grid.latest;
    for (const { steps } of input.offered.filter(({ steps }) => steps.length)) {
      input.follow(steps);
      await new Promise(queueMicrotask);
      found.push([steps, made.splice(0)]);
    }
    return found;
  };
  return Promise.all(tables.map(offersOf));
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), {n: f"openspiel:{n}" for n in GAMES}) as site:
        yield site


def random_game(name):
    """What the mover was shown before each move, the move, and the view after it."""
    table, random = PracticeTable(load_ruleset(f"openspiel:{name}").game), Random(1)
    players = table.start(**GAMES[name])
    for _ in range(MOST_MOVES):
        if not table.in_play:
            return
        mover = next(each for each in players if each.seat in each.view["turn"])
        listed = [[move.name, *move.args] for move in mover.legal_moves()]
        moves = {"expected": listed, "optional": []}
        shown = {**facts_of(mover), "seat": mover.seat, "view": mover.view, "moves": moves}
        mover.play(*(move := random.choice(listed)))
        yield shown, move[1], mover.view


@pytest.mark.parametrize("name", GAMES)
def test_every_move_can_be_pressed_and_changes_the_cells_that_are_pressed(visitor, name):
    steps = list(random_game(name))
    offers = visitor().evaluate(OFFERS, [f"openspiel%3A{name}", [shown for shown, *_ in steps]])
    for (shown, made, after), offered in zip(steps, offers, strict=True):
        paths = {texts[0]: path for path, texts in offered}
        assert set(paths) == {text for _, text in shown["moves"]["expected"]} - {"swap"}
        if "cells" in after and made != "swap" and not made.startswith("From"):
            pairs = enumerate(zip(shown["view"]["cells"], after["cells"], strict=True))
            changed = {each for each, (old, new) in pairs if old != new}
            assert changed == {step for step in paths[made] if isinstance(step, int)}, made


def test_an_amazon_is_moved_by_one_drag_and_then_shoots(visitor):
    white, black = among_people(visitor, "Amazons", ["Ada", "Bo"], {}, has_touch=True, **PHONE)
    cell(white, 96).tap()
    drag(cell(white, 93), cell(white, 53), touch=True)
    expect(status(white)).to_have_text("Shoot an arrow.")
    expect(cell(black, 53)).to_have_accessible_name("d5, white amazon, last move")
    cell(white, 93).click()
    expect(cell(black, 93)).to_have_accessible_name("d1, arrow, last move")
    assert fits(black)


def test_hex_with_a_swap_to_a_win_that_shows_its_chain(visitor):
    black, white = among_people(visitor, "Hex", ["Ada", "Bo"], {"Board size": 5}, **PHONE)
    cell(black, 1).click()
    press(white, "Swap")
    expect(cell(black, 5)).to_have_accessible_name("a2, white stone, last move")
    for column in range(1, 5):
        cell(black, 20 + column).click()
        cell(white, 5 + column).click()
    expect(status(black)).to_have_text("Bo wins.")
    expect(board(black).locator(".chain")).to_have_count(5)
    assert fits(black)


def test_shogi_by_touch_with_a_promotion_and_a_drop_that_mates(visitor):
    black, white = among_people(visitor, "Shogi", ["Ada", "Bo"], {}, has_touch=True, **PHONE)
    turns = ["7g,|7f,", "6a,|7b,", "8h,|3c,|Black's dragon horse", "4a,|4b,", "3c,|4b,", "5a,|6a,"]
    for number, turn in enumerate([*turns, "Black's gold general: 1 in hand|5b,"]):
        page = white if number % 2 else black
        expect(status(page)).to_contain_class("yours")
        for name in turn.split("|"):
            board(page).get_by_role("button", name=re.compile(f"^{name}")).tap()
    expect(status(white)).to_have_text("Ada wins.")
    assert fits(white)
