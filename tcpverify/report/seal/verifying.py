"""Holds a folder against its manifest, and the manifest against its signature."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from tcpverify.engines.digests import sha256_of
from tcpverify.game.errors import InputError
from tcpverify.report.seal import envelope, manifest
from tcpverify.report.seal.keys import PublicKey, key_id


@dataclass
class Verification:
    report: str = ""  # the id in the manifest
    intact: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)
    signer: str | None = None  # the id of the key whose signature holds
    unchecked: int = 0  # signatures for which there is no key to try


def verify_folder(folder: Path, key: PublicKey | None = None) -> Verification:
    try:
        present = set(os.listdir(folder))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}. Give the folder that a run wrote.") from None
    found, written, signed, listing = Verification(), None, None, None
    with _reading(manifest.FILE_NAME, found):
        written = manifest.read_small(folder / manifest.FILE_NAME)
    if envelope.FILE_NAME in present:
        with _reading(envelope.FILE_NAME, found):
            signed = _signed_manifest(folder, key, found)
    elif key:
        found.faults.append(f"The folder is not signed: it has no {envelope.FILE_NAME}.")
    if signed is not None and written not in (None, signed):
        found.faults.append(f"{manifest.FILE_NAME} has changed since it was signed.")
    if (data := written if signed is None else signed) is not None:
        with _reading(manifest.FILE_NAME, found):
            listing = manifest.parse_manifest(data)
    if listing is None:
        return found

    found.report = listing.report
    if listing.signed and not key and envelope.FILE_NAME not in present:
        found.faults.append(f"{envelope.FILE_NAME} is missing.")
    for name, digest in listing.sha256.items():
        with _reading(name, found):
            manifest.require_plain_file(folder / name)
            if sha256_of(folder / name) == digest:
                found.intact.append(name)
            else:
                found.faults.append(f"{name} has changed.")
    found.uncovered = sorted(present - {*listing.sha256, manifest.FILE_NAME, envelope.FILE_NAME})
    return found


def manifest_in(folder: Path) -> manifest.Manifest | None:
    """Returns the manifest in the folder's envelope, or else its plain one, with no signature checked."""
    with suppress(OSError, ValueError):
        sealed = manifest.decode(manifest.read_small(folder / envelope.FILE_NAME), envelope.Envelope)
        return manifest.parse_manifest(sealed.manifest())
    with suppress(OSError, ValueError):
        return manifest.parse_manifest(manifest.read_small(folder / manifest.FILE_NAME))
    return None


def _signed_manifest(folder: Path, key: PublicKey | None, found: Verification) -> bytes | None:
    sealed = manifest.decode(manifest.read_small(folder / envelope.FILE_NAME), envelope.Envelope)
    payload = sealed.manifest()
    # A key's id from another tool may look just like a public key, so a signature fails only under a key that is known.
    known = [key_id(key) if key else "", _stated_signer(payload)]
    signer = key_id(key) if key and sealed.is_signed_by(key) else sealed.own_signer()
    if not sealed.has_a_signature():
        found.faults.append(f"{envelope.FILE_NAME} holds no signature that can be read.")
    elif not signer and any(map(sealed.names, known)):
        found.faults.append(f"The signature in {envelope.FILE_NAME} does not hold.")
    elif key and not signer:
        found.faults.append(f"No signature in {envelope.FILE_NAME} is by the key that you gave, {key_id(key)}.")
    elif key and signer != key_id(key):
        found.faults.append(f"The folder is signed by another key, {signer}, and not by {key_id(key)}.")
    else:
        found.signer, found.unchecked = signer, len(sealed.signatures) - bool(signer)
        return payload
    return None


def _stated_signer(payload: bytes) -> str:
    with suppress(ValueError):
        return manifest.parse_manifest(payload).signer
    return ""


@contextmanager
def _reading(name: str, found: Verification) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        found.faults.append(f"{name} is missing.")
    except OSError as error:
        found.faults.append(f"{name} cannot be read: {error.strerror}.")
    except ValueError as error:
        found.faults.append(f"{name} cannot be used: {error}.")
