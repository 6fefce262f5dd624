"""A relay on loopback that can stop forwarding without closing, as a lost network does."""

import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self._port = int(url.rpartition(":")[2])
        self._dropping = set()
        self._sockets = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.server_close()

    def drop(self, *directions):
        """`up` is towards the host, and `down` is from it. What is open now never recovers."""
        self._dropping.update(directions)

    def mend(self):
        self._dropping = set()

    def finish_request(self, browser, _):
        dropping = self._dropping
        with socket.create_connection(("127.0.0.1", self._port)) as host:
            self._sockets += browser, host
            down = threading.Thread(target=_copy, args=(host, browser, "down", dropping))
            down.start()
            _copy(browser, host, "up", dropping)
            down.join()


def _copy(source, sink, direction, dropping):
    with suppress(OSError):
        while data := source.recv(65536):
            if direction not in dropping:
                sink.sendall(data)
        if not dropping:
            sink.shutdown(socket.SHUT_WR)
