"""A proxy on loopback that tunnels to loopback alone, whatever host it is asked for."""

import socket
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.engines.server import secure


def _relay(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
    with suppress(OSError):
        socket.socket.shutdown(sink, socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_CONNECT(self):
        login = self.headers["Proxy-Authorization"]
        self.server.seen.append((self.path, login))
        if self.server.refusal:
            self.send_error(self.server.refusal, f"Not for {login}")
            return
        with socket.create_connection(("127.0.0.1", int(self.path.rpartition(":")[2]))) as server:
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            Thread(target=_relay, args=(server, self.connection), daemon=True).start()
            _relay(self.connection, server)

    def log_message(self, *_):
        pass


@contextmanager
def proxying(pem=None, refusal=None):
    """Yields a proxy, which lists the target and login of each tunnel that it has `seen`. `refusal` is a status."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as proxy:
        proxy.seen, proxy.refusal, proxy.url = [], refusal, secure(proxy, pem)
        Thread(target=proxy.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
