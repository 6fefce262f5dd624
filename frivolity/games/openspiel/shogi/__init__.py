import re

from frivolity.games.openspiel.plain import boards
from frivolity.protocol.values import Value


class Shogi(boards.Shogi):
    def show(self, viewer: str | None) -> dict[str, Value]:
        """Pieces are spelt as in SFEN: capitals are Black's, and `+` marks a promoted one."""
        board, _, held, _ = self.observation(viewer).split()
        spread = re.sub(r"\d", lambda run: "." * int(run[0]), board)
        counts = {piece: int(count or 1) for count, piece in re.findall(r"(\d*)([A-Za-z])", held)}
        return {
            "cells": [piece.strip(".") for piece in re.findall(r"\+?[A-Za-z.]", spread)],
            "hands": {
                "black": {piece: count for piece, count in counts.items() if piece.isupper()},
                "white": {piece: count for piece, count in counts.items() if piece.islower()},
            },
        }
