"""Slow games on the site: sleeping tables, the visitor's own games, and their notices."""

import time
from contextlib import closing

import pytest
import yaml
from playwright.sync_api import expect

from frivolity.protocol import jids
from frivolity.store.seats import SeatRow
from frivolity.store.tables import Store
from tests.browser.site import Site
from tests.browser.steps import (
    call,
    cell,
    mark,
    new_table,
    play_a_bot,
    press,
    region,
    say,
    sign_in,
    status,
    take_a_seat,
)
from tests.browser.test_accessibility import check
from tests.web.mail import HookServer, MailServer, link_in
from tests.wire.world import PASSWORD

GAME = "Tic-tac-toe"
PHONE = {"width": 320, "height": 640}


@pytest.fixture(scope="module")
def mail():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="module")
def hooks():
    with HookServer() as server:
        yield server


@pytest.fixture(scope="module")
def site(tmp_path_factory, mail, hooks):
    site = Site(tmp_path_factory.mktemp("slow"), {"tictactoe": "tictactoe"})
    settings = yaml.safe_load(site.path.read_text())
    settings["parlors"][0] |= {"sleep_after": 0.1, "cleanup_timeout": 2}
    settings["limits"]["tables_per_player"] = 2
    settings["notices"] = {"delay": 1, "smtp": mail.settings, "webhook_hosts": [hooks.url]}
    site.path.write_text(yaml.safe_dump(settings))
    with site:
        yield site


def mine(page):
    return region(page, "Your games").get_by_role("listitem")


def go_home(page):
    page.locator("a.brand").click()


def open_slow_table(page):
    new_table(page, GAME)
    call(page, "frivolity.set_terms", {"per_move": 86400})
    expect(page.get_by_role("button", name="Ready")).to_be_visible()
    press(page, "Ready")
    expect(page.get_by_role("button", name="Not ready")).to_be_visible()
    return page.url


def leave_asleep(site, page):
    link = page.url
    go_home(page)
    wait_for(page, lambda: stored(site, link).is_asleep)


def stored(site, link):
    with closing(Store.read_only(site.config.state_dir)) as store:
        return store.table(link.rpartition("/")[2])


def wait_for(page, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        page.wait_for_timeout(100)


def join(page, name):
    page.get_by_role("link", name="Join", exact=True).first.click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password, of 8").fill(PASSWORD)
    press(page, "Join")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_two_people_who_never_meet_find_their_way_back(visitor, site):
    x = visitor()
    join(x, "Xena")
    link = open_slow_table(x)
    say(x, "<b>Good luck</b>")
    expect(x.get_by_role("log")).to_contain_text("Good luck")
    leave_asleep(site, x)
    expect(mine(x)).to_contain_text("Not begun")

    o = visitor(name="Otto")
    region(o, "Open tables").get_by_role("link", name="Join").click()
    expect(o.get_by_role("log")).to_contain_text("Xena <b>Good luck</b>")
    press(o, "Ready")
    expect(o).to_have_title(f"Waiting for Xena · {GAME} · Frivolity")
    leave_asleep(site, o)
    expect(mine(o)).to_contain_text("Their turn")
    site.kill()
    site.start()

    phone = visitor(viewport=PHONE)
    sign_in(phone, "Xena")
    expect(mine(phone)).to_contain_text("Your turnWith Otto (guest) · 23:5")
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    mine(phone).get_by_role("link", name="Return").click()
    mark(phone, 4)
    leave_asleep(site, phone)
    o.goto(link)
    mark(o, 0)
    leave_asleep(site, o)
    press(mine(phone), "Resign")
    press(phone, "Yes, resign")
    expect(mine(phone)).to_have_count(0)

    expect(mine(o)).to_contain_text("Xena resigned. Otto (guest) won.")
    press(mine(o), "Dismiss")
    expect(mine(o)).to_have_count(0)
    wait_for(o, lambda: not stored(site, link))
    o.goto(link)
    expect(o.get_by_text("The game is over. Xena resigned. Otto (guest) won.")).to_be_visible()
    o.get_by_role("link", name="Replay").click()
    expect(cell(o, 4)).to_be_visible()


def test_after_a_move_one_button_leads_to_the_next_game(visitor):
    x, o = visitor(viewport=PHONE), visitor(name="Otto")
    links = []
    for _ in range(2):
        go_home(x)
        links.append(open_slow_table(x))
        o.goto(links[-1])
        take_a_seat(o)
        press(o, "Ready")
        expect(status(x)).to_have_text("Your move.")
    mark(x, 4)
    expect(x.get_by_role("link", name="Next game")).to_be_in_viewport(ratio=1)
    x.get_by_role("link", name="Next game").click()
    expect(x).to_have_url(links[0])
    mark(x, 0)


def test_unfinished_games_and_unused_tables_lock_nobody_out(visitor):
    page = visitor()
    play_a_bot(page, GAME)
    go_home(page)
    new_table(page, GAME)
    press(page, "Stand up")
    go_home(page)
    expect(mine(page)).to_have_count(2)
    for verb, confirmation in [("Discard", "Discard the game"), ("Leave", "Leave the table")]:
        press(mine(page), verb)
        press(page, confirmation)
        expect(page.get_by_role("dialog")).to_have_count(0)
    expect(mine(page)).to_have_count(0)
    play_a_bot(page, GAME)


def test_a_member_adds_an_address_and_resets_a_password_by_it(visitor, site, mail, hooks):
    def open_mail():
        wait_for(page, lambda: mail.inbox)
        page.goto(link_in(mail.inbox.pop()))

    page = visitor(viewport=PHONE)
    join(page, "Mabel")
    page.goto(f"{site.url}/settings")
    press(page, "Add an address")
    page.get_by_label("Address, or nothing").fill("mabel@example.org")
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Save")
    open_mail()
    press(page, "Confirm my address")
    expect(page.get_by_role("heading")).to_have_text("Your address is confirmed")
    check(page)
    page.goto(f"{site.url}/settings")
    expect(page.get_by_label("By email")).to_be_checked()
    press(page, "Add a webhook")
    page.get_by_label("URL, or nothing").fill(f"{hooks.url}/hook")
    press(page, "Save")
    expect(page.get_by_role("button", name="Change the webhook")).to_be_visible()

    mail.refusals.append("550 no such user")
    press(page, "Change the address")
    page.get_by_label("Address, or nothing").fill("mable@example.org")
    page.get_by_label("Your password", exact=True).fill(PASSWORD)
    press(page, "Save")
    expect(page.get_by_text("refuses that address")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_text("Open the link in the mail to mable@example.org")).to_be_visible()
    expect(page.get_by_text("mail goes to mabel@example.org")).to_be_visible()
    expect(page.get_by_label("By email")).to_be_checked()

    hooks.answers.append(410)
    script = 'async ([parlor, who, terms]) => (await import("/static/session.js"))'
    script += '.ask("challenge", { parlor, who, terms })'
    visitor(name="Hugo").evaluate(script, ["tictactoe@localhost", "Mabel", {"per_move": 86400}])
    for words in ("You are challenged", "turned off"):
        wait_for(page, lambda words=words: any(words in x.get_content() for x in mail.inbox))
    mail.inbox.clear()
    page.reload()
    expect(page.get_by_text("Your webhook is off, because it answered HTTP 410")).to_be_visible()
    check(page)

    page = visitor()
    press(page.get_by_role("navigation"), "Sign in")
    press(page, "Email me a link instead")
    page.get_by_label("Your email address").fill("mabel@example.org")
    check(page)
    press(page, "Send the link")
    open_mail()
    page.get_by_label("New password").fill("another one")
    press(page, "Set the password")
    expect(page.get_by_role("link", name="Mabel")).to_be_visible()


def test_challenges_wait_in_the_lobby_to_be_accepted_or_declined(visitor, site):
    rival, challenger = visitor(), visitor(name="Otto")
    join(rival, "Rita")
    rival.goto("about:blank")
    script = 'async ([parlor, who, terms]) => (await import("/static/session.js"))'
    script += '.ask("challenge", { parlor, who, terms, seat: "x" })'
    for _ in range(2):
        table = challenger.evaluate(script, ["tictactoe@localhost", "Rita", {"per_move": 86400}])
        wait_for(challenger, lambda table=table: stored(site, table).is_asleep)
    rival.goto(site.url)
    expect(mine(rival)).to_contain_text(
        ["Otto (guest) challenges you to Tic-tac-toe (1 day a move)."] * 2
    )
    press(mine(rival).first, "Decline")
    expect(mine(rival)).to_have_count(1)
    press(mine(rival), "Accept")
    expect(mine(challenger)).to_contain_text(["Rita declined the challenge", "Your turnWith Rita"])


def test_a_long_list_is_paged_and_one_that_is_incomplete_says_so(visitor, site):
    page, parlor = visitor(), jids.bare(site.config.parlors[0].jid)
    expect(region(page, "Open tables")).to_be_visible()
    me = page.evaluate("import('/static/session.js').then((it) => it.session.me.account)")
    with closing(Store.open(site.config.state_dir)) as store, store.transaction():
        for n in range(30):
            row = SeatRow(f"many{n}", me, parlor, "x", "active", False, n == 29, 9e4 + n, [me])
            store.seats.replace(row.table_id, [row])
    page.reload()
    expect(mine(page)).to_have_count(25)
    expect(mine(page).first).to_contain_text("Your turn")
    expect(region(page, "Your games")).to_contain_text("You have 30 games")
    region(page, "Your games").get_by_role("button", name="Next").click()
    expect(mine(page)).to_have_count(5)

    def lose_a_parlor(socket):
        whole, part = '"is_complete":true,"results"', '"is_complete":false,"results"'
        socket.connect_to_server().on_message(lambda text: socket.send(text.replace(whole, part)))

    newcomer = visitor()
    newcomer.route_web_socket(lambda url: "/socket?" in url, lose_a_parlor)
    newcomer.reload()
    expect(region(newcomer, "Your games")).to_contain_text("some may be missing")
