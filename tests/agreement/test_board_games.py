"""Reversi, Checkers and Go, against published counts and against OpenSpiel."""

import re
from collections import Counter
from random import Random

import pyspiel
import pytest

from frivolity.game.game import Context
from frivolity.game.ruleset import Ruleset
from frivolity.games.checkers import Checkers
from frivolity.games.checkers import board as checkers
from frivolity.games.go import Go
from frivolity.games.reversi import Reversi
from frivolity.games.reversi import board as reversi

# The lines of each length from the start, as Aart Bik published them. A pass counts as a move.
REVERSI_LINES = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288]
CHECKERS_LINES = [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680]


def reversi_positions(board, disc):
    cells = reversi.placements(board, disc)
    after = [reversi.with_discs(board, [c, *reversi.turned(board, c, disc)], disc) for c in cells]
    return after or [board]


def checkers_positions(board, man):
    return [checkers.after(board, path) for path in checkers.paths(board, man)]


@pytest.mark.parametrize(
    ("start", "following", "published"),
    [
        (reversi.START, reversi_positions, REVERSI_LINES),
        (checkers.START, checkers_positions, CHECKERS_LINES),
    ],
    ids=["reversi", "checkers"],
)
def test_the_counts_of_opening_lines_are_as_published(start, following, published, is_full):
    lines = Counter([start])
    for ply, count in enumerate(published if is_full else published[:6]):
        earlier, lines = lines, Counter()
        for board, ways in earlier.items():
            for each in following(board, "bw"[ply % 2]):
                lines[each] += ways
        assert lines.total() == count


def started(rules, **options):
    """The rules alone: a table would take most of the time."""
    game = rules(Context(Ruleset(rules).with_defaults(options), tuple(rules.seats)))
    game.start()
    return game


def listed(game, name):
    return [move.args[0] for move in game.legal_moves(game.waiting_for()) if move.name == name]


def returns(game):
    return {"black": [1, -1], "white": [-1, 1], "": [0, 0]}[game.ending["winner"]]


def board_of(state, symbols):
    """From the rows that OpenSpiel prints, each after its number."""
    rows = re.findall(r"(?m)^ ?(?:\d+ |\d)(\S.*?)(?: \d)?$", str(state))
    return "".join(rows).replace(" ", "").translate(str.maketrans(symbols))


def test_reversi(games):
    passes = 0
    for seed in games:
        random, game = Random(seed), started(Reversi)
        state = pyspiel.load_game("othello").new_initial_state()
        while not game.ending:
            if state.legal_actions() == [64]:
                state.apply_action(64)
                passes += 1
            assert game.seats[state.current_player()] == game.turn
            assert listed(game, "place") == state.legal_actions()
            cell = random.choice(state.legal_actions())
            game.place(game.turn, cell)
            state.apply_action(cell)
            assert game.board == board_of(state, {"x": "b", "o": "w", "-": "."})
        assert state.is_terminal() and state.returns() == returns(game)
    print(f"\nReversi: {len(games)} games, with {passes} passes")


def whole_moves(state):
    """OpenSpiel takes a capture one jump at a time, and its first player is at the bottom."""
    for action in state.legal_actions():
        name, child = state.action_to_string(action), state.child(action)
        step = tuple(
            8 * (int(rank) - 1) + 7 - "abcdefgh".index(file) for file, rank in (name[:2], name[2:])
        )
        if child.current_player() == state.current_player():
            yield from (((step[0], *path), last) for path, last in whole_moves(child))
        else:
            yield step, child


def test_checkers(games):
    endings = Counter()
    for seed in games:
        random, game = Random(seed), started(Checkers)
        state = pyspiel.load_game("checkers").new_initial_state()
        since_capture = 0
        while not (game.ending or state.is_terminal()):
            assert game.seats[state.current_player()] == game.turn
            theirs = {checkers.notation(path): child for path, child in whole_moves(state)}
            assert sorted(listed(game, "move_piece")) == sorted(theirs)
            squares = random.choice(sorted(theirs))
            game.move_piece(game.turn, squares)
            state, since_capture = theirs[squares], 0 if "x" in squares else since_capture + 1
            assert game.board[::-1] == board_of(state, {"o": "b", "8": "B", "+": "w", "*": "W"})
        reason = game.ending.get("reason", "drawn only by OpenSpiel")
        if since_capture == 40:
            assert state.returns() == [0, 0]
        elif reason != "threefold_repetition":
            assert state.is_terminal() and state.returns() == returns(game)
        endings[reason] += 1
    print(f"\nCheckers: {dict(endings)}")


def test_go(games):
    """OpenSpiel allows a longer cycle than a ko, and ends after two moves for each point."""
    counts = Counter()
    for seed in games:
        size = {0: 19, 1: 13, 2: 13}.get(seed % 50, 9)
        random, game = Random(seed), started(Go, size=size)
        state = pyspiel.load_game("go", {"board_size": size, "komi": 7.5}).new_initial_state()
        rows = [range(row * size, (row + 1) * size) for row in range(size)]
        points = [point for row in reversed(rows) for point in row]
        boards = {game.board}
        while not state.is_terminal():
            ours = listed(game, "place")
            theirs = {points[action]: action for action in state.legal_actions()[:-1]}
            assert set(ours) <= theirs.keys()
            for point in theirs.keys() - set(ours):
                assert board_of(state.child(theirs[point]), GO_SYMBOLS) in boards
                counts["moves refused by superko"] += 1
            if not ours or random.random() < (0.3 if len(ours) < size else 0.01):
                game.pass_(game.turn)
                state.apply_action(size * size)
            else:
                point = random.choice(ours)
                game.place(game.turn, point)
                state.apply_action(theirs[point])
                boards.add(game.board)
            assert game.board == board_of(state, GO_SYMBOLS)
        if game.phase == "marking":
            game.propose(game.waiting_for(), [])
            game.accept_count(game.waiting_for())
            counts["counted"] += 1
        else:
            assert len(game.moves) == 2 * size * size
            game.count("too_long")
            counts["cut short by OpenSpiel"] += 1
        assert state.returns() == returns(game)
        assert_same_margin(state, size, game.scores())
    print(f"\nGo: {dict(counts)}")


GO_SYMBOLS = {"X": "b", "O": "w", "+": "."}


def assert_same_margin(state, size, scores):
    """OpenSpiel gives only the winner, so the game is played again with the komi that would tie."""
    komi = 7.5 + scores["black"] - scores["white"]
    again = pyspiel.load_game("go", {"board_size": size, "komi": komi}).new_initial_state()
    for action in state.history():
        again.apply_action(action)
    assert again.returns() == [0, 0]
