import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from frivolity.kit import PracticeTable
from frivolity.kit.scaffold import write_package
from tests.browser.plain_games import Clues
from tests.browser.workbench import board, card, click, workbench
from tests.kit import tutorial

ROOT = Path(__file__).parents[2]


@pytest.fixture
def rules(tmp_path):
    write_package("noughts", tmp_path)
    tutorial.copy(tmp_path, tutorial.RULES)
    return tmp_path / tutorial.RULES


@pytest.fixture
def page(browser, rules):
    with workbench(browser, "noughts:Noughts", rules.parents[1]) as page:
        yield page


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def mark(page, *cells):
    for number, cell in enumerate(cells):
        click(board(page, "XO"[number % 2]), f"Mark {cell}")
    expect_step(page, len(cells), len(cells))


def expect_step(page, at, of):
    expect(page.locator("#toolbar")).to_contain_text(f"Step {at} of {of}")


def expect_marks(page, count):
    expect(board(page, "Observer").locator(".piece")).to_have_count(count)


def trouble(page):
    return page.locator("#problems")


def test_every_seat_is_played_and_steps_can_be_taken_back(page):
    mark(page, 4, 0, 8)
    expect_marks(page, 3)
    expect(card(page, "State")).to_contain_text("turn'o'")
    click(page, "Previous step")
    page.keyboard.press("ArrowLeft")
    expect_step(page, 1, 3)
    expect_marks(page, 1)
    click(card(page, "O"), "mark(2)")
    expect_step(page, 2, 2)
    page.reload()
    expect(card(page, "Steps").get_by_role("button")).to_have_text(
        ["start", "x: mark(4)", "o: mark(2)"]
    )


def test_the_scaffold_gives_way_to_the_tutorials_game(browser, tmp_path):
    package = write_package("noughts", tmp_path)
    with workbench(browser, "noughts:Noughts", package / "src") as page:
        page.get_by_label("Stones in the pile").fill("9")
        page.keyboard.press("Enter")
        expect(board(page, "Observer")).to_contain_text("Pile9")
        click(board(page, "First"), "Take 2")
        expect(board(page, "Observer")).to_contain_text("Pile7")
        tutorial.copy(tmp_path, tutorial.RULES)
        mark(page, 4)


def test_saved_rules_are_replayed_to_the_same_move_and_errors_have_their_lines(page, rules):
    mark(page, 4, 0, 8)
    edit(rules, '"turn": self.turn}', '"next": self.turn}')
    expect(board(page, "Observer")).to_contain_text("Next")
    expect_marks(page, 3)

    edit(rules, "elif all(self.board):", "elif 1 / cell > 9:")
    expect(trouble(page)).to_contain_text("Step 2, o: mark(0), failed")
    expect(trouble(page)).to_contain_text("rules.py, line 18")
    expect(trouble(page).locator("mark")).to_contain_text("elif 1 / cell > 9:")
    expect_marks(page, 1)

    edit(rules, "elif 1 / cell > 9:", "elif all(self.board)")
    expect(trouble(page)).to_contain_text("SyntaxError")
    expect(trouble(page).locator("mark")).to_contain_text("elif all(self.board)")

    edit(rules, "elif all(self.board)", "elif all(self.board):")
    expect_marks(page, 3)
    expect(trouble(page)).to_have_text("")

    edit(rules, "cell in range(9)", "cell in range(8)")
    expect(trouble(page)).to_contain_text(
        "Step 3, x: mark(8), is refusedThat is not an empty cell."
    )


def test_a_new_view_is_picked_up_and_its_errors_have_their_lines(page, rules, tmp_path):
    mark(page, 4)
    tutorial.copy(tmp_path, *tutorial.LISTINGS)
    click(board(page, "O"), "a3, empty")
    expect(board(page, "Observer").get_by_role("button", name="a3, o")).to_have_text("◯")
    expect(board(page, "X").locator(".noughts")).to_have_css("display", "grid")

    view = rules.with_name("view.js")
    edit(view, "table.view;", "table.wanted;")
    expect(trouble(page)).to_contain_text(re.compile(r"TypeError.*view\.js, line 6"))
    edit(view, "const piece =", "const piece piece =")
    expect(trouble(page)).to_contain_text(re.compile(r"SyntaxError.*view\.js, line 5"))
    expect_step(page, 2, 2)


def test_bots_play_to_the_end_and_each_position_saved_passes_as_a_test(page, rules):
    def save(name):
        click(page, "Save as test")
        page.get_by_label("Name").fill(name)
        click(page, "Save")

    mark(page, 4)
    save("The centre")
    expect(page.locator("#toasts")).to_contain_text("tests/test_the_centre.py")
    save("rules")
    expect(page.get_by_role("dialog")).to_contain_text("test_rules.py already exists")
    click(page, "Close")
    edit(rules, "hook, move\n\n\n", "hook, move, no_secrets\n\n\n@no_secrets\n")
    for seat in "XO":
        card(page, seat).get_by_label("Played by").select_option("Bot: Easy")
    expect(board(page, "Observer")).to_contain_text("The game is over.")
    save("the end")
    expect(page.locator("#toasts")).to_contain_text("test_the_end.py")

    command = [sys.executable, "-m", "pytest", "-k", "the_centre or the_end"]
    done = subprocess.run(command, cwd=rules.parents[2], capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_a_finding_opens_at_its_position_and_goes_when_the_rules_are_saved(page, rules):
    edit(rules, "elif all(self.board):", "elif 1 / (cell - 5) > 9:")
    click(page, "Check")
    click(page, "Open this position")
    expect(trouble(page)).to_contain_text("The checker found: exception")
    expect(trouble(page)).to_contain_text("Step 1, x: mark(5), failed")
    edit(rules, "elif 1 / (cell - 5) > 9:", "elif all(self.board):")
    expect_marks(page, 1)
    expect(trouble(page)).to_have_text("")


def test_a_findings_seed_opens_from_the_command(browser):
    with workbench(browser, "tests.kit.leaky:DealsAloud", ROOT, "--finding=3") as page:
        expect(trouble(page)).to_contain_text("The checker found: leak")
        expect(page.get_by_label("Seed")).to_have_value("3")


def test_the_setup_is_chosen_and_time_is_skipped(browser):
    with workbench(browser, "tests.browser.plain_games:Clues", ROOT) as page:
        click(card(page, "Setup"), "third")
        expect(card(page, "Third")).to_be_visible()
        page.get_by_label("Seconds to think").fill("90")
        page.keyboard.press("Enter")
        expect(board(page, "Third").get_by_role("timer")).to_have_text("1:30")

        luck = board(page, "Observer").locator(".fact", has_text="Luck")
        for seed in (1, 2, 1):
            table = PracticeTable(Clues, seed)
            table.start()
            page.get_by_label("Seed").fill(str(seed))
            page.keyboard.press("Enter")
            expect(luck).to_have_text(f"Luck{table.game.luck}")

        click(page, "+10 s")
        expect(board(page, "Third").get_by_role("timer")).to_have_text("1:20")
        click(page, "Skip to timer thinking")
        expect(card(page, "Giver")).to_contain_text("place 1")

        page.get_by_label("Terms").select_option("30 s each")
        expect(card(page, "Giver").locator(".viewer-heading")).to_contain_text("0:30")
        click(board(page, "Giver"), "Discard owl")
        click(card(page, "Giver"), "forfeit")
        click(board(page, "Giver"), "Discard elm")
        expect_step(page, 3, 3)
