"""From a description's file to an engine that can be started."""

import re
from collections.abc import Sequence
from pathlib import Path

from tcpverify.engines.allowance import Allowance
from tcpverify.engines.api.description import read_description
from tcpverify.engines.api.server import Server
from tcpverify.engines.api.session import Session
from tcpverify.engines.engine import Target
from tcpverify.engines.transport import Certificates
from tcpverify.game.errors import InputError


def api_target(file: Path, timeout: float, headers: Sequence[str], certificates: Certificates) -> Target:
    try:
        description = read_description(file)
        server = Server(description, headers, certificates)
    except InputError as error:
        # A line that is quoted back may hold a URL's credentials.
        message = re.sub(r"://[^ ]*[@?][^ ]*", "://...", str(error)).replace("The engine's URL", "url:")
        raise InputError(f"{file}: {message}") from None
    target: Target = Target(
        "api",
        ("--api", str(file)),
        lambda interrupt: Session(server, target, interrupt),
        timeout,
        variant=server.endpoint.query_digest,
        secrets=server.hidden,
        sessions=description.sessions,
        allowance=Allowance(description.total_stake),
    )
    return target
