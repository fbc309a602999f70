"""The papers that go with an audit. They are read before it starts, so that a mistake in one costs no run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tcpverify.auditing.accepting import Accepted, accept, read_accepted
from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.digests import sha256_of
from tcpverify.game.errors import InputError
from tcpverify.report.folder import prepare_folder, write_folder
from tcpverify.report.pdf import Printer, find_printer
from tcpverify.report.resubmission.comparing import compare
from tcpverify.report.seal import SigningKey, load_signing_key
from tcpverify.report.stored import Stored, open_stored
from tcpverify.result.model import Attachment, Result


@dataclass(frozen=True)
class Filing:
    help_text: Sequence[Attachment]
    accepted: Accepted | None
    superseded: Stored | None
    key: SigningKey | None
    printer: Printer | None

    def folder(self, out: Path | None) -> Path:
        return prepare_folder(out, with_pdf=self.printer is not None)

    def complete(self, result: Result) -> None:
        result.help_text = list(self.help_text)
        if self.accepted:
            accept(result, self.accepted)
        if self.superseded:
            result.supersedes = compare(self.superseded, result)

    def write(self, result: Result, folder: Path, say: Callable[[str], object]) -> None:
        write_folder(result, folder, self.key, say, self.printer)


def read_filing(
    *, help_text: Sequence[Path], accept: Path | None, supersedes: Path | None, sign: Path | None, pdf: bool
) -> Filing:
    return Filing(
        help_text=[_attachment(path) for path in dict.fromkeys(help_text)],
        accepted=read_accepted(accept) if accept else None,
        superseded=open_stored(supersedes) if supersedes else None,
        key=load_signing_key(sign) if sign else None,
        printer=find_printer() if pdf else None,
    )


def _attachment(path: Path) -> Attachment:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"The help text {path} is not a plain file. Name each of its files.")
        if not path.stat().st_size:
            raise InputError(f"The help text {path} is empty.")
        return Attachment(path=Scrubber().scrub(str(path)), sha256=sha256_of(path))
    except OSError as error:
        raise InputError(f"Cannot read the help text {path}: {error.strerror}.") from None
