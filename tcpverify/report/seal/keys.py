"""Ed25519 keys in PEM files. `cryptography` is slow to import, so only those who use a key load it."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

    SigningKey: TypeAlias = Ed25519PrivateKey
    PublicKey: TypeAlias = Ed25519PublicKey
else:
    SigningKey = PublicKey = object

_MAX_BYTES = 16_384


def key_id(key: PublicKey) -> str:
    """Returns a key's id: the public key itself in hexadecimal, which is no longer than its digest would be."""
    return key.public_bytes_raw().hex()


def write_key_pair(private: Path, public: Path) -> PublicKey:
    """Makes a key pair and returns its public key. Writes both files or neither, and never over another."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

    key = Ed25519PrivateKey.generate()
    files = (
        (public, False, key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)),
        (private, True, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())),
    )
    made: list[Path] = []
    for path, secret, pem in files:
        try:
            with os.fdopen(_create(path, secret), "wb") as file:
                made.append(path)
                file.write(pem)
        except OSError as error:
            for each in made:
                each.unlink()
            raise InputError(f"Cannot write {path}: {error.strerror}. No key was made; give another name.") from None
    return key.public_key()


def _create(path: Path, secret: bool) -> int:
    if sys.platform == "win32" and secret:
        from tcpverify.report.seal.windows_keys import create_private

        return create_private(path)
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if secret else 0o644)


def load_signing_key(path: Path) -> SigningKey:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    pem = _read_pem(path)
    if b"PUBLIC KEY" in pem and b"PRIVATE KEY" not in pem:
        raise InputError(f"{path} is a public key. Signing needs the private one.")
    try:
        key = load_pem_private_key(pem, password=None)
    except TypeError:
        raise InputError(f"{path} is locked with a passphrase. Signing needs a key without one.") from None
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError(f"{path} is not an Ed25519 private key in PEM form. `tcpverify keygen` makes one.")
    return key


def load_public_key(path: Path) -> PublicKey:
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_public_key

    pem = _read_pem(path)
    if b"PRIVATE KEY" in pem:
        raise InputError(f"{path} is a private key, which only its owner should hold. Give the public one.")
    try:
        key = load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(f"{path} is not an Ed25519 public key in PEM form.")
    return key


def _read_pem(path: Path) -> bytes:
    if "-----BEGIN" in str(path):
        raise InputError("Give the name of the key's file, not the key itself.")
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the key {path}: {error.strerror}.") from None
    if len(data) > _MAX_BYTES:
        raise InputError(f"{path} is over {_MAX_BYTES:,} bytes, too large for a key.")
    # Keys get pasted into mail and editors, which indent them or save them as UTF-16.
    text = decode_file(data, errors="replace")
    return "\n".join(line.strip() for line in text.splitlines() if line.strip()).encode(errors="replace")
