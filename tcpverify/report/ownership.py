"""Tells which of a folder's files tcpverify wrote, and whether they are still as it wrote them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tcpverify.engines.digests import sha256_of
from tcpverify.report.seal import envelope, manifest
from tcpverify.report.seal.verifying import manifest_in

RECORD = "result.json"
PDF = "report.pdf"  # known only by the manifest, since users print their own under this name
LISTINGS = re.compile(r"rounds(-\d+)?\.csv")
# Holds the digest and name of a log's listing, which is written before there is a manifest to vouch for it.
UNSEALED = ".tcpverify-listing"

# How each file begins, by which one that no manifest lists is still known. Those that show a verdict come first.
_OPENINGS = {
    "junit.xml": rb'<\?xml [^>]*>\s*<testsuites name="tcpverify[ :]',
    "summary.md": rb"## tcpverify: ",
    "report.html": rb"\s*<!DOCTYPE html>.*<title>(PASS|FAIL|INCOMPLETE)[^<]*: test report ",
    RECORD: rb'\{\s*"format": ?\d+,\s*"verdict": ?"(pass|fail|incomplete)"',
    manifest.FILE_NAME: rb'.*"tool": ?"tcpverify \d',
    envelope.FILE_NAME: rb".*" + re.escape(envelope.PAYLOAD_TYPE.encode()),
}
OUTPUTS = tuple(_OPENINGS)


@dataclass
class Contents:
    ours: list[str] = field(default_factory=list)
    theirs: list[str] = field(default_factory=list)  # what has the name of an output, and is not one
    report: str = ""  # the id in the manifest
    signed: bool = False
    untouched: bool = True  # each of ours is shown to be as it was written

    @property
    def disposable(self) -> bool:
        return self.untouched and not self.signed


def contents_of(folder: Path) -> Contents:
    listed = manifest_in(folder)
    digests = listed.sha256 if listed else {}
    found = Contents(report=listed.report if listed else "", signed=bool(listed and listed.signed))
    known = {*digests, manifest.FILE_NAME, *[envelope.FILE_NAME] * found.signed} if listed else set()
    for name in dict.fromkeys([*OUTPUTS, *digests]):
        path = folder / name
        if not os.path.lexists(path):
            continue
        if name not in OUTPUTS:
            # One that has changed is left where it is: it is in nothing's way, and may be the user's own by now.
            if digest_of(path) == digests[name]:
                found.ours.append(name)
                found.untouched &= name == PDF or bool(LISTINGS.fullmatch(name))
        elif not _is_plain(path) or not (name in known or _opens_as_ours(path)):
            found.theirs.append(name)
        else:
            found.ours.append(name)
            found.signed |= name == envelope.FILE_NAME
            if listed and name == manifest.FILE_NAME:
                found.untouched &= _start_of(path) == manifest.encode(listed)
            else:
                found.untouched &= name in digests and digest_of(path) == digests[name]
    return found


def unsealed_listing(folder: Path) -> str | None:
    """Returns the name of a listing that was written here and is in no manifest yet, if it is unchanged."""
    with suppress(OSError, ValueError):
        digest, name = manifest.read_small(folder / UNSEALED).decode().split()
        if LISTINGS.fullmatch(name) and digest_of(folder / name) == digest:
            return name
    return None


def digest_of(path: Path) -> str | None:
    """Returns the SHA-256 of a plain file; None for anything else, or for one that cannot be read."""
    with suppress(OSError):
        if _is_plain(path):
            return sha256_of(path)
    return None


def _is_plain(path: Path) -> bool:
    return not os.path.islink(path) and os.path.isfile(path)


def _opens_as_ours(path: Path) -> bool:
    return bool(re.match(_OPENINGS[path.name], _start_of(path), re.DOTALL))


def _start_of(path: Path) -> bytes:
    with suppress(OSError), path.open("rb") as file:
        return file.read(2048)
    return b""
