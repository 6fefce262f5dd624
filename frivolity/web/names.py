"""What the site calls each player, and which names a guest may choose."""

import random
import unicodedata
from collections import Counter
from collections.abc import Container
from itertools import count

from frivolity.config.basics import GUEST_PREFIX
from frivolity.config.host import Config
from frivolity.protocol import jids
from frivolity.protocol.values import is_text
from frivolity.store.guests import GuestNames
from frivolity.web.limits import Denied

MAX_LENGTH = 24

_MOODS = "Bold Brisk Calm Canny Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Sly Witty"
_ANIMALS = "Badger Crane Ferret Finch Fox Gecko Hare Heron Lynx Marten Newt Otter Owl Puffin Wren"


class Names:
    def __init__(self, config: Config, services: Container[str]) -> None:
        self.guests = GuestNames(config.state_dir)
        self._config = config
        self._services = services

    def is_guest(self, jid: str) -> bool:
        return jid.startswith(GUEST_PREFIX) and self._config.is_on_component(jid)

    def of(self, jid: str) -> str:
        """A guest who has chosen no name has one that follows from the address."""
        account = jids.bare(jid)
        if not self.is_guest(account):
            return "Bot" if account in self._services else jids.local(account) or account
        pick = random.Random(account).choice
        return self.guests.get(account) or f"{pick(_MOODS.split())} {pick(_ANIMALS.split())}"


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
