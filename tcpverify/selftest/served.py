"""A planted engine behind a URL on this machine, with an adapter of its own for each connection."""

from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tcpverify.evidence.profiles import Profile
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.result.model import Result
from tcpverify.selftest.planted import Planted
from tcpverify.selftest.serve import planted_adapter


@dataclass(frozen=True, kw_only=True)
class Served(Planted):
    def __call__(self, profile: Profile) -> Result:
        arguments = self.command()[3:]

        class Connection(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def handle(self) -> None:
                self.kit = _Server(planted_adapter(*arguments))
                super().handle()

            def do_POST(self) -> None:
                reply = self.kit.reply(self.rfile.read(int(self.headers["Content-Length"]))).encode()
                self.send_response(200)
                self.send_header("Content-Length", str(len(reply)))
                self.end_headers()
                self.wfile.write(reply)

            def log_message(self, *args: object) -> None:
                """Keeps the matrix clear of a line for each request."""

        with ThreadingHTTPServer(("127.0.0.1", 0), Connection) as server:
            Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                return self.audit(f"http://127.0.0.1:{server.server_port}/", profile)
            finally:
                server.shutdown()
