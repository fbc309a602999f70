"""Moves an earlier run's files out of a folder, so that they are neither lost nor taken for the next run's."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tcpverify.game.errors import InputError
from tcpverify.report.files import new_folder
from tcpverify.report.ownership import RECORD, Contents, contents_of

# Where an unsigned result waits until the next is written. Hidden, so that a CI job's **/junit.xml passes it over.
WAITING = ".tcpverify-earlier"


def set_aside(folder: Path) -> list[str]:
    """Clears the folder of earlier results. Returns a sentence for each that is kept for good."""
    found = contents_of(folder)
    if not found.ours:
        return []
    try:
        if not found.disposable:
            place = keep(folder, found.ours, found.report)
            if found.signed:
                return [f"The signed result that was in {folder} is kept in {place}."]
            return [f"The earlier files in {folder} may have been edited, so they are kept in {place}."]
        said = drop_waiting(folder)
        try:
            (folder / WAITING).mkdir()
        except OSError:  # as on a full disk; an old pass must go all the same
            _delete(folder, found)
        else:
            _move(folder, found.ours, folder / WAITING)
        return said
    except OSError as error:
        raise InputError(
            f"Cannot move the earlier result in {folder} aside: {error.strerror}. What is there is not this run's. "
            "Name another folder with --out."
        ) from None


def refuse_to_replace(superseded: Path | None, folder: Path | None) -> None:
    """A report that is superseded stays on file. Call this before anything is set aside."""
    if (
        superseded
        and folder
        and os.path.realpath(superseded) in (os.path.realpath(folder / each) for each in ("", RECORD))
    ):
        raise InputError(f"The new result would replace {superseded}, which it supersedes. Name another --out.")


def waiting(folder: Path) -> list[str]:
    """Returns, for a run that ends without a whole result, where the earlier one is."""
    if not os.path.isdir(folder / WAITING):
        return []
    return [f"The earlier result is in {folder / WAITING}, until a run into {folder} finishes."]


def drop_waiting(folder: Path) -> list[str]:
    """Deletes the result that was waiting. If it has been changed meanwhile, keeps it and says where."""
    place = folder / WAITING
    with suppress(OSError):
        if place.is_symlink() or not (present := os.listdir(place)):
            place.rmdir()
            return []
        found, said = contents_of(place), []
        if found.disposable and set(present) == set(found.ours):
            _delete(place, found)
        else:
            kept = _new_place(folder, found.report)
            _move(place, present, kept)
            said = [f"The files in {place} may have been edited, so they are kept in {kept}."]
        place.rmdir()
        return said
    return []


def keep(folder: Path, names: Sequence[str], report: str) -> Path:
    """Moves these files into a new folder within, which it returns."""
    place = _new_place(folder, report)
    _move(folder, names, place)
    return place


def _new_place(folder: Path, report: str) -> Path:
    return new_folder(folder, f"earlier-{report}" if re.fullmatch(r"[\w-]{1,60}", report, re.ASCII) else "earlier")


def _move(folder: Path, names: Sequence[str], place: Path) -> None:
    # All are linked before any goes, so that a kill cannot leave half of a signed result in each folder.
    for name in names:
        with suppress(OSError):
            os.link(folder / name, place / name, follow_symlinks=False)
    for name in names:
        if os.path.lexists(place / name):
            (folder / name).unlink()
        else:
            (folder / name).rename(place / name)


def _delete(folder: Path, found: Contents) -> None:
    for name in found.ours:
        (folder / name).unlink()
