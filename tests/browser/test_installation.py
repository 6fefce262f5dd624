"""The site on a phone: what a visit transfers, installing, being offline, and upgrades."""

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import board, new_table, play_a_bot, status

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
RED = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1">
<path d="M0 0h2v1H0" fill="red"/></svg>"""


class Traffic:
    """The bytes that a page is sent: each response with its headers, and its socket's frames."""

    def __init__(self, page):
        self.bytes = 0
        session = page.context.new_cdp_session(page)
        session.on("Network.loadingFinished", lambda it: self._add(it["encodedDataLength"]))
        session.on(
            "Network.webSocketFrameReceived",
            lambda it: self._add(len(it["response"]["payloadData"].encode())),
        )
        session.send("Network.enable")

    def _add(self, count):
        self.bytes += count


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    home = tmp_path_factory.mktemp("club")
    (home / "logo.svg").write_text(RED)
    with Site(home, {"chess": "chess"}, club={"name": "SK <Grün>", "logo": "logo.svg"}) as site:
        yield site


def has_worker(page):
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    while not page.evaluate("caches.match('/offline', {ignoreVary: true}).then(Boolean)"):
        page.wait_for_timeout(50)


@pytest.mark.parametrize("locale", ["en", "ja"])
def test_a_first_visit_to_a_table_is_small_and_a_second_next_to_nothing(visitor, locale):
    player = visitor()
    play_a_bot(player, "Chess")
    expect(status(player)).to_be_visible()
    # What a service worker fetches for a page would not be counted.
    page = visitor("about:blank", locale=locale, service_workers="block", **PHONE)
    traffic = Traffic(page)
    for most in (200_000, 10_000):
        traffic.bytes = 0
        page.goto(player.url, wait_until="networkidle")
        expect(status(page)).to_be_visible()
        print(f"{locale}: {traffic.bytes} bytes")
        assert 0 < traffic.bytes < most
        page.goto("about:blank")


def test_it_installs_with_the_clubs_name_and_logo(visitor, club):
    page = visitor(club.url)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = page.request.get(found["url"]).json()
    assert (manifest["name"], manifest["display"]) == ("SK <Grün>", "standalone")
    look = """async (src) => {
      const picture = Object.assign(new Image(), { src });
      await picture.decode();
      const side = picture.width, canvas = new OffscreenCanvas(side, side).getContext("2d");
      canvas.drawImage(picture, 0, 0);
      const at = (x, y) => [...canvas.getImageData(x * side, y * side, 1, 1).data];
      return [`${side}x${picture.height}`, at(0.5, 0.5), at(0.5, 0.25)];
    }"""
    for icon in manifest["icons"]:
        seen = page.evaluate(look, icon["src"])
        assert seen == [icon["sizes"], [255, 0, 0, 255], [246, 243, 236, 255]]


def test_offline_it_says_so_shows_no_old_table_and_comes_back_by_itself(visitor, club):
    page = visitor(club.url, **PHONE)
    play_a_bot(page, "Chess")
    expect(status(page)).to_be_visible()
    has_worker(page)
    club.stop()
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("You are offline")
    expect(page.get_by_role("heading")).to_have_text("SK <Grün>")
    expect(board(page)).to_have_count(0)
    club.start()
    expect(status(page)).to_be_visible()


def test_after_an_upgrade_an_open_page_loads_again_once_nothing_is_being_typed(visitor, club):
    page = visitor(club.url, service_workers="block")
    new_table(page, "Chess")
    page.evaluate("window.isOld = true")
    page.route("**/version", lambda route: route.fulfill(body="newer"))
    line = page.get_by_label("Message", exact=True)
    line.fill("Half a thought")
    club.stop()
    with page.expect_response("**/version"):
        club.start()
    page.wait_for_timeout(300)
    assert page.evaluate("window.isOld")
    with page.expect_event("load"):
        line.fill("")
    expect(line).to_be_visible()
    assert not page.evaluate("window.isOld")
