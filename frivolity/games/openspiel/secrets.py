"""OpenSpiel's games with hidden cards, dice or moves.

A game's class says who sees each step, and where the rules tell more. OpenSpiel's observations are
not taken on trust: `game check` changes steps that a viewer has not seen, and compares.
"""

import re
from collections.abc import Sequence
from random import Random
from typing import ClassVar

from frivolity.game import hook
from frivolity.games.openspiel.adapter import OpenSpielGame, Step
from frivolity.games.openspiel.messages import CHANCE, UNSEEN
from frivolity.protocol.values import Value

MOST_KNOWN_STEPS = 400
"""A view lists a seat's steps, for a bot, until there are so many."""
TRIES = 12


class SecretGame(OpenSpielGame):
    public_moves: ClassVar[str] = ""
    """A pattern for the moves that everyone sees. Any other is seen by its player alone."""
    public_lines: ClassVar[str] = ""
    """A pattern for the parts of the first player's observation that a watcher sees."""
    reveals: ClassVar[str] = ""
    """A pattern for the parts of an observation where the rules tell of steps that were unseen."""
    hides_move_count: ClassVar[bool] = False
    """Whether it is a secret how many tries a turn took."""
    shows_all_at_end: ClassVar[bool] = False
    line_break: ClassVar[str] = r"(?<=\])(?=\[)"
    """A pattern for where an observation that is one long line is broken."""

    # What a game's own class may change.

    def dealt_to(self, number: int) -> Sequence[int] | None:
        """Who sees the outcome of chance that is about to be that step. `None` is everyone."""
        return ()

    def may_know(self, seat: str) -> Value:
        """What the rules have told the seat beyond the steps that it saw."""
        return _found(self.reveals, self.observation(seat))

    def audience(self, player: int, text: str) -> tuple[int, ...] | None:
        if player != CHANCE:
            return None if re.fullmatch(self.public_moves, text) else (player,)
        players = self.dealt_to(len(self.steps))
        return None if players is None else tuple(players)

    def show(self, viewer: str | None) -> dict[str, Value]:
        is_open = self.position.returns and self.shows_all_at_end
        text = self.position.state if is_open else self.observation(viewer)
        return {"text": re.sub(self.line_break, "\n", text)}

    # What it may use.

    def steps_seen_by(self, viewer: str | None) -> list[Step]:
        player = self.player_of(viewer)
        return [step for step in self.steps if step.is_seen_by(player)]

    def observation(self, viewer: str | None) -> str:
        seen = super().observation(viewer)
        return seen if viewer else "\n".join(_found(self.public_lines, seen))

    # The game.

    @hook
    def view(self, viewer: str | None) -> dict[str, Value]:
        view, player = super().view(viewer), self.player_of(viewer)
        if player in self.position.legal:
            known = self.known_to(player)
            if len(known["steps"]) <= MOST_KNOWN_STEPS:
                view["known"] = known
        return view

    def known_to(self, player: int) -> dict[str, Value]:
        known = super().known_to(player)
        del known["actions"]
        steps = [
            [step.player, step.action if step.is_seen_by(player) else UNSEEN]
            for step in self.steps
            if step.is_seen_by(player) or not self.hides_move_count
        ]
        observation = self.position.observations[player]
        return known | {"steps": steps, "observation": observation, "recalls": self.recalls}

    @hook
    def change_secrets(self, viewer: str | None, random: Random) -> bool:
        """A watcher may know no more than any one seat, so any seat's other game will do."""
        seat = viewer or random.choice(self.players)
        steps, player = list(self.steps), self.players.index(seat)
        unseen = [number for number, step in enumerate(steps) if not step.is_seen_by(player)]
        choices, told = self._retrace(steps, self.actions, seat)
        for _ in range(TRIES if unseen else 0):
            actions = [step.action for step in steps]
            number = random.choice(random.choice([unseen, unseen[-3:]]))
            old, new = actions[number], random.choice(choices[number])
            for later in unseen:
                if later > number and steps[later][:2] == (CHANCE, new):
                    actions[later] = old
                    break
            actions[number] = new
            if new != old and self._retrace(steps, actions, seat)[1] == told:
                return True
        return False

    def _retrace(
        self, steps: Sequence[Step], actions: Sequence[int], seat: str
    ) -> tuple[list[list[int]], list[Value]]:
        """Play these in place of the steps, while they fit. Gives the choices, and the news."""
        self.reset()
        choices: list[list[int]] = []
        told: list[Value] = []
        for step, action in zip(steps, actions, strict=True):
            legal = self.position.legal.get(step.player, ())
            choices.append(list(self.position.odds if step.player == CHANCE else legal))
            if action not in choices[-1]:
                break
            self.advance([action])
            news = self.may_know(seat) if self.position.observations else None
            told.append((self.steps[-1].audience, list(self.position.legal), news))
        return choices, told


def _found(pattern: str, text: str) -> list[str]:
    return [each[0] for each in re.finditer(pattern, text, re.MULTILINE)] if pattern else []
