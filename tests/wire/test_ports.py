import socket

import pytest

from frivolity.bench.ports import free_ports


def test_a_free_port_is_kept_from_others_before_and_after_its_server_runs():
    (port,) = free_ports(1)
    for _ in range(2):
        with socket.socket() as other, pytest.raises(OSError, match="in use"):
            other.bind(("127.0.0.1", port))
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port))
        socket.create_server(("127.0.0.1", port)).close()


def test_the_system_hands_a_free_port_to_nobody_else():
    ours = set(free_ports(50))
    for _ in range(5000):
        with socket.create_server(("127.0.0.1", 0)) as other:
            assert other.getsockname()[1] not in ours
