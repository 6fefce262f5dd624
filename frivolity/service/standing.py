"""What services are told of the people who call them."""

from collections.abc import Callable, Collection
from typing import NamedTuple


class Standing(NamedTuple):
    """Each function takes a JID, and answers from memory."""

    is_guest: Callable[[str], bool] = lambda jid: False
    is_banned: Callable[[str], bool] = lambda jid: False
    site: str = ""
    """The full JID from which the site makes its own calls."""
    remote_parlors: Collection[str] = ()
    """The accounts of the site's parlors on other hosts."""
