"""Which changes to a ruleset hold its stored games, and which do not."""

import inspect
import json
import os
import subprocess
import sys
import textwrap
from contextlib import nullcontext

import pytest

from frivolity.game import Game, Log, Revision, hook, move
from frivolity.game.ruleset import Ruleset
from frivolity.table import effects, match
from frivolity.table.match import ReplayError
from frivolity.table.replay import steps
from frivolity.table.snapshot import can_sleep, seats_of
from tests.table.driver import ANN, BOB, EVE, LIVE, SLOW, Driver


class Row(Game):
    """Go on a line of five points: a stone with no free neighbour is captured."""

    name, uri, seats = "Row", "urn:row", ("black", "white")

    def start(self):
        self.board = [""] * 5
        self.captures = {"black": 0, "white": 0}
        self.turn = "black"

    @move
    def put(self, seat: str, point: int):
        self.board[point] = seat
        self.turn = "white" if seat == "black" else "black"
        for each in range(5):
            around = [self.board[n] for n in (each - 1, each + 1) if 0 <= n < 5]
            if self.board[each] == self.turn and set(around) == {seat}:
                self.board[each] = ""
                self.captures[seat] += 1

    @move
    def count(self, seat: str):
        self.finish("white", "black", notes=f"White has {self.board.count('white') + 0.5}.")

    @hook
    def view(self, viewer):
        return {"board": self.board, "turn": self.turn}

    @hook
    def waiting_for(self):
        return self.turn


def edited(*edits, game=Row):
    """The ruleset, with each pair of strings replaced in its source."""
    source = textwrap.dedent(inspect.getsource(game))
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    exec(source, names := globals() | {"later": Revision(2)})
    return names[game.__name__]


def captured(game=Row, **start):
    """Black's stone in the corner has been captured, and a move has followed."""
    d = Driver(game).start(**start)
    for jid, point in [(ANN, 0), (BOB, 1), (ANN, 3)]:
        assert d.call(jid, "game.put", point) is None
    return d


SAFE_CORNERS = ("for each in range(5)", "for each in range(1, 4)")
MENDED = [
    ("for each in range(5)", "for each in range(5) if self.revision < 2 else range(1, 4)"),
    ("    def start", "    revision = later\n\n    def start"),
]
RENAMED = ("self.board", "self.grid")
NEW_KEY = ('{"board"', '{"size": 5, "board"')
AS_DICT = [('[""] * 5', 'dict.fromkeys(range(5), "")')]
SHOWN_AS_LIST = ('"board": self.board', '"board": list(self.board.values())')
NEW_ATTRIBUTE = ("        self.captures = ", "        self.passes = 0\n        self.captures = ")
NO_CAPTURES = [("self.captures[seat] += 1", "pass"), ("self.captures = ", "")]
NO_VIEW = ("    @hook\n    def view", "    def unused")
DECK = (
    'self.turn = "black"\n',
    'self.turn = "black"; self.deck = self.random.sample("abcdef", 6)\n',
)

HARMFUL = {
    "a stone is back": [SAFE_CORNERS],
    "and the board is renamed": [SAFE_CORNERS, RENAMED, *NO_CAPTURES],
    "a count that nobody sees": [("+= 1", "+= 2")],
}
HARMLESS = {
    "an attribute renamed": [RENAMED],
    "an attribute added": [NEW_ATTRIBUTE],
    "an attribute removed": NO_CAPTURES,
    "a key added to the view": [NEW_KEY],
    "all at once": [RENAMED, NEW_KEY, NEW_ATTRIBUTE, *NO_CAPTURES],
    "a key of the view renamed": [('"board":', '"points":')],
    "the board in another form": [*AS_DICT, SHOWN_AS_LIST, NEW_KEY],
    "a revision": MENDED,
}
with_and_without_a_view = pytest.mark.parametrize("base", [[], [NO_VIEW]], ids=["view", "none"])


@with_and_without_a_view
@pytest.mark.parametrize("change", HARMFUL)
def test_a_change_to_a_stored_position_holds_the_game(base, change):
    d = captured(edited(*base))
    assert "step 2 of the game now leads" in d.restored(edited(*base, *HARMFUL[change])).hold


@with_and_without_a_view
@pytest.mark.parametrize("change", HARMLESS)
def test_a_harmless_change_holds_nothing_and_the_game_goes_on(base, change):
    d = captured(edited(*base))
    d.restart(edited(*base, *HARMLESS[change]))
    assert d.call(BOB, "game.put", 2) is None
    assert not d.restored().hold


def test_a_board_in_another_form_is_checked_by_the_view():
    assert captured().restored(edited(*AS_DICT, SHOWN_AS_LIST, SAFE_CORNERS, *NO_CAPTURES)).hold


def test_a_position_that_later_moves_have_made_the_same_again_is_noticed():
    d = captured(edited(*NO_CAPTURES))
    d.call(BOB, "game.put", 0)
    assert "step 2" in d.restored(edited(*NO_CAPTURES, SAFE_CORNERS)).hold


def test_a_deck_that_nobody_has_seen_is_part_of_the_position():
    d = captured(edited(DECK))
    assert "step 0" in d.restored(edited(DECK, ('"abcdef", 6)', '"abcdef", 6)[::-1]'))).hold


def test_a_change_that_the_game_has_not_met_holds_nothing():
    d = Driver(Row).start()
    d.call(ANN, "game.put", 0)
    assert not d.restored(edited(SAFE_CORNERS)).hold


@with_and_without_a_view
def test_strings_in_another_order_hold_nothing_since_a_set_may_have_given_it(base):
    one, other = (
        edited(*base, ("[point] = seat", f"[point] = seat; self.seen = {order}"))
        for order in (["a", "b"], ["b", "a"])
    )
    assert not captured(one).restored(other).hold


class Caching(Row):
    looks = 0

    def legal_moves(self, seat):
        self.looks += 1
        return []


def test_what_changes_between_steps_is_no_part_of_the_position():
    d = captured(Caching)
    for point in (2, 4):
        d.call(BOB, "frivolity.get_moves")
        d.call(BOB, "game.put", point)
        d.restart()
        assert not d.table.hold


def test_a_board_of_linked_objects_is_checked_by_the_view():
    linked = [
        ('[""] * 5', '[""] * 5; self.board.append(self.board)'),
        ('"board": self.board', '"board": self.board[:5]'),
        *NO_CAPTURES,
    ]
    d = captured(edited(*linked))
    assert not d.restored().hold
    assert d.restored(edited(*linked, SAFE_CORNERS)).hold


class Diary(Game):
    name, uri, seats = "Diary", "urn:diary", ("a", "b")

    def start(self):
        self.list, self.log = [], Log()

    @move
    def write(self, seat: str):
        self.list.append([len(self.list)] * 200)
        self.log.append([len(self.log)] * 200)


def test_a_long_game_costs_no_more_to_digest_or_to_store_for_each_move(monkeypatch):
    sizes, digest = [], match.digest

    def counted(value):
        sizes.append((read := digest(value)).size)
        return read

    monkeypatch.setattr(match, "digest", counted)
    d = Driver(Diary).start()
    for _ in range(200):
        d.call(ANN, "game.write")
    assert not d.restored().hold
    assert 0 < sum(sizes) < 2 * 200 * 1.5 * match.BYTES_PER_STEP
    assert max(map(len, d.journal[1:])) < 70
    for name in ("list", "log"):
        late = (f"[len(self.{name})]", f"[min(len(self.{name}), 100)]")
        assert d.restored(edited(late, game=Diary)).hold


SAMPLE = """
import collections, dataclasses, enum
from frivolity.game import Log
from frivolity.table.match import digest

@dataclasses.dataclass(frozen=True, slots=True)
class Card:
    suit: enum.Enum
    rank: str

class Hand:
    def __init__(self, cards):
        self.cards, self.sort = cards, lambda: None

Suit, words, log = enum.Enum("Suit", "a b"), {"one", "two", "three", "f\\xfcnf"}, Log()
log.append(words)
print(digest([
    words, {frozenset({word, "x"}): (1.5, None) for word in words}, dict.fromkeys(words, True),
    Hand({Card(Suit.a, word) for word in words}), collections.deque([b"x"]), log, object(),
]).code.hex())
"""


@pytest.mark.parametrize("seed", ["1", "2", "3"])
def test_a_digest_is_the_same_in_every_process_and_release(seed):
    environment = os.environ | {"PYTHONHASHSEED": seed}
    printed = subprocess.check_output([sys.executable, "-c", SAMPLE], env=environment, text=True)
    assert printed.strip() == "0c0460b6c52b"


def test_the_fields_of_an_object_can_be_renamed():
    class Before:
        def __init__(self):
            self.points = 3

    class After:
        def __init__(self):
            self.score = 3

    one, other = (match.digest(each()).code[match.VALUE] for each in (Before, After))
    assert one == other


def test_a_mended_game_resumes_and_its_players_are_told():
    d = captured(terms=LIVE)
    d.restart(edited(SAFE_CORNERS))
    d.wait(1000)
    d.restart(edited(*MENDED))
    assert (d.state, d.news["kind"]) == ("active", "mended")
    assert "repaired" in d.all(effects.Say)[-1].words
    assert ("resume_game",) in d.told(BOB)
    assert d.get("turn")["clocks"]["white"] >= LIVE["bank"]
    assert d.call(BOB, "game.put", 2) is None
    assert d.get("view")["board"] == ["", "white", "white", "black", ""]
    d.restart()
    assert [item["kind"] for item in d.table.news].count("mended") == 1


def test_a_mended_live_game_waits_for_its_own_players():
    d = captured(terms=LIVE)
    d.restart(edited(SAFE_CORNERS))
    d.leave(BOB)
    d.restart(edited(*MENDED))
    d.call(EVE, "sit", EVE, "white")
    d.wait(1000)
    assert (d.state, d.table.hold) == ("suspended", "")
    d.join(BOB)
    assert (d.state, d.table.players[EVE].seat) == ("active", None)


def test_a_held_slow_game_stays_awake_and_resumes_with_nobody_there():
    d = captured(terms=SLOW)
    d.restart(edited(SAFE_CORNERS), present=[])
    assert not can_sleep(d.table)
    d.restart(edited(*MENDED), present=[])
    assert d.state == "active" and can_sleep(d.table)
    assert seats_of(d.table)["bob@x"].waited_for


def test_a_game_that_its_players_had_suspended_stays_so_when_it_is_mended():
    d = captured()
    d.call(ANN, "suspend_game")
    d.restart(edited(SAFE_CORNERS))
    d.restart(edited(*MENDED))
    assert (d.state, d.news["kind"]) == ("suspended", "mended")


def finished(marked):
    d = captured()
    d.call(BOB, "game.count")
    return [json.loads(entry)[: None if marked else 5] for entry in d.journal], d.record


def test_a_finished_game_does_not_replay_as_another():
    journal, _ = finished(marked=True)
    with pytest.raises(ReplayError, match="another position"):
        next(steps(Ruleset(edited(SAFE_CORNERS)), journal, None))


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        ("+ 0.5", "+ 7.5"),
        ('finish("white", "black"', 'finish("black", "white"'),
        ('self.finish("white", "black", ', "dict("),
    ],
)
def test_a_finished_game_must_end_as_its_record_says(marked, edit):
    journal, record = finished(marked)
    assert list(steps(Ruleset(edited(("White has", "The score is"))), journal, None, record))
    with pytest.raises(ReplayError):
        next(steps(Ruleset(edited(edit)), journal, None, record))


SCORE = ('{"board"', '{"score": [self.board.count("black"), self.captures["white"] + 6.5], "board"')


@pytest.mark.parametrize(
    ("edit", "replays"),
    [
        (("+ 6.5", "+ 7.5"), False),
        (('count("black")', 'count("")'), False),
        (('"score"', '"points"'), True),
        (("+ 6.5]", "+ 6.5][::-1]"), True),
        (("+ 6.5]", "+ 6.5, 5]"), True),
    ],
)
def test_a_score_that_only_the_view_works_out_does_not_replay_as_another(edit, replays):
    d = captured(edited(SCORE))
    assert not d.restored(edited(SCORE, edit)).hold
    d.call(BOB, "game.count")
    replay = steps(Ruleset(edited(SCORE, edit)), map(json.loads, d.journal), None, d.record)
    with nullcontext() if replays else pytest.raises(ReplayError, match="other numbers"):
        assert list(replay)


def test_a_game_that_was_stored_with_no_marks_gets_them_with_its_next_move():
    d = captured()
    d.journal = [json.dumps(json.loads(entry)[:5]) for entry in d.journal]
    d.restart()
    d.call(BOB, "game.put", 2)
    assert not d.restored().hold
    assert "step 4" in d.restored(edited(SAFE_CORNERS)).hold
