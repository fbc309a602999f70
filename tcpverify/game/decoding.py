"""Turns the bytes of a user's file into text: UTF-8, UTF-16 or UTF-32 with or without a mark, or Windows-1252."""

import codecs
import re

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]


def wide_encoding(start: bytes) -> str | None:
    """Returns the codec of a UTF-16 or UTF-32 file that begins with these bytes, or None for any other file."""
    # With no mark and next to no zeros there is nothing to detect, and the library takes 11 ms to import.
    if 16 * start.count(0) <= len(start) and start[:2] not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return None
    from charset_normalizer import from_bytes

    # The library rules an encoding out for half a character, and a stream's start may end with one.
    whole = re.sub(rb"[\xd8-\xdf]", b"?", start[: len(start) // 2 * 2])
    # Its measure of mess is made for prose: it refuses rows of suit signs, or prefers them in the wrong byte order.
    # So take every reading, and keep the one nearest to ASCII, which is the shortest in UTF-8.
    readings = from_bytes(whole, cp_isolation=_WIDE, threshold=float("inf"), preemptive_behaviour=False)
    texts = [reading for reading in readings if reading.bom or "\0" not in str(reading)]
    return min(texts, key=lambda reading: len(reading.output())).encoding if texts else None


def decode_narrow(data: bytes, errors: str = "replace") -> str:
    """Returns bytes as UTF-8 if they are valid as that, else as Windows-1252. One log's cells may be of both."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors)


def decode_file(data: bytes, errors: str = "strict") -> str:
    """Returns a whole file's text without its byte order mark. Raises UnicodeError if it is not text."""
    encoding = wide_encoding(data)
    text = data.decode(encoding, errors) if encoding else decode_narrow(data.removeprefix(codecs.BOM_UTF8), errors)
    if "\0" in text and errors == "strict":
        raise UnicodeError("text holds no zero character")
    return text.lstrip("\ufeff")
