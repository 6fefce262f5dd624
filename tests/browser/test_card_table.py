"""The card table, laid out for games of several kinds."""

import pytest
from playwright.sync_api import expect

from tests.browser.boards import PHONE, fits
from tests.browser.steps import press

SHOW = """async ([seatCount, layout, expected]) => {
  const { Board } = await import("/static/board.js");
  const board = await Board.of({ view: "/laid-out.js" });
  const seats = [...Array(seatCount).keys()].map((n) => `s${n}`);
  const names = Object.fromEntries(seats.map((seat, n) => [seat, `Player number ${n}`]));
  const card = Object.assign(document.createElement("main"), { className: "card" });
  card.append(board.box);
  document.querySelector("main").replaceWith(card);
  window.played = [];
  window.offer = (expected) => board.show({
    seat: "s0", seats, names, view: layout, can_move: true, has_secrets: true,
    moves: { expected, optional: [] }, play: (...move) => played.push(move),
  });
  offer(expected);
}"""
VIEW = """
import { drawCardTable } from "/static/cards.js";
export const offersPremoves = true;
export const draw = (table) => drawCardTable(table, {
  ...table.view,
  chair: (seat) => table.view.chairs?.[seat] ?? { count: 5, notes: ["bet 20"] },
  premove: (card) => ["play", card],
});
"""
HAND = ["2C", "9C", "KD", "4S", "10H", "AH"]
STOCK = {"label": "Stock", "cards": [""], "count": 31, "move": ["draw"]}


def show(page, seats, moves, **layout):
    page.route("**/laid-out.js", lambda it: it.fulfill(body=VIEW, content_type="text/javascript"))
    page.evaluate(SHOW, [seats, {"hand": HAND, "active": ["s0"], **layout}, moves])
    return page


def test_a_pile_and_a_button_make_their_moves(visitor):
    page = show(visitor(), 2, [["draw"], ["knock"]], piles=[STOCK])
    expect(page.locator(".buttons button")).to_have_text(["knock"])
    press(page, "knock")
    page.get_by_role("button", name="Stock: 31").click()
    assert page.evaluate("played") == [["knock"], ["draw"]]


def test_a_card_is_played_from_an_open_hand_by_keyboard(visitor):
    dummy = {"label": "Dummy", "hand": ["3D", "QD", "JS"]}
    page = show(visitor(), 4, [["play", "3D"], ["play", "QD"]], trick=[], openHands=[dummy])
    page.get_by_role("group", name="Dummy").get_by_role("button").first.focus()
    for key in ("End", "Enter", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate("played") == [["play", "QD"]]


def test_a_card_with_two_moves_asks_which(visitor):
    page = show(visitor(), 2, [["discard", "KD"], ["knock", "KD"], ["discard", "AH"]])
    press(page, "king of diamonds")
    expect(page.locator(".buttons button")).to_have_text(["discard KD", "knock KD"])
    press(page, "knock KD")
    assert page.evaluate("played") == [["knock", "KD"]]


def test_a_card_that_follows_suit_can_be_premoved_and_put_back(visitor):
    page = show(visitor(), 4, [], trick=[["s2", "5C"]], active=["s3"])
    expect(page.locator(".held[aria-disabled=false]")).to_have_count(2)
    for card, chosen in [("2", 1), ("2", 0), ("9", 1)]:
        press(page, f"{card} of clubs, as a premove")
        expect(page.locator(".premoved")).to_have_count(chosen)
    assert page.evaluate("played") == []
    page.evaluate("offer([['play', '2C'], ['play', '9C']])")
    assert page.evaluate("played") == [["play", "9C"]]


@pytest.mark.parametrize("seats", [3, 7, 10])
def test_every_seat_and_its_card_fit_a_phone(visitor, seats):
    trick = [[f"s{n}", f"{n + 1}D"] for n in range(1, seats)]
    page = show(visitor(**PHONE), seats, [["play", "KD"]], trick=trick)
    expect(page.locator(".chair")).to_have_count(seats)
    expect(page.get_by_role("list", name="The trick").get_by_role("img")).to_have_count(seats - 1)
    assert fits(page)
