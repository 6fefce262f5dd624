"""The generic view of OpenSpiel games: a grid, a diagram with points, and a long list of moves."""

import pytest
from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.site import Site
from tests.browser.steps import board, cell, press, status

GAMES = {name: f"openspiel:{name}" for name in ("phantom_ttt", "chinese_checkers", "quoridor")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), GAMES) as site:
        yield site


def test_a_hidden_grid_is_played_to_its_end_and_then_shown(visitor):
    ada, bo = among_people(visitor, "Phantom Tic-tac-toe", ["Ada", "Bo"], {}, **PHONE)
    for page, place in [(ada, 0), (bo, 3), (ada, 1), (bo, 4)]:
        expect(status(page)).to_have_text("Your move.")
        cell(page, place).click()
    expect(status(ada)).to_have_text("Your move.")
    expect(board(ada).locator(".sign")).to_have_text(["X", "X"])
    cell(ada, 2).click()
    expect(status(bo)).to_have_text("Ada wins.")
    expect(board(bo).locator(".sign")).to_have_text(["X", "X", "X", "O", "O"])
    assert fits(bo)


def test_a_move_between_two_points_of_a_diagram(visitor):
    ada, bo = among_people(visitor, "Chinese Checkers", ["Ada", "Bo"], {}, **PHONE)
    press(ada, "Point 6")
    press(ada, "Point 14")
    expect(board(bo).get_by_role("list", name="Latest moves")).to_have_text("Ada 6->14")


def test_a_long_list_of_moves_is_narrowed_down(visitor):
    ada, bo = among_people(visitor, "Quoridor", ["Ada", "Bo"], {}, **PHONE)
    press(ada, "c…")
    press(ada, "c3h")
    expect(board(bo).get_by_role("list", name="Latest moves")).to_have_text("Ada c3h")
    assert fits(ada)
