"""Ports on loopback for servers that are about to be started."""

import socket
from collections import deque

_MOST_RESERVED = 100
_reserved: deque[socket.socket] = deque()


def free_ports(count: int) -> list[int]:
    """Each stays bound, but not listening, until this process has asked for many more.

    Linux gives a bound port to no other program that asks for a free one, nor to an outgoing
    connection. A server that sets SO_REUSEADDR, as servers do, can still listen on it.
    """
    return [_reserve() for _ in range(count)]


def _reserve() -> int:
    if len(_reserved) == _MOST_RESERVED:
        _reserved.popleft().close()
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _reserved.append(holder)
    return int(holder.getsockname()[1])
