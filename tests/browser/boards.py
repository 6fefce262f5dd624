"""Steps that the tests of every game's board share."""

from playwright.sync_api import expect

from tests.browser.steps import board, centre, new_table, press, set_to, start, status, take_a_seat

PHONE = {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark"}
USABLE = '[aria-disabled="false"]'


def against_bots(page, game, options):
    new_table(page, game)
    for label, value in options.items():
        set_to(page, label, value)
    press(page, "Start with bots")
    return page


def among_people(visitor, game, names, options, **context):
    """A page for each name, in the order of the seats."""
    host = visitor(name=names[0], **context)
    new_table(host, game)
    pages = [host]
    for name in names[1:]:
        pages.append(visitor(host.url, name=name, **context))
        take_a_seat(pages[-1])
    for label, value in options.items():
        set_to(host, label, value)
        for page in pages[1:]:
            expect(page.get_by_label(label)).to_have_value(str(value))
    start(*pages)
    return pages


def turns(page, until=None):
    """Yields whenever the board asks for a move. By default it goes on until the game is over."""
    over = until or page.locator(".banner.done")
    while True:
        expect(page.locator(".status.yours").or_(over).first).to_be_visible()
        if over.count():
            return
        yield


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


_NOTE_MISSED_PRESS = """(piece) => {
  const keyOf = (element) => element.closest("[data-key]")?.dataset.key;
  const note = ({ target }) => { window.missed = keyOf(target) !== keyOf(piece) };
  addEventListener("pointerdown", note, { capture: true, once: true });
}"""


def drag(piece, place, between=lambda: None, touch=False):
    """With the mouse or a finger. `between` runs while the piece is held over the place."""
    page, (x, y) = piece.page, centre(piece)
    if not touch:
        end_x, end_y = _middle(place)
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(end_x, end_y, steps=3)
        between()
        page.mouse.up()
        return
    devtools = page.context.new_cdp_session(page)

    def send(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def touch_piece():
        piece.evaluate(_NOTE_MISSED_PRESS)
        end = _middle(place)
        send("touchStart", (x, y))
        return end

    end_x, end_y = touch_piece()
    if page.evaluate("window.missed"):  # The board has only just moved, and is shielded.
        send("touchCancel")
        x, y = centre(piece)
        end_x, end_y = touch_piece()
    send("touchMove", ((x + end_x) / 2, (y + end_y) / 2))
    send("touchMove", (end_x, end_y))
    between()
    send("touchEnd")


def _middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def record_glides(page):
    """From now on `glides` in the page lists the `data-motion` of each element that glides."""
    page.evaluate(
        """() => {
          window.glides = [];
          const { animate } = Element.prototype;
          Element.prototype.animate = function (frames, options) {
            if (frames.translate) glides.push(this.dataset.motion);
            return animate.call(this, frames, options);
          };
        }"""
    )


def show_practice_table(page, game, player, has_sheet=True):
    """Put a `PracticePlayer`'s board in place of the page, so that a test can arrange the game."""

    def table_after(*move):
        if move:
            player.play(*move)
        expected = [[each.name, *each.args] for each in player.legal_moves() if not each.optional]
        return {"view": player.view, "moves": {"expected": expected, "optional": []}}

    page.expose_function("tableAfter", table_after)
    page.evaluate(
        """async ([game, hasSheet, facts]) => {
          const { Board } = await import("/static/board.js");
          const files = { view: `/games/${game}/view.js`, sheet: hasSheet && `/games/${game}/view.css` };
          const board = await Board.of(files);
          const play = async (...move) => board.show({ ...facts, ...(await tableAfter(...move)), play });
          const card = Object.assign(document.createElement("main"), { className: "card" });
          card.append(board.box);
          document.body.replaceChild(card, document.querySelector("main"));
          await play();
        }""",  # noqa: E501
        [game, has_sheet, {"seat": player.seat, **facts_of(player)}],
    )


def facts_of(player):
    """What a view's `table` says of a `PracticePlayer`'s game. The players are named P1, P2…"""
    seats = player.call("frivolity.get_game")["seats"]
    names = {seat: f"P{number}" for number, seat in enumerate(seats, 1)}
    return {"seats": seats, "names": names, "options": player.call("frivolity.get_options")}


def looks_the_same_after_a_reload(page):
    """Call it while the game waits for this page."""
    before = board(page).aria_snapshot()
    page.reload()
    expect(status(page)).to_contain_class("yours")
    return board(page).aria_snapshot() == before
