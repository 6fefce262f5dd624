from collections import Counter, defaultdict
from collections.abc import Sequence

from frivolity.game import Bot, Move
from frivolity.games.werewolf.village import EVIL, VISIONARIES

CERTAIN = 100.0
"""The suspicion of a seat whose side is known. A guess is worth a few points."""


class Sleuth(Bot):
    """Goes by its role's knowledge, and by how each accusation has turned out.

    With nothing to go on it opens a day by voting for the next living seat. Such votes cancel
    out, so that anyone who does know something can tip the vote. Any other opening vote is an
    accusation, and is held for or against its maker once a role is shown.
    """

    name = "Sleuth"

    def start(self) -> None:
        self.is_day = True
        self.dead: set[str] = set()
        self.has_voted: set[str] = set()
        self.opening_votes: list[tuple[str, str, set[str]]] = []
        """Each with the seats that could not be chosen then."""
        self.sanctuary: set[str] = set()

    def on_phase(self, phase: str) -> None:
        self.is_day, self.has_voted, self.sanctuary = phase == "day", set(), set()

    def on_sanctuary(self, seat: str) -> None:
        self.sanctuary = {seat}

    def on_died(self, seat: str, cause: str, role: str) -> None:
        self.dead.add(seat)

    def on_selected(self, seat: str, target: str) -> None:
        if self.is_day and target and seat not in self.has_voted:
            self.has_voted.add(seat)
            self.opening_votes.append((seat, target, self.dead | self.sanctuary))

    def choose(self, moves: Sequence[Move]) -> Move | None:
        targets = [move.args[0] for move in moves]
        self.random.shuffle(targets)
        if len(targets) > 1:
            choose = self.vote if self.view["phase"] == "day" else self.act_by_night
            return Move("select", choose(targets))
        return moves[0] if moves else None

    # What it knows.

    @property
    def role(self) -> str:
        return str(self.view["roles"][self.seat])

    def known_roles(self) -> dict[str, str]:
        """Visions count until a death shows one to be false, as a fool's may be."""
        shown, seen = self.view["roles"], self.view["visions"]
        is_fool = any(
            (shown.get(each["seat"], each["role"]) in EVIL) != (each["role"] in EVIL)
            for each in seen
        )
        return {each["seat"]: each["role"] for each in seen if not is_fool} | dict(shown)

    def accusations(self) -> list[tuple[str, str]]:
        seats = {self.seat, *(seat for vote in self.opening_votes for seat in vote[:2])}
        seats.update(seat for move in self.optional_moves for seat in move.args if _is_seat(seat))
        return [
            (seat, target)
            for seat, target, barred in self.opening_votes
            if target != _next(seat, list(seats - barred - {seat} | {target}))
        ]

    def suspicion(self, roles: dict[str, str]) -> defaultdict[str, float]:
        """For someone who knows these roles."""
        points: defaultdict[str, float] = defaultdict(float)
        for accuser, accused in self.accusations():
            if accused in roles:
                points[accuser] += -2 if roles[accused] in EVIL else 1
            if accuser in roles and accuser != self.seat:
                points[accused] += -1 if roles[accuser] in EVIL else 3 * (roles[accuser] == "seer")
        points.update((seat, CERTAIN if it in EVIL else -CERTAIN) for seat, it in roles.items())
        return points

    # What it does.

    def vote(self, targets: list[str]) -> str:
        roles, votes = self.known_roles(), Counter(self.view["selections"].values())
        if self.role in EVIL:
            prey = [each for each in targets if roles.get(each) not in EVIL] or targets
            likeliest = max(prey, key=votes.__getitem__)
            is_in_danger = any(votes[seat] for seat, role in roles.items() if role in EVIL)
            return likeliest if is_in_danger or votes[likeliest] else _next(self.seat, prey)
        points = self.suspicion(roles)
        most = max(points[each] for each in targets)
        suspects = [each for each in targets if points[each] == most]
        is_opening = self.seat not in self.view["selections"]
        return _next(self.seat, suspects) if is_opening and most <= 0 else suspects[0]

    def act_by_night(self, targets: list[str]) -> str:
        roles, seats = self.known_roles(), list(filter(_is_seat, targets))
        points = self.suspicion(roles)
        if self.role in VISIONARIES:
            return max(seats, key=lambda seat: (seat not in roles, points[seat]))
        if self.role == "slayer":
            suspect = max(seats, key=points.__getitem__)
            return suspect if points[suspect] > 1 or "pass" not in targets else "pass"
        # The most trusted is the wolves' likeliest seer, and the one most worth protecting.
        return min(seats, key=points.__getitem__)


def _is_seat(target: str) -> bool:
    return target.startswith("seat")


def _next(seat: str, among: list[str]) -> str:
    """Round the table."""
    own = int(seat.removeprefix("seat"))
    return min(among, key=lambda each: ((n := int(each.removeprefix("seat"))) <= own, n))
