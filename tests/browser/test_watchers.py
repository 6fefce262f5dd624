"""A page that follows a crowded table from outside its room."""

from playwright.sync_api import expect

from frivolity.site.tables import WATCHERS_IN_ROOM
from tests.browser.steps import cell, mark, new_table, region, start, take_a_seat

WATCH = """(table) => new Promise((done) => {
  const socket = new WebSocket(`ws://${location.host}/socket`);
  (globalThis.crowd ??= []).push(socket);
  socket.onmessage = ({ data }) => {
    const { event } = JSON.parse(data);
    if (event === "hello") socket.send(JSON.stringify([1, "watch_table", { table }]));
    if (event === "table") done();
  };
})"""


def test_followers_are_counted_and_can_watch_or_sit(visitor):
    x, crowd = visitor(), visitor()
    new_table(x, "Tic-tac-toe")
    for _ in range(WATCHERS_IN_ROOM + 1):
        crowd.context.clear_cookies()
        crowd.evaluate(WATCH, x.url.rpartition("/")[2])
    watcher, o = visitor(x.url), visitor(x.url)
    expect(region(x, "Seats")).to_contain_text("2 more")
    take_a_seat(o)
    start(x, o)
    mark(x, 4)
    mark(o, 0)
    expect(cell(watcher, 0)).to_have_accessible_name("top left: O")
    expect(region(watcher, "Seats")).to_contain_text("1 more")
