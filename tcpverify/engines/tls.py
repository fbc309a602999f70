"""Whom the audit trusts over TLS, and the certificate that it shows."""

import os
import ssl
from pathlib import Path

from tcpverify.engines.transport import PASSPHRASE_VARIABLE, Certificates
from tcpverify.game.errors import InputError


def trusting(ca_bundle: Path | None, *, and_the_system: bool = False) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_bundle)
    except ssl.SSLError:
        raise InputError(f"The CA bundle {ca_bundle} holds no certificate in PEM format.") from None
    except OSError as error:
        raise InputError(f"Cannot read the CA bundle {ca_bundle}: {error.strerror}.") from None
    if ca_bundle and and_the_system:
        context.load_default_certs()
    # From Python 3.13, a private authority would need extensions that many lack, wherever it is installed.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def for_server(certificates: Certificates) -> ssl.SSLContext:
    ca_bundle, certificate, key = certificates
    context = trusting(ca_bundle)
    if certificate:
        _present(context, certificate, key or certificate)
    elif key:
        raise InputError("--client-key needs --client-cert.")
    return context


def _present(context: ssl.SSLContext, certificate: Path, key: Path) -> None:
    # OpenSSL would say only "PEM lib", of either file.
    _must_hold(certificate, "certificate", "Convert a .p12 or .pfx file with `openssl pkcs12 -in FILE -out client.pem`")
    _must_hold(key, "private key", "Give the key's file with --client-key")
    locked = False

    def passphrase() -> bytes:
        """Without this, OpenSSL would ask at the terminal."""
        nonlocal locked
        locked = True
        if not (given := os.environ.get(PASSPHRASE_VARIABLE, "").rstrip("\r\n")):
            raise InputError(f"The key in {key} is locked. Set {PASSPHRASE_VARIABLE} to its passphrase.")
        return os.fsencode(given)

    try:
        context.load_cert_chain(certificate, key, passphrase)
    except (OSError, ValueError) as error:
        reason = getattr(error, "reason", None)
        if reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise InputError(f"The key in {key} is not that of the first certificate in {certificate}.") from None
        if locked:
            raise InputError(f"{PASSPHRASE_VARIABLE} does not unlock the key in {key}.") from None
        raise InputError(
            f"The certificate in {certificate} or its key cannot be used: {reason or 'damaged'}."
        ) from None


def _must_hold(file: Path, what: str, advice: str) -> None:
    try:
        data = file.read_bytes()
    except OSError as error:
        # A secret store's variable often holds the file's text, which must not be quoted back.
        named = "given as text, not as a path" if "-----" in str(file) else file
        raise InputError(f"Cannot read the client's {what} {named}: {error.strerror}.") from None
    if f"{what.upper()}-----".encode() not in data:
        advice = "Save it as ASCII, not UTF-16" if b"-\0-\0-\0" in data else advice
        raise InputError(f"{file} holds no {what} in PEM format. {advice}.")
