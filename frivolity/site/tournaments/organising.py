"""The organiser's operations. Each act is an entry of the journal, with who did it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass

from frivolity.config.bookkeeper import BookkeeperSettings
from frivolity.config.parlor import ParlorSettings
from frivolity.protocol import jids
from frivolity.protocol.problems import Problem
from frivolity.site import members
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.site.tournaments.entering import ratings, require_open
from frivolity.site.tournaments.journal import (
    Board,
    Cancelled,
    Ended,
    Entered,
    Entry,
    Forbade,
    Paused,
    Progress,
    Resumed,
    Started,
    Withdrew,
)
from frivolity.site.tournaments.journals import Change, Journals
from frivolity.site.tournaments.messages import (
    CreatedTournament,
    ForbidPairing,
    NewTournament,
    OfEntrant,
    OfTournament,
    SetResult,
)
from frivolity.site.tournaments.plan import plan_of
from frivolity.store.people import Kind
from frivolity.tournament import knockout
from frivolity.tournament.changes import MOST_PLAYERS
from frivolity.tournament.model import Result

MOST_OPEN = 100
"""Of one organiser's events."""


@dataclass(eq=False)
class Organising:
    _people: People
    _journals: Journals

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def create_tournament(self, caller: Caller, request: NewTournament) -> CreatedTournament:
        people, me, rules = self._people, caller.account, request.admission
        players, invited = await self._players(request.players), None
        if request.everyone:
            players = list(dict.fromkeys([*players, *await self._everyone(request.format)]))
        if rules.invited is not None:
            invited = list(dict.fromkeys([*players, *await self._players(rules.invited)]))
        has_books = any(isinstance(it, BookkeeperSettings) for it in people.accounts.values())
        if (rules.least_rating, rules.most_rating) != (None, None) and not has_books:
            raise Problem("tournament_needs_ratings")
        plan = plan_of(request, me, own_parlors(people), invited, now := people.now)
        rated = await people.read(lambda store: ratings(store, plan, players))
        entries = [Entered(*each, time=now) for each in zip(players, rated, strict=True)]
        return CreatedTournament(await self._journals.add(plan, entries, MOST_OPEN))

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def start_tournament(self, caller: Caller, request: OfTournament) -> None:
        def start(progress: Progress) -> Entry:
            settings = progress.plan.settings
            if progress.state != "coming":
                raise Problem("tournament_begun")
            if settings.format != "arena" and progress.summary.players < settings.least:
                raise Problem("too_few_entrants", {"least": settings.least})
            return Started(time=0)

        await self._act(caller, request.id, start)

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def pause_tournament(self, caller: Caller, request: OfTournament) -> None:
        """No round is paired until it is resumed. Games in play go on."""

        def pause(progress: Progress) -> Entry:
            if progress.state != "running":
                raise Problem("tournament_not_running")
            return Paused(time=0)

        await self._act(caller, request.id, pause)

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def resume_tournament(self, caller: Caller, request: OfTournament) -> None:
        def resume(progress: Progress) -> Entry:
            if progress.state != "paused":
                raise Problem("tournament_not_paused")
            return Resumed(time=0)

        await self._act(caller, request.id, resume)

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def cancel_tournament(self, caller: Caller, request: OfTournament) -> None:
        """Its games in play are ended, and nobody gets a place."""
        await self._act(caller, request.id, lambda _: Cancelled(time=0))

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def add_entrant(self, caller: Caller, request: OfEntrant) -> None:
        """Whatever the rules of entry say. It also brings back one who was withdrawn."""
        plan = (await self._own(caller, request.id)).plan
        (player,) = await self._players([request.who])
        (rating,) = await self._people.read(lambda store: ratings(store, plan, [player]))

        def add(progress: Progress) -> Entry:
            if progress.is_playing(player):
                raise Problem("tournament_entered_already")
            return Entered(player, rating, time=0)

        await self._act(caller, request.id, add)

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def withdraw_entrant(self, caller: Caller, request: OfEntrant) -> None:
        """They cannot come back by themselves."""
        (player,) = await self._accounts([request.who])
        await self._act(caller, request.id, lambda _: Withdrew(player, time=0))

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def forbid_pairing(self, caller: Caller, request: ForbidPairing) -> None:
        one, other = await self._accounts([request.who, request.other])
        await self._act(caller, request.id, lambda _: Forbade(one, other, time=0))

    @operation(Who.ORGANISER, Rate.LOOKUP)
    async def set_result(self, caller: Caller, request: SetResult) -> None:
        """Correct a result, or enter one from over the board, which closes the game's table."""
        progress, board = await self._own(caller, request.id), Board(request.round, request.board)
        result = Result(
            [await self._accounts(place) for place in request.places if place],
            await self._accounts(request.absent),
            dict(
                zip(await self._accounts([*request.scores]), request.scores.values(), strict=True)
            ),
        )

        async def decide() -> Change:
            if progress.state == "cancelled":
                raise Problem("tournament_over")
            if not progress.has(board):
                raise Problem("no_such_board")
            progress.check(entry := Ended(board, result, time=self._people.now, by=caller.account))
            if not progress.is_over:
                return Change([entry])
            final = await self._journals.compute(lambda: deepcopy(progress.tournament))
            final.rounds[board.round - 1].games[board.number - 1].result = result
            if progress.ending == "complete" and final.settings.format == "knockout":
                await self._journals.compute(lambda: knockout.require_decided(final))
            return Change([entry], await self._journals.places(progress, final))

        await self._journals.change(progress, decide)

    async def _act(self, caller: Caller, event: str, make: Callable[[Progress], Entry]) -> None:
        """It gives the entry its time and its author."""
        progress = await self._own(caller, event)

        async def decide() -> Change:
            require_open(progress)
            progress.check(entry := make(progress))
            entry.time, entry.by = self._people.now, caller.account
            return Change([entry])

        await self._journals.change(progress, decide)

    async def _own(self, caller: Caller, tournament_id: str) -> Progress:
        progress = await self._journals.get(tournament_id)
        if not may_organise(self._people, caller, progress):
            raise Problem("not_your_tournament")
        return progress

    async def _accounts(self, typed: Sequence[str]) -> list[str]:
        is_ours = self._people.is_site_address
        found = await self._people.read(lambda it: [members.find(it, x, is_ours) for x in typed])
        if None in found:
            raise Problem("no_such_player", {"name": typed[found.index(None)][:40]})
        return [each.account for each in found if each]

    async def _everyone(self, format_: str) -> list[str]:
        people, most = self._people, MOST_PLAYERS[format_]
        accounts = await people.read(lambda store: store.roster.players(people.now, most + 1))
        if len(accounts) > most:
            raise Problem("tournament_full", {"most": most})
        return [each for each in accounts if not jids.is_bot_member(each)]

    async def _players(self, typed: Sequence[str]) -> list[str]:
        """Each once, and all able to play."""
        people, accounts = self._people, await self._accounts(typed)
        for name, account in zip(typed, accounts, strict=True):
            if people.is_guest(account) or account in people.accounts or is_out(people, account):
                raise Problem("tournament_cannot_enter", {"name": name[:40]})
        return list(dict.fromkeys(accounts))


def may_organise(people: People, caller: Caller, progress: Progress) -> bool:
    me = caller.account
    is_own = me == progress.plan.organiser and people.is_organiser(me)
    return caller.is_command or is_own or bool(people.administered_by(me))


def is_out(people: People, account: str) -> bool:
    return people.is_banned(account) or people.person(account).kind == Kind.DELETED


def own_parlors(people: People) -> dict[str, ParlorSettings]:
    """Those of this host, whose games end in its store."""
    own = (each for each in people.accounts.items() if each[0] not in people.remote_parlors)
    return {jid: each for jid, each in own if isinstance(each, ParlorSettings)}
