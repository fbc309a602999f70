"""The part of a result that is not judged: its id, its times, and what was audited."""

import platform
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from tcpverify import __version__
from tcpverify.game.spec import SpecFile
from tcpverify.result.model import AREAS, Result, SpecInfo

LIBRARIES = (
    *("charset-normalizer", "click", "cryptography", "httpcore", "httpx", "hypothesis", "iso4217", "jinja2"),
    *("jmespath", "msgspec", "numpy", "pyarrow", "python-calamine", "rich", "scipy", "tomli-w"),
)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def heading(started: datetime, profile: str, scope: Sequence[str], spec: SpecFile | None = None) -> Result:
    """Returns a result with no checks, for the judge to fill in."""
    return Result(
        verdict="incomplete",
        id=f"TCP-{started:%Y%m%d}-{secrets.token_hex(4).upper()}",
        tool_version=__version__,
        software=dict(_software()),
        started=started.isoformat(),
        finished=now().isoformat(),
        profile=profile,
        scope=list(scope),
        narrowed=not set(AREAS) - {"table"} <= set(scope),
        spec=SpecInfo(source=spec.source, sha256=spec.sha256, content=spec.spec, files=spec.files) if spec else None,
        checks=[],
    )


@cache
def _software() -> dict[str, str]:
    found = {"Python": platform.python_version()}
    for library in LIBRARIES:
        with suppress(PackageNotFoundError):  # as in a frozen program
            found[library] = version(library)
    return found
