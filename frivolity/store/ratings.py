"""The ratings for each game and pace.

A ladder is rebuilt beside the one that is shown, and then takes its place. All of that is stored,
so a rebuild carries on after a restart.
"""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from frivolity.store.sql import Connection, upsert

OPEN = "open"
"""The pace of games without terms."""
SETTLED_EXPERIENCE = 10
_PROVISIONAL_OFFSET = 1_000_000
"""Puts provisional ratings after all the others."""

_RATING = "rating, deviation, games, experience, meetings"
_KEEP_RATING = upsert("pace_ratings", "ladder, player", f"{_RATING}, position")
_LISTED = "FROM pace_ratings WHERE ladder = ? AND position IS NOT NULL"


class Ladder(NamedTuple):
    id: int
    ruleset: str
    pace: str
    rated_through: int = 0
    size: int = 0
    games: int = 0


class Rating(NamedTuple):
    rating: float
    deviation: float
    games: int = 0
    experience: float = 0
    """The games, each for as much as it counted."""
    meetings: tuple[tuple[float, list[str]], ...] = ()
    """When each of the latest games ended, and against whom."""

    @property
    def is_provisional(self) -> bool:
        return self.experience < SETTLED_EXPERIENCE


class Rung(NamedTuple):
    rank: int
    player: str
    rating: Rating


class Ratings:
    def __init__(self, database: Connection) -> None:
        self._run = database.execute

    # Ladders.

    def ladders(self, state: str = "shown") -> list[Ladder]:
        query = "SELECT id, ruleset, pace, rated_through, size, games FROM pace_ladders"
        query += " WHERE state = ? ORDER BY ruleset, pace"
        return [Ladder(*row) for row in self._run(query, (state,))]

    def shown(self, ruleset: str, pace: str) -> Ladder | None:
        return next((x for x in self.ladders() if (x.ruleset, x.pace) == (ruleset, pace)), None)

    def add_ladder(self, ruleset: str, pace: str, state: str) -> Ladder:
        """It takes the place of any other in that state."""
        self._discard(ruleset, pace, state)
        (number,) = self._run(
            "INSERT INTO pace_ladders (ruleset, pace, state, rated_through, size)"
            " VALUES (?, ?, ?, 0, 0) RETURNING id",
            (ruleset, pace, state),
        ).fetchone()
        return Ladder(number, ruleset, pace)

    def advance(self, ladder: Ladder, record_id: int) -> None:
        """Note how far a rebuild has read."""
        self._run("UPDATE pace_ladders SET rated_through = ? WHERE id = ?", (record_id, ladder.id))

    def show(self, ladder: Ladder) -> None:
        self._discard(ladder.ruleset, ladder.pace, "shown")
        self._run("UPDATE pace_ladders SET state = 'shown' WHERE id = ?", (ladder.id,))

    def erase_some(self, ladder: Ladder, rows: int) -> None:
        """The ladder itself goes once it has no rows left."""
        for table, key in ("rating_history", "player, record_id"), ("pace_ratings", "player"):
            some = f"SELECT ladder, {key} FROM {table} WHERE ladder = ? LIMIT ?"
            query = f"DELETE FROM {table} WHERE (ladder, {key}) IN ({some})"
            if self._run(query, (ladder.id, rows)).rowcount:
                return
        self._run("DELETE FROM pace_ladders WHERE id = ?", (ladder.id,))

    # Ratings.

    def of(self, ladder: Ladder, player: str) -> Rating | None:
        query = f"SELECT {_RATING} FROM pace_ratings WHERE ladder = ? AND player = ?"
        row = self._run(query, (ladder.id, player)).fetchone()
        return _rating(*row) if row else None

    def enter(
        self, ladder: Ladder, record_id: int, ended: float, ratings: Mapping[str, Rating]
    ) -> None:
        """The outcome of one game."""
        listed = {player for player in ratings if not self.is_anonymous(player)}
        for player, each in ratings.items():
            position = each.is_provisional * _PROVISIONAL_OFFSET - each.rating
            self._run(
                _KEEP_RATING,
                (
                    *(ladder.id, player, each.rating, each.deviation, each.games, each.experience),
                    json.dumps(each.meetings),
                    position if player in listed else None,
                ),
            )
            self._run(
                "INSERT INTO rating_history VALUES (?, ?, ?, ?, ?, ?)",
                (ladder.id, player, record_id, ended, each.rating, each.deviation),
            )
        newcomers = sum(ratings[player].games == 1 for player in listed)
        query = "UPDATE pace_ladders SET games = games + 1, size = size + ? WHERE id = ?"
        self._run(query, (newcomers, ladder.id))

    def history(
        self, ladder: Ladder, player: str, most: int, hidden_too: bool = True
    ) -> list[tuple[float, float, float]]:
        """The time, rating and deviation after each of the latest games, oldest first."""
        query = "SELECT ended, rating, deviation FROM rating_history"
        query += " WHERE ladder = ? AND player = ?"
        if not hidden_too:
            query += " AND (SELECT hidden FROM records WHERE id = record_id) = 0"
        query += " ORDER BY record_id DESC LIMIT ?"
        return self._run(query, (ladder.id, player, most)).fetchall()[::-1]

    def change(self, ladder: Ladder, player: str, record_id: int) -> list[float]:
        """The rating before a game, unless that was the first, and after it, if it has counted."""
        query = "SELECT record_id, rating FROM rating_history WHERE ladder = ? AND player = ?"
        query += " AND record_id <= ? ORDER BY record_id DESC LIMIT 2"
        rows = self._run(query, (ladder.id, player, record_id)).fetchall()
        return [rating for _, rating in rows[::-1]] if rows and rows[0][0] == record_id else []

    def listed(self, ladder: Ladder, players: Collection[str]) -> list[str]:
        query = f"SELECT 1 {_LISTED} AND player = ?"
        return [each for each in players if self._run(query, (ladder.id, each)).fetchone()]

    def rungs(
        self, ladder: Ladder, start: int, most: int, without: Collection[str] = ()
    ) -> list[Rung]:
        query = f"SELECT player {_LISTED}{_not(without)} ORDER BY position, player LIMIT ? OFFSET ?"
        players = [player for (player,) in self._run(query, (ladder.id, *without, most, start))]
        return [self._rung(ladder, rank, each) for rank, each in enumerate(players, start + 1)]

    def rungs_of(
        self, ladder: Ladder, players: Collection[str], without: Collection[str] = ()
    ) -> list[Rung]:
        """Each rank is counted on from the one before, so the ladder is read at most once."""
        query = f"SELECT position, player {_LISTED} AND player = ?"
        found = sorted(row for each in set(players) for row in self._run(query, (ladder.id, each)))
        between = f"SELECT count(*) FROM pace_ratings WHERE ladder = ?{_not(without)}"
        between += " AND (position, player) > (?, ?) AND (position, player) <= (?, ?)"
        rungs, rank, previous = [], 0, (-_PROVISIONAL_OFFSET, "")
        for row in found:
            rank += self._run(between, (ladder.id, *without, *previous, *row)).fetchone()[0]
            rungs.append(self._rung(ladder, rank, row[1]))
            previous = row
        return rungs

    # Players who have asked to be forgotten.

    def anonymise(self, player: str) -> None:
        """Their ratings stay, unlisted, since their opponents' are worked out from them."""
        self._run("INSERT INTO anonymous_players VALUES (?) ON CONFLICT DO NOTHING", (player,))
        left = self._run(
            "UPDATE pace_ratings SET position = NULL WHERE ladder IN (SELECT id FROM pace_ladders)"
            " AND player = ? AND position IS NOT NULL RETURNING ladder",
            (player,),
        )
        for ladder in left.fetchall():
            self._run("UPDATE pace_ladders SET size = size - 1 WHERE id = ?", ladder)

    def is_anonymous(self, player: str) -> bool:
        query = "SELECT 1 FROM anonymous_players WHERE player = ?"
        return bool(self._run(query, (player,)).fetchone())

    def _rung(self, ladder: Ladder, rank: int, player: str) -> Rung:
        rating = self.of(ladder, player)
        assert rating
        return Rung(rank, player, rating)

    def _discard(self, ruleset: str, pace: str, state: str) -> None:
        query = "UPDATE pace_ladders SET state = 'discarded'"
        self._run(f"{query} WHERE state = ? AND ruleset = ? AND pace = ?", (state, ruleset, pace))


def _not(players: Collection[str]) -> str:
    """A condition, with a parameter for each."""
    return f" AND player NOT IN ({', '.join('?' * len(players))})" if players else ""


def _rating(rating: float, deviation: float, games: int, experience: float, met: str) -> Rating:
    return Rating(rating, deviation, games, experience, tuple(map(tuple, json.loads(met))))
