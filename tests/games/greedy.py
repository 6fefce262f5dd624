"""Bots that take what is best after one move, and break ties at random."""

from frivolity.game import Bot, Move
from frivolity.games.checkers import board as checkers
from frivolity.games.go import board as go
from frivolity.games.reversi import board as reversi


class Greedy(Bot):
    name = "Greedy"

    def choose(self, moves):
        return max(moves, key=lambda move: (self.worth(move), self.random.random()))


class Reversi(Greedy):
    def worth(self, move):
        return len(reversi.turned(self.view["board"], *move.args, self.seat[0]))


class Checkers(Greedy):
    """Material first. It then avoids leaving a capture."""

    def worth(self, move):
        board, own, other = self.view["board"], self.seat[0], "b" if self.seat == "white" else "w"
        (path,) = (it for it in checkers.paths(board, own) if checkers.notation(it) in move.args)
        after = checkers.after(board, path)
        replies = checkers.paths(after, other)
        material = [2 * after.count(man) + 3 * after.count(man.upper()) for man in (own, other)]
        return not replies, material[0] - material[1], not any(map(checkers.is_capture, replies))


class Go(Greedy):
    """Stones, less those left in atari, and then liberties. It fills no eye, and plays on."""

    def choose(self, moves):
        if self.view["phase"] == "marking":
            return Move("play_on")
        board, neighbours = self.view["board"], go.grid_of(self.view["board"]).neighbours
        placings = [
            move
            for move in moves
            if move.args and any(board[each] != self.seat[0] for each in neighbours[move.args[0]])
        ]
        return super().choose(placings) if placings else Move("pass")

    def worth(self, move):
        after = go.after(self.view["board"], *move.args, self.seat[0])
        own, other = (go.blocks_of(after, each) for each in (self.seat[0], go.OTHER[self.seat[0]]))
        safe = sum(len(chain.points) for chain in own if len(chain.liberties) > 1)
        liberties = [len(set().union(*(it.liberties for it in side))) for side in (own, other)]
        return safe - sum(len(chain.points) for chain in other), liberties[0] - liberties[1]
