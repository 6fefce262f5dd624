"""Steps that the tests of every game's board share."""

from playwright.sync_api import expect

from tests.browser.steps import new_table, press, set_to, start, take_a_seat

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
