"""Statements that are long to spell in the SQL that SQLite and PostgreSQL share."""


def upsert(table: str, key: str, others: str) -> str:
    """Insert a row, or update the one with its key. Both are lists of columns, with commas."""
    marks = ", ".join("?" for _ in f"{key}, {others}".split(", "))
    updates = ", ".join(f"{column} = excluded.{column}" for column in others.split(", "))
    return (
        f"INSERT INTO {table} ({key}, {others}) VALUES ({marks})"
        f" ON CONFLICT ({key}) DO UPDATE SET {updates}"
    )
