"""Filling a store with copies of a sleeping table, for the benchmark."""

import sqlite3
from pathlib import Path
from typing import NamedTuple

from frivolity.store.database import transaction
from frivolity.store.tables import open_file

FIRST, SECOND = "first@players.invalid", "second@players.invalid"
"""The players of a table that is to be copied."""
TABLES_PER_PLAYER = 20

_ID = "printf('%016d', n)"


class Original(NamedTuple):
    table_id: str
    game_id: str


def copy_id(number: int) -> str:
    return f"{number:016d}"


class Copier:
    def __init__(self, folder: Path) -> None:
        self._database: sqlite3.Connection = open_file(folder, "crash")

    def copy(self, original: Original, numbers: range, later: float, first: str = "") -> None:
        """The copies' deadlines are so much `later`. Their players are made up, but for `first`."""
        players = (
            f"coalesce(nullif(:first, ''), printf('a%d@players.invalid', n / {TABLES_PER_PLAYER}))",
            f"printf('b%d@players.invalid', n / {TABLES_PER_PLAYER})",
        )

        def renamed(column: str) -> str:
            return f"replace(replace({column}, '{FIRST}', {players[0]}), '{SECOND}', {players[1]})"

        snapshot = f"replace({renamed('snapshot')}, :game, {_ID})"
        columns = {
            "tables": f"{_ID}, parlor, ruleset, room, {renamed('creator')}, opened, {snapshot},"
            " asleep, epoch + :later, due + :later, seeking",
            "seats": f"{_ID}, {renamed('account')}, parlor, seat, state, challenged, waited_for,"
            f" due + :later, {renamed('players')}, asked",
            "games": f"{_ID}, {_ID}, parlor, ruleset, started, ended, recorded, record",
            "journal": f"{_ID}, number, entry",
        }
        keys = {"tables": "id = :table", "seats": "table_id = :table", "games": "id = :game"}
        values = {"table": original.table_id, "game": original.game_id}
        values |= {"later": later, "first": first}  # type: ignore[dict-item]
        with transaction(self._database):
            for name, selected in columns.items() if numbers else ():
                self._database.execute(
                    f"WITH RECURSIVE numbers (n) AS (SELECT {numbers[0]} UNION ALL"
                    f" SELECT n + {numbers.step} FROM numbers WHERE n < {numbers[-1]})"
                    f" INSERT INTO {name} SELECT {selected} FROM numbers CROSS JOIN {name}"
                    f" WHERE {keys.get(name, 'game_id = :game')}",
                    values,
                )

    def close(self) -> None:
        self._database.close()
