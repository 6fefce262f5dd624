"""A tournament as a file. Its games, as PGN too, are among the site's other exports."""

import csv
import io
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.site.tournaments.journal import board_in
from frivolity.site.tournaments.journals import Journals, read_plan
from frivolity.site.tournaments.messages import ExportTournament, TournamentFile
from frivolity.store.tables import Store
from frivolity.tournament.model import Tournament
from frivolity.tournament.standings import standings, tie_breaks_of
from frivolity.tournament.trf import as_trf


@dataclass(eq=False)
class Files:
    _people: People
    _journals: Journals

    @operation(Who.VISITOR, Rate.OBSERVER, reads=True)
    async def export_tournament(self, caller: Caller, request: ExportTournament) -> TournamentFile:
        """FIDE's report file, or the standings as CSV."""
        progress = await self._journals.get(request.id)
        tournament = progress.tournament.snapshot()
        tournament.entrants = {
            account: replace(each, name=self._people.name(account))
            for account, each in tournament.entrants.items()
        }
        media_type, write = {
            "trf": ("text/plain", partial(as_trf, tournament, progress.plan.name)),
            "csv": ("text/csv", partial(_as_csv, tournament)),
        }[request.format]
        text = await self._journals.compute(write)
        return TournamentFile(f"tournament-{progress.id}.{request.format}", media_type, text)


def round_of(store: Store, tournament_id: str, table_id: str) -> tuple[str | None, int | None]:
    """For a game's export: its tournament's name and its round, as far as they are still known."""
    if not (stored := tournament_id and store.tournaments.plan(tournament_id)):
        return None, None
    plan, booked = read_plan(stored), store.bookings.of_table(table_id)
    board = board_in(booked[1]) if booked and plan.settings.format != "arena" else None
    return plan.name, board.round if board else None


def _as_csv(tournament: Tournament) -> str:
    """A spreadsheet would take a name that begins with a sign for a formula."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["rank", "name", "rating", "points", *tie_breaks_of(tournament.settings)])
    for it in standings(tournament):
        name = f"'{it.name}" if it.name.startswith(("=", "+", "-", "@")) else it.name
        writer.writerow([it.rank, name, it.rating or "", it.points, *it.tie_breaks])
    return text.getvalue()
