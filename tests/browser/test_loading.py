"""What every list does about pages, faults and gaps."""

from playwright.sync_api import expect

from tests.browser.steps import press

SHOW_A_LIST = """async () => {
  const { listOf, pagedList } = await import("/static/club/loading.js");
  const { ask } = await import("/static/session.js");
  const fetch = async (after) => {
    if (window.isDown) await ask("no_such_operation");
    return { items: after < 2 ? [`Item ${after}`] : [], next: after + 1, is_complete: after < 2 };
  };
  window.isDown = true;
  const draw = listOf((item) => item, "There are none.");
  const { box } = pagedList(new AbortController().signal, "", fetch, draw);
  document.body.append(Object.assign(box, { id: "list" }));
}"""


def test_a_fault_or_a_gap_never_reads_as_none(visitor):
    page = visitor()
    page.evaluate(SHOW_A_LIST)
    box = page.locator("#list")
    expect(box).to_have_text("This could not be loaded. There is no such request.")
    page.evaluate("window.isDown = false")
    expect(box).to_have_text("Item 0Next")
    page.evaluate("window.isDown = true")
    press(box, "Next")
    expect(box).to_contain_text("This may be out of date. There is no such request.Item 0")
    page.evaluate("window.isDown = false")
    expect(box).to_have_text("Item 1PreviousNext")
    press(box, "Next")
    expect(box).to_contain_text("some may be missing")
    expect(box).not_to_contain_text("There are none.")
    press(box, "First")
    expect(box).to_have_text("Item 0Next")


def test_a_list_of_known_length_has_a_last_page(visitor):
    page = visitor()
    page.evaluate(SHOW_A_LIST.replace("next: after + 1,", "next: after + 1, total: 3,"))
    page.evaluate("window.isDown = false")
    box = page.locator("#list")
    press(box, "Last")
    expect(box).to_contain_text("some may be missing")
    press(box, "Previous")
    expect(box).to_have_text("Item 1PreviousNext")
