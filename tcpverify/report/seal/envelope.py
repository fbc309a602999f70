"""The signed manifest, as a Dead Simple Signing Envelope (DSSE) of version 1."""

import base64
from contextlib import suppress
from typing import Annotated, Self

import msgspec

from tcpverify.report.seal.keys import PublicKey, SigningKey, key_id

FILE_NAME = "manifest.dsse.json"
PAYLOAD_TYPE = "application/vnd.tcpverify.manifest+json"


def pre_authentication(payload_type: str, payload: bytes) -> bytes:
    """Returns the bytes that are signed. Lengths keep the type and the payload from running together."""
    kind = payload_type.encode()
    return b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)


class Signature(msgspec.Struct, kw_only=True):
    keyid: str | None = ""  # only a hint: tcpverify puts the public key here, and other tools anything or nothing
    sig: str


class Envelope(msgspec.Struct, kw_only=True, rename="camel"):
    payload_type: str
    payload: str
    signatures: Annotated[list[Signature], msgspec.Meta(max_length=16)]

    @classmethod
    def sign(cls, manifest: bytes, key: SigningKey) -> Self:
        sig = base64.b64encode(key.sign(pre_authentication(PAYLOAD_TYPE, manifest))).decode()
        signature = Signature(keyid=key_id(key.public_key()), sig=sig)
        return cls(payload_type=PAYLOAD_TYPE, payload=base64.b64encode(manifest).decode(), signatures=[signature])

    def manifest(self) -> bytes:
        """Returns the manifest's bytes. Raises ValueError if the payload is anything else."""
        if self.payload_type != PAYLOAD_TYPE:
            raise ValueError("its payload is not a manifest")
        return _from_base64(self.payload)

    def is_signed_by(self, key: PublicKey) -> bool:
        from cryptography.exceptions import InvalidSignature

        signed = pre_authentication(self.payload_type, self.manifest())
        for signature in self.signatures:
            with suppress(InvalidSignature, ValueError):
                key.verify(_from_base64(signature.sig), signed)
                return True
        return False

    def names(self, signer: str) -> bool:
        return bool(signer) and any(signature.keyid == signer for signature in self.signatures)

    def has_a_signature(self) -> bool:
        for signature in self.signatures:
            with suppress(ValueError):
                if _from_base64(signature.sig):
                    return True
        return False

    def own_signer(self) -> str | None:
        """Returns the id of a key that the envelope names and is signed by, if any. That rules out damage only."""
        from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

        for signature in self.signatures:
            try:
                key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature.keyid or ""))
            except ValueError:
                continue
            if self.is_signed_by(key):
                return key_id(key)
        return None


def _from_base64(text: str) -> bytes:
    """Returns the bytes of base64 in the standard alphabet or the one for URLs, as DSSE allows both."""
    standard = text.replace("-", "+").replace("_", "/")
    return base64.b64decode(standard + "=" * (-len(text) % 4), validate=True)
