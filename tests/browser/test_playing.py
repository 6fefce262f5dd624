"""Games from start to finish."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.site import Site
from tests.browser.steps import (
    banner,
    board,
    cell,
    mark,
    new_table,
    pair,
    play_a_bot,
    press,
    region,
    say,
    set_to,
    start,
    status,
    take_a_seat,
)


def test_a_newcomers_second_click_is_a_move(visitor):
    page = visitor()
    press(region(page, "Tic-tac-toe"), "Play a bot")
    cell(page, 4).click()
    expect(cell(page, 4)).to_have_accessible_name("centre: X")
    expect(board(page).get_by_role("button", name=": O")).to_have_count(1)


@pytest.fixture
def new_site(tmp_path):
    """No other test has played on it."""
    with Site(tmp_path, {"tictactoe": "tictactoe"}) as site:
        yield site


def test_two_browsers_finish_a_game_and_it_is_on_record(visitor, new_site):
    x, o = visitor(new_site.url, name="Xena"), visitor(new_site.url, name="Otto")
    new_table(x, "Tic-tac-toe")
    region(o, "Open tables").locator("li", has_text="Xena").get_by_text("Join").click()
    expect(region(x, "Seats")).to_contain_text("Otto")
    start(x, o)
    for page, place in [(x, 0), (o, 3), (x, 1), (o, 4), (x, 2)]:
        mark(page, place)
    expect(status(x)).to_have_text("You win!")
    expect(banner(o)).to_contain_text("Xena won.")

    x.get_by_role("link", name="Frivolity").click()
    x.get_by_role("link", name="Tic-tac-toe").click()
    expect(region(x, "Ladder").get_by_role("heading", level=3)).to_have_text(["No clock"])
    rungs = region(x, "Ladder").locator("tbody tr")
    expect(rungs).to_have_text(["1Xena guest11579?", "2Otto guest11421?"])
    region(x, "Recent games").locator("li", has_text="Xena (guest) won.").get_by_text(
        "Replay"
    ).click()
    press(x, "Next step")
    expect(cell(x, 0)).to_have_accessible_name("top left: X")
    expect(cell(x, 3)).to_have_accessible_name("left: empty")
    press(x, "Last step")
    expect(status(x)).to_have_text("You win!")

    o.reload()
    expect(status(o)).to_have_text("Xena wins.")


def test_a_browser_plays_an_xmpp_client(visitor, site):
    page = visitor()
    new_table(page, "Tic-tac-toe")
    room = f"{page.url.rpartition('/')[2]}@{site.config.muc}"
    command = [sys.executable, "-m", "tests.browser.plain_client", site.path, room]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as client:
        try:
            expect(region(page, "Chat")).to_contain_text("cal@localhost Hello from XMPP")
            start(page)
            for place in (6, 7, 8):
                mark(page, place)
            expect(status(page)).to_have_text("You win!")
            expect(cell(page, 1)).to_have_accessible_name("top: O")
        finally:
            client.terminate()


def test_options_and_a_second_game(visitor):
    white, black = pair(visitor, "Rock Paper Scissors")
    set_to(white, "Best of", 3)
    expect(black.get_by_label("Best of")).to_have_value("3")
    start(white, black)
    for _ in range(2):
        expect(status(white)).to_contain_text("Choose your hand.")
        press(white, "paper")
        expect(status(white)).to_contain_text("Waiting for the other hand.")
        press(black, "rock")
    expect(status(white)).to_have_text("You win!")
    press(white, "Rematch")
    press(black, "Rematch")
    expect(status(black)).to_have_text("Choose your hand.")


def test_two_share_a_seat(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    partner = visitor(x.url, name="Third")
    press(partner, "Share: X")
    press(x, "Refuse")
    expect(partner.get_by_role("log")).to_contain_text("First would rather not share the seat")
    press(partner, "Share: X")
    expect(banner(x).last).to_contain_text("Third asks to share your seat")
    expect(o.get_by_role("button", name="Allow")).to_have_count(0)
    press(x, "Allow")
    expect(region(x, "Seats").get_by_role("listitem").first).to_contain_text("Third")
    start(x, o, partner)
    expect(status(o)).to_have_text("First & Third to move.")
    mark(partner, 4)
    expect(status(o)).to_have_text("Your move.")


def test_a_replay_waits_out_a_limit_and_tells_its_bots_apart(visitor):
    page = visitor()
    play_a_bot(page, "Hearts")
    press(page, "Suspend")
    press(page, "End the game")
    replay = page.get_by_role("link", name="Replay").get_attribute("href")
    # Requests of the page's own use up what the parlor allows in a burst.
    page.evaluate(
        """async (path) => {
          const { ask } = await import("/static/session.js");
          const { go } = await import("/static/router.js");
          const [parlor, id] = path.split("/").slice(2).map(decodeURIComponent);
          for (let i = 0; i < 6; i++) ask("replay", { parlor, game_id: id }).catch(() => {});
          go(path);
        }""",
        replay,
    )
    bots = board(page).locator(".chair bdi", has_text="Bot")
    expect(bots).to_have_text(["Bot 1", "Bot 2", "Bot 3"])


def test_suspend_resume_and_kill(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    start(x, o)
    mark(x, 4)
    press(x, "Suspend")
    expect(status(o)).to_have_text("The game is suspended.")
    expect(o).to_have_title("Tic-tac-toe · Frivolity")
    press(x, "Resume")
    press(o, "Resume")
    mark(o, 0)
    press(o, "Suspend")
    press(o, "End the game")
    press(x, "Agree to end it")
    expect(banner(o)).to_contain_text("The game was ended early, as Second proposed.")


def test_one_click_fills_a_game_with_no_required_seats(visitor):
    page = visitor()
    play_a_bot(page, "Werewolf")
    # If the bots kill the player at once, the game is soon over and an empty seat is on offer.
    expect(region(page, "Seats").locator(".seats > li:not(.empty)")).to_have_count(5)
    expect(region(page, "Seats")).not_to_contain_text("Watching")


def test_choosing_and_removing_a_bot(visitor):
    page = visitor()
    new_table(page, "Rock Paper Scissors")
    press(page, "Add a bot: Black")
    press(page.get_by_role("dialog"), "Scissors")
    expect(region(page, "Seats")).to_contain_text("ready")
    page.get_by_role("button", name="Remove Scissors bot").click()
    expect(region(page, "Seats")).not_to_contain_text("Scissors bot")


def test_the_banner_says_what_is_missing_in_place_of_ready(visitor):
    page = visitor()
    new_table(page, "Werewolf")
    expect(banner(page)).to_contain_text("The game needs at least five players. Invite a friend")
    expect(page.get_by_role("button", name="Ready")).to_have_count(0)


def test_a_guest_invites_one_from_the_lobby(visitor):
    host, friend = visitor(name="Hana"), visitor(name="Fred")
    new_table(host, "Tic-tac-toe")
    press(host, "Invite")
    press(host, "Invite Fred")
    expect(friend.locator("#toasts")).to_contain_text("Hana (guest) invites you to Tic-tac-toe.")
    friend.locator("#toasts").get_by_role("link", name="Join").click()
    expect(friend.get_by_role("button", name="Stand up")).to_be_visible()
    assert friend.url == host.url


def test_a_redraw_takes_away_neither_a_press_nor_the_focus(visitor):
    x, o = pair(visitor, "Tic-tac-toe")
    o.get_by_role("button", name="Ready").hover()
    o.mouse.down()
    press(x, "Ready")
    expect(region(o, "Seats")).to_contain_text("ready")
    o.mouse.up()
    expect(status(x)).to_have_text("Your move.")
    cell(o, 0).focus()
    mark(x, 4)
    expect(status(o)).to_have_text("Your move.")
    o.keyboard.press("Enter")
    expect(cell(x, 0)).to_have_accessible_name("top left: O")


def test_the_generic_view_searches_hundreds_of_moves(visitor):
    page = visitor()
    play_a_bot(page, "Lottery")
    expect(board(page).get_by_role("button")).to_have_count(24)
    expect(board(page)).to_contain_text("<img src=x onerror=alert(1)>")
    page.get_by_label("Find a move").press_sequentially("437")
    press(page, "Pick 437")
    expect(status(page)).to_have_text("Not everyone had played, so the game does not count.")


def test_the_generic_view_has_forms_for_unlisted_moves(visitor):
    page = visitor()
    new_table(page, "Riddle")
    start(page)
    page.get_by_label("Word").fill("door")
    page.get_by_label("Mood").select_option("sure")
    page.get_by_label("Keys").fill("[52, 36]")
    press(page, "Answer")
    expect(page.locator("#toasts")).to_have_text("door is not it.")
    page.get_by_label("Word").fill("piano")
    press(page, "Answer")
    expect(board(page)).to_contain_text("Solved sure, 88, 0")


def test_markup_in_a_name_and_in_chat_stays_text(visitor):
    name, words = "<b>Eve<b> '🦊\"", "</body><script>alert(1)</script><img src=x> &lt;"
    eve, other = visitor(name=name), visitor()
    new_table(eve, "Tic-tac-toe")
    expect(region(other, "Open tables")).to_contain_text(name)
    other.goto(eve.url)
    take_a_seat(other)
    say(eve, words)
    expect(other.get_by_role("log")).to_have_text(f"{name} guest {words}")
    start(eve, other)
    expect(status(other)).to_have_text(f"{name} to move.")
    expect(other.locator("main b, main script, main img[src=x]")).to_have_count(0)


def test_a_hearts_observers_socket_never_carries_a_hand(visitor):
    def frames_of(page, url):
        frames = []
        page.on("websocket", lambda each: each.on("framereceived", lambda f: frames.append(f)))
        page.goto(url)
        return frames

    def cards_in(frames):
        return set(re.findall(r'"((?:[2-9TJQKA]|10)[CDHS])"', "".join(frames)))

    player, observer = visitor(), visitor()
    new_table(player, "Hearts")
    held, seen = frames_of(player, player.url), frames_of(observer, player.url)
    expect(region(player, "Seats")).to_contain_text("Watching")
    press(player, "Start with bots")
    expect(status(player)).to_be_visible()
    expect(status(observer)).to_be_visible()
    late = visitor()
    seen_late = frames_of(late, player.url)
    expect(status(late)).to_be_visible()
    assert len(cards_in(held)) == 13
    assert not cards_in(seen + seen_late)
