from collections.abc import Iterator
from typing import Any

from frivolity.game import Call, Move, RandomBot, Refusal, Token, hook, move
from frivolity.games.werewolf.ballot import Agreement, Ballot, Vote
from frivolity.games.werewolf.bots import Sleuth
from frivolity.games.werewolf.village import (
    EVIL,
    KILLERS,
    TEAMS,
    VISIONARIES,
    Village,
    apparent,
)

PASS = "pass"
WITHDRAW = ""


class Werewolf(Village):
    """Werewolves kill by night; by day the village votes on whom to hang. For 5 to 24 players."""

    name = "Werewolf"
    uri = "http://volity.org/games/werewolf/"
    game_kind = "party"
    usual_minutes = 25
    bots = (Sleuth, RandomBot)
    sentences = {
        "invalid_role": "There is no such role.",
        "invalid_role_count": "A role's count must be from 0 to 24.",
        "cannot_set_villager_count": "Whoever has no other role is a villager.",
        "need_min_players": "The game needs at least five players.",
        "not_enough_players": "There are more roles than players.",
        "not_enough_wolves": "The game needs a werewolf.",
        "not_enough_innocents": "Someone must be on the village's side.",
        "too_many_wolves": "The village's side must outnumber the werewolves.",
        "no_fool_without_seer": "There can be no fool without a seer.",
        "not_1_granger": "A granger needs at least one fellow.",
        "no_dead_vote": "The dead have no say.",
        "invalid_seat": "That seat is not in this game.",
        "not_dead": "Choose someone who is alive.",
        "must_lynch": "By day you must vote for someone.",
        "not_self": "You cannot choose yourself.",
        "has_sanctuary": "That player has sanctuary today.",
        "nothing_to_do": "You have nothing to do at night.",
        "not_cohort": "You cannot choose a fellow {0}.",
        "werewolf": "werewolf",
        "slayer": "slayer",
    }

    def start(self) -> None:
        self.roles = self.deal_roles()
        self.deaths = {}
        self.day = 0
        """A night has the number of the day before it."""
        self.events: list[dict[str, Any]] = []
        """What everyone knows to have happened. Each day has a death, so there are few."""
        self.visions: dict[str, list[dict[str, Any]]] = {seat: [] for seat in self.players}
        self.winning_side = ""
        for seat, role in self.roles.items():
            self.tell("reveal", seat, "self", apparent(role), to=seat)
        for seat, role in self.roles.items():
            if fellows := self.fellows(seat):
                self.tell("reveal", seat, "role", role, to=fellows)
        for seat in self.living(*VISIONARIES):
            self.send_vision(seat, self.anyone_but(seat))
        self.begin_day()

    def note(self, kind: str, **details: Any) -> None:
        self.events.append({"day": self.day, "kind": kind, **details})

    def anyone_but(self, seat: str) -> str:
        return self.random.choice([each for each in self.players if each != seat])

    # Selecting.

    @move(out_of_turn=True)
    def select(self, seat: str, target: str) -> None:
        if refusal := self.objection(seat, target):
            raise refusal
        ballot = self.ballot_of(seat)
        assert ballot
        ballot.select(seat, target)
        self.tell("selected", seat, target, to=ballot.audience)
        if all(each.decision() for each in self.ballots.values()):
            if self.phase == "day":
                self.end_day()
            else:
                self.end_night()

    def objection(self, seat: str, target: str) -> Refusal | None:
        if seat in self.deaths:
            return Refusal("no_dead_vote")
        if target not in (*self.players, PASS, WITHDRAW):
            return Refusal("invalid_seat")
        if target in self.deaths:
            return Refusal("not_dead")
        if self.phase == "day":
            return self.objection_by_day(seat, target)
        return self.objection_by_night(seat, target)

    def ballot_of(self, seat: str) -> Ballot | None:
        return next((each for each in self.ballots.values() if seat in each.voters), None)

    def target_of(self, chooser: str) -> str | None:
        """The seat that the village, a team or a lone seat has settled on, unless it passed."""
        decision = self.ballots[chooser].decision() if chooser in self.ballots else None
        return None if decision == PASS else decision

    # Day.

    def begin_day(self, sanctuary: str | None = None) -> None:
        if sanctuary:
            self.note("sanctuary", seat=sanctuary)
        self.day += 1
        self.phase = "day"
        self.sanctuary = sanctuary
        self.ballots: dict[str, Ballot] = {"village": Vote(self.living(), audience=None)}
        self.tell("phase", self.phase)
        if sanctuary:
            self.tell("sanctuary", sanctuary)

    def objection_by_day(self, seat: str, target: str) -> Refusal | None:
        if target == PASS:
            return Refusal("must_lynch")
        if target == seat:
            return Refusal("not_self")
        if target == self.sanctuary:
            return Refusal("has_sanctuary")
        return None

    def end_day(self) -> None:
        if condemned := self.target_of("village"):
            self.kill(condemned, "villager", votes=self.ballots["village"].selections)
        if not self.victor():
            self.begin_night()

    # Night.

    def begin_night(self) -> None:
        self.phase = "night"
        self.sanctuary = None
        self.ballots = {seat: Agreement([seat], [seat]) for seat in self.living(*VISIONARIES)}
        for team in TEAMS:
            if members := self.living(team):
                self.ballots[team] = Agreement(members, audience=self.holders(team))
        self.tell("phase", self.phase)

    def objection_by_night(self, seat: str, target: str) -> Refusal | None:
        role = self.roles[seat]
        if not self.ballot_of(seat):
            return Refusal("nothing_to_do")
        if target == seat and role in (*KILLERS, *VISIONARIES):
            return Refusal("not_self")
        if role in KILLERS and self.roles.get(target) == role:
            return Refusal("not_cohort", Token(f"game.{role}"))
        return None

    def end_night(self) -> None:
        for seat in self.living(*VISIONARIES):
            if subject := self.target_of(seat):
                self.send_vision(seat, subject)

        prey = self.target_of("werewolf")
        if prey and self.roles[prey] != "wolfsbane" and prey != self.target_of("herbalist"):
            self.kill(prey, "werewolf")
        else:
            self.note("quiet")
            self.tell("no_deaths", "werewolf")
        if self.victor():
            return

        if suspect := self.surviving_target_of("slayer"):
            self.kill(suspect, "slayer")
        if not self.victor():
            self.begin_day(sanctuary=self.surviving_target_of("priest"))

    def surviving_target_of(self, team: str) -> str | None:
        """A team's choice lapses if the team or its target has died earlier in the night."""
        target = self.target_of(team)
        return target if self.living(team) and target not in self.deaths else None

    def send_vision(self, seat: str, subject: str) -> None:
        role = self.roles[subject]
        if self.roles[seat] == "fool":
            role = self.roles[self.anyone_but(seat)]
            role = "fool" if role == "seer" else role
        self.visions[seat].append({"day": self.day, "seat": subject, "role": role})
        self.tell("reveal", subject, "vision", role, to=seat)

    # Death and victory.

    def kill(self, seat: str, cause: str, **details: Any) -> None:
        self.deaths[seat] = cause
        self.eliminate(seat)
        self.note("death", seat=seat, cause=cause, role=apparent(self.roles[seat]), **details)
        self.tell("died", seat, cause, apparent(self.roles[seat]))
        if side := self.victor():
            self.declare_victory(side)

    def victor(self) -> str | None:
        wolves = len(self.living("werewolf"))
        good = len(self.living()) - len(self.living(*EVIL))
        if not wolves:
            return "villager"
        return "werewolf" if wolves >= good else None

    def declare_victory(self, side: str) -> None:
        self.winning_side = side
        for seat, role in self.roles.items():
            self.tell("reveal", seat, "end", role)
        self.tell("win", side)
        evil = self.holders(*EVIL)
        good = [seat for seat in self.players if seat not in evil]
        self.finish(*((evil, good) if side == "werewolf" else (good, evil)), teams=True)

    # What a seat may see and do.

    def targets(self, seat: str) -> list[str]:
        return [each for each in (*self.players, PASS) if not self.objection(seat, each)]

    def legal_moves(self, seat: str) -> list[Move]:
        ballot = self.ballot_of(seat)
        if not ballot:
            return []
        allowed = self.targets(seat)
        expected = ballot.expected(seat, allowed)
        return [
            Move("select", each, optional=each not in expected) for each in (*allowed, WITHDRAW)
        ]

    @hook
    def turn_is_secret(self) -> bool:
        return self.phase == "night"

    @hook
    def waiting_for(self) -> list[str]:
        return [
            seat
            for ballot in self.ballots.values()
            for seat in ballot.voters
            if seat not in ballot.selections or ballot.expected(seat, self.targets(seat))
        ]

    def selections_seen(self, viewer: str | None) -> dict[str, str]:
        return {
            seat: target
            for ballot in self.ballots.values()
            if ballot.audience is None or viewer in ballot.audience
            for seat, target in ballot.selections.items()
        }

    @hook
    def view(self, viewer: str | None) -> dict[str, Any]:
        over = bool(self.winning_side)
        return {
            "day": self.day,
            "phase": self.phase,
            "roles": self.roles if over else self.roles_known(viewer),
            "deaths": self.deaths,
            "sanctuary": "" if over else self.sanctuary or "",
            "selections": {} if over else self.selections_seen(viewer),
            "events": self.events,
            "visions": self.visions[viewer] if viewer else [],
            "winning_side": self.winning_side,
        }

    @hook
    def hidden_from(self, viewer: str | None) -> Iterator[tuple[str, ...]]:
        known = self.roles_known(viewer)
        yield from (("roles", seat) for seat in self.players if seat not in known)
        yield from (("visions", seat) for seat in self.players if seat != viewer)
        for chooser, ballot in self.ballots.items():
            if ballot.audience is not None and viewer not in ballot.audience:
                yield "ballots", chooser, "selections"

    def describe(self, viewer: str | None) -> Iterator[Call]:
        seat = None if self.suspended else viewer
        if seat:
            role = self.roles[seat]
            yield Call("reveal", seat, "self", apparent(role))
            yield from (Call("reveal", fellow, "role", role) for fellow in self.fellows(seat))
            latest = {vision["seat"]: vision["role"] for vision in self.visions[seat]}
            yield from (Call("reveal", subject, "vision", seen) for subject, seen in latest.items())
        for dead, cause in self.deaths.items():
            yield Call("died", dead, cause, apparent(self.roles[dead]))
        yield Call("phase", self.phase)
        if self.sanctuary:
            yield Call("sanctuary", self.sanctuary)
        yield from (Call("selected", *each) for each in self.selections_seen(seat).items())

    def resume(self) -> None:
        """The original client forgets everything when a game resumes."""
        self.recap()
