"""One game under observation: it takes steps, and raises the first flaw that they show."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random
from typing import NoReturn

from frivolity.game import Bot, Game, Move
from frivolity.game.bot import decide, has_a_say
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.kit.check.hooks import check_side_effects, check_waiting_for
from frivolity.kit.check.journal_replay import JournalReplay
from frivolity.kit.check.leaks import Audiences
from frivolity.kit.check.script import Action, Script, Step
from frivolity.kit.check.secrecy import check_secrecy
from frivolity.kit.check.sentences import check_sentences
from frivolity.kit.check.state_diff import differences, facts_of
from frivolity.kit.practice import PracticePlayer, PracticeTable
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import sendable
from frivolity.runtime.limits import OutOfTime, time_budget
from frivolity.table.match import Entry, Match, ReplayError, RulesetError
from frivolity.table.table import Policy

BOT_SECONDS = 30


class BadSetup(Exception):
    """The game turned down these seats and options, as it may."""


class Trial(PracticeTable):
    """Starts the script's game, and adds to the script each step that it then takes."""

    def __init__(self, game: type[Game], script: Script, seconds: float) -> None:
        self._policy = Policy(timeout=1, timeout_reaction="bot", guard=lambda: time_budget(seconds))
        super().__init__(game, script.seed, terms=script.terms)
        self.script = script
        self.replay = JournalReplay(self.ruleset, seconds)
        self.humans: dict[str, PracticePlayer] = {}
        """By seat, whether they are present or not."""
        self._audiences = Audiences()
        self._listed: dict[str, list[Move]] = {}
        try:
            self._set_up()
        except (Refusal, Fault) as error:
            check_sentences(self.ruleset, error)
            raise BadSetup(error) from error
        self._follow()

    @property
    def over(self) -> bool:
        return bool(self.records)

    @property
    def match(self) -> Match:
        assert self._table.match
        return self._table.match

    @property
    def needed(self) -> list[str]:
        """The seats that the game may wait for."""
        return [seat for seat in self.humans if seat not in self._table.eliminated]

    @property
    def absent(self) -> list[str]:
        return [s for s, human in self.humans.items() if not self._table.players[human.jid].present]

    def occupant(self, seat: str) -> PracticePlayer | None:
        seated = self._table.players.seated()
        return next((self.players[each.jid] for each in seated if each.seat == seat), None)

    def moves(self, seat: str) -> list[Move]:
        """Sorted, so that a seed means the same game even if the rules list moves from a set."""
        if seat not in self._listed:
            with self._reporting():
                listed = self.match.legal_moves(seat, self._table.game_time)
            self._listed[seat] = sorted(listed, key=repr)
        return self._listed[seat]

    def expected(self, seat: str) -> list[Move]:
        return [move for move in self.moves(seat) if not move.optional]

    def next_timer(self) -> float:
        """Seconds until the game goes on by itself, for when no seat has a move."""
        if not self.match.context.timers:
            raise Flaw(
                Kind.STUCK,
                "The game is not over, yet no timer runs, and no seat that is still in it has a "
                "move that is not optional.",
            )
        return round(min(self.match.context.timers.values()) - self._table.game_time + 0.001, 3)

    def check_position(self) -> None:
        if self.in_play:
            waited_for = {seat for seat in self.humans if self.expected(seat)}
            if waited_for.isdisjoint(self.needed):
                self.next_timer()

    def retrace(self, steps: Iterable[Step]) -> None:
        """Follow a script that has lost some steps, so a move may now fall to another seat."""
        for step in steps:
            if self.in_play and step.action is Action.PLAY:
                seats = sorted(self.humans, key=step.seat.__ne__)
                able = (seat for seat in seats if step.detail in self.moves(seat))
                step = step._replace(seat=next(able, ""))
            self.take(step)

    def take(self, step: Step) -> None:
        """A step that makes no sense in this position is left out."""
        if not self._allows(step):
            return
        action, seat, detail = step
        if action is Action.TRY and detail in self.moves(seat):
            action = Action.PLAY
        self.script.steps.append(Step(action, seat, detail))
        match action:
            case Action.PLAY:
                self._play(seat, detail)
            case Action.TRY:
                self._try(seat, detail)
            case Action.CONSULT:
                self._consult(seat, detail)
            case Action.LOOK:
                self._look()
            case Action.COMPARE:
                self._compare(Random(detail))
            case Action.WAIT:
                self.advance(detail)
            case Action.LEAVE:
                self.humans[seat].leave()
            case Action.RETURN:
                self.humans[seat].come_back()
            case Action.SUSPEND:
                next(filter(None, map(self.occupant, self.needed))).call("volity.suspend_game")
            case Action.SWAP:
                self._swap(seat, detail)
            case Action.RESUME:
                for each in self.absent:
                    self.humans[each].come_back()
                self.ready()
            case Action.RESIGN:
                self.humans[seat].resign()
            case Action.RESTART:
                self.restart()
        self._follow()

    def _allows(self, step: Step) -> bool:
        if self.over:
            return False
        here = self.humans.keys() - self.absent
        match step.action:
            case Action.PLAY | Action.TRY | Action.CONSULT:
                return self.in_play and self.occupant(step.seat) is not None
            case Action.LEAVE:
                return here > {step.seat}
            case Action.RESIGN:
                is_seated = step.seat in here and self.humans[step.seat].seat == step.seat
                return self.in_play and is_seated and step.seat in self.needed
            case Action.RETURN:
                return step.seat in self.absent
            case Action.SUSPEND:
                return self.in_play and any(map(self.occupant, self.needed))
            case Action.COMPARE:
                return self.in_play
            case Action.SWAP:
                able = here.intersection(self.needed, [step.seat, step.detail])
                return not self.in_play and len(able) == 2
            case Action.RESUME:
                return not self.in_play
        return True

    def _set_up(self) -> None:
        script = self.script
        self.join("observer")
        humans = {seat: self.sit(seat) for seat in script.seats}
        for key, value in script.options.items():
            humans[script.seats[0]].play(*self.ruleset.options[key].set_by, value)
        while missing := [seat for seat in self._table.outline.required if seat not in humans]:
            humans[missing[0]] = self.sit(missing[0])
        script.seats = list(self._table.in_order(humans))
        self.humans = {seat: humans[seat] for seat in script.seats}
        self.ready()
        if not self._journal:
            # In a slow game players can get ready though the rules object.
            with self._reporting():
                self._table.setup().check()

    def _send(self, seat: str, move: Move) -> Refusal | Fault | None:
        player = self.occupant(seat)
        assert player
        try:
            player.play(move)
        except (Refusal, Fault) as error:
            return error
        return None

    def _play(self, seat: str, move: Move) -> None:
        if error := self._send(seat, move):
            text = f"legal_moves lists {move} for {seat}, but it is refused: {error}."
            raise Flaw(Kind.REFUSED, text, move.name)

    def _try(self, seat: str, move: Move) -> None:
        """A table that suspects a refusal of leaving a mark builds its game anew.

        Only then is the move made again with the whole state compared, which is slow but exact.
        """
        game, movers = self.game, self._whose_move(seat, move)
        if not (error := self._send(seat, move)):
            if movers:
                text = f"{move} is accepted from {seat}, though it is the turn of {movers[0]}."
                raise Flaw(Kind.TURN, text, move.name)
            return
        check_sentences(self.ruleset, error)
        if self.game is game:
            return
        # Whatever listing the moves puts in a cache is no mark.
        self._listed.clear()
        self.moves(seat)
        state = self.game, self.match.context
        before = facts_of(*state)
        if (error := self._send(seat, move)) and (changes := differences(before, facts_of(*state))):
            text = f"{move} is refused with {error}, but it has already changed the game:"
            raise Flaw(Kind.MARK, "\n  ".join([text, *changes[:5]]), move.name)

    def _whose_move(self, seat: str, move: Move) -> list[str]:
        """The seats that are to make such a move, if this one is to make none."""
        if self.expected(seat) or any(each.name == move.name for each in self.moves(seat)):
            return []
        return [s for s in self.humans if any(m.name == move.name for m in self.expected(s))]

    def _compare(self, random: Random) -> None:
        with self._reporting():
            check_side_effects(self.match)
            check_secrecy(self.match, random)

    def _consult(self, seat: str, bot: type[Bot]) -> None:
        """A bot may guess wrong, since a host lets it try again."""
        player = self.occupant(seat)
        assert player
        if not has_a_say(bot, self.moves(seat)):
            return
        situation = player._situation(seat, self.moves(seat))
        try:
            with time_budget(BOT_SECONDS):
                move = decide(bot, situation, self._random)
            if move is None:
                return
            move = Move(move.name, *sendable(move.args))
        except (Exception, OutOfTime) as error:
            raise Flaw.raised(Kind.BOT, f"The bot {bot.name} failed to choose.", error) from error
        if move in self.moves(seat):
            self.script.steps[-1] = Step(Action.PLAY, seat, move)
            self._play(seat, move)
        else:
            self.script.steps[-1] = Step(Action.TRY, seat, move)
            self._try(seat, move)

    def _look(self) -> None:
        if self.in_play:
            with self._reporting():
                check_waiting_for(self.match, self._table.game_time)
        for each in self._table.players.present():
            viewer = each.seat if self.in_play else each.held
            self._audiences.inspect(viewer, self.players[each.jid].recover())

    def _swap(self, one: str, other: str) -> None:
        self.humans[one], self.humans[other] = self.humans[other], self.humans[one]
        for seat in (one, other):
            self.humans[seat].call("volity.sit", self.humans[seat].jid, seat)

    def _follow(self) -> None:
        """Bring the replay up to date, which also shows the audience of each call."""
        self._listed.clear()
        for line in self._journal[len(self.replay.match.journal) :]:
            self._audiences.note(self.replay.follow(Entry.load(json.loads(line))))
        result = self.replay.match.context.result
        # The table has its say in the places of a game with forfeits, and may end it.
        if not (result or self.over) or (self.over and self.records[-1].get("forfeits")):
            return
        if not (result and self.over and result.places == self.winners[: len(result.places)]):
            raise Flaw(Kind.REPLAY, "On a replay, the game has another result.")
        # The record has one more place than the game gave, for any seats that it left out.
        if left_out := self.winners[len(result.places) :]:
            text = f"The game ended with the places {result.places}, leaving out {left_out[0]}."
            raise Flaw(Kind.WINNERS, text)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """For the rules' code that is run other than by a call to the table."""
        try:
            yield
        except (RulesetError, ReplayError) as error:
            self._raise(error)

    def _raise(self, bug: BaseException) -> NoReturn:
        raise Flaw.of(bug) from bug
