"""The moderation log stores members, and shows what 0.2 stored as it is."""

import pytest

from frivolity.i18n import Words
from frivolity.protocol.acts import in_words, particulars, reworded


@pytest.mark.parametrize(
    ("act", "stored", "words"),
    [
        ("ban", particulars(days=0, reason=""), "with no end"),
        ("mute", particulars(days=1.5, reason="{days}"), "for 1.5 days: {days}"),
        ("invite", particulars(uses=2, days=14), "2 uses, for 14 days"),
        ("void", particulars(parlor="go@example.org", game="a1", reason=""), "go@example.org/a1"),
        ("dismiss", particulars(report=7), "report 7"),
        ("mute", "with no end: Spam", "with no end: Spam"),
        ("announce", '{"days": 1}', '{"days": 1}'),
    ],
)
def test_an_act_is_worded_when_it_is_shown(act, stored, words):
    assert in_words(act, stored, Words()) == words


def test_a_name_is_erased_from_the_reason_alone():
    erased = reworded(particulars(days=2, reason="days spams"), lambda it: it.replace("days", "X"))
    assert in_words("mute", erased, Words()) == "for 2 days: X spams"
