"""A match: turns, the cube and the score. How checkers move is in `board`."""

from collections.abc import Iterator
from typing import Any, Literal

from frivolity.game import (
    BadValue,
    Call,
    Game,
    Move,
    Option,
    RandomBot,
    Refusal,
    continue_turn,
    end_turn,
    hook,
    move,
)
from frivolity.games.backgammon.board import BAR, OFF, OPENING, Board, Dice, Step, playable, without
from frivolity.games.backgammon.bots import Builder
from frivolity.games.backgammon.story import Story

OPPONENT = {"white": "black", "black": "white"}
STAKES = {"single": 1, "gammon": 2, "backgammon": 3}
FORFEITS = {"resigned": "resignation", "time": "flag_fall", "absent": "absence"}
CHOICES = {"roll": ("roll", "double"), "answer": ("take", "drop"), "accept": ("accept", "decline")}

Decision = Literal["roll", "answer", "move", "accept"]


class Backgammon(Game):
    """Race your checkers home and off the board, and double the stakes when you are ahead."""

    name = "Backgammon"
    uri = "urn:frivolity:games:backgammon"
    game_kind = "dice"
    usual_minutes = 15
    website = "https://en.wikipedia.org/wiki/Backgammon"
    seats = ("white", "black")
    bots = (Builder, RandomBot)
    sentences = {
        "must_roll": "Roll the dice or double first.",
        "must_answer": "Take or drop the double first.",
        "must_move": "The dice are rolled: move a checker.",
        "must_accept": "Accept or decline the resignation first.",
        "cannot_offer": "You cannot resign the game for that stake now.",
        "no_such_die": "No die that is left moves a checker that far.",
        "no_checker": "You have no checker there.",
        "enter_first": "Bring your checkers in from the bar first.",
        "point_blocked": "Your opponent holds that point.",
        "not_all_home": "Bring all your checkers home before you bear off.",
        "higher_point_first": "That die must move a checker from a higher point.",
        "use_both_dice": "You must play both dice when you can.",
        "use_higher_die": "When only one die can be played, it must be the higher.",
        "single": "A single game.",
        "gammon": "A gammon, worth twice the stake.",
        "backgammon": "A backgammon, worth three times the stake.",
        "dropped": "The double was dropped.",
        "conceded": "The game was resigned.",
        "jacoby": "Nobody doubled, so it counts as a single game.",
        "points": "The match was won on points.",
        "resignation": "A player resigned.",
        "flag_fall": "A player ran out of time.",
        "absence": "A player stayed away too long.",
    }

    match_length = Option(3, "Points to win the match", choices=range(1, 26))
    doubling = Option(True, "Let players double the stakes")
    jacoby = Option(False, "Jacoby rule: gammons count only once a double is taken")

    def start(self) -> None:
        self.score = dict.fromkeys(self.seats, 0)
        self.results: list[Call] = []
        self.story = Story()
        self.ending: dict[str, str] = {}
        self.last_game: dict[str, object] = {}
        self.begin_game(crawford=False)

    def begin_game(self, crawford: bool) -> None:
        self.checkers = dict.fromkeys(self.seats, OPENING)
        self.cube, self.cube_owner, self.crawford, self.offered = 1, "", crawford, 0
        self.report("new_game", len(self.results) + 1, dict(self.score), crawford, self.checkers)
        white = black = 0
        while white == black:
            white, black = self.throw()
        self.report("opening_roll", {"white": white, "black": black})
        self.play_roll("white" if white > black else "black", (white, black))

    def throw(self) -> tuple[int, int]:
        return self.random.randint(1, 6), self.random.randint(1, 6)

    # Turns

    def begin_turn(self, seat: str) -> None:
        end_turn(self)
        self.offered = 0
        if self.may_double(seat):
            self.wait_for(seat, "roll")
        else:
            self.play_roll(seat, self.throw())

    def wait_for(self, seat: str, decision: Decision, dice: Dice = ()) -> None:
        self.turn, self.decision, self.dice = seat, decision, dice
        self.tell("turn", seat, decision, dice)

    @hook
    def waiting_for(self) -> str:
        return self.turn

    def expect(self, decision: Decision) -> None:
        if decision != self.decision:
            raise Refusal(f"must_{self.decision}")

    @move
    def roll(self, seat: str) -> None:
        self.expect("roll")
        self.play_roll(seat, self.throw())

    def play_roll(self, seat: str, roll: tuple[int, int]) -> None:
        self.report("rolled", seat, roll)
        self.play_on(seat, playable(roll))

    def play_on(self, seat: str, dice: Dice) -> None:
        if self.board(seat).can_play(dice):
            self.wait_for(seat, "move", dice)
            return
        if dice:
            self.report("cannot_move", seat, dice)
        self.begin_turn(OPPONENT[seat])

    def board(self, seat: str) -> Board:
        return Board(self.checkers[seat], self.checkers[OPPONENT[seat]])

    @move
    def move_checker(self, seat: str, start: int, end: int) -> None:
        self.expect("move")
        if not (OFF < start <= BAR and OFF <= end < BAR):
            raise BadValue("a checker moves from a place in 1 to 25, to a place in 0 to 24")
        before = self.board(seat)
        step = self.find_step(before, start, end)
        board = before.after(step)
        self.checkers = self.checkers | {seat: board.mine, OPPONENT[seat]: board.theirs}
        self.report("moved", seat, start, end, before.hits(step), self.checkers)
        if board.won:
            margin = "jacoby" if self.is_jacoby and board.margin != "single" else board.margin
            self.win_game(seat, margin, self.cube * STAKES.get(margin, 1))
        else:
            self.play_on(seat, without(self.dice, step.die))

    def find_step(self, board: Board, start: int, end: int) -> Step:
        """Where either die would bear a checker off, it makes no difference which one does."""
        fitting = [Step(start, die) for die in sorted(self.dice) if Step(start, die).end == end]
        if not fitting:
            raise Refusal("no_such_die")
        legal = board.legal_steps(self.dice)
        if step := next((each for each in fitting if each in legal), None):
            return step
        if obstacle := board.obstacle(fitting[0]):
            raise Refusal(obstacle)
        both = board.after(legal[0]).can_play(without(self.dice, legal[0].die))
        raise Refusal("use_both_dice" if both else "use_higher_die")

    # The cube

    def may_double(self, seat: str) -> bool:
        """The cube is dead to a player for whom its present value would win the match."""
        has_access = self.doubling and not self.crawford and self.cube_owner != OPPONENT[seat]
        return has_access and self.score[seat] + self.cube < self.match_length

    @property
    def is_jacoby(self) -> bool:
        """The rule holds while there is a cube to turn, and nobody has turned it."""
        return self.jacoby and self.doubling and not (self.crawford or self.cube_owner)

    @move
    def double(self, seat: str) -> None:
        self.expect("roll")
        continue_turn(self)
        self.report("doubled", seat, self.cube * 2)
        self.wait_for(OPPONENT[seat], "answer")

    @move
    def take(self, seat: str) -> None:
        self.expect("answer")
        self.cube, self.cube_owner = self.cube * 2, seat
        self.report("took", seat, self.cube)
        self.play_roll(OPPONENT[seat], self.throw())

    @move
    def drop(self, seat: str) -> None:
        self.expect("answer")
        self.win_game(OPPONENT[seat], "dropped", self.cube)

    # Resigning one game

    def offers(self, seat: str) -> list[str]:
        """The margins above any declined this turn, up to the most that the opponent could use."""
        margins = ["single"] if self.is_jacoby or self.checkers[seat][OFF] else list(STAKES)
        needed = self.match_length - self.score[OPPONENT[seat]]
        useful = (each for each in margins if self.cube * (STAKES[each] - 1) < needed)
        is_open = seat == self.turn and self.decision in ("roll", "move")
        return [each for each in useful if is_open and self.cube * STAKES[each] > self.offered]

    @move
    def resign_game(self, seat: str, margin: Literal["single", "gammon", "backgammon"]) -> None:
        if margin not in (offers := self.offers(seat)):
            raise Refusal("cannot_offer")
        self.offered = self.cube * STAKES[margin]
        if margin == offers[-1]:
            self.win_game(OPPONENT[seat], "conceded", self.offered)
        else:
            continue_turn(self)
            self.report("offered", seat, self.offered)
            self.wait_for(OPPONENT[seat], "accept", self.dice)

    @move
    def accept(self, seat: str) -> None:
        self.expect("accept")
        self.win_game(seat, "conceded", self.offered)

    @move
    def decline(self, seat: str) -> None:
        self.expect("accept")
        self.wait_for(OPPONENT[seat], "move" if self.dice else "roll", self.dice)

    # Endings

    def win_game(self, seat: str, reason: str, points: int) -> None:
        end_turn(self)
        self.score[seat] += points
        self.results.append(won := Call("game_won", seat, points, reason, dict(self.score)))
        self.report(won.name, *won.args)
        if self.score[seat] >= self.match_length:
            self.win_match(seat, "points")
        else:
            self.last_game = {"last_position": self.checkers}
            # The Crawford rule: one game without the cube, when someone first needs one point.
            needs_one = [each for each in self.seats if self.score[each] == self.match_length - 1]
            self.begin_game(crawford=needs_one == [seat])

    @move(out_of_turn=True)
    def resign(self, seat: str) -> None:
        self.win_match(OPPONENT[seat], "resignation")

    @hook
    def seat_forfeited(self, seat: str, reason: str) -> None:
        self.win_match(OPPONENT[seat], FORFEITS[reason])

    def win_match(self, seat: str, reason: str) -> None:
        self.ending = {"winner": seat, "reason": reason}
        self.tell("match_won", seat, reason)
        games = [each.args for each in self.results]
        self.finish(
            seat, OPPONENT[seat], notes=self.sentences[reason], history=games, scores=self.score
        )

    # What the players know

    def legal_moves(self, seat: str) -> Iterator[Move]:
        if seat == self.turn:
            yield from map(Move, CHOICES.get(self.decision, ()))
        if seat == self.turn and self.decision == "move":
            paths = {(step.start, step.end) for step in self.board(seat).legal_steps(self.dice)}
            yield from (Move("move_checker", *path) for path in sorted(paths, reverse=True))
        yield from (Move("resign_game", each, optional=True) for each in self.offers(seat))
        yield Move("resign", optional=True)

    def report(self, name: str, *args: Any) -> None:
        """Tell the table, and add it to the story."""
        self.tell(name, *args)
        self.story.hear(name, *args)

    @hook
    def view(self, viewer: str | None) -> dict[str, object]:
        return {
            "position": self.checkers,
            "turn": self.turn,
            "decision": self.decision,
            "dice": self.dice,
            "cube": {"value": self.cube, "owner": self.cube_owner},
            "offered": self.offered,
            "score": self.score,
            "game": len(self.results) + (self.ending.get("reason") != "points"),
            "crawford": self.crawford,
            "rolls": self.story.rolls,
            "story": self.story.entries,
            **self.last_game,
            **self.ending,
        }

    def describe(self, viewer: str | None) -> Iterator[Call]:
        """As if this game had begun in the present position."""
        yield from self.results
        yield Call("new_game", len(self.results) + 1, self.score, self.crawford, self.checkers)
        if self.cube_owner:
            yield Call("took", self.cube_owner, self.cube)
        if self.dice:
            last = [each for each in self.story.entries if each["event"] == "rolled"][-1]
            yield Call("rolled", last["seat"], last["roll"])
        asked = {"answer": ("doubled", self.cube * 2), "accept": ("offered", self.offered)}
        if question := asked.get(self.decision):
            yield Call(question[0], OPPONENT[self.turn], question[1])
        yield Call("turn", self.turn, self.decision, self.dice)
