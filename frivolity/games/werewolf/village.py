"""The roles: how many of each a game may have, who holds them, and who knows that."""

from collections.abc import Sequence

from frivolity.game import Call, Game, Option, Refusal, setting

SEATS = tuple(f"seat{number}" for number in range(1, 25))
COUNTS = range(len(SEATS) + 1)
MIN_PLAYERS = 5

EVIL = ("werewolf", "warlock")
VISIONARIES = ("seer", "warlock", "fool")
"""Each of these acts alone at night."""
TEAMS = ("werewolf", "herbalist", "slayer", "priest")
"""The seats with one of these roles act together at night."""
KILLERS = ("werewolf", "slayer")
FELLOWSHIPS = (*TEAMS, "granger")
"""The seats with one of these roles know each other."""


def apparent(role: str) -> str:
    """A fool passes for a seer, to itself and when it dies. Only a true vision tells them apart."""
    return "seer" if role == "fool" else role


def _count(role: str, label: str, default: int = 0) -> Option[int]:
    return Option(default, label, choices=COUNTS, set_by=("change_role_count", role))


class Village(Game):
    """Werewolf's setup and cast, without its days and nights."""

    seats = SEATS
    roles: dict[str, str]
    deaths: dict[str, str]
    """The cause of each, oldest first."""

    werewolf = _count("werewolf", "Werewolves (kill by night)", default=1)
    seer = _count("seer", "Seers (learn a role each night)")
    warlock = _count("warlock", "Warlocks (seers on the wolves' side)")
    fool = _count("fool", "Fools (think that they are seers)")
    wolfsbane = _count("wolfsbane", "Wolfsbanes (safe from the wolves)")
    herbalist = _count("herbalist", "Herbalists (protect someone each night)")
    slayer = _count("slayer", "Slayers (kill by night, for the village)")
    priest = _count("priest", "Priests (give sanctuary from the vote)")
    granger = _count("granger", "Grangers (know each other)")

    @property
    def villagers(self) -> int:
        return max(len(self.players) - sum(self.options.values()), 0)

    @setting
    def change_role_count(self, role: str, count: int) -> None:
        if role != "villager" and role not in self.options:
            raise Refusal("invalid_role")
        if count not in COUNTS:
            raise Refusal("invalid_role_count")
        if role == "villager":
            raise Refusal("cannot_set_villager_count")
        self.options[role] = count

    def announce(self, key: str, by: str) -> Call:
        return Call("role_count", key, self.options[key])

    def describe_setup(self) -> list[Call]:
        return [Call("role_count", "villager", self.villagers)]

    def required_seats(self) -> Sequence[str]:
        return ()

    def check_setup(self) -> None:
        good = len(self.players) - self.werewolf - self.warlock
        if len(self.players) < MIN_PLAYERS:
            raise Refusal("need_min_players")
        if sum(self.options.values()) > len(self.players):
            raise Refusal("not_enough_players")
        if not self.werewolf:
            raise Refusal("not_enough_wolves")
        if not good:
            raise Refusal("not_enough_innocents")
        if self.werewolf >= good:
            raise Refusal("too_many_wolves")
        if self.fool and not self.seer:
            raise Refusal("no_fool_without_seer")
        if self.granger == 1:
            raise Refusal("not_1_granger")

    def deal_roles(self) -> dict[str, str]:
        counts = {"villager": self.villagers, **self.options}
        roles = [role for role, count in counts.items() for _ in range(count)]
        self.random.shuffle(roles)
        return dict(zip(self.players, roles, strict=True))

    def holders(self, *roles: str) -> list[str]:
        return [seat for seat, role in self.roles.items() if role in roles]

    def living(self, *roles: str) -> list[str]:
        """Those with one of these roles, or everyone if none is named."""
        seats = self.holders(*roles) if roles else self.players
        return [seat for seat in seats if seat not in self.deaths]

    def fellows(self, seat: str) -> list[str]:
        role = self.roles[seat]
        return [each for each in self.holders(role) if each != seat and role in FELLOWSHIPS]

    def roles_known(self, viewer: str | None) -> dict[str, str]:
        """The roles that a viewer has been shown, other than in visions."""
        own = [viewer, *self.fellows(viewer)] if viewer else []
        return {seat: apparent(self.roles[seat]) for seat in (*own, *self.deaths)}
