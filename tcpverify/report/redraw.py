"""Draws a stored result again, without spoiling the evidence that is already in a folder."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.report.earlier import keep
from tcpverify.report.files import drafting, write_new
from tcpverify.report.folder import DRAWN, prepare_folder, seal_folder, writing_to
from tcpverify.report.ownership import PDF, RECORD, contents_of, digest_of
from tcpverify.report.pdf import Printer
from tcpverify.report.seal import envelope, manifest
from tcpverify.report.seal.verifying import manifest_in
from tcpverify.report.stored import Stored, digest

_ELSEWHERE = "Name another folder with --out."


def redraw(stored: Stored, out: Path | None, say: Callable[[str], None], printer: Printer | None = None) -> Path:
    """Returns the folder written. `say` is told of any file that was in the way."""
    try:
        files = {RECORD: stored.record} | {name: draw(stored.result).encode() for name, draw in DRAWN.items()}
    except (ValueError, LookupError, ArithmeticError, TypeError) as error:
        raise InputError(f"The result is damaged, and cannot be drawn ({error!r:.200}).") from None
    if printer:
        files[PDF] = printer.print(files["report.html"].decode())
    digests = {name: digest(data) for name, data in files.items()} | {RECORD: stored.digest}
    folder = prepare_folder(out, with_pdf=printer is not None)
    with writing_to(folder):
        ours = contents_of(folder).ours
        if sealed := manifest.FILE_NAME in ours or envelope.FILE_NAME in ours:
            if not (seal := manifest_in(folder)) or not digests.items() <= seal.sha256.items():
                raise InputError(f"{folder} is sealed, and this drawing would not match its manifest. {_ELSEWHERE}")
        elif RECORD in ours and not stored.record.startswith((folder / RECORD).read_bytes()):  # it may be cut short
            raise InputError(f"{folder} holds another result. {_ELSEWHERE}")
        differing = [name for name in files if name in ours and digest_of(folder / name) != digest(files[name])]
        if RECORD in differing and stored.digest != digest(stored.record):
            raise InputError(f"{folder} holds another result. {_ELSEWHERE}")
        if differing:
            place = keep(folder, differing, stored.result.id)
            say(f"What was in {folder} as {listed(differing)} differs from this drawing, and is kept in {place}.")
        for name, data in files.items():
            if name in differing or name not in ours:
                write_new(folder / name, data)
        for source, due in stored.listings.items():
            if not os.path.lexists(copy := folder / source.name):
                with drafting(copy) as draft:
                    shutil.copyfile(source, draft)
            if digest_of(copy) == due:
                digests[source.name] = due
            else:
                say(f"{copy} is left as it is. The rows that this report speaks of are in {source}.")
        if not sealed:
            seal_folder(folder, stored.result.id, digests)
    return folder
