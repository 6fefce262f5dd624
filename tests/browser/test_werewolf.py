"""The board of Werewolf."""

import re

from playwright.sync_api import expect

from tests.browser.boards import PHONE, among_people, fits
from tests.browser.steps import board, press, status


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
