"""The part of a result that is not judged: its id, its times, and what was audited."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime

from tcpverify import __version__
from tcpverify.game.spec import SpecFile
from tcpverify.result.model import AREAS, Result, SpecInfo


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def heading(started: datetime, profile: str, scope: Sequence[str], spec: SpecFile | None = None) -> Result:
    """Returns a result with no checks, for the judge to fill in."""
    return Result(
        verdict="incomplete",
        id=f"TCP-{started:%Y%m%d}-{secrets.token_hex(4).upper()}",
        tool_version=__version__,
        started=started.isoformat(),
        finished=now().isoformat(),
        profile=profile,
        scope=list(scope),
        narrowed=not set(AREAS) - {"table"} <= set(scope),
        spec=SpecInfo(source=spec.source, sha256=spec.sha256, content=spec.spec, files=spec.files) if spec else None,
        checks=[],
    )
