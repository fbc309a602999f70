"""From what the user named to an engine that can be started."""

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tcpverify.engines.child import find_program
from tcpverify.engines.engine import Target
from tcpverify.engines.process import Process
from tcpverify.engines.transport import Certificates
from tcpverify.game.errors import InputError

DEFAULT_TIMEOUT = 30.0
PYTHON_KIT = Path(__file__).parent.parent / "kits" / "tcpverify_kit.py"
_MODULE_OBJECT = re.compile(r"[\w.]+:[\w.]+")


class Configured(str):
    """A word of an engine that --config names. It knows the file, in whose folder the engine is started."""

    config: Path

    def __new__(cls, word: str, config: Path) -> "Configured":
        marked = super().__new__(cls, word)
        marked.config = config
        return marked


def find_engine(
    engine: str | Sequence[str] | None,
    spec: str,
    timeout: float = DEFAULT_TIMEOUT,
    *,
    headers: Sequence[str] = (),
    ca_bundle: Path | None = None,
    client_cert: Path | None = None,
    client_key: Path | None = None,
    api: Path | None = None,
) -> Target:
    """Returns the target: an adapter or a URL for a string, a command for a sequence, the reference engine for None.

    `api` is the description of a server, in place of an engine.
    """
    certificates = Certificates(ca_bundle, client_cert, client_key)
    if api is not None:
        from tcpverify.engines.api.launch import api_target  # TLS and HTTP are slow to import

        if engine is not None:
            raise InputError("Give an engine or --api, not both. The server's URL goes in the description.")
        return api_target(api, timeout, headers, certificates)
    words = (engine,) if isinstance(engine, str) else tuple(engine or ())
    config = words[0].config if words and isinstance(words[0], Configured) else None
    words, folder = tuple(map(str, words)), config.parent if config else None
    if isinstance(engine, str) and "://" in engine:
        return replace(_server(words[0], timeout, headers, certificates), config=config, folder=folder)
    if flag := "--header" if headers else certificates.flag:
        raise InputError(f"{flag} is only for an ENGINE that is an http:// or https:// URL, or --api.")
    if engine is None:
        return Target("reference", (), partial(Process, [sys.executable, "-m", "tcpverify.reference", spec]), timeout)
    if not words or not words[0].strip():
        raise InputError("The engine is empty. Name an adapter or a URL, or give a command after `--`.")
    if not isinstance(engine, str):
        if "://" in words[0]:
            raise InputError("A URL is not a command. Give it without `--`.")
        if not find_program(words[0], folder):
            program = os.path.join(folder, words[0]) if folder and os.path.dirname(words[0]) else words[0]
            raise InputError(
                f"Cannot start {program}: there is no such program, or it is not executable. "
                "Give its path, or put it on the PATH; each argument is a word of its own."
            )
        return Target("command", words, partial(Process, words, folder=folder), timeout, config=config, folder=folder)
    if engine.lower().endswith(".py"):
        if not os.path.isfile(adapter := os.path.join(folder or "", engine)):
            raise InputError(f"The adapter {adapter} does not exist.")
    elif re.search(r"[?@]|:\d+(/|$)", engine):  # not quoted back, as it may hold a credential
        raise InputError("The engine looks like a URL. Start it with http:// or https://.")
    elif not _MODULE_OBJECT.fullmatch(engine):
        raise InputError(
            f"{engine} is not a Python adapter (adapter.py or package.module:object) or a URL. "
            "Give any other program after `--`, as in: tcpverify audit -- node adapter.js"
        )
    start = partial(Process, [sys.executable, str(PYTHON_KIT), *words], folder=folder)
    return Target("adapter", words, start, timeout, config=config, folder=folder)


def _server(url: str, timeout: float, headers: Sequence[str], certificates: Certificates) -> Target:
    from tcpverify.engines.endpoint import Endpoint  # TLS and HTTP are slow to import
    from tcpverify.engines.http import Http

    endpoint = Endpoint(url, headers, certificates)
    connect = partial(Http, endpoint, timeout)
    return Target("http", (endpoint.name,), connect, timeout, variant=endpoint.query_digest, secrets=endpoint.secrets)
