from frivolity.games.tictactoe.rules import TicTacToe

__all__ = ["TicTacToe"]
