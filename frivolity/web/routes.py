"""The API's paths. Each is one of the site's operations, and those without one are under `/ops`."""

from collections.abc import Mapping
from typing import NamedTuple

from frivolity.site.operations import Operation
from frivolity.site.sessions import Session

ROOT = "/api/v1"


class Route(NamedTuple):
    method: str
    path: str
    """Each `{name}` in it is a field of the request."""
    operation: str
    is_stream: bool = False


_FIXED = [
    Route("GET", "/me", "me"),
    Route("GET", "/me/games", "my_tables"),
    Route("GET", "/me/stream", "follow_me", is_stream=True),
    Route("PUT", "/me/blocks/{name}", "block_by_name"),
    Route("DELETE", "/me/blocks/{name}", "unblock_by_name"),
    Route("POST", "/challenges", "challenge_by_name"),
    Route("GET", "/tables/{table}", "table"),
    Route("GET", "/tables/{table}/stream", "follow_table", is_stream=True),
    Route("POST", "/tables/{table}/accept", "accept"),
    Route("POST", "/tables/{table}/decline", "decline_challenge"),
    Route("POST", "/tables/{table}/moves", "move"),
    Route("POST", "/tables/{table}/resign", "resign"),
]


def routes(operations: Mapping[str, Operation]) -> list[Route]:
    """A `Session` is for a browser's cookie, so no token can ask for one."""
    placed = {each.operation for each in _FIXED}
    rest = (name for name, it in operations.items() if it.scope and it.result is not Session)
    return _FIXED + [Route("POST", f"/ops/{x}", x) for x in sorted(rest) if x not in placed]
