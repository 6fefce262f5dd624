"""A large club, made up in bulk for a benchmark. All its games are rated, on one ladder."""

from contextlib import closing
from pathlib import Path

from frivolity.store.database import transaction
from frivolity.store.tables import open_file

_NUMBERS = (
    "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {})"
)
_RECORD = """json_object(
    'game_uri', :ruleset, 'parlor', :parlor, 'game_id', 'game-' || n,
    'seats', json_object('x', json_array(one), 'o', json_array(other)),
    'winners', json('[["x"], ["o"]]'), 'finished', json('true'),
    'end_time', strftime('%Y-%m-%dT%H:%M:%SZ', ended, 'unixepoch'),
    'terms', json('{"bank": 600, "increment": 10, "rated": true}'))"""


def fill(folder: Path, members: int, games: int, domain: str, parlor: str, ruleset: str) -> None:
    """The members are `Player 1` and up. That one has played in a hundredth of the games."""
    values = {"members": members, "games": games, "parlor": parlor, "ruleset": ruleset}
    values["address"] = f"guest-%020d@{domain}"
    everyone = _NUMBERS.format(":members")
    with closing(open_file(folder)) as database:
        database.execute(
            f"{everyone} INSERT INTO people (account, kind, name, joined, is_moderator,"
            " muted_until, banned_until, folded_name, skeleton, password_hash, change,"
            " is_organiser) SELECT printf(:address, n), 'member', 'Player ' || n,"
            " 1.7e9, 0, 0, 0, 'player ' || n, 'player' || n, NULL, n, 0 FROM numbers",
            values,
        )
    statements = [
        f"CREATE TEMP TABLE made AS {_NUMBERS.format(':games')} SELECT n, 1.7e9 + 30 * n AS ended,"
        " printf(:address, iif(n % 100, 2 + n % (:members - 1), 1)) AS one,"
        " printf(:address, 2 + (n + 1 + n / :members) % (:members - 1)) AS other FROM numbers",
        "INSERT INTO records (id, parlor, game_id, ruleset, game_uri, ended, record, rated_pace)"
        f" SELECT n, :parlor, 'game-' || n, :ruleset, :ruleset, ended, {_RECORD}, 'live'"
        " FROM made WHERE one != other",
        "INSERT INTO participants SELECT one, n FROM made WHERE one != other"
        " UNION ALL SELECT other, n FROM made WHERE one != other ORDER BY 1, 2",
        "INSERT INTO pace_ladders VALUES (1, :ruleset, 'live', 'shown', 0, :members, :games)",
        "INSERT INTO rating_history SELECT 1, player, record_id, 1.7e9 + 30 * record_id,"
        " 1400 + record_id % 199, 80 FROM participants",
        f"{everyone} INSERT INTO pace_ratings SELECT 1, printf(:address, n),"
        " 1000 + n * 7919 % 1001, 80, 20, 20, '[]', -(1000 + n * 7919 % 1001) FROM numbers",
    ]
    database = open_file(folder)
    with closing(database), transaction(database):
        for statement in statements:
            database.execute(statement, values)
