"""News is stored without words, and sent with them."""

import json

from frivolity.table import wording
from frivolity.table.table import Terms


def test_stored_news_gives_the_words_that_were_said():
    terms = Terms.parse({"bank": 300, "increment": 2, "rated": True})
    item = json.loads(json.dumps({"number": 1, "kind": "terms", "terms": terms.dump()}))
    assert wording.said(item, knows_turns=True) == (
        "Terms: 5 minutes for each seat, plus 2 seconds a move; rated. A seat that runs out of time"
        " or stays away forfeits. Suspending or killing the game takes everyone's consent."
    )
    assert wording.said(item, knows_turns=False).endswith("so no clock will run.")
    assert wording.said({"kind": "ended", "reason": "finished"}, knows_turns=True) == ""


def test_words_that_0_2_stored_are_shown_as_they_are():
    item = {"kind": "spoke_when_out", "jid": "ann@example.org", "said": "The player of x is out."}
    assert wording.said(item, knows_turns=True) == "The player of x is out."
    assert wording.closing("Everyone has left.") == wording.closing("deserted")
