import pytest

from frivolity.protocol.problems import Problem
from frivolity.site.names import checked, folded, keys


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ann \t Lee ", "Ann Lee"),
        ("\uff21nn", "Ann"),
        ("Zoe\u0308", "Zo\u00eb"),
        ("田中", "田中"),
        ("Ann 🎲", "Ann 🎲"),
        ("O'Neil <b>", "O'Neil <b>"),
        ("क्\u200dष", "क्\u200dष"),
    ],
)
def test_a_name_gets_one_spelling(typed, name):
    assert checked(typed) == name


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *((each, "invisible") for each in ["\u3164", "\u2800", "A\u2800", "A\u200dnn", "a\u202eb"]),
        *((each, "invisible") for each in ["a\x00", "a\ud800", "a\u00ad", "a\U00016fe4"]),
        *((each, "1 to 24") for each in ["", "  ", "x" * 25, "\ufdfa\ufdfa", "x" * 10_000]),
        *((each, "letter or a digit") for each in ["\u0301", "...", "\u02bc"]),
        *((each, "any of") for each in ["ann@example.org", "ann\uff20x", "Ann (guest)", "A & B"]),
        *((each, "reserved") for each in ["bot", "B0T", "ADMIN", "Adrnin", "deleted-member"]),
    ],
)
def test_a_bad_name_is_refused_with_the_reason(typed, reason):
    with pytest.raises(Problem, match=reason):
        checked(typed)


def clash(one, other):
    return any(a == b for a, b in zip(keys(checked(one)), keys(checked(other)), strict=True))


def test_look_alikes_share_a_key_and_other_names_do_not():
    for other in ["ann", "ANN", "\u0410nn", "\u0391nn", "A nn", "Ann.", "Ann 🎲"]:
        assert clash("Ann", other)
    assert clash("Paul", "PauI")
    assert clash("Paul", "Pau1")
    assert all(clash("Ian", other) for other in ["ian", "IAN", "\u0456an", "ian.", "i\u0307an"])
    assert clash("Amy", "Arny")
    assert not any(clash("Ann", other) for other in ["Anne", "Änn", "Ann 2", "Анна"])
    assert not clash("राम", "रमा")


def test_a_name_is_found_however_it_is_typed():
    assert folded(" ANN  lee") == keys("Ann Lee").folded
    assert folded("\u3164") == folded("") == ""
