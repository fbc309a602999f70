"""Finds a spec's file and the files that it extends, and merges them into one table."""

import hashlib
import os
from pathlib import Path

from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.spec import SpecPart
from tcpverify.game.values import Inherited, Value, snake_case, suggest

FORMAT = 1
MAX_BASES = 8
# They speak of one printed sheet, and would be false of a variant.
_NOT_INHERITED = ("name", "description", "claims", "examples")

Table = dict[str, object]


def built_in_specs() -> dict[str, Path]:
    package = Path(__file__).resolve().parents[1]
    folder = package / "specs" if (package / "specs").is_dir() else package.parent / "specs"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def is_built_in(name: str) -> bool:
    return _as_a_name(name) in built_in_specs()


def _as_a_name(typed: str) -> str:
    return snake_case(typed).replace("_", "-")


def find(name_or_path: str, folder: str = "") -> tuple[str, Path]:
    """Returns the spec's source and its file. A relative path starts from `folder`."""
    built_in, path = built_in_specs(), os.path.join(folder, name_or_path)
    name = _as_a_name(name_or_path)
    if name not in built_in:
        if os.path.exists(path):
            return path, Path(path)
        raise InputError(
            f"{path or 'An empty name'}: no such spec file or built-in spec. "
            f"{suggest(name, built_in)} Or give the path of a TOML file."
        )
    if os.path.isfile(path):
        raise InputError(
            f"{name_or_path}: both a built-in spec and a file here. "
            f"Write ./{name_or_path} for the file, or rename it to use the built-in spec."
        )
    return name, built_in[name]


def read(source: str, path: Path, heirs: tuple[Path, ...] = ()) -> tuple[Table, tuple[SpecPart, ...]]:
    """Returns the file's keys over those that it inherits, and each file read. `heirs` are those that extend it."""
    data = document.read_bytes(path)
    own, file = document.parse(data), SpecPart(source, hashlib.sha256(data).hexdigest())
    # First, since a later format's new keys are not misspellings.
    if (version := _value(own, "format")) and (number := version.whole(1, 9999)) > FORMAT:
        version.refuse(f"this tcpverify reads format {FORMAT}, not {number}. Upgrade tcpverify.")
    extends, remove = _value(own, "extends"), _value(own, "remove")
    if not extends:
        if remove:
            remove.refuse("nothing is inherited. Add extends, or leave this out.")
        return own, (file,)
    base, files = _read_base(extends, path, heirs)
    inherited = _marked(_without(base, *_NOT_INHERITED), files[0].source)
    removed = [_remove(inherited, entry) for entry in remove.items()] if remove else []
    own = _without(own, "extends", "remove")
    inferred, shed = _value(inherited, "inferred"), _value(own, "inferred")
    if inferred and shed and inferred.flag() and not shed.flag():
        shed.refuse(f"{files[0].source} was inferred from an engine, and so is what extends it. Leave this out.")
    return _merged(inherited, _with_assumptions(own, inherited, removed)), (file, *files)


def _read_base(extends: Value, heir: Path, heirs: tuple[Path, ...]) -> tuple[Table, tuple[SpecPart, ...]]:
    extends.text()
    try:
        source, path = find(str(extends.raw).strip().replace("\\", "/"), os.path.dirname(heir))
    except InputError as error:
        extends.refuse(str(error))
    if not path.is_file():
        extends.refuse(f"{source} is not an ordinary file. Give the path of a TOML file.")
    if any(path.samefile(each) for each in (*heirs, heir)):
        extends.refuse(f"{source} would extend itself. Break the circle.")
    if len(heirs) >= MAX_BASES:
        extends.refuse(f"a spec may rest on at most {MAX_BASES} others. Merge some of them.")
    try:
        return read(source, path, (*heirs, heir))
    except InputError as error:
        raise InputError(f"from {source}: {error}") from None


def _value(table: Table, name: str) -> Value | None:
    return Value({key: raw for key, raw in table.items() if snake_case(key) == name}).section([name]).get(name)


def _without(table: Table, *names: str) -> Table:
    return {key: raw for key, raw in table.items() if snake_case(key) not in names}


def _marked(table: Table, source: str) -> Table:
    """The table with each key's file on it, at any depth."""

    def within(raw: object) -> object:
        if isinstance(raw, list):
            return list(map(within, raw))
        return _marked(raw, source) if isinstance(raw, dict) else raw

    return {key if isinstance(key, Inherited) else Inherited(key, source): within(raw) for key, raw in table.items()}


def _remove(inherited: Table, entry: Value) -> list[str]:
    """Takes out the key or table that the entry names, and returns its path."""
    path = _path(entry.text())
    if path == ["inferred"]:
        entry.refuse("a spec that extends an inferred one is inferred too. Leave this out.")
    table, found = inherited, list[str]()
    for name in path:
        inner = table[found[0]] if found else table
        table = inner if isinstance(inner, dict) else {}
        if not (found := [key for key in table if snake_case(key) == name]):
            others = f" {suggest(name, map(snake_case, table))}" if table else ""
            entry.refuse(f"{entry.shown} is not inherited, so it cannot be removed.{others}")
    del table[found[0]]
    return path


def _path(dotted: str) -> list[str]:
    return [snake_case(name) for name in dotted.split(".")]


def _with_assumptions(own: Table, inherited: Table, removed: list[list[str]]) -> Table:
    """The file's own keys, with each inherited assumption on which some inherited key still rests."""

    def is_settled(key: Value) -> bool:
        path, stated = _path(str(key.raw)), Value(own)
        for name in path:
            stated = (_value(stated.raw, name) if isinstance(stated.raw, dict) else None) or Value({})
        return not isinstance(stated.raw, dict) or any(path[: len(gone)] == gone for gone in removed)

    def stands(assumption: Value) -> bool:
        about = _value(assumption.raw, "about") if isinstance(assumption.raw, dict) else None
        return not (about and about.items() and all(map(is_settled, about.items())))

    if not (theirs := _value(inherited, "assumptions")):
        return own
    ours = _value(own, "assumptions")
    # Its own come first, so that an error counts them as its file does.
    kept = [*(ours.items() if ours else ()), *filter(stands, theirs.items())]
    return _without(own, "assumptions") | {"assumptions": [each.raw for each in kept]}


def _merged(inherited: Table, own: Table) -> Table:
    """Tables merge key by key. Anything else, a list too, replaces what is inherited."""
    merged = _without(inherited, *map(snake_case, own))
    theirs = {snake_case(key): raw for key, raw in inherited.items()}
    for key, raw in own.items():
        under = theirs.get(snake_case(key))
        merged[key] = _merged(under, raw) if isinstance(under, dict) and isinstance(raw, dict) else raw
    return merged
