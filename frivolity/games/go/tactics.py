"""Captures and escapes, which the bots read out instead of leaving them to chance."""

from frivolity.games.go.board import OTHER, blocks, grid_of


def urgency(board: str, point: int, stone: str) -> float:
    """From about -4 for a move that throws stones away, to 8 for one that takes or saves many."""
    chains, liberties, total = blocks(board), set(), 0.0
    beside = {id(chains[each]): each for each in grid_of(board).neighbours[point]}.values()
    at_stake = 0
    for other in beside:
        chain = chains[other]
        if board[other] == stone:
            liberties |= chain.liberties
            at_stake += len(chain.points) * (len(chain.liberties) == 1)
            total += 0.5 * (len(chain.liberties) == 2)
        elif board[other] == OTHER[stone]:
            if len(chain.liberties) == 1:
                return 3 + min(len(chain.points), 5)
            total += 1.5 * (len(chain.liberties) == 2)
    liberties |= {each for each in grid_of(board).neighbours[point] if board[each] == "."}
    liberties.discard(point)
    if len(liberties) < 2 or (at_stake and _is_ladder(board, point, stone)):
        return -4
    return total + (at_stake and 3 + min(at_stake, 5))


def _is_ladder(board: str, point: int, stone: str) -> bool:
    """Whether a chain that runs to this point can be kept in atari until it is taken."""
    grid, cells = grid_of(board), list(board)
    steps = iter(range(4 * len(grid.rays[0][1, 0])))

    def liberties(of: int) -> list[int]:
        return [each for each in grid.group(cells, of)[1] if cells[each] == "."]

    def is_caught(escape: int) -> bool:
        cells[escape] = stone
        ways = liberties(escape)
        caught = len(ways) < 2
        if len(ways) == 2 and next(steps, None) is not None:
            for chase, onward in ways, ways[::-1]:
                cells[chase] = OTHER[stone]
                caught = caught or (len(liberties(chase)) > 1 and is_caught(onward))
                cells[chase] = "."
        cells[escape] = "."
        return caught

    return is_caught(point)
