"""What services are told of the people who call them."""

from collections.abc import Callable
from typing import NamedTuple


class Standing(NamedTuple):
    """Each function takes a JID, and answers from memory."""

    is_guest: Callable[[str], bool] = lambda jid: False
    is_banned: Callable[[str], bool] = lambda jid: False
    site: str = ""
    """The full JID from which this host's site makes its own calls."""
