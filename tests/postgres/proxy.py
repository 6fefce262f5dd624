"""A proxy between a host and the test's PostgreSQL, which can lose a commit or its answer."""

import socket
from contextlib import suppress
from threading import Thread


class LossyProxy:
    """It leaves the server's side of a cut connection open, as a broken network would."""

    def __init__(self, port):
        self.lose = None
        """What to lose of the next transaction with `of` in it: `commit`, `rest` or `answer`."""
        self.of = b"UPDATE hosts SET commits"
        self.before_cutting = lambda: None
        self.source = "127.0.0.1"
        """From which PostgreSQL sees new connections come."""
        self._target = port
        self._sockets = [socket.create_server(("127.0.0.1", 0))]
        self.port = self._sockets[0].getsockname()[1]
        Thread(target=self._accept, daemon=True).start()

    def close(self):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._sockets[0].accept()
                try:
                    server = socket.create_connection(
                        ("127.0.0.1", self._target), source_address=(self.source, 0)
                    )
                except ConnectionRefusedError:
                    client.close()
                    continue
                self._sockets += [client, server]
                cut = []
                Thread(target=self._up, args=(client, server, cut), daemon=True).start()
                Thread(target=self._down, args=(server, client, cut), daemon=True).start()

    def _up(self, client, server, cut):
        with suppress(OSError):
            while data := client.recv(1 << 16):
                if self.lose and self.of in data:
                    lose, self.lose = self.lose, None
                    cut.append(True)
                    if lose == "rest":
                        server.sendall(data.partition(self.of)[0])
                    return server.sendall(data) if lose == "answer" else self._cut(client)
                server.sendall(data)
        # Also after a reset, which is how a host's exit shows if it left an answer unread.
        if not cut:
            with suppress(OSError):
                server.shutdown(socket.SHUT_RDWR)
        return None

    def _down(self, server, client, cut):
        with suppress(OSError):
            while (data := server.recv(1 << 16)) and not cut:
                client.sendall(data)
            self._cut(client)

    def _cut(self, client):
        before, self.before_cutting = self.before_cutting, lambda: None
        before()
        client.shutdown(socket.SHUT_RDWR)
