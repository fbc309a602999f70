"""The item tested: which build or data, and which pay tables."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from tcpverify.game.figures import counted
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, label
from tcpverify.result.model import Result


class Fingerprint(NamedTuple):
    sha256: str
    of: str  # what it is the digest of


def build(result: Result, *, named: bool = True) -> Fingerprint | None:
    """Of the files that the user named as the engine's; or else of those that were only on its command line."""
    files = result.engine.files if result.engine else []
    return _over([(file.path, file.sha256) for file in files if file.named == named])


def data(result: Result) -> Fingerprint | None:
    return _over([(file.name, file.sha256) for file in result.inputs])


def _over(files: Sequence[tuple[str, str]]) -> Fingerprint | None:
    if len(files) < 2:
        return next((Fingerprint(digest, name) for name, digest in files), None)
    lines = "".join(f"{digest}\n" for digest in sorted(digest for _, digest in files))
    method = f"the digests of {counted(len(files), 'file')} in the record, sorted, each ending in a line feed"
    return Fingerprint(sha256(lines.encode(errors="replace")).hexdigest(), method)


def pay_tables(spec: Spec) -> dict[str, str]:
    """Each table on one line. Where all its prizes are 'to 1', its name says so once."""
    tables = {}
    for table in spec.pays:
        prizes = {name: each.in_words(for_one=LINES[table].jackpot) for name, each in spec.prizes(table).items()}
        odds = " to 1" * all(words.endswith(" to 1") for words in prizes.values())
        pays = (
            f"{label(name)}{',' * (not words[0].isdigit())} {words.removesuffix(odds)}"
            for name, words in prizes.items()
        )
        tables[label(table) + f",{odds}" * bool(odds)] = "; ".join(pays)
    return tables
