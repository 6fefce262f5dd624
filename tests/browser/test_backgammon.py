"""The board of Backgammon."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from frivolity.games.backgammon import Backgammon
from frivolity.games.backgammon.board import BAR, CHECKERS, OFF, OPENING, Board, playable
from frivolity.kit import PracticeTable
from tests.browser.boards import (
    PHONE,
    against_bots,
    among_people,
    drag,
    fits,
    looks_the_same_after_a_reload,
    record_glides,
    show_practice_table,
    turns,
)
from tests.browser.steps import board, call, centre, double_tap, press, status


def place(page, number):
    return page.locator(f"[data-key=place-{number}]")


def play_a_turn(page, touch=False):
    """It moves the rearmost checker as far as it can, again and again, and confirms."""
    act = (lambda each: each.tap()) if touch else (lambda each: each.click())
    latest = board(page).locator(".log").text_content()
    while board(page).locator(".movable").count():
        if not board(page).locator(".target").count():
            act(board(page).locator(".movable .stack").first)
        act(board(page).locator(".landing, .tray.target").last)
    act(board(page).get_by_role("button", name="Confirm"))
    expect(board(page).locator(".log")).not_to_have_text(latest)
    expect(status(page)).not_to_contain_text("confirm")


@pytest.fixture
def white_to_play(visitor):
    """`white_to_play(dice)` is a phone's page and its game, in the opening position."""

    def arrange(dice, mine=OPENING, lost_roll=None, **options):
        table = PracticeTable(Backgammon)
        white, _ = table.start(**options)
        if lost_roll:
            table.game.report("rolled", "white", lost_roll)
            table.game.report("cannot_move", "white", lost_roll)
        table.game.checkers = {"white": mine, "black": OPENING}
        table.game.play_roll("white", dice)
        page = visitor(has_touch=True, **PHONE)
        show_practice_table(page, "backgammon", white)
        return page, table.game

    return arrange


def test_a_turn_is_built_undone_and_confirmed(white_to_play):
    page, game = white_to_play((3, 1))
    confirm = page.get_by_role("button", name="Confirm")
    record_glides(page)
    drag(place(page, 24).locator(".stack"), place(page, 21), touch=True)
    expect(place(page, 21)).to_have_accessible_name(re.compile("1 white"))
    expect(confirm).to_be_disabled()
    press(page, "Undo")
    expect(place(page, 21)).to_have_accessible_name("Point 21, empty")
    assert page.evaluate("glides").count("white-24-1") == 1

    for start in (8, 6):
        place(page, start).locator(".stack").tap()
        place(page, 5).locator(".landing").tap()
    expect(status(page)).to_have_text("Your move: confirm or undo.")
    assert game.checkers["white"] == OPENING
    confirm.tap()
    expect(status(page)).to_contain_text("to roll or double")
    assert [game.checkers["white"][point] for point in (8, 6, 5)] == [2, 4, 2]


def test_a_press_on_a_lit_point_moves_there_and_a_drag_can_take_both_dice(white_to_play):
    page, game = white_to_play((6, 5))
    for point in (8, 24, 13):
        place(page, point).locator(".stack").tap()
    expect(place(page, 13)).to_have_accessible_name(re.compile("6 white"))
    for _ in range(2):
        press(page, "Undo")
    for point in (13, 8):
        place(page, point).locator(".stack").tap()
    expect(place(page, 8)).to_have_accessible_name(re.compile("4 white"))
    press(page, "Undo")
    drag(place(page, 13).locator(".stack"), place(page, 2), touch=True)
    press(page, "Confirm")
    expect(status(page)).to_contain_text("to roll or double")
    assert [game.checkers["white"][point] for point in (13, 2)] == [4, 1]


def test_a_games_end_stays_on_the_board_until_the_player_goes_on(white_to_play):
    page, _ = white_to_play((6, 5), mine=(14, 1, *[0] * 24), match_length=7)
    place(page, OFF).tap()
    press(page, "Confirm")
    expect(status(page)).to_contain_text("You won 3 points.")
    expect(place(page, OFF)).to_have_accessible_name(re.compile("15 off"))
    press(page, "Next game")
    expect(place(page, OFF)).to_have_accessible_name(re.compile(" 0 off"))


def test_no_play_is_told_for_one_turn(visitor):
    table = PracticeTable(Backgammon)
    white, _ = table.start()
    table.game.report("rolled", "white", (1, 5))
    table.game.report("cannot_move", "white", (1, 5))
    table.game.report("rolled", "black", (2, 1))
    table.game.report("moved", "black", 24, 23, False, table.game.checkers)
    table.game.play_roll("white", (5, 2))
    show_practice_table(page := visitor(), "backgammon", white)
    expect(status(page)).to_have_text("Your move: choose a checker.")


def test_the_board_stays_under_the_finger_that_picks_a_checker(white_to_play):
    page, _ = white_to_play((5, 2), lost_roll=(1, 5))
    expect(status(page)).to_contain_text("You had no play")
    for width in range(280, 400, 8):
        page.set_viewport_size({"width": width, "height": 640})
        before = page.locator(".felt").bounding_box()
        place(page, 13).press("Enter")
        expect(status(page)).to_contain_text("its place")
        assert page.locator(".felt").bounding_box() == before
        place(page, 13).press("Escape")


def test_a_tap_picks_its_checker_even_if_the_board_shifts(white_to_play):
    page, _ = white_to_play((5, 2))
    page.mouse.move(*centre(place(page, 13).locator(".stack")))
    page.mouse.down()
    page.evaluate("document.querySelector('.felt').style.marginTop = '100px'")
    page.mouse.up()
    expect(place(page, 13)).to_have_attribute("aria-pressed", "true")


def test_a_checker_in_flight_takes_no_tap(white_to_play):
    page, _ = white_to_play((3, 1))
    drag(place(page, 8).locator(".stack"), place(page, 5), touch=True)
    takers = page.evaluate(
        """async () => {
          document.querySelector("[data-key=undo]").click();
          await null;
          const fliers = document.getAnimations().map((glide) => {
            glide.currentTime = 50;
            return glide.effect.target;
          });
          return fliers.filter((each) => each.matches(".checker")).map((checker) => {
            const { x, y, width, height } = checker.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) === checker;
          });
        }"""
    )
    assert set(takers) == {False}


def test_a_point_takes_no_tap_outside_its_own_column(white_to_play):
    page, _ = white_to_play((5, 2))
    place(page, 13).locator(".stack").tap()
    strays = page.evaluate(
        """() => [...document.querySelectorAll(".point")].filter((point) => {
          const { left, right, top, height } = point.getBoundingClientRect();
          const under = (x) => document.elementFromPoint(x, top + height / 2).closest(".point");
          return under(left + 1) !== point || under(right - 1) !== point;
        }).map((point) => point.dataset.key)"""
    )
    assert strays == []


def test_a_double_tap_bears_off_one_checker(white_to_play):
    page, _ = white_to_play((6, 6), mine=(12, 0, 3, *[0] * 23))
    double_tap(place(page, OFF))
    expect(place(page, OFF)).to_have_accessible_name(re.compile("13 off"))


def test_the_page_offers_the_steps_that_the_referee_allows(visitor):
    random = Random(0)

    def side(places):
        chosen = random.choices(random.sample(places, min(len(places), 5)), k=CHECKERS)
        return tuple(chosen.count(each) for each in range(BAR + 1))

    plays, expected = [], []
    for _ in range(2000):
        mine = side(range(random.choice([5, 7, 9, BAR + 1])))
        theirs = side([each for each in range(BAR) if not mine[BAR - each]])
        dice = playable([random.randint(1, 6), random.randint(1, 6)])[random.randrange(2) :]
        plays.append({"mine": list(mine), "theirs": list(theirs), "dice": list(dice)})
        steps = Board(mine, theirs).legal_steps(dice)
        expected.append(sorted([each.start, each.end, each.die] for each in steps))
    offered = visitor().evaluate(
        """async (plays) => {
          const { legalSteps } = await import("/games/backgammon/steps.js");
          return JSON.parse(plays).map((play) => legalSteps(play).map(Object.values));
        }""",
        json.dumps(plays),
    )
    assert [sorted(steps) for steps in offered] == expected


def test_backgammon_against_a_bot_to_the_last_checker(visitor):
    page = against_bots(visitor(has_touch=True, **PHONE), "Backgammon", {"Points to win": 1})
    for number, _ in enumerate(turns(page)):
        if number % 12 == 3:
            assert looks_the_same_after_a_reload(page)
        play_a_turn(page, touch=True)
    expect(status(page)).to_have_text(re.compile("won the match, [123]–0"))  # noqa: RUF001
    expect(board(page).get_by_label("Tray, 15 off")).to_have_count(1)
    assert fits(page)


def test_backgammon_cube_taken_and_then_dropped(visitor):
    pages = among_people(visitor, "Backgammon", ["Ada", "Bo"], {"Points to win": 5})
    expect(status(pages[0])).to_contain_text("move")
    opener, other = pages if "Your move" in status(pages[0]).text_content() else reversed(pages)

    def play_the_roll(page):
        passed = status(page).filter(has_text="to roll or double")
        for _ in turns(page, until=passed):
            play_a_turn(page)

    play_the_roll(opener)
    press(other, "Double")
    expect(status(opener)).to_contain_text("doubles to 2")
    press(opener, "Take")
    expect(board(other).get_by_label("Cube at 2, owned by")).to_be_visible()
    play_the_roll(other)
    press(opener, "Double")
    press(other, "Drop")
    expect(status(opener)).to_contain_text("You won 2 points. The double was dropped.")

    call(other, "game.resign")
    expect(status(opener)).to_have_text(re.compile(r"(Ada|Bo) resigned\. You won the match\."))


def test_one_game_is_given_up_after_a_lower_offer_is_declined(visitor):
    pages = among_people(visitor, "Backgammon", ["Ada", "Bo"], {"Points to win": 5}, **PHONE)
    expect(status(pages[0])).to_contain_text("move")
    loser, winner = pages if "Your move" in status(pages[0]).text_content() else reversed(pages)
    press(loser, "Give up this game")
    press(loser, "Lose a single game")
    expect(status(winner)).to_contain_text("resigns for 1 point.")
    press(winner, "Decline")
    expect(status(loser)).to_contain_text("Offer declined. Your move")
    press(loser, "Give up this game")
    expect(loser.get_by_role("button", name="Lose a")).to_have_count(2)
    assert fits(loser)
    press(loser, "Lose a gammon")
    press(winner, "Accept")
    expect(status(winner)).to_have_text("You won 2 points. The game was resigned.")
