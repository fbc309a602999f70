"""What `import tcpverify` offers. docs/api.md is the promise made about it."""

import math
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from tcpverify.auditing.filing import read_filing
from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.launch import DEFAULT_TIMEOUT, find_engine
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.errors import InputError
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.values import Value
from tcpverify.jurisdictions.loader import load_jurisdictions
from tcpverify.report.earlier import refuse_to_replace, set_aside, waiting
from tcpverify.report.files import lack_of_room
from tcpverify.result.model import Parties, Result
from tcpverify.settings import READERS, read_areas

__all__ = ["InputError", "Result", "audit"]

_Path = str | os.PathLike[str]


def audit(
    engine: _Path | Sequence[_Path] | None = None,
    *,
    api: _Path | None = None,
    black_box: bool = False,
    spec: _Path = DEFAULT_SPEC,
    profile: Literal["quick", "standard", "full"] = "standard",
    only: Sequence[str] = (),
    rounds: int | None = None,
    out: _Path | None = None,
    seed: int | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    headers: Sequence[str] = (),
    ca_bundle: _Path | None = None,
    client_cert: _Path | None = None,
    client_key: _Path | None = None,
    engine_files: Sequence[_Path] = (),
    tester: str = "",
    customer: str = "",
    authoriser: str = "",
    tester_address: str = "",
    customer_address: str = "",
    location: str = "",
    jurisdictions: Sequence[_Path] = (),
    help_text: Sequence[_Path] = (),
    accept: _Path | None = None,
    supersedes: _Path | None = None,
    sign: _Path | None = None,
    pdf: bool = False,
) -> Result:
    """Audits a Python adapter, a URL, a command given as a list of words, or the server that `api` describes.

    Writes the report only if `out` names a folder. Raises InputError for what cannot be used; a faulty
    engine is no exception, but a result whose verdict is not "pass".
    """
    refuse_to_replace(_path(supersedes), _path(out))
    with _making_way(_path(out)) as kept:
        chosen = PROFILES[Value(profile, "profile").choice(list(PROFILES))]
        areas = read_areas(Value(only if isinstance(only, str) else list(only), "only"))
        if not 0 < timeout < math.inf:
            raise InputError(f"timeout: cannot be {timeout}. Give a number of seconds above 0.")
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs: cannot be {jobs}. Give 1 or more.")
        if sign is not None and out is None:
            raise InputError("`sign` needs `out`, the folder to be signed.")
        if pdf and out is None:
            raise InputError("`pdf` needs `out`, the folder for report.pdf.")
        # None would mean the reference engine, which must never stand in for a missing one.
        named = os.fspath(engine) if isinstance(engine, str | os.PathLike) else _words(engine or ())
        target = find_engine(
            None if engine is None and api is not None else named,
            os.fspath(spec),
            timeout,
            headers=_words(headers),
            ca_bundle=_path(ca_bundle),
            client_cert=_path(client_cert),
            client_key=_path(client_key),
            api=_path(api),
        )
        spec_file = load_spec(os.fspath(spec))
        asked_for = load_jurisdictions(_words(jurisdictions))
        filing = read_filing(
            help_text=[*map(Path, _words(help_text))],
            accept=_path(accept),
            supersedes=_path(supersedes),
            sign=_path(sign),
            pdf=pdf,
        )
        folder = None if out is None else filing.folder(Path(out))
        result = run_audit(
            Audit(
                spec=spec_file,
                target=target,
                profile=chosen,
                only=areas,
                black_box=black_box,
                rounds=None if rounds is None else READERS["rounds"](Value(rounds, "rounds")),
                seed=secrets.randbits(32) if seed is None else seed,
                jobs=jobs or os.cpu_count() or 1,
                folder=folder,
                parties=Parties(
                    tester=tester,
                    customer=customer,
                    authoriser=authoriser,
                    tester_address=tester_address,
                    customer_address=customer_address,
                    location=location,
                ),
                jurisdictions=asked_for,
                engine_files=tuple(map(Path, _words(engine_files))),
            )
        )
        filing.complete(result)
        if folder:
            result.notes += kept
            filing.write(result, folder, result.notes.append)
    return result


@contextmanager
def _making_way(out: Path | None) -> Iterator[list[str]]:
    """Sets earlier results aside before anything can go wrong. Gives the sentences that say where they are kept."""
    kept = set_aside(out) if out else []
    try:
        yield kept
    except (InputError, OSError) as error:
        if not (why := str(error) if isinstance(error, InputError) else lack_of_room(error)):
            raise
        raise InputError(" ".join([why, *kept, *(waiting(out) if out else [])])) from None


def _path(given: _Path | None) -> Path | None:
    return None if given is None else Path(given)


def _words(given: _Path | Sequence[_Path]) -> list[str]:
    """Returns a path or word, or a sequence of them, as a list of strings."""
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]
