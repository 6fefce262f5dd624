"""The soak's comparison passes an honest store, and fails a doctored one."""

import pytest

from frivolity.game.ruleset import load_ruleset
from frivolity.store.tables import Store, TableFacts
from frivolity.table.match import Entry, Match, opening
from tests.soak.audit import ACCEPTED, BURST, BURST_END, END, START, audit
from tests.soak.churn import leaks

GAME = "t-1"
RECORD = {"game_id": GAME, "finished": True, "winners": [["black"], ["white"]]}
TIE = [("white", "rock"), ("black", "rock")]
WIN = [("white", "rock"), ("black", "paper")]

ROCK = (ACCEPTED, "choose_hand", "rock")
SHOWN_TIE, SHOWN_WIN = ([("game.player_chose_hand", *hand) for hand in each] for each in (TIE, WIN))
# White chose rock, and the host was killed. After the tie, white chose rock again and lost.
WHITE = [[(START,), ROCK], [(BURST,), (BURST_END,), *SHOWN_TIE, ROCK, *SHOWN_WIN, (END,)]]


def journal_of(hands):
    match = Match(load_ruleset("rps"))
    match.play(opening({}, ["white", "black"], "seed"))
    for seat, hand in hands:
        match.play(Entry(0.0, seat, "choose_hand", [hand]))
    return match.journal


@pytest.fixture
def findings(tmp_path):
    store = Store.open(tmp_path)

    def findings(journal, white=WHITE, record=RECORD, delivered=(RECORD,)):
        with store.transaction():
            store.begin_game(GAME, TableFacts("t", "parlor", "rps", "room", "ann", 0), 0)
            for number, entry in enumerate(journal):
                store.append(GAME, number, entry)
            if record:
                store.end_game(GAME, 1, True, record)
        records = {GAME: delivered} if delivered else {}
        return "\n".join(audit(store, {GAME: {"white": white}}, records))

    yield findings
    store.close()


def test_an_honest_store_passes(findings):
    assert findings(journal_of(TIE + WIN)) == ""


def test_a_move_whose_answer_was_lost_in_an_outage_passes(findings):
    assert findings(journal_of(TIE + WIN), [[(START,)], WHITE[1]]) == ""


@pytest.mark.parametrize(
    "hands",
    [WIN, [("white", "paper"), ("black", "paper"), *WIN], TIE + TIE + WIN],
    ids=["dropped", "changed", "added"],
)
def test_a_journal_with_other_moves_fails(findings, hands):
    assert "does not bear out what white was told" in findings(journal_of(hands))


def test_a_lost_secret_move_fails_even_if_it_was_made_again(findings):
    white = [[(START,), ROCK], [(BURST,), (BURST_END,), ROCK, *SHOWN_WIN, (END,)]]
    assert "does not bear out" in findings(journal_of(WIN), white)


def test_a_burst_that_goes_back_in_time_fails(findings):
    white = [[(START,), ROCK, *SHOWN_TIE], [(BURST,), (BURST_END,)]]
    assert "does not bear out" in findings(journal_of(TIE + WIN), white)


def test_a_journal_that_does_not_replay_fails(findings):
    *journal, last = journal_of(TIE + WIN)
    assert "does not replay" in findings([*journal, last._replace(args=["scissors"])])


def test_a_journal_without_its_last_move_fails(findings):
    assert "not played to its end" in findings(journal_of(TIE + WIN)[:-1])


@pytest.mark.parametrize(
    ("doctored", "finding"),
    [
        ({"record": None}, "no such finished game"),
        ({"delivered": ()}, "has no record"),
        ({"delivered": [RECORD, RECORD | {"finished": False}]}, "another record"),
        ({"record": RECORD | {"winners": [["white"], ["black"]]}}, "other winners"),
    ],
)
def test_a_missing_or_wrong_record_fails(findings, doctored, finding):
    assert finding in findings(journal_of(TIE + WIN), **doctored)


def test_memory_may_grow_only_while_it_warms_up():
    assert not list(leaks([mib << 20 for mib in (50, 60, 60, 61)]))
    assert list(leaks([mib << 20 for mib in (50, 60, 62, 64)]))
