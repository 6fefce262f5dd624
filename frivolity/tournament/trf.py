"""A tournament as FIDE's Tournament Report File."""

import unicodedata

from frivolity.protocol.problems import Problem
from frivolity.tournament.model import Round, Tournament
from frivolity.tournament.scoring import Cell, rows_of, total
from frivolity.tournament.standings import standings

_UNPLAYED = {"walkover": "+", "absent": "-", "playing": " ", "bye": "U", "late": "H", "missed": "Z"}


def has_trf(tournament: Tournament) -> bool:
    settings = tournament.settings
    return settings.seats == 2 and settings.format in ("swiss", "round-robin")


def as_trf(tournament: Tournament, name: str = "", is_for_pairing: bool = False) -> str:
    """For pairing, it has no names, and marks the withdrawn as absent from the coming round."""
    if not has_trf(tournament):
        raise Problem("no_trf_for_format")
    settings, rows = tournament.settings, rows_of(tournament)
    numbers = {player: number for number, player in enumerate(rows, 1)}
    ranks = {it.player: rank for rank, it in enumerate(standings(tournament), 1)}
    rounds = settings.rounds if settings.format == "swiss" else len(tournament.rounds)
    lines = [f"012 {_plain(name)}", f"062 {len(rows)}", f"142 {rounds}", "152 W"]
    for player, row in rows.items():
        who = tournament.entrants[player]
        shown = f"Player {numbers[player]}" if is_for_pairing else _plain(who.name)
        line = f"001 {numbers[player]:4}      {shown:33.33} {min(max(who.rating, 0), 9999):4}"
        line = f"{line:80}{total(row):4.1f} {ranks[player]:4}"
        line += "".join(_entry(cell, numbers, tournament.rounds[cell.round - 1]) for cell in row)
        lines.append(line + ("  0000 - Z" if is_for_pairing and who.is_withdrawn else ""))
    for it in tournament.forbidden:
        if it.since < rounds and all(player in numbers for player in it.players):
            one, other = (numbers[player] for player in it.players)
            lines.append(f"260 {it.since + 1:3} {rounds:3} {one:4} {other:4}")
    return "\n".join(lines) + "\n"


def _entry(cell: Cell, numbers: dict[str, int], round_: Round) -> str:
    if cell.kind == "bye" and round_.is_bye_assigned:
        return "  0000 - F"
    result = "0=1"[int(cell.points * 2)] if cell.kind == "played" else _UNPLAYED[cell.kind]
    if not cell.opponents:
        return f"  0000 - {result}"
    return f"  {numbers[cell.opponents[0]]:4} {'wb'[cell.seat]} {result}"


def _plain(text: str) -> str:
    """Printable ASCII, since readers count the columns in bytes."""
    letters = (it for it in unicodedata.normalize("NFKD", text) if not unicodedata.combining(it))
    return "".join(it if " " <= it <= "~" else "?" for it in letters)
