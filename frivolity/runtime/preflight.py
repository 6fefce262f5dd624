"""Failing before twistd forks, while the operator can still read why."""

import socket


class CannotStart(Exception):
    """The message says what is in the way, and what to do."""


def require_free_port(host: str, port: int, key: str) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise CannotStart(
            f"cannot listen on {host} port {port}: {error.strerror}."
            f" Stop the program that is using it, or set `{key}` to a free port."
        ) from None
