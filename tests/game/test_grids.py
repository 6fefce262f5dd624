import copy
import pickle
from collections import Counter

import pytest

from frivolity.game import Grid


def test_a_square_grid_counts_along_its_rows():
    grid = Grid.square(4, 3)
    assert (grid.at(1, 2), grid.at(4, 0), grid.places[9]) == (9, None, (1, 2))
    assert sorted(grid.neighbours[5]) == [1, 4, 6, 9]
    assert sorted(grid.neighbours[3]) == [2, 7]
    assert (grid.rays[0][1, 1], grid.rays[7][-1, 0], grid.rays[7][1, 0]) == ((5, 10), (6, 5, 4), ())


@pytest.mark.parametrize(
    ("shape", "cells_by_neighbours"),
    [
        ("rhombus", {2: 2, 3: 2, 4: 8, 6: 4}),
        ("triangle", {2: 3, 4: 6, 6: 1}),
        ("hexagon", {3: 6, 4: 12, 6: 19}),
    ],
)
def test_hex_grids_have_their_corners_edges_and_middles(shape, cells_by_neighbours):
    assert Counter(map(len, Grid.hex(shape, 4).neighbours)) == cells_by_neighbours


def test_a_group_is_joined_by_sides_and_not_by_corners():
    members, border = Grid.square(3, 3).group("xx..xo..x", 0)
    assert (sorted(members), border) == ([0, 1, 4], {2, 3, 5, 7})


def test_lines_are_whole_and_do_not_wrap():
    grid = Grid.square(4, 3)
    board = "xxxx" + "xx.." + "x.x."
    assert sorted(grid.lines(board, 0, 3)) == [[0, 1, 2, 3], [0, 4, 8], [0, 5, 10]]
    assert grid.lines(board, 4, 4) == []


@pytest.mark.parametrize("grid", [Grid.square(19, 19), Grid.hex("hexagon", 8)])
def test_a_copy_of_a_game_shares_its_grid(grid):
    assert copy.deepcopy(grid) is grid
    assert pickle.loads(pickle.dumps(grid)) is grid
