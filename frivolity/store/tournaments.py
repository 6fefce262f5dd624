"""Tournaments: the journal of each, its chat, and the places that people took."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from frivolity.store.database import lock, mark_erased
from frivolity.store.sql import Connection

TOURNAMENTS = "tournaments"
"""The signal that a journal has grown."""
LINES_KEPT = 200

_ROW = "id, organiser, state, time, players, journal_length"
_OPEN = "state NOT IN ('finished', 'cancelled')"


class TournamentRow(NamedTuple):
    """What lists need. All of it follows from the journal."""

    id: str
    organiser: str
    state: str
    time: float
    """Of its start or, once it is over, of its end."""
    players: int
    journal_length: int


class ChatRow(NamedTuple):
    id: int
    time: float
    account: str
    words: str


class PlaceRow(NamedTuple):
    account: str
    tournament: str
    rank: int
    points: float


class Tournaments:
    def __init__(self, database: Connection, signal: Callable[[str], None]) -> None:
        self._database = database
        self._run = database.execute
        self._signal = signal

    def add(self, row: TournamentRow, plan: str) -> None:
        query = f"INSERT INTO tournaments ({_ROW}, plan) VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._run(query, (*row, plan))
        self._signal(TOURNAMENTS)

    def plan(self, tournament: str) -> str | None:
        row = self._run("SELECT plan FROM tournaments WHERE id = ?", (tournament,)).fetchone()
        return str(row[0]) if row else None

    def listed(self, is_over: bool, most: int, start: int = 0) -> list[tuple[TournamentRow, str]]:
        """With their plans. Those to come are soonest first, and the others latest first."""
        clause = f"NOT {_OPEN} ORDER BY time DESC" if is_over else f"{_OPEN} ORDER BY time"
        query = f"SELECT {_ROW}, plan FROM tournaments WHERE {clause}, id LIMIT ? OFFSET ?"
        return [(TournamentRow(*row[:-1]), row[-1]) for row in self._run(query, (most, start))]

    def open(self) -> list[TournamentRow]:
        rows = self._run(f"SELECT {_ROW} FROM tournaments WHERE {_OPEN}")
        return [TournamentRow(*row) for row in rows]

    # The journal.

    def journal(self, tournament: str, start: int = 0) -> list[str]:
        query = "SELECT entry FROM tournament_journal WHERE tournament = ? AND number >= ?"
        return [entry for (entry,) in self._run(f"{query} ORDER BY number", (tournament, start))]

    def append(self, tournament: str, start: int, entries: Sequence[str]) -> bool:
        """False, and nothing is written, if another process has added entries since `start`."""
        lock(self._database, "tournaments")
        query = "UPDATE tournaments SET journal_length = ? WHERE id = ? AND journal_length = ?"
        if not self._run(query, (start + len(entries), tournament, start)).rowcount:
            return False
        rows = [(tournament, number, entry) for number, entry in enumerate(entries, start)]
        self._database.executemany("INSERT INTO tournament_journal VALUES (?, ?, ?)", rows)
        self._signal(TOURNAMENTS)
        return True

    def summarise(self, tournament: str, state: str, time: float, players: int) -> None:
        query = "UPDATE tournaments SET state = ?, time = ?, players = ? WHERE id = ?"
        self._run(query, (state, time, players, tournament))

    # Places.

    def replace_places(self, tournament: str, places: Iterable[PlaceRow]) -> None:
        self._run("DELETE FROM tournament_places WHERE tournament = ?", (tournament,))
        self._database.executemany("INSERT INTO tournament_places VALUES (?, ?, ?, ?)", places)

    def places_of(
        self, account: str, most: int, start: int
    ) -> list[tuple[PlaceRow, TournamentRow, str]]:
        """Latest first, each with its tournament and that one's plan."""
        rows = self._run(
            f"SELECT account, tournament, rank, points, {_ROW}, plan FROM tournament_places"
            " JOIN tournaments ON id = tournament WHERE account = ?"
            " ORDER BY time DESC, id LIMIT ? OFFSET ?",
            (account, most, start),
        )
        return [(PlaceRow(*row[:4]), TournamentRow(*row[4:-1]), row[-1]) for row in rows]

    # Chat.

    def say(self, tournament: str, time: float, account: str, words: str) -> None:
        """The oldest lines beyond `LINES_KEPT` are forgotten."""
        self._run(
            "INSERT INTO tournament_chat (tournament, time, account, words) VALUES (?, ?, ?, ?)",
            (tournament, time, account, words),
        )
        first = "SELECT id FROM tournament_chat WHERE tournament = ? ORDER BY id DESC"
        self._run(
            f"DELETE FROM tournament_chat WHERE tournament = ? AND id < ({first} LIMIT 1 OFFSET ?)",
            (tournament, tournament, LINES_KEPT - 1),
        )

    def chat(self, tournament: str) -> list[ChatRow]:
        query = "SELECT id, time, account, words FROM tournament_chat WHERE tournament = ?"
        return [ChatRow(*row) for row in self._run(f"{query} ORDER BY id", (tournament,))]

    def erase_chat(self, account: str, reword: Callable[[str], str]) -> None:
        """Their own lines go, and their name from the other lines of those chats and events."""
        theirs = (
            "SELECT tournament FROM tournament_chat WHERE account = ?"
            " UNION SELECT tournament FROM tournament_places WHERE account = ?"
            f" UNION SELECT id FROM tournaments WHERE {_OPEN}"
        )
        query = f"SELECT id, account, words FROM tournament_chat WHERE tournament IN ({theirs})"
        for line, speaker, words in self._run(query, (account, account)).fetchall():
            if speaker == account:
                self._run("DELETE FROM tournament_chat WHERE id = ?", (line,))
            elif (reworded := reword(words)) != words:
                self._run("UPDATE tournament_chat SET words = ? WHERE id = ?", (reworded, line))
            else:
                continue
            mark_erased(self._database, "tournament_chat")
