"""Guests' names, kept so that ladders and replays can show more than a random address."""

import random
import unicodedata
from collections import Counter
from itertools import count
from pathlib import Path

from twisted.words.protocols.jabber.xmpp_stringprep import resourceprep

from frivolity.protocol.values import is_text
from frivolity.store.database import open_database, transaction
from frivolity.web.limits import Denied

MAX_LENGTH = 24
MOST_KEPT = 100_000

_MIGRATIONS = [
    "CREATE TABLE names (serial INTEGER PRIMARY KEY AUTOINCREMENT, jid TEXT UNIQUE, name TEXT)"
]
_MOODS = "Bold Brisk Calm Canny Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Sly Witty"
_ANIMALS = "Badger Crane Ferret Finch Fox Gecko Hare Heron Lynx Marten Newt Otter Owl Puffin Wren"


class Names:
    """By bare JID. Beyond `most`, the names that were used longest ago are forgotten."""

    def __init__(self, state_dir: Path, most: int = MOST_KEPT) -> None:
        self._database = open_database(state_dir / "guests.sqlite", _MIGRATIONS)
        self._most = most

    def of(self, jid: str) -> str:
        """A guest who has chosen none has one that follows from the address."""
        row = self._database.execute("SELECT name FROM names WHERE jid = ?", [jid]).fetchone()
        if row:
            return str(row[0])
        pick = random.Random(jid).choice
        return f"{pick(_MOODS.split())} {pick(_ANIMALS.split())}"

    def keep(self, jid: str, name: str) -> None:
        with transaction(self._database):
            self._database.execute("REPLACE INTO names (jid, name) VALUES (?, ?)", [jid, name])
            self._database.execute(
                "DELETE FROM names WHERE serial <= last_insert_rowid() - ?", [self._most]
            )

    def close(self) -> None:
        self._database.close()


def checked(typed: str) -> str:
    name = " ".join(typed.split())
    if not 1 <= len(name) <= MAX_LENGTH:
        raise Denied(f"A name has 1 to {MAX_LENGTH} characters.")
    # Joiners are part of emoji and of several scripts. Other format characters only mislead.
    hidden = {c for c in name if unicodedata.category(c) in ("Cc", "Cf")} - {"\u200c", "\u200d"}
    if hidden or not is_text(name) or not name.strip("\u200c\u200d "):
        raise Denied("A name cannot have invisible characters.")
    return name


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """By seat, with numbers on those that several seats have, as all bots do in a record."""
    uses = Counter(names.values())
    distinct = dict(names)
    for seat, name in names.items():
        if uses[name] > 1:
            numbered = (f"{name} {number}" for number in count(1))
            distinct[seat] = next(each for each in numbered if each not in distinct.values())
    return distinct


def nick_for(name: str) -> str:
    """A chat room takes fewer characters than a name may have."""
    try:
        nick = str(resourceprep.prepare(name))
    except UnicodeError:
        nick = name.encode("ascii", "ignore").decode()
    return nick[: 2 * MAX_LENGTH].strip() or "Guest"
