"""What players and watchers see of tournaments, and their chat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from frivolity.protocol.messages import MAX_LINE, Page
from frivolity.protocol.problems import Problem
from frivolity.site import acts
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.site.tournaments import messages
from frivolity.site.tournaments.journal import (
    UNSCHEDULED,
    Board,
    Ended,
    Entered,
    Entry,
    Forbade,
    Progress,
    Summary,
    Withdrew,
)
from frivolity.site.tournaments.journals import LISTS, Journals, read_plan
from frivolity.site.tournaments.messages import (
    OfTournament,
    PageOfTournament,
    TournamentAct,
    TournamentBoard,
    TournamentLine,
    TournamentPlace,
    TournamentRow,
    TournamentSummary,
)
from frivolity.site.tournaments.organising import may_organise, own_parlors
from frivolity.site.tournaments.plan import Plan
from frivolity.store.tournaments import TournamentRow as StoredRow
from frivolity.tournament import knockout
from frivolity.tournament.scoring import points_of
from frivolity.tournament.standings import Standing, tie_breaks_of

T = TypeVar("T")
U = TypeVar("U")

PAGE = 50
MOST_ON_PODIUM = 10
"""Any number can tie for third place."""


@dataclass(eq=False)
class Following:
    _people: People
    _journals: Journals

    @operation(Who.ANYONE, Rate.LOOKUP)
    async def tournaments(
        self, caller: Caller, request: messages.TournamentsQuery
    ) -> Page[TournamentSummary]:
        """Those of a parlor that is not visible are listed only for their organisers."""
        people, start = self._people, request.after
        people.topics.watch(caller.connection, "tournaments", LISTS)
        rows = await people.read(lambda it: it.tournaments.listed(request.is_over, PAGE + 1, start))
        page = Page.cut(rows, PAGE, lambda _: start + PAGE)
        listed = [
            _stored_summary(row, plan)
            for row, stored in page.items
            if self._is_listed(caller, plan := read_plan(stored))
        ]
        return Page(listed, page.next)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def tournament_places(
        self, caller: Caller, request: messages.PlacesQuery
    ) -> Page[TournamentPlace]:
        people, start = self._people, request.after
        people.topics.watch(caller.connection, "tournaments", LISTS)
        rows = await people.read(
            lambda it: it.tournaments.places_of(request.account, PAGE + 1, start)
        )
        page = Page.cut(rows, PAGE, lambda _: start + PAGE)
        places = [
            TournamentPlace(_stored_summary(row, plan), place.rank, place.points)
            for place, row, stored in page.items
            if self._is_listed(caller, plan := read_plan(stored)) or caller.account == place.account
        ]
        return Page(places, page.next)

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def tournament(self, caller: Caller, request: OfTournament) -> messages.TournamentView:
        people, progress = self._people, await self._watch(caller, request.id)
        ranking, plan = await self._journals.ranking(progress), progress.plan
        rules, rounds, me = plan.admission, progress.tournament.rounds, None
        if entrant := progress.tournament.entrants.get(caller.account):
            row = ranking.by_player.get(entrant.id)
            boards = [it for it in progress.boards_of[entrant.id] if it in progress.in_play]
            shown = [self._board(progress, each) for each in boards]
            me = messages.OwnEntry(entrant.is_withdrawn, self._row(row) if row else None, shown)
        has_podium = progress.state == "finished" and rounds
        podium = ranking.rows[:MOST_ON_PODIUM] if has_podium else []
        is_organiser = may_organise(people, caller, progress)
        is_resting = progress.state == "running" and progress.break_ends > people.now
        return messages.TournamentView(
            **msgspec.structs.asdict(_summary(progress.id, plan, progress.summary)),
            description=plan.description,
            history_format=plan.history_format,
            organiser=people.named(plan.organiser) if plan.organiser else None,
            settings=plan.settings,
            options=plan.options,
            entry=messages.EntryRules(
                rules.invited is not None,
                bool(rules.code),
                rules.least_rating,
                rules.most_rating,
                rules.bots,
            ),
            repeat_days=plan.repeat_days,
            minutes=plan.minutes,
            game_minutes=plan.game_seconds / 60,
            now=people.now,
            ends=progress.ends,
            next_round=progress.break_ends if is_resting else None,
            ending=progress.ending,
            rounds=len(rounds),
            method=rounds[-1].method if rounds else None,
            in_play=len(progress.in_play),
            tie_breaks=tie_breaks_of(plan.settings),
            podium=[self._row(each) for each in podium if each.rank <= 3],
            me=me,
            may_organise=is_organiser,
            code=rules.code if is_organiser else "",
            trouble=trouble.say(caller.words)
            if (trouble := self._journals.trouble_of(progress))
            else "",
        )

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def tournament_standings(
        self, caller: Caller, request: PageOfTournament
    ) -> messages.TournamentStandings:
        """Each row has its cells of the crosstable."""
        ranking = await self._journals.ranking(await self._watch(caller, request.id))
        page = _page(caller, ranking.rows, request.after, self._row)
        met = {other for row in page.items for cell in row.cells for other in cell.opponents}
        met |= {cell.partner for row in page.items for cell in row.cells if cell.partner}
        return messages.TournamentStandings(
            page.items,
            page.next,
            page.total,
            names={each: self._people.name(each) for each in met},
            ranks={each: ranking.by_player[each].rank for each in met},
        )

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def tournament_boards(
        self, caller: Caller, request: messages.BoardsQuery
    ) -> Page[TournamentBoard]:
        progress, number = await self._watch(caller, request.id), request.round
        boards = list(progress.in_play)
        if number:
            games = sum(len(it.games) for it in progress.tournament.rounds[number - 1 : number])
            boards = [Board(number, each + 1) for each in range(games)]
        return _page(caller, boards, request.after, lambda it: self._board(progress, it))

    @operation(Who.VISITOR, Rate.REPLAY, reads=True)
    async def tournament_bracket(
        self, caller: Caller, request: OfTournament
    ) -> messages.TournamentBracket:
        """It is empty unless the event is a knockout."""
        tournament = (await self._watch(caller, request.id)).tournament.snapshot()
        if tournament.settings.format != "knockout":
            return messages.TournamentBracket([], {})
        stages = await self._journals.compute(lambda: knockout.bracket(tournament))
        names = {each: self._people.name(each) for each in tournament.entrants}
        return messages.TournamentBracket(stages, names)

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def tournament_log(
        self, caller: Caller, request: PageOfTournament
    ) -> Page[TournamentAct]:
        """What its organisers have done, latest first."""
        progress = await self._watch(caller, request.id)
        return _page(caller, progress.acts[::-1], request.after, lambda it: self._act(progress, it))

    @operation(Who.VISITOR, Rate.LOOKUP)
    async def tournament_chat(self, caller: Caller, request: OfTournament) -> Page[TournamentLine]:
        """Oldest first, without the lines of the muted and of those whom the caller blocks."""
        people = self._people
        people.topics.watch(caller.connection, "tournament_chat", request.id)
        rows, blocks = await people.read(
            lambda it: (it.tournaments.chat(request.id), it.people.blocked_by(caller.account))
        )
        heard = (it for it in rows if it.account not in blocks and not people.is_muted(it.account))
        return Page([TournamentLine(x.id, x.time, people.named(x.account), x.words) for x in heard])

    @operation(Who.SPEAKER, Rate.CHAT)
    async def say_in_tournament(self, caller: Caller, request: messages.SayInTournament) -> None:
        """For its entrants, its organisers and moderators."""
        people, me, words = self._people, caller.account, request.words.strip()
        progress, now = await self._journals.get(request.id), people.now
        if not 0 < len(words) <= MAX_LINE:
            raise Problem("message_length", {"most": MAX_LINE})
        has_entered = me in progress.tournament.entrants
        if not (has_entered or may_organise(people, caller, progress) or people.is_moderator(me)):
            raise Problem("tournament_chat_for_entrants")
        await people.store.run(lambda store: store.tournaments.say(request.id, now, me, words))
        people.topics.changed("tournament_chat", request.id)

    @operation(Who.VISITOR, Rate.COMPLAINT)
    async def report_in_tournament(
        self, caller: Caller, request: messages.ReportInTournament
    ) -> None:
        """A line of its chat, which the moderators see with those around it."""
        people, me, now = self._people, caller.account, self._people.now
        rows = await people.read(lambda store: store.tournaments.chat(request.id))
        if not (found := [n for n, it in enumerate(rows) if it.id == request.line]):
            raise Problem("line_too_old")
        chat = [(it.account, it.words) for it in rows]
        await people.write(lambda it: acts.report(it, me, "", chat, found[0], request.reason, now))

    async def _watch(self, caller: Caller, tournament_id: str) -> Progress:
        self._people.topics.watch(caller.connection, "tournaments", tournament_id[:40])
        return await self._journals.get(tournament_id)

    def _is_listed(self, caller: Caller, plan: Plan) -> bool:
        people, parlor = self._people, own_parlors(self._people).get(plan.parlor)
        is_own = caller.account and caller.account == plan.organiser
        is_operator = caller.is_command or people.administered_by(caller.account)
        return bool(not parlor or parlor.visible or is_own or is_operator)

    def _row(self, it: Standing) -> TournamentRow:
        player = self._people.named(it.player)
        return TournamentRow(
            it.rank, player, it.points, it.tie_breaks, it.cells, it.rating, it.is_withdrawn
        )

    def _board(self, progress: Progress, board: Board) -> TournamentBoard:
        game, seats = progress.game(board), progress.seats(board)
        points = points_of(progress.plan.settings, game)
        return TournamentBoard(
            *board,
            game.table,
            progress.game_ids.get(board, ""),
            {seat: self._people.named(player) for seat, player in seats.items()},
            game.result,
            {seat: points[player] for seat, player in seats.items() if points},
        )

    def _act(self, progress: Progress, entry: Entry) -> TournamentAct:
        named, kind = self._people.named, str(entry.__struct_config__.tag)
        act = TournamentAct(entry.time, named(entry.by) if entry.by else None, kind, [])
        match entry:
            case Entered() | Withdrew():
                act.players = [named(entry.player)]
            case Forbade():
                act.players = [named(entry.one), named(entry.other)]
            case Ended():
                act.players = list(map(named, progress.game(entry.board).players))
                act.round, act.board, act.result = *entry.board, entry.result
        return act


def _page(caller: Caller, items: Sequence[T], start: int, show: Callable[[T], U]) -> Page[U]:
    """The command gets them all."""
    end = len(items) if caller.is_command else start + PAGE
    return Page(list(map(show, items[start:end])), end if end < len(items) else None, len(items))


def _stored_summary(row: StoredRow, plan: Plan) -> TournamentSummary:
    return _summary(row.id, plan, msgspec.convert(row[2:5], Summary))


def _summary(tournament_id: str, plan: Plan, summary: Summary) -> TournamentSummary:
    return TournamentSummary(
        tournament_id,
        plan.name,
        plan.parlor,
        plan.game_name,
        plan.settings.format,
        plan.terms,
        summary.state,
        None if summary.time == UNSCHEDULED else summary.time,
        summary.players,
    )
