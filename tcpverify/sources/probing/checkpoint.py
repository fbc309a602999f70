"""The progress of a sweep, kept in the output folder so that an interrupted audit can go on."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec
from msgspec import Struct

from tcpverify.evidence.sweeps import WrongDeals
from tcpverify.game.errors import InputError

FILE_NAME = "every-deal.checkpoint"


class SweptHands(Struct, array_like=True):
    sweep: int
    hands: list[int]
    wrong: list[WrongDeals]


class Checkpoint:
    """A line that names what is being audited, then a line for each batch of hands finished."""

    def __init__(self, folder: Path, identity: dict[str, str]) -> None:
        """Raises InputError if the folder holds the progress of an audit of something else."""
        self._path, self._identity, self._lock = folder / FILE_NAME, identity, Lock()
        self.earlier = list(self._read())

    def refusal(self, what: str) -> InputError:
        return InputError(
            f"Cannot resume from {self._path}: {what} has changed since the audit that it belongs to. "
            "Delete that file to start again, or name another folder with --out."
        )

    def add(self, swept: SweptHands) -> None:
        # Progress that cannot be saved is no reason to stop the audit.
        with self._lock, suppress(OSError), self._path.open("ab") as file:
            if not file.tell():
                file.write(msgspec.json.encode(self._identity))
            file.write(b"\n" + msgspec.json.encode(swept))

    def remove(self) -> None:
        self._path.unlink(missing_ok=True)

    def _read(self) -> Iterator[SweptHands]:
        if self._path.is_symlink():  # progress would be added to whatever it leads to
            raise self.refusal("the file")
        lines = self._path.read_bytes().splitlines() if self._path.is_file() else []
        if not lines:
            return
        try:
            then = msgspec.json.decode(lines[0], type=dict[str, str])
        except msgspec.DecodeError:
            raise self.refusal("the file") from None
        for what, now in self._identity.items():
            if then.get(what) != now:
                raise self.refusal(what)
        for line in lines[1:]:
            with suppress(msgspec.DecodeError):  # cut short by a kill: those hands are swept again
                yield msgspec.json.decode(line, type=SweptHands)
