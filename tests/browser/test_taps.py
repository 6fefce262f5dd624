"""What the page does for every view: it guards against stray taps, and shows movement."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import centre, double_tap, new_table, press, region

# A view that knows nothing of the guard. Each move is answered at once, and `made` lists them.
SHOW_A_BOARD = """async () => {
  const [{ Board }, { h }] = await Promise.all([import("/static/board.js"), import("/static/dom.js")]);
  window.drawView = (table) => {
    const { ui } = table;
    const set = (changes) => () => { Object.assign(ui, changes); table.redraw(); };
    const button = (text, onclick) => h("button", { "data-key": text, onclick }, text);
    return h("div", {},
      button("Left", () => table.play("left")),
      button("Right", () => table.play("right")),
      button("More", set({ count: (ui.count ?? 0) + 1 })),
      ui.asking ? button("Yes", () => table.play("quit")) : button("Quit", set({ asking: true })),
      h("output", {}, ui.count ?? 0),
      h("p", { "data-motion": "pawn", style: { width: "1rem", "margin-left": `${made.length * 50}px` } }, "P"),
      made.length > 0 && h("p", { "data-motion": "card", "data-motion-from": "pawn" }, "C"));
  };
  window.made = [];
  window.glides = [];
  const board = await Board.of({ view: "/view.js" });
  const play = (name) => {
    made.push(name);
    board.show({ play });
    queueMicrotask(() => glides.push(...document.getAnimations().map(
      ({ effect }) => [effect.target.dataset.motion, effect.getKeyframes()[0].translate])));
  };
  document.querySelector("main").replaceWith(board.box);
  board.show({ play });
}"""  # noqa: E501


@pytest.fixture
def plain_board(visitor):
    def show(**context):
        page = visitor(has_touch=True, **context)
        source = "export const draw = (table) => drawView(table);"
        page.route("**/view.js", lambda r: r.fulfill(body=source, content_type="text/javascript"))
        page.evaluate(SHOW_A_BOARD)
        return page

    return show


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_double_tap_makes_one_move_and_confirms_nothing(plain_board):
    page = plain_board()
    double_tap(button(page, "Left"))
    double_tap(button(page, "Quit"), expect(button(page, "Yes")).to_be_visible)
    assert page.evaluate("made") == ["left"]
    button(page, "Yes").tap()
    assert page.evaluate("made") == ["left", "quit"]


def test_a_double_click_makes_one_move(plain_board):
    page = plain_board()
    spot = centre(button(page, "Left"))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.mouse.dblclick(*spot)
    assert page.evaluate("made") == ["left"]


def test_quick_play_and_the_keyboard_are_not_held_back(plain_board):
    page = plain_board()
    left, right, more = (centre(button(page, name)) for name in ("Left", "Right", "More"))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    for spot in (more, more, more, left, right):
        page.touchscreen.tap(*spot)
        page.clock.run_for(20)
    button(page, "Left").press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("output")).to_have_text("3")
    assert page.evaluate("made") == ["left", "right", "left", "left"]


def test_a_double_tap_adds_one_bot(visitor):
    page = visitor(has_touch=True)
    new_table(page, "Werewolf")
    bots = region(page, "Seats").get_by_role("button", name="Remove")
    choice = page.get_by_role("dialog")
    double_tap(page.get_by_role("button", name="Add a bot").first, expect(choice).to_be_visible)
    double_tap(choice.get_by_role("button", name="Sleuth"))
    expect(bots).to_have_count(1)
    press(page, "Stand up")
    expect(button(page, "Take a seat")).to_be_visible()
    expect(bots).to_have_count(1)


def test_elements_glide_from_where_they_were(plain_board):
    page = plain_board()
    press(page, "Left")
    glides = {name: start for name, start in page.evaluate("glides") if start}
    assert glides["pawn"] == "-50px"
    assert "card" in glides
    expect(page.locator("[data-new]")).to_have_text("C")


def test_nothing_glides_under_reduced_motion(plain_board):
    page = plain_board(reduced_motion="reduce")
    press(page, "Left")
    assert page.evaluate("[made, glides]") == [["left"], []]
