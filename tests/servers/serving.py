"""Runs a test server on loopback, in a thread.

with serving("token", "ties_lose", spec="casino-table") as server:
    path = server.describe(tmp_path)  # for --api, with server.environment set
"""

import contextlib
import json
import socket
import sys
import threading
import time
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.servers.cookie_shape import CookieShape
from tests.servers.game import Refusal, Settings
from tests.servers.polling_shape import PollingShape
from tests.servers.shape import Reply, Request
from tests.servers.token_shape import TokenShape

SHAPES = {"token": TokenShape, "cookie": CookieShape, "polling": PollingShape}


@contextlib.contextmanager
def serving(shape, *names, port=0, **settings):
    """`names` are habits and faults from planted.py, and `settings` are fields of `Settings`."""
    server = Server(SHAPES[shape](names, Settings(**settings)), port)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.stop()


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, shape, port):
        super().__init__(("127.0.0.1", port), Handler)
        self.shape, self.game, self.counts = shape, shape.game, shape.game.counts
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.description = shape.description(self.url)
        self.environment = dict(shape.environment)
        self.connections = set()

    def describe(self, folder):
        path = folder / "api.toml"
        path.write_text(self.description, encoding="utf-8")
        return path

    def stop(self):
        self.shutdown()
        self.server_close()
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request):
        self.connections.discard(request)
        super().close_request(request)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1
    disable_nagle_algorithm = True
    wait_until = 0.0

    def respond(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        game = self.server.game
        with game.lock:
            gone = "goes_away" in game.planted and game.counts.rounds >= game.settings.leave_after
            reply = None if gone else self.answer(game, content)
        if reply:
            self.send(reply, closing="closes_connections" in game.planted)
        else:
            self.close_connection = True
            self.server.stop()

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def answer(self, game, content):
        counts, settings = game.counts, game.settings
        counts.requests += 1
        counts.too_soon += time.monotonic() < self.wait_until
        if "throttles" in game.planted and counts.requests % settings.throttle_every == 0:
            counts.throttled += 1
            self.wait_until = time.monotonic() + settings.retry_after
            return Reply({"message": "Too many requests."}, 429, (("Retry-After", str(settings.retry_after)),))
        url = urlsplit(self.path)
        path = [unquote(part) for part in url.path.split("/")[1:]]
        try:
            request = Request(self.command, path, dict(parse_qsl(url.query)), self.headers, self.parse(content))
            return self.server.shape.answer(request)
        except Refusal as refusal:
            return self.server.shape.refuse(refusal)

    def parse(self, content):
        if not content:
            return None
        with contextlib.suppress(ValueError):
            match self.headers.get_content_type():
                case "application/json":
                    return json.loads(content, parse_float=Decimal)
                case "application/x-www-form-urlencoded":
                    return dict(parse_qsl(content.decode()))
        raise Refusal(400, "The body is not the JSON or form that its Content-Type must name.")

    def send(self, reply, closing):
        content = json.dumps(reply.body).encode()
        self.send_response_only(reply.status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", len(content)), *reply.headers):
            self.send_header(name, value)
        if closing:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)
