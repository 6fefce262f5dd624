"""The board of Werewolf."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits, show_practice_table
from tests.browser.steps import banner, board, double_tap, new_table, press, status
from tests.games.test_werewolf import Village


def test_werewolf_from_the_first_vote_to_the_wolfs_hanging(visitor):
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    pages = among_people(visitor, "Werewolf", names, {"Seers (learn": 1}, has_touch=True, **PHONE)
    people = dict(zip(names, pages, strict=True))
    told = {name: page.locator(".role strong").text_content() for name, page in people.items()}

    def holders(role):
        return [name for name in names if told[name] == f"You are a {role}"]

    def card(viewer, name):
        return board(people[viewer]).get_by_role("button", name=re.compile(rf"^{name}\b"))

    def vote(voter, target):
        card(voter, target).tap()
        for viewer in names:
            expect(card(viewer, voter)).to_contain_text(f"votes {target}")

    [wolf], [seer] = holders("werewolf"), holders("seer")
    hanged, eaten, spared = holders("villager")
    vote(seer, wolf)
    press(people[seer], "Withdraw")
    expect(card(wolf, seer)).not_to_contain_text("votes")

    vote(wolf, hanged)
    vote(eaten, hanged)
    card(spared, hanged).tap()
    expect(status(people[hanged])).to_have_text("You are dead. The village sleeps.")
    expect(status(people[wolf])).to_have_text("Choose a victim, or pass.")
    card(wolf, eaten).tap()
    expect(status(people[seer])).to_have_text("Choose whose role to see, or pass.")
    card(seer, wolf).tap()
    expect(card(seer, wolf)).to_contain_text("seen as a werewolf")
    expect(card(spared, eaten)).to_contain_text("killed by the wolves")
    expect(card(spared, wolf)).not_to_contain_text("werewolf")

    seen = board(people[seer]).text_content()
    assert f"Night 1You saw {wolf} as a werewolf." in seen
    press(people[seer], "Suspend")
    for name in (seer, wolf, spared):
        press(people[name], "Resume")
    expect(board(people[seer])).to_have_text(seen)
    people[seer].reload()
    expect(board(people[seer])).to_have_text(seen)

    latecomer = board(visitor(pages[0].url))
    expect(latecomer.locator(".sky")).to_contain_text("Day 2")
    expect(latecomer.locator(".log")).to_contain_text(f"Day 1{hanged}, a villager, was hanged.")
    first, second, third = (name for name in names if name in (wolf, eaten, spared))
    expect(latecomer).to_contain_text(f"{first}, {second}, and {third} voted for {hanged}.")
    expect(latecomer).not_to_contain_text("saw")
    vote(seer, wolf)
    card(spared, wolf).tap()
    expect(status(people[eaten])).to_have_text("The village wins. Your side won.")
    expect(status(people[wolf])).to_have_text("The village wins. Your side lost.")
    assert fits(people[wolf])


def test_a_double_tap_that_ends_the_night_casts_no_vote(visitor):
    page, village = visitor(has_touch=True), Village("werewolf seer" + " villager" * 4)
    village.hang(6)
    village.select((1, 5))
    show_practice_table(page, "werewolf", village[2])
    suspect = board(page).get_by_role("button", name="P3")
    double_tap(suspect, lambda: expect(status(page)).to_have_text("Vote for whom to hang."))
    assert page.evaluate("tableAfter()")["view"]["selections"] == {}


def test_with_too_few_players_the_page_says_so_and_offers_no_ready(visitor):
    page = visitor()
    new_table(page, "Werewolf")
    expect(banner(page)).to_contain_text("The game needs at least five players.")
    expect(page.get_by_role("button", name="Ready")).to_have_count(0)
