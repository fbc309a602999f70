"""What lets a reader check an output folder: its manifest of digests, and a signature over that."""

from tcpverify.report.seal.keys import SigningKey, key_id, load_signing_key

__all__ = ["SigningKey", "key_id", "load_signing_key"]
