"""What all typed messages build on."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, TypeVar

import msgspec

T = TypeVar("T")

Cursor = Annotated[int, msgspec.Meta(ge=0)]

MAX_LINE = 1000
"""The most characters in a line of chat."""
SESSION_SECONDS = 365 * 24 * 3600
"""How long a member's session lasts unused, in the store and in its cookie."""


class Message(msgspec.Struct):
    """An answer, or a part of one. Members that it does not know are ignored."""


class Request(msgspec.Struct, forbid_unknown_fields=True):
    """What an operation is asked. As it stands, it is the request of one that needs nothing."""


class Event(msgspec.Struct, tag_field="event"):
    """What is told unasked. Each has its own `tag`."""


class Paged(Request, kw_only=True):
    after: Cursor = 0
    """The `next` of the page before."""


class Page(Message, Generic[T]):
    """Every list that can grow comes as these."""

    items: list[T]
    next: int | None = None
    total: int | None = None
    """How many there are on all pages, if that is known."""
    is_complete: bool = True
    """False if a source of the list did not answer, so that items may be missing."""

    @staticmethod
    def cut(items: Sequence[T], size: int, cursor: Callable[[T], int]) -> "Page[T]":
        """From up to one more than `size`. `cursor` gives the `next` from the page's last item."""
        return Page(list(items[:size]), cursor(items[size - 1]) if len(items) > size else None)
