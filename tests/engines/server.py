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
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import TableEngine

SPEC = load_spec().spec
HOST = "game.test"  # a reserved name, which a test leads to loopback
ENGINE = ReferenceEngine(SPEC)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        self.protocol_version = self.server.http
        self.requests = []
        self.server.by_connection.append(self.requests)
        self.kit = self.server.new_kit() if self.server.table == "connection" else self.server.kit
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        self.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.cases = self.asked.get("cases", [])
        self.server.seen.append((self.asked, self.headers, self.path))
        self.requests.append((self.asked["id"], self.asked["op"]))
        self.last = len(self.requests) == self.server.close_after
        if not self.server.habit(self):
            self.send(200, self.answer())
        self.close_connection |= self.last

    def answer(self):
        """Acts on the request, and returns the reply."""
        self.server.acted.append(self.asked)
        if self.kit:
            reply = json.loads(self.kit.reply(json.dumps(self.asked).encode()))
            return reply | self.server.hello if self.asked["op"] == "hello" else reply
        reply, op = {"id": self.asked["id"]}, self.asked["op"]
        if op == "hello":
            return reply | {"protocol": 1, "ops": ["classify", "compare", "qualifies"]} | self.server.hello
        cases = [[case] if isinstance(case, str) else case for case in self.cases]
        return reply | {"results": [getattr(ENGINE, op)(*map(split_cards, case)) for case in cases]}

    def send(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body, indent=1).encode()
        self.send_response(status)
        if self.last and not self.server.silently:
            self.send_header("Connection", "close")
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


def losing(op, numbers, status=None, **headers):
    """Returns a habit that acts on these requests of `op`, counted from 1, then sends `status` or drops the line."""

    def habit(call):
        if call.asked["op"] != op or sum(asked["op"] == op for asked, *_ in call.server.seen) not in numbers:
            return False
        call.answer()
        return call.send(status, **headers) if status else call.drop()

    return habit


@contextmanager
def serving(
    habit=lambda call: False,
    *,
    pem=None,
    clients=None,
    table=None,
    adapter=lambda: TableEngine(SPEC),
    close_after=None,
    silently=False,
    http="HTTP/1.1",
    **hello,
):
    """Yields a server. `habit` sees each call first, and returns true if it has dealt with it.

    With `table`, it serves every op of `adapter()`: one for each "connection", or one that is "global".
    It closes a connection after `close_after` requests, with `Connection: close` or `silently`.
    It lists the requests that it has `seen`, those that it `acted` on, and their ids and ops `by_connection`.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.habit, server.hello, server.seen, server.connections, server.over = habit, hello, [], 0, Event()
        server.close_after, server.silently, server.http = close_after, silently, http
        server.table, server.new_kit, server.acted, server.by_connection = table, lambda: _Server(adapter()), [], []
        server.kit = server.new_kit() if table == "global" else None
        server.url = f"{secure(server, pem, clients)}/engine"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.over.set()
            server.shutdown()


def secure(server, pem=None, clients=None):
    """Returns the server's URL. With `pem` it speaks TLS, and then only to those whom `clients` signed."""
    if pem:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pem)
        if clients:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(clients)
        server.socket = context.wrap_socket(server.socket, server_side=True)
    return f"{'https' if pem else 'http'}://127.0.0.1:{server.server_port}"


def certificate(path, address="127.0.0.1", *, host=HOST, issuer=None, authority=False, days=1):
    """Writes a key and its certificate, which is signed by the key in the file `issuer`, or else by its own."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, signer = (x509.Name.from_rfc4514_string(f"CN={file.stem}") for file in (path, issuer or path))
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address)), x509.DNSName(host)])
    signed = (
        x509.CertificateBuilder(signer, name, key.public_key(), 1, now - timedelta(2), now + timedelta(days))
        .add_extension(x509.BasicConstraints(True, None) if authority else names, critical=False)
        .sign(serialization.load_pem_private_key(issuer.read_bytes(), None) if issuer else key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + signed.public_bytes(pem))
    return path
