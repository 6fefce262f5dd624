"""News is stored without words, and sent with them."""

import json

from frivolity.i18n import Words
from frivolity.table import wording
from frivolity.table.table import Terms
from tests.table.driver import ANN, BOB, LIVE, Driver


def test_stored_news_gives_the_words_that_were_said():
    terms = Terms.parse({"bank": 300, "increment": 2, "rated": True})
    item = json.loads(json.dumps({"number": 1, "kind": "terms", "terms": terms.dump()}))
    assert wording.said(item, True, Words()) == (
        "Terms: 5 minutes for each seat, plus 2 seconds a move; rated. A seat that runs out of time"
        " or stays away forfeits. Suspending or killing the game takes everyone's consent."
    )
    assert wording.said(item, False, Words()).endswith("so no clock will run.")
    assert wording.said({"kind": "ended", "reason": "finished"}, True, Words()) == ""


def test_words_that_0_2_stored_are_shown_as_they_are():
    item = {"kind": "spoke_when_out", "jid": "ann@example.org", "said": "The player of x is out."}
    assert wording.said(item, True, Words()) == "The player of x is out."
    assert wording.closing("Everyone has left.", Words()) == wording.closing("deserted", Words())


def test_the_room_is_told_in_the_tables_language_and_old_news_stays_as_it_was_said():
    table = Driver()
    table.seat(ANN, BOB)
    for language, terms in [("de", LIVE), ("zu", {})]:
        assert table.call(ANN, "set_language", language) is None
        assert table.call(ANN, "frivolity.set_terms", terms) is None
    german, english = [each["said"] for each in table.table.news_in_words() if "said" in each]
    assert german.startswith("Bedingungen: ") and english == "This table is open: it has no terms."
