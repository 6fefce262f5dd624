"""Entering a tournament, and leaving it for a while or for good."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass

from frivolity.protocol import jids
from frivolity.protocol.problems import Problem
from frivolity.site.operations import Caller, Limits, Rate, Who, operation
from frivolity.site.pairing import UNRATED
from frivolity.site.people import People
from frivolity.site.tournaments.journal import Entered, Progress, Withdrew
from frivolity.site.tournaments.journals import Change, Journals
from frivolity.site.tournaments.messages import JoinTournament, OfTournament
from frivolity.site.tournaments.plan import Plan
from frivolity.store.tables import Store

MOST_RETURNS = 100


@dataclass(eq=False)
class Entering:
    _people: People
    _journals: Journals
    _limits: Limits

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def join_tournament(self, caller: Caller, request: JoinTournament) -> None:
        """It also brings back one who has paused, or was withdrawn for missing a game."""
        progress, me = await self._journals.get(request.id), caller.account
        (rating,) = await self._people.read(lambda store: ratings(store, progress.plan, [me]))

        async def decide() -> Change:
            require_open(progress)
            if progress.is_playing(me):
                return Change([])
            if _was_put_out(progress, me):
                raise Problem("tournament_put_out")
            if progress.entries_by[me] > MOST_RETURNS:
                raise Problem("tournament_too_many_returns", {"most": MOST_RETURNS})
            if me not in progress.tournament.entrants:
                self._admit(caller, progress.plan, request.code, rating or UNRATED)
            progress.check(entry := Entered(me, rating, time=self._people.now))
            return Change([entry])

        await self._journals.change(progress, decide)

    @operation(Who.MEMBER, Rate.LOOKUP)
    async def leave_tournament(self, caller: Caller, request: OfTournament) -> None:
        """Pause or leave: they are not paired until they join again. A game in play goes on."""
        progress, me = await self._journals.get(request.id), caller.account

        async def decide() -> Change:
            require_open(progress)
            return Change([Withdrew(me, time=self._people.now)] if progress.is_playing(me) else [])

        await self._journals.change(progress, decide)

    def _admit(self, caller: Caller, plan: Plan, code: str, rating: int) -> None:
        rules, is_bot = plan.admission, jids.is_bot_member(caller.account)
        if rules.invited is not None and caller.account not in rules.invited:
            raise Problem("tournament_not_invited")
        if rules.bots == "no" and is_bot and rules.invited is None:
            raise Problem("tournament_no_bots")
        if rules.bots == "only" and not is_bot:
            raise Problem("tournament_only_bots")
        if rules.least_rating is not None and rating < rules.least_rating:
            raise Problem("tournament_rating_low", {"least": rules.least_rating, "rating": rating})
        if rules.most_rating is not None and rating > rules.most_rating:
            raise Problem("tournament_rating_high", {"most": rules.most_rating, "rating": rating})
        if rules.code:
            with self._limits.signing_in(caller.address):
                if not hmac.compare_digest(code.strip().encode(), rules.code.encode()):
                    raise Problem("tournament_wrong_code")


def require_open(progress: Progress) -> None:
    if progress.is_over:
        raise Problem("tournament_over")


def ratings(store: Store, plan: Plan, accounts: Sequence[str]) -> list[int]:
    """In its game and at its pace, with 0 for those who have none."""
    kept, pace = store.records.ratings, "slow" if plan.is_slow else "live"
    people, bots = kept.shown(plan.ruleset, pace), kept.shown(plan.ruleset, "bots")
    ladders = ((bots if jids.is_bot_member(each) else people, each) for each in accounts)
    found = (kept.of(ladder, each) if ladder else None for ladder, each in ladders)
    return [round(each.rating) if each else 0 for each in found]


def _was_put_out(progress: Progress, player: str) -> bool:
    """By the organiser, who alone can bring them back."""
    acts = (it for it in reversed(progress.acts) if isinstance(it, Entered | Withdrew))
    return isinstance(next((it for it in acts if it.player == player), None), Withdrew)
