"""The boards of Chess, Backgammon, Hearts and Werewolf, played by pointer and by keyboard."""

import re

from playwright.sync_api import expect

from tests.browser.steps import board, new_table, press, set_to, start, status, take_a_seat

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


# Chess


def square(page, name):
    return board(page).get_by_role("button", name=re.compile(f"^{name}, "))


def play_chess(white, black, moves):
    for ply, uci in enumerate(moves.split()):
        page = black if ply % 2 else white
        expect(status(page)).to_contain_class("yours")
        square(page, uci[:2]).click()
        square(page, uci[2:4]).click()
        if uci[4:] == "n":
            press(page, "knight")
        expect(square(page, uci[:2])).to_have_accessible_name(f"{uci[:2]}, empty, last move")


def test_chess_by_keyboard_against_a_bot_until_resigning(visitor):
    page = against_bots(visitor(), "Chess", {"Minutes for each player": 5})
    expect(status(page)).to_have_text("Your move.")
    expect(board(page).get_by_role("timer")).to_have_text(re.compile("^4:"))
    square(page, "e2").focus()
    for key in ("Enter", "ArrowUp", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(status(page)).to_have_text(re.compile(r"played \w+\. Your move"))
    expect(square(page, "e4")).to_have_accessible_name(re.compile("white pawn"))
    expect(square(page, "e4")).to_be_focused()

    press(page, "Resign")
    press(page, "Play on")
    press(page, "Resign")
    press(page, "Yes, resign")
    expect(status(page)).to_have_text(re.compile(r"A player resigned\. .+ wins\."))


def test_chess_promotion_check_and_an_agreed_draw(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {}, **PHONE)
    expect(board(black).locator(".square").first).to_have_accessible_name("h1, white rook")
    play_chess(white, black, "e2e4 d7d5 e4d5 c7c6 d5c6 g8f6 c6b7 e7e6 b7a8n f8b4 c2c3 b4c3")
    press(white, "Offer draw")
    press(black, "Decline")
    expect(status(white)).to_contain_text("Bo declined the draw.")
    play_chess(white, black, "b1c3 d8d2")
    expect(square(white, "a8")).to_have_accessible_name("a8, white knight")
    expect(square(white, "e1")).to_have_accessible_name("e1, white king, can move, in check")

    press(black, "Offer draw")
    press(white, "Accept draw")
    expect(status(black)).to_contain_text("The players agreed to a draw.")
    assert fits(black)


def test_chess_draw_claimed_with_the_move_that_repeats(visitor):
    white, black = among_people(visitor, "Chess", ["Ada", "Bo"], {})
    play_chess(white, black, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    press(black, "Claim draw")
    expect(board(black).locator(".movable")).to_have_count(1)
    play_chess(black, white, "f6g8")
    expect(status(white)).to_contain_text("The same position occurred three times.")


# Backgammon


def move_a_checker(page):
    latest = board(page).locator(".story").text_content()
    if not board(page).locator(".target").count():
        board(page).locator(".movable").first.click()
    board(page).locator(".target").last.click()
    expect(board(page).locator(".story")).not_to_have_text(latest)


def test_backgammon_against_a_bot_to_the_last_checker(visitor):
    page = against_bots(visitor(**PHONE), "Backgammon", {"Points to win": 1})
    for _ in turns(page):
        move_a_checker(page)
    expect(status(page)).to_have_text(re.compile("won the match, [123]–0"))  # noqa: RUF001
    expect(board(page).get_by_label("Borne off, 15")).to_have_count(1)
    assert fits(page)


def test_backgammon_cube_taken_and_then_dropped(visitor):
    pages = among_people(visitor, "Backgammon", ["Ada", "Bo"], {"Points to win": 5})
    expect(status(pages[0])).to_contain_text("move")
    opener, other = pages if "Your move" in status(pages[0]).text_content() else reversed(pages)

    def play_the_roll(page):
        passed = status(page).filter(has_text="to roll or double")
        for _ in turns(page, until=passed):
            move_a_checker(page)

    play_the_roll(opener)
    press(other, "Double")
    expect(status(opener)).to_contain_text("doubles to 2")
    press(opener, "Take")
    expect(board(other).get_by_label("Cube at 2, owned by")).to_be_visible()
    play_the_roll(other)
    press(opener, "Double")
    press(other, "Drop")
    expect(status(opener)).to_contain_text("You won 2 points.")

    press(other, "Resign")
    press(other, "Yes, resign the match")
    expect(status(opener)).to_have_text("A player resigned. You won the match.")


# Hearts


def test_hearts_against_bots_with_an_observer_who_comes_late(visitor):
    page = against_bots(visitor(), "Hearts", {"Play until someone scores": 1})
    hand = board(page).locator(".held")
    for index in range(3):
        board(page).locator(f".held{USABLE}").nth(index).click()
    press(page, "Pass 3 cards left")
    expect(status(page)).to_have_text(re.compile("Your (turn|lead)"))

    for _ in turns(page):
        held = hand.count()
        if held == 7:
            observer = visitor(page.url, **PHONE)
            expect(status(observer)).to_contain_text(re.compile("to (play|lead)"))
            expect(board(observer).locator(".held")).to_have_count(0)
        board(page).locator(f".held{USABLE}").first.click()
        expect(hand).to_have_count(held - 1)

    for each in (page, observer):
        expect(status(each)).to_contain_text("won, with a score of")
        totals = board(each).get_by_role("row", name="Total").get_by_role("cell")
        assert sum(map(int, totals.all_text_contents())) in (26, 78)
    assert fits(observer)


# Werewolf


def test_werewolf_from_the_first_vote_to_the_wolfs_hanging(visitor):
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    pages = among_people(visitor, "Werewolf", names, {"Seers (learn": 1}, **PHONE)
    people = dict(zip(names, pages, strict=True))
    told = {name: page.locator(".role strong").text_content() for name, page in people.items()}

    def holders(role):
        return [name for name in names if told[name] == f"You are a {role}"]

    def card(viewer, name):
        return board(people[viewer]).get_by_role("button", name=re.compile(rf"^{name}\b"))

    def vote(voter, target):
        card(voter, target).click()
        for viewer in names:
            expect(card(viewer, voter)).to_contain_text(f"votes {target}")

    [wolf], [seer] = holders("werewolf"), holders("seer")
    hanged, eaten, spared = holders("villager")
    vote(seer, wolf)
    press(people[seer], "Withdraw")
    expect(card(wolf, seer)).not_to_contain_text("votes")

    vote(wolf, hanged)
    vote(eaten, hanged)
    card(spared, hanged).click()
    expect(status(people[hanged])).to_have_text("You are dead. The village sleeps.")
    expect(status(people[wolf])).to_have_text("Choose a victim, or pass.")
    card(wolf, eaten).click()
    expect(status(people[seer])).to_have_text("Choose whose role to see, or pass.")
    card(seer, wolf).click()
    expect(card(seer, wolf)).to_contain_text("seen as werewolf")
    expect(card(spared, eaten)).to_contain_text("killed by the wolves")
    expect(card(spared, wolf)).not_to_contain_text("werewolf")

    latecomer = board(visitor(pages[0].url))
    expect(latecomer.locator(".sky")).to_contain_text("Day 2")
    expect(latecomer.locator(".events")).to_contain_text(f"Day 1{hanged}, a villager, was hanged.")
    vote(seer, wolf)
    card(spared, wolf).click()
    expect(status(people[eaten])).to_have_text("The village wins. Your side won.")
    expect(status(people[wolf])).to_have_text("The village wins. Your side lost.")
    assert fits(people[wolf])
