"""The `Game` that plays one of OpenSpiel's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice
from typing import ClassVar, NamedTuple

from frivolity.game import Game, Log, Move, Refusal, end_turn, hook, move, no_secrets
from frivolity.games.openspiel import engine
from frivolity.games.openspiel.bots import LEVELS
from frivolity.games.openspiel.messages import CHANCE, Look
from frivolity.protocol.values import Value

RECENT = 12
"""How many moves a view lists."""

COMPASS = ("north", "east", "south", "west")
PARTNERS = (("north", "south"), ("east", "west"))


def numbered(count: int) -> tuple[str, ...]:
    """Seats that are numbered as OpenSpiel's texts number them."""
    return tuple(f"player{number}" for number in range(count))


class Step(NamedTuple):
    player: int
    """Or `CHANCE`."""
    action: int
    text: str
    """As `name_move` words it. For chance, as OpenSpiel does."""
    audience: tuple[int, ...] | None
    """The players who saw it, or `None` for everyone."""

    def is_seen_by(self, player: int | None) -> bool:
        return self.audience is None or player in self.audience


class OpenSpielGame(Game):
    """A subclass says which game it is. Its options are the game's parameters.

    The seats in play are OpenSpiel's players, in order.
    """

    spiel: ClassVar[str]
    """OpenSpiel's name for the game."""
    fixed: ClassVar[Mapping[str, Value]] = {}
    """The parameters that are not options."""
    seat_counts: ClassVar[Sequence[int]] = ()
    """If the number of players can vary, what it can be."""
    recalls: ClassVar[bool] = False
    """Whether a player is shown their information state, rather than their observation."""
    has_teams: ClassVar[bool] = False
    """Whether seats with equal returns are a team."""
    every_move_is_a_turn: ClassVar[bool] = False
    """For the clocks. Otherwise a seat's moves in a row are one turn."""
    noise: ClassVar[str] = ""
    """A pattern for the part of an action's text that is of no use to a person."""

    version = "2.0"
    website = "https://github.com/google-deepmind/open_spiel"
    seats = numbered(2)
    bots = LEVELS
    sentences: ClassVar[Mapping[str, str]] = {
        "illegal": "That move is not allowed here.",
        "seat_count": "This game cannot be played by {0} people.",
    }

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__mro__[1].__doc__
        if hasattr(cls, "spiel"):
            cls.uri = f"urn:frivolity:openspiel:{cls.spiel}"
        if not (hasattr(cls, "hidden_from") or hasattr(cls, "change_secrets")):
            no_secrets(cls)

    # What a game's own class may change.

    def parameters(self) -> dict[str, Value]:
        count = {"players": len(self.players)} if self.seat_counts else {}
        return {**self.fixed, **count, **self.options}

    def name_move(self, player: int, action: int, text: str) -> str:
        """The argument of `play` for an action that is legal in `self.position`. It is stored."""
        return re.sub(self.noise, "", text).strip()

    def show(self, viewer: str | None) -> dict[str, Value]:
        """The view's keys for the position, made from `position` and `steps` alone."""
        return {"text": self.observation(viewer)}

    def audience(self, player: int, text: str) -> tuple[int, ...] | None:
        """Of the step that is about to be made in `self.position`."""
        return None

    # What it may use.

    def player_of(self, viewer: str | None) -> int | None:
        return self.players.index(viewer) if viewer else None

    def observation(self, viewer: str | None) -> str:
        return self.position.observations[self.player_of(viewer) or 0]

    # The game.

    def required_seats(self) -> Sequence[str]:
        return self.seats[: min(self.seat_counts, default=None)]

    def check_setup(self) -> None:
        if self.seat_counts and len(self.players) not in self.seat_counts:
            raise Refusal("seat_count", len(self.players))

    def start(self) -> None:
        self.reset()
        self._let_chance_move()

    @hook
    def waiting_for(self) -> list[str]:
        return [self.players[each] for each in self.position.legal if each not in self.chosen]

    def legal_moves(self, seat: str) -> Iterable[Move]:
        return [Move("play", text) for text in self.named_moves(self.players.index(seat))]

    @move
    def play(self, seat: str, text: str) -> None:
        player = self.players.index(seat)
        if text not in self.named_moves(player):
            raise Refusal("illegal")
        self.chosen[player] = text
        if self.every_move_is_a_turn:
            end_turn(self)
        if self.waiting_for():
            return
        self.advance([self.named_moves(p)[self.chosen[p]] for p in self.position.legal])
        self._let_chance_move()
        if self.position.returns:
            self._finish()

    @hook
    def view(self, viewer: str | None) -> dict[str, Value]:
        view: dict[str, Value] = {"turn": self.waiting_for(), "recent": self._recent(viewer)}
        if self.position.returns:
            view |= {"places": self._places(), "scores": self._scores()}
        return view | self.show(viewer)

    def reset(self) -> None:
        self.steps = Log[Step]()
        self.actions: tuple[int, ...] = ()
        self.chosen: dict[int, str] = {}
        """The moves made so far in a simultaneous turn."""
        self.position = engine.look(self._request(()))

    def advance(self, actions: Sequence[int]) -> None:
        """By an action for each mover, or an outcome of chance."""
        position = engine.look(self._request(actions))
        movers = list(self.position.legal) or [CHANCE]
        for player, action, text in zip(movers, actions, position.last, strict=True):
            name = text if player == CHANCE else self.name_move(player, action, text)
            self.steps.append(Step(player, action, name, self.audience(player, name)))
        self.position, self.actions, self.chosen = position, (*self.actions, *actions), {}

    def named_moves(self, player: int) -> dict[str, int]:
        legal = self.position.legal[player]
        named = {self.name_move(player, action, text): action for action, text in legal.items()}
        if len(named) < len(legal):
            raise ValueError(f"two moves of {self.spiel} have the same name")
        return named

    def known_to(self, player: int) -> dict[str, Value]:
        """What a bot searches from."""
        return {
            "game": self.game_string(),
            "player": player,
            "legal": self.named_moves(player) if player in self.position.legal else {},
            "actions": self.actions,
        }

    def game_string(self) -> str:
        parameters = ",".join(f"{key}={value}" for key, value in self.parameters().items())
        return f"{self.spiel}({parameters})"

    def _request(self, latest: Sequence[int]) -> Look:
        return Look(self.game_string(), self.recalls, self.actions, tuple(latest))

    def _let_chance_move(self) -> None:
        while odds := self.position.odds:
            self.advance(self.random.choices(list(odds), list(odds.values())))

    def _recent(self, viewer: str | None) -> list[list[str]]:
        """The latest moves that the viewer saw, each with its seat."""
        player = self.player_of(viewer)
        steps = (self.steps[number] for number in reversed(range(len(self.steps))))
        moves = (step for step in steps if step.player != CHANCE and step.is_seen_by(player))
        return [[self.players[step.player], step.text] for step in islice(moves, RECENT)][::-1]

    def _scores(self) -> dict[str, float]:
        return {s: round(x, 4) for s, x in zip(self.players, self.position.returns, strict=True)}

    def _places(self) -> list[list[str]]:
        scores = self._scores()
        best_first = sorted(scores, key=lambda seat: -scores[seat])
        return [list(place) for _, place in groupby(best_first, scores.get)]

    def _finish(self) -> None:
        places = self._places()
        self.finish(*places, teams=self.has_teams and len(places) > 1, scores=self._scores())


class SimultaneousGame(OpenSpielGame):
    """Its one secret is a move that the others have yet to answer."""

    @hook
    def hidden_from(self, viewer: str | None) -> list[tuple[str, int]]:
        return [("chosen", each) for each in self.chosen if each != self.player_of(viewer)]

    @hook
    def view(self, viewer: str | None) -> dict[str, Value]:
        view, player = super().view(viewer), self.player_of(viewer)
        if player is None:
            return view
        # A bot cannot fetch the journal, which has the others' choices in it.
        return view | {"chosen": self.chosen.get(player, ""), "known": self.known_to(player)}
