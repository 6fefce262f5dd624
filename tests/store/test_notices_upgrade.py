"""What format 2 of `tables.sqlite` held of notices, in today's format."""

from contextlib import closing

from frivolity.store.database import open_database
from frivolity.store.formats import MIGRATIONS
from frivolity.store.notices import Channel
from frivolity.store.tables import FILE, Store


def test_addresses_keep_their_links_and_those_who_opted_in_are_owed_their_notices(tmp_path):
    with closing(open_database(tmp_path / FILE, MIGRATIONS[:2])) as old:
        old.executescript("""
        INSERT INTO channels VALUES
            ('ann', 'email', 'a@example.org', 1, 'A', '', 5),
            ('bob', 'email', 'b@example.org', 0, 'B', 'hash', 6);
        INSERT INTO seats VALUES
            ('hers', 'ann', 'parlor', 'x', 'active', 0, 1, 9, '[]'),
            ('his', 'bob', 'parlor', 'x', 'active', 0, 1, 9, '[]')
        """)
    with closing(Store.open(tmp_path)) as store, store.transaction():
        rows = store.notices
        confirmed = Channel("ann", "email", "a@example.org", True, "A", "", 5)
        waiting = Channel("bob", "new_email", "b@example.org", False, "B", "hash", 6)
        assert rows.with_token("email", "A") == confirmed
        assert rows.with_token("new_email", "B") == waiting
        assert rows.confirmed_at("b@example.org", 1) == []
        assert rows.next_review("parlor") == "hers"
        rows.end_review("parlor", "hers")
        assert rows.next_review("parlor") == ""
