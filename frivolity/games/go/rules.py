"""Go with area scoring and positional superko.

Two passes stop play, and the players take turns to propose which stones are dead. If they cannot
agree they play on, and after `MOST_DISPUTES` the next two passes count every stone as alive. A
player whose opponent will not stop can claim the win once no play could change it.
"""

import textwrap
from collections.abc import Iterator
from hashlib import blake2b
from random import Random
from string import ascii_lowercase

from frivolity.game import Log, Move, Option, Refusal, hook, move, no_secrets, terms_of
from frivolity.games.go import board
from frivolity.games.go.bots import Easy, Hard, Medium
from frivolity.games.go.playout import Playout
from frivolity.games.two_players import OPPONENT, TwoPlayerGame, prospects

MOST_DISPUTES = 2
MOST_PROPOSALS = 2
"""Each time that play stops: one, and one in answer."""
MOVES_FOR_A_POINT = 10
"""A game this long is counted as it stands."""
MOVES_SHOWN = 25
"""How many of each side's latest moves the view lists."""
SGF_ENDINGS = {"resignation": "R", "flag_fall": "T", "absence": "F", "secured": ""}


@no_secrets
class Go(TwoPlayerGame):
    """Surround more of the board than your opponent."""

    name = "Go"
    uri = "urn:frivolity:games:go"
    usual_minutes = 20
    history_format = "sgf"
    bots = (Medium, Easy, Hard)
    sentences = {
        **TwoPlayerGame.sentences,
        "not_empty": "A stone must go on an empty point.",
        "suicide": "That stone would have no liberty.",
        "ko": "That would repeat an earlier position. Play elsewhere first.",
        "play_stopped": "Play has stopped. Agree on the dead stones, or play on.",
        "still_playing": "Dead stones are marked after two passes.",
        "not_a_stone": "Only a stone can be dead.",
        "no_proposal": "Your opponent has not proposed a count.",
        "last_proposal": "Accept the count, or play on.",
        "not_secure": "A claim needs a pass, and enough safe area to win whatever follows.",
        "counted": "The players agreed on the count.",
        "played_out": "The game was played out.",
        "too_long": "The game reached its limit of moves, and was counted as it stood.",
        "secured": "No play could change the result.",
    }

    size = Option(9, "Size of the board", choices=(9, 13, 19))
    handicap = Option(0, "Handicap stones for Black", choices=(0, *range(2, 10)))
    komi = Option(
        "usual",
        "Komi: points for White (usually 7.5, or 0.5 with a handicap)",
        choices=("usual", "0", "0.5", "5.5", "6.5", "7", "7.5"),
    )

    def start(self) -> None:
        stones = board.handicap_points(self.size, self.handicap)
        self.board = board.filled("." * self.size**2, stones, "b")
        self.turn = "white" if self.handicap else "black"
        self.seen = {_key(self.board)}
        self.moves: Log[int | None] = Log()
        """The point of each, or `None` for a pass."""
        self.captures = dict.fromkeys(self.seats, 0)
        self.has_passed = dict.fromkeys(self.seats, False)
        self.passes = self.proposals = self.disputes = 0
        self.dead: list[int] = []
        self.ending = {}

    @hook
    def waiting_for(self) -> str:
        return OPPONENT[self.turn] if self.proposals % 2 else self.turn

    @property
    def phase(self) -> str:
        if self.disputes == MOST_DISPUTES:
            return "playing_out"
        return "marking" if self.passes == 2 else "playing"

    def legal_moves(self, seat: str) -> Iterator[Move]:
        if seat == self.waiting_for() and self.phase == "marking":
            if self.proposals:
                yield Move("accept_count")
            if self.proposals < MOST_PROPOSALS:
                yield Move("propose", self.dead, example=True)
            yield Move("play_on")
        elif seat == self.waiting_for():
            yield from (Move("place", at) for at in range(len(self.board)) if self.is_legal(at))
            yield Move("pass")
            if self.may_claim(seat):
                yield Move("claim_win", optional=True)
        yield Move("resign", optional=True)

    # Playing

    def after(self, point: int) -> str:
        if not (0 <= point < len(self.board) and self.board[point] == "."):
            raise Refusal("not_empty")
        if not (following := board.after(self.board, point, self.turn[0])):
            raise Refusal("suicide")
        if _key(following) in self.seen:
            raise Refusal("ko")
        return following

    def is_legal(self, point: int) -> bool:
        following = self.board[point] == "." and board.after(self.board, point, self.turn[0])
        return bool(following and _key(following) not in self.seen)

    @move
    def place(self, seat: str, point: int) -> None:
        self.require(is_marking=False)
        following = self.after(point)
        self.captures[seat] += following.count(".") - self.board.count(".") + 1
        self.board, self.passes = following, 0
        self.seen.add(_key(following))
        self.note(point)

    @move
    def pass_(self, seat: str) -> None:
        self.require(is_marking=False)
        self.passes += 1
        self.has_passed[seat] = True
        self.note(None)

    def note(self, point: int | None) -> None:
        self.moves.append(point)
        self.turn = OPPONENT[self.turn]
        if self.passes == 2 and self.phase == "playing_out":
            self.count("played_out")
        elif len(self.moves) == MOVES_FOR_A_POINT * len(self.board):
            self.count("too_long")

    def require(self, is_marking: bool) -> None:
        if (self.phase == "marking") != is_marking:
            raise Refusal("still_playing" if is_marking else "play_stopped")

    # Counting

    @move
    def propose(self, seat: str, dead: list[int]) -> None:
        """One stone stands for its whole chain."""
        self.require(is_marking=True)
        if self.proposals == MOST_PROPOSALS:
            raise Refusal("last_proposal")
        if not all(0 <= point < len(self.board) and self.board[point] != "." for point in dead):
            raise Refusal("not_a_stone")
        chains = board.blocks(self.board)
        stones = sorted({each for point in set(dead) for each in chains[point].points})
        if self.proposals and stones == self.dead:
            self.count("counted")
        else:
            self.dead, self.proposals = stones, self.proposals + 1

    @move
    def accept_count(self, seat: str) -> None:
        self.require(is_marking=True)
        if not self.proposals:
            raise Refusal("no_proposal")
        self.count("counted")

    @move
    def play_on(self, seat: str) -> None:
        """Whoever passed first moves next, so that nobody gains a move by a dispute."""
        self.require(is_marking=True)
        self.passes, self.proposals, self.dead = 0, 0, []
        self.disputes += 1

    @move
    def claim_win(self, seat: str) -> None:
        self.require(is_marking=False)
        if not self.may_claim(seat):
            raise Refusal("not_secure")
        self.end(seat, "secured")

    def may_claim(self, seat: str) -> bool:
        if not self.has_passed[seat]:
            return False
        bonus = self.bonus if seat == "white" else -self.bonus
        return 2 * board.secure_area(self.board, seat[0]) + bonus > len(self.board)

    @property
    def bonus(self) -> float:
        """White's komi, and a point for each handicap stone, which is area that Black was given."""
        usual = 0.5 if self.handicap else 7.5
        return float(usual if self.komi == "usual" else self.komi) + int(self.handicap)

    def scores(self) -> dict[str, float]:
        area = board.owners(self.board, self.dead)
        return {"black": area.count("b"), "white": area.count("w") + self.bonus}

    def count(self, reason: str) -> None:
        black, white = self.scores().values()
        self.end("black" if black > white else "white" if white > black else "", reason)

    def end(self, winner: str, reason: str) -> None:
        scores = None if reason in SGF_ENDINGS else self.scores()
        margin = f"{abs(scores['black'] - scores['white']):g}" if scores else SGF_ENDINGS[reason]
        result = f"{winner[0].upper()}+{margin}" if winner else "0"
        self.conclude(winner, reason, self.sgf(result, bool(scores)), scores)
        self.ending["result"] = result

    def sgf(self, result: str, is_counted: bool) -> str:
        def node(name: str, points: list[int | None]) -> str:
            places = (() if at is None else divmod(at, self.size)[::-1] for at in points)
            values = ["".join(ascii_lowercase[each] for each in place) for place in places]
            return name + "".join(f"[{each}]" for each in values) if values else ""

        root = f"(;FF[4]GM[1]CA[UTF-8]SZ[{self.size}]RU[Chinese]"
        root += f"KM[{self.bonus - self.handicap:g}]RE[{result}]"
        if bank := terms_of(self).get("bank"):
            root += f"TM[{bank}]OT[{terms_of(self)['increment']} fischer]"
        if self.handicap:
            stones = board.handicap_points(self.size, self.handicap)
            root += f"HA[{self.handicap}]{node('AB', [*stones])}"
        colours = "WB" if self.handicap else "BW"
        nodes = [f";{node(colours[n % 2], [point])}" for n, point in enumerate(self.moves)]
        lines = [root, *textwrap.wrap(" ".join(nodes), 79)]
        if is_counted:
            area = board.owners(self.board, self.dead)
            for stone in "bw":
                own = [at for at, it in enumerate(area) if it == stone != self.board[at]]
                lines.append(node(f"T{stone.upper()}", [*own]))
        return "\n".join(filter(None, lines)) + ")"

    # What the players and the search know

    @property
    def last(self) -> list[int]:
        return [point for point in self.moves[-1:] if point is not None]

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        is_counted = self.ending and self.ending["reason"] not in SGF_ENDINGS
        hidden = max((len(self.moves) + 1) // 2 - MOVES_SHOWN, 0)
        return {
            "board": self.board,
            "turn": self.waiting_for(),
            "phase": self.phase,
            "last": self.last,
            "passed": self.passes > 0,
            "moves": " ".join(board.name_of(at, self.size) for at in self.moves[2 * hidden :]),
            "first_move": hidden + 1,
            "captures": self.captures,
            "bonus": self.bonus,
            "dead": self.dead,
            "proposals": self.proposals,
            "disputes": self.disputes,
            **({"scores": self.scores()} if is_counted else {}),
            **self.ending,
        }

    @hook
    def search_playout(self, random: Random) -> dict[str, float]:
        area = Playout(self.board).finish(self.turn[0], next(iter(self.last), -1), random)
        return prospects(area.count("b") - area.count("w") - self.bonus, scale=self.size)


def _key(position: str) -> int:
    return int.from_bytes(blake2b(position.encode(), digest_size=8).digest())
