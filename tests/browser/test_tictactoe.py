"""The board of Tic-tac-toe."""

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.steps import cell, status


def test_tic_tac_toe_by_touch_to_a_draw_with_a_reload(visitor):
    x, o = among_people(visitor, "Tic-tac-toe", ["Ada", "Bo"], {}, has_touch=True, **PHONE)
    for index, place in enumerate([4, 8, 5, 3, 2, 6, 7, 1, 0]):
        if index == 3:
            expect(cell(x, 5)).to_contain_class("last")
            x.reload()
            expect(cell(x, 5)).to_contain_class("last")
        cell(o if index % 2 else x, place).tap()
    expect(status(o)).to_have_text("A draw.")
    assert fits(o)


CUT_AT_NEXT_MOVE = """(isSent) => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (!text.includes('"move"')) return send.call(this, text);
    WebSocket.prototype.send = send;
    this.onmessage = null;
    if (isSent) send.call(this, text);
    this.close();
  };
}"""


def test_a_move_whose_request_or_answer_is_lost_is_made_once(visitor):
    x, o = among_people(visitor, "Tic-tac-toe", ["Ada", "Bo"], {})
    for page, place, is_sent in [(x, 4, False), (o, 0, True)]:
        expect(status(page)).to_contain_class("yours")
        page.evaluate(CUT_AT_NEXT_MOVE, is_sent)
        with page.expect_websocket() as opened:
            cell(page, place).click()
        opened.value.wait_for_event("framesent", lambda text: '"move"' in text)
        for each in (x, o):
            expect(cell(each, place)).to_contain_class("last")
        expect(page.locator(".toast")).to_have_count(0)
