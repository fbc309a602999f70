"""A correct engine on loopback, whose replies a test may take over."""

import json
import ssl
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from threading import Event, Thread

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tcpverify.game.cards import split_cards
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine

ENGINE = ReferenceEngine(load_spec().spec)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        self.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.cases = self.asked.get("cases", [])
        self.server.seen.append((self.asked, self.headers, self.path))
        if not self.server.habit(self):
            self.send(200, self.answer())

    def answer(self):
        reply, op = {"id": self.asked["id"]}, self.asked["op"]
        if op == "hello":
            return reply | {"protocol": 1, "ops": ["classify", "compare", "qualifies"]} | self.server.hello
        cases = [[case] if isinstance(case, str) else case for case in self.cases]
        return reply | {"results": [getattr(ENGINE, op)(*map(split_cards, case)) for case in cases]}

    def send(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
        self.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)
        return True

    def drop(self):
        self.close_connection = True
        return True

    def hang(self):
        self.server.over.wait()
        return self.drop()

    def log_message(self, *_):
        pass


@contextmanager
def serving(habit=lambda call: False, *, pem=None, **hello):
    """`habit` sees each call first, and returns true if it has dealt with it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.habit, server.hello, server.seen, server.connections, server.over = habit, hello, [], 0, Event()
        server.url = f"{'https' if pem else 'http'}://127.0.0.1:{server.server_port}/engine"
        if pem:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()


def certificate(path, address="127.0.0.1"):
    """Writes a key and its self-signed certificate."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Test engine")
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + signed.public_bytes(pem))
    return path
