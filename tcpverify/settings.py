"""The settings in a tcpverify.toml or under [tool.tcpverify] in a pyproject.toml: the working folder's, or --config."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from tcpverify.engines.launch import Configured
from tcpverify.engines.transport import PASSPHRASE_VARIABLE, Certificates
from tcpverify.evidence.profiles import MOST_ROUNDS, PROFILES
from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.spec_files import find, is_built_in
from tcpverify.game.values import Value, snake_case
from tcpverify.jurisdictions.loader import built_in_codes
from tcpverify.result.model import AREAS

OWN_FILE, PROJECT_FILE = "tcpverify.toml", "pyproject.toml"
_OF_THE_ENGINE = ("engine", "api", "engine_files", *Certificates._fields)
_SECRET_KEYS = ("header", "headers", "authorization", "token", "password")
_NO_SECRETS = "Keep secrets out of this file: set TCPVERIFY_AUTHORIZATION in the environment, or use --header."


def read_settings(config: Path | None = None, *, other_engine: bool = False) -> tuple[str, dict[str, Any]]:
    """Returns the file's name, empty if there is none, and its settings by the names that `tcpverify.audit` takes.

    For an `other_engine`, those of the file's own engine are left out, as its files must never identify another.
    """
    file = PROJECT_FILE
    try:
        if config is None and os.path.lexists(OWN_FILE) and project_table(Path()) is not None:
            file = OWN_FILE
            raise InputError(f"{PROJECT_FILE} has [tool.tcpverify] too. Keep the settings in one of the two.")
        file = str(_file(config))
        if (table := _table(config)) is None:
            return "", {}
        values = _values(table, Path(file).parent, other_engine)
        return file, {name: _placed(name, value, config) for name, value in values.items()} if config else values
    except InputError as error:
        # A line that is quoted back may hold a URL's credentials.
        raise InputError(f"{file}: {re.sub(r'://[^ ]*[@?][^ ]*', '://...', str(error))}") from None


def path_in_settings(name: str, config: Path | None) -> Path | None:
    """Returns the path that one setting gives, even if another of them is wrong."""
    with suppress(InputError):
        table = _table(config)
        for key, raw in table.raw.items() if table and isinstance(table.raw, dict) else ():
            if snake_case(key) == name:
                return _file(config).parent / _path(Value(raw, key))
    return None


def _file(config: Path | None) -> Path:
    return config or Path(OWN_FILE if os.path.lexists(OWN_FILE) else PROJECT_FILE)


def _table(config: Path | None) -> Value | None:
    file = _file(config)
    if file.name != PROJECT_FILE:
        return Value(document.parse(document.read_bytes(file, "settings")))
    if (table := project_table(file.parent)) is None and config:
        document.parse(document.read_bytes(file, "settings"))  # to name the cause, if it is missing or not TOML
        raise InputError("has no [tool.tcpverify]. Add that table, or give --config another file.")
    return table


def _placed(name: str, value: Any, config: Path) -> Any:
    """Returns a setting of the file `config` as it is to be used from the working folder."""
    folder = os.path.dirname(config)
    if name == "engine":
        return Configured(value, config) if isinstance(value, str) else [Configured(word, config) for word in value]
    if name == "spec":
        return find(value, folder)[0] if is_built_in(value) else os.path.join(folder, value)
    if isinstance(value, tuple):
        return tuple(_placed(name, each, config) for each in value)
    if name == "jurisdictions":
        return value if snake_case(value) in map(snake_case, built_in_codes()) else os.path.join(folder, value)
    return folder / value if isinstance(value, Path) else value


def project_table(folder: Path) -> Value | None:
    """Returns [tool.tcpverify] from the folder's pyproject.toml, or None if there is none."""
    path = folder / PROJECT_FILE
    if not os.path.isfile(path):
        return None
    data = document.read_bytes(path, "settings")
    try:
        tools = document.parse(data).get("tool")
    except InputError:
        if re.search(rb"(?i)tcp.?verify", data.replace(b"\0", b"")):
            raise
        return None  # another tool's trouble
    if not isinstance(tools, dict):
        return None
    for name in tools:
        if name != "tcpverify" and get_close_matches(snake_case(name[:80]), ["tcpverify"], cutoff=0.85):
            raise InputError(f"tool.{name}: unknown table. Did you mean [tool.tcpverify]?")
    return Value(tools["tcpverify"], "tool.tcpverify") if "tcpverify" in tools else None


def _values(table: Value, folder: Path, other_engine: bool) -> dict[str, Any]:
    for key in table.raw if isinstance(table.raw, dict) else ():
        if snake_case(key) in _SECRET_KEYS:
            table.child(key).refuse(_NO_SECRETS)
        if "passphrase" in key.lower():
            table.child(key).refuse(f"Keep secrets out of this file: set {PASSPHRASE_VARIABLE} in the environment.")
    readers = READERS | {"engine": partial(_engine, folder=folder)}
    values = {name: readers[name](value) for name, value in table.section(list(READERS)).items()}
    if "engine" in values and "api" in values:
        table.child("api").refuse("cannot stand beside `engine`. Keep one of the two.")
    left_out = _OF_THE_ENGINE if other_engine and values.keys() & {"engine", "api"} else ()
    return {name: value for name, value in values.items() if name not in left_out}


def _exact(value: Value) -> str:
    """Returns a setting's text with its inner spaces kept, as a path needs."""
    if "PRIVATE KEY" in str(value.raw if isinstance(value.raw, str) else ""):
        value.refuse("holds a private key. Keep secrets out of this file: give the path of the key's own file.")
    if isinstance(value.raw, str) and re.search(r"[\b\t\n\f\r]", value.raw.strip()):  # as in "build\reports"
        value.refuse(
            "holds a control character, since in double quotes a backslash starts an escape. "
            "Write the path in single quotes, or with forward slashes."
        )
    value.text()
    return str(value.raw).strip()


def _name_or_path(value: Value) -> str:
    return os.path.expanduser(_exact(value))


def _path(value: Value) -> Path:
    return Path(_name_or_path(value))


def _paths(value: Value) -> tuple[Path, ...]:
    return tuple(map(_path, value.items()))


def _engine(value: Value, folder: Path = Path()) -> str | list[str]:
    if isinstance(value.raw, list):
        if not value.raw:
            value.refuse('is empty. Write a command as a list, such as ["node", "adapter.js"].')
        return [_word(word) for word in value.items()]
    engine = _exact(value)
    if "://" in engine:
        if re.search("[@?]", engine):
            value.refuse(f"a URL here may have no user, password or query. {_NO_SECRETS}")
    elif len(engine.split()) > 1 and not os.path.isfile(folder / engine):
        value.refuse('is not a file. Write a command as a list of words, such as ["node", "adapter.js"].')
    return engine


def _word(value: Value) -> str:
    if isinstance(value.raw, str) and "\0" not in value.raw:
        return value.raw
    return value.shown if isinstance(value.raw, int | document.Printed) else value.text()


def read_areas(value: Value) -> tuple[str, ...]:
    return tuple(Value(area, item.key).choice(AREAS) for item in value.items() for area in item.text().split(","))


def _seconds(value: Value) -> float:
    typed = value.raw.strip() if isinstance(value.raw, str) else value.shown
    number = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?(?:s|seconds?)?", typed)
    if not number or not float(number[1]):
        value.refuse(f"cannot be {value.shown}. Write a number of seconds above 0, such as 30.")
    return float(number[1])


def _party(value: Value) -> str:
    return "" if value.raw == "" else value.text()


def _address(value: Value) -> str:
    """Returns text with its lines kept. A list is taken as its lines."""
    lines = []
    for item in value.items() if value.raw != "" else ():
        item.text()
        lines += [" ".join(line.split()) for line in str(item.raw).splitlines()]
    return "\n".join(filter(None, lines))


READERS: dict[str, Callable[[Value], Any]] = {
    "engine": _engine,
    "api": _path,
    "black_box": Value.flag,
    "engine_files": _paths,
    "spec": _name_or_path,
    "profile": lambda value: value.choice(list(PROFILES)),
    "only": read_areas,
    "rounds": lambda value: value.whole(1, MOST_ROUNDS),
    "out": _path,
    "seed": lambda value: value.whole(-(2**63), 2**63 - 1),
    "timeout": _seconds,
    "jobs": lambda value: value.whole(1, 1024),
    **dict.fromkeys(Certificates._fields, _path),
    "tester": _party,
    "customer": _party,
    "authoriser": _party,
    "tester_address": _address,
    "customer_address": _address,
    "location": _address,
    "sign": _path,
    "jurisdictions": lambda value: tuple(map(_name_or_path, value.items())),
    "accept": _path,
    "supersedes": _path,
    "pdf": Value.flag,
    "help_text": _paths,
}
