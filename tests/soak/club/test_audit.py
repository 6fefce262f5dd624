"""The club's audit finds each kind of harm, in a Swiss of one game that is otherwise sound."""

import pytest

from tests.soak.club import audit
from tests.soak.club.audit import Evidence, Move

MOVES = [Move("t", ply, "xo"[ply % 2], cell) for ply, cell in enumerate([0, 3, 1, 4, 2])]
PAIRED = {"kind": "paired", "round": {"games": [{"players": ["ann", "bob"]}]}}
WON = {"kind": "ended", "board": [1, 1], "game_id": "g", "result": {"places": [["ann"], ["bob"]]}}
DRAWN = WON | {"result": {"places": [["ann", "bob"]]}}
FINISHED = {"kind": "finished"}


def findings(stored=None, told=None):
    evidence = {
        "games": {"g": "t"},
        "moves": {"t": MOVES},
        "records": ["g"],
        "writers": [("t", "first", True), ("t", "second", True)],
        "double_leases": [],
        "rounds": {"cup": 1},
        "journals": {"cup": [PAIRED, WON, FINISHED]},
    }
    testimony = {
        "sent": [Move("t", 0, "x", 8), *MOVES],
        "answered": [(move, 0) for move in MOVES[1:]],
        "shown": {("t", ("x", "", "", "o", "", "", "", "", ""))},
        "seats": {("t", "x", "ann"), ("t", "o", "bob")},
    }
    both = Evidence(**evidence | (stored or {})), audit.Testimony(**testimony | (told or {}))
    return "\n".join(audit.audit(*both))


def test_a_move_with_no_answer_may_be_stored_or_not():
    assert findings() == ""


@pytest.mark.parametrize(
    ("stored", "finding"),
    [
        ({"moves": {"t": MOVES[:-1]}}, "it was answered, and is lost"),
        ({"moves": {"t": MOVES[:-1]}}, "was not played to its end"),
        ({"records": []}, "it has 0 records"),
        ({"records": ["g", "g"]}, "it has 2 records"),
        ({"writers": [("t", "first", False)]}, "first wrote to it with no lease"),
        ({"writers": []}, "the triggers saw no writer"),
        ({"double_leases": ["t"]}, "it had two holders"),
        ({"games": {"g": "t", "h": "u"}}, "game h: it is of no tournament's board"),
        ({"journals": {"cup": [PAIRED, PAIRED, WON, FINISHED]}}, "round 2 was paired while"),
        ({"journals": {"cup": [PAIRED, WON, PAIRED]}}, "it had 2 rounds of 1"),
        ({"journals": {"cup": [PAIRED, WON, PAIRED]}}, "['ann', 'bob'] met twice"),
        ({"journals": {"cup": [PAIRED, WON, WON, FINISHED]}}, "ended twice"),
        ({"journals": {"cup": [PAIRED, WON]}}, "it did not finish"),
        ({"journals": {"cup": [PAIRED, DRAWN, FINISHED]}}, "another result than its moves"),
    ],
)
def test_harm_in_the_database_is_found(stored, finding):
    assert finding in findings(stored=stored)


@pytest.mark.parametrize(
    ("told", "finding"),
    [
        ({"answered": [(MOVES[0], 0), (MOVES[0], 1)]}, "and then asked for again"),
        ({"refused": [(MOVES[0], "stale_move")]}, "refused as stale"),
        ({"sent": MOVES[1:]}, "nobody made it"),
        ({"shown": {("t", ("",) * 8 + ("x",))}}, "which its journal never had"),
        ({"seats": {("t", "x", "bob"), ("t", "o", "ann")}}, "not played by those who were paired"),
    ],
)
def test_what_players_saw_and_the_database_lacks_is_found(told, finding):
    assert finding in findings(told=told)
