"""A parlor's `options` and `front_page`."""

import pytest

from frivolity.cli import main
from tests.host.conftest import rig  # noqa: F401
from tests.host.rig import ANN, PARLOR


def check(tmp_path, capsys, parlor):
    path = tmp_path / "parlors.yaml"
    path.write_text(f"server: embedded\nparlors:\n  - {{jid: a@localhost/volity, {parlor}}}\n")
    return main(["check", "-c", str(path)]), "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("parlor", "error"),
    [
        (
            "game: openspiel:hex, options: {size: 9}",
            "options.size: openspiel:hex has no such",
        ),
        ("game: openspiel:hex, options: {size: 9}", "its options are board_size, swap"),
        ("game: openspiel:hex, options: {board_size: 900}", "expected 5 to 14, not '900'"),
        ("game: openspiel:hex, options: {board_size: big}", "expected a whole number"),
        ("game: openspiel:hex, options: [9]", "expected keys and values"),
        ("game: openspiel:bargaining, options: {instances_file: x}", "it has none"),
        ("game: chess, options: {minutes: 5}", "can be set only at a table"),
        ("game: openspiel:hexx, options: {board_size: 9}", "did you mean openspiel:hex?"),
    ],
)
def test_the_check_says_what_is_wrong(tmp_path, capsys, parlor, error):
    status, said = check(tmp_path, capsys, parlor)
    assert status == 1 and error in said and len(said.splitlines()) == 1


def test_letter_case_does_not_matter(tmp_path, capsys):
    status, said = check(
        tmp_path, capsys, "game: OpenSpiel:Hex, options: {Board-Size: 9, swap: No}"
    )
    assert status == 0 and "game: openspiel:hex" in said and "board_size: '9'" in said


def test_a_table_begins_with_them_and_the_offer_has_them_as_defaults(rig):  # noqa: F811
    r = rig("openspiel:connect_four", {"options": {"columns": 9}}).seat_two()
    _, offer = r.call(ANN, "frivolity.get_lobby", to=PARLOR)
    assert [each["default"] for each in offer["ruleset"]["options"]] == [6, 9, 4]
    r.ready()
    assert len(r.call(ANN, "frivolity.get_moves")[1]["expected"]) == 9


@pytest.mark.parametrize(
    ("game", "keys", "is_shown"),
    [
        ("openspiel:kuhn_poker", {}, False),
        ("openspiel:kuhn_poker", {"front_page": True}, True),
        ("openspiel:nim", {}, True),
        ("rps", {"front_page": False}, False),
    ],
)
def test_research_is_off_the_front_page_unless_configured(rig, game, keys, is_shown):  # noqa: F811
    _, offer = rig(game, keys).call(ANN, "frivolity.get_lobby", to=PARLOR)
    assert offer["front_page"] is is_shown
