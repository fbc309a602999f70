"""tcpverify init"""

import json
import os
import re
import sys
from math import gcd
from pathlib import Path
from string import Template
from threading import Event
from typing import NamedTuple

import click

from tcpverify.cli import options
from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.quoting import shell_word
from tcpverify.game.spec import Spec, SpecFile
from tcpverify.game.wagers import lines_of
from tcpverify.report.text import visible
from tcpverify.settings import OWN_FILE, PROJECT_FILE, project_table

_KITS = Path(__file__).parent.parent / "kits"
_SPEC, _DESCRIPTION = "game.toml", "api.toml"


class _Starter(NamedTuple):
    kit: tuple[str, ...]
    adapter: str
    command: str
    build: tuple[str, ...] = ()
    project: tuple[str, ...] = ()


_PYTHON = "python" if sys.platform == "win32" else "python3"  # python.org's installer for Windows has no python3
_STARTERS = {
    "python": _Starter(("tcpverify_kit.py",), "adapter.py", f"{_PYTHON} tcpverify_kit.py adapter.py"),
    "js": _Starter(("tcpverify_kit.cjs",), "adapter.cjs", "node adapter.cjs"),
    "ts": _Starter(
        ("tcpverify_kit.cjs", "tcpverify_kit.d.cts"),
        "adapter.ts",
        "node --import tsx adapter.ts",
        ("npm install", "npx tsc"),
        ("package.json", "tsconfig.json"),
    ),
    "java": _Starter(
        ("TcpverifyKit.java",),
        "Adapter.java",
        "java -cp classes Adapter",
        ("javac -d classes TcpverifyKit.java Adapter.java",),
    ),
    "csharp": _Starter(
        ("TcpverifyKit.cs",),
        "Adapter.cs",
        "dotnet bin/Adapter.dll",
        ("dotnet build Adapter.csproj -c Release -o bin",),
        ("Adapter.csproj",),
    ),
}
_TEMPLATES = {"adapter.cjs": "adapter.js", "adapter.ts": "adapter.js"}  # the two differ in a few lines


@click.command("init")
@click.option("--lang", type=options.one_of(*_STARTERS), help="The engine's language.")
@click.option("--api", is_flag=True, help="Describe a server's JSON API, in place of writing an adapter.")
@options.spec_option
@click.argument("folder", metavar="[DIR]", type=options.PATH, default=".")
def command(*, lang: str | None, api: bool, spec: str, folder: Path) -> None:
    """Write a kit, an adapter to fill in, a spec to edit and the settings.

    With --api, a description of a server takes the place of the kit and the adapter.

    They go in DIR, by default the current folder. If any of them is there already, none is written.
    """
    if bool(lang) == api:
        raise click.UsageError(f"Give one of --lang ({', '.join(_STARTERS)}) and --api.")
    starter, loaded = _STARTERS[lang] if lang else None, load_spec(spec)
    files = _adapter_files(starter, loaded.spec) if starter else {_DESCRIPTION: description_for(loaded.spec)}
    engine = f"engine = {json.dumps(starter.command.split())}" if starter else f'api = "{_DESCRIPTION}"'
    files |= {_SPEC: _spec_bytes(loaded), OWN_FILE: _filled(OWN_FILE, loaded.spec, engine=engine, spec=_SPEC)}
    _refuse_second_settings(folder)
    with options.stopping_politely(Event()):  # all or none
        _write_all(folder, files)
    enter = "pushd" if folder.drive else "cd"  # the Command Prompt's cd stays on its drive
    steps = [f"{enter} {shell_word(str(folder))}"] if folder != Path() else []
    steps += starter.build if starter else []
    steps += ["tcpverify smoke", "tcpverify audit --require-engine"]
    click.echo(visible(f"Wrote {listed([str(folder / name) for name in files])}."))
    task = f"call your engine from {starter.adapter}" if starter else f"describe your test server in {_DESCRIPTION}"
    click.echo(f"Make {_SPEC} say what your printed rules say, and {task}. Then:\n")
    click.echo(visible("\n".join(f"  {step}" for step in steps)))


def _filled(starter: str, game: Spec, **values: object) -> bytes:
    """A line that starts with `?jackpot ` or `?strategy ` is only for a game that has one.

    One that starts with `?js ` or `?ts ` is only for that language.
    """
    has = {"jackpot": bool(game.jackpot.meter), "strategy": bool(game.table.strategy)}
    has |= {"js": starter.endswith(".cjs"), "ts": starter.endswith(".ts")}
    text = (_KITS / "starters" / f"{_TEMPLATES.get(starter, starter)}.txt").read_text(encoding="utf-8")
    text = re.sub(r"^\?(\w+) ?(.*\n)", lambda line: line[2] * has[line[1]], text, flags=re.MULTILINE)
    return Template(text).substitute(values).encode()


def _quoted(wagers: tuple[str, ...]) -> str:
    return ", ".join(f'"{wager}"' for wager in wagers)


def _pascal_case(name: str) -> str:
    return name.title().replace("_", "")


def _adapter_files(starter: _Starter, spec: Spec) -> dict[str, bytes]:
    lines = [line for wager in spec.wagers for line in lines_of(wager)]
    adapter = _filled(
        starter.adapter,
        spec,
        wagers=_quoted(spec.wagers),
        wager_constants=", ".join(spec.wagers).upper(),
        wager_members=", ".join(f"Kit.Line.{_pascal_case(wager)}" for wager in spec.wagers),
        lines=", ".join(lines),
        line_members=", ".join(f"{_pascal_case(line)} = ..." for line in lines),
        **_stakes(spec, 1_000_000),
    )
    kit = {name: (_KITS / name).read_bytes() for name in starter.kit}
    return kit | {starter.adapter: adapter} | {name: _filled(name, spec) for name in starter.project}


def description_for(spec: Spec) -> bytes:
    camel_case = {wager: wager[0] + _pascal_case(wager)[1:] for wager in spec.wagers}
    bets = ", ".join(f'{name} = "{{{wager}}}"' for wager, name in camel_case.items())
    return _filled(_DESCRIPTION, spec, wagers=_quoted(spec.wagers), bets=bets, **_stakes(spec, 50_000))


def _stakes(spec: Spec, usual_most: int) -> dict[str, int]:
    """One range that holds every wager's limits, in steps that meet them all. A fixed stake need not lie in it."""
    rules = [spec.stake_rule(wager) for wager in spec.wagers]
    rules = [rule for rule in rules if not rule.fixed] or rules
    leasts = [rule.least or min(100, rule.most or 100) for rule in rules]
    mosts = [rule.most or max(usual_most, 500 * least) for rule, least in zip(rules, leasts, strict=True)]
    return {"least": min(leasts), "most": max(mosts), "step": gcd(100, *leasts, *mosts)}


def _spec_bytes(loaded: SpecFile) -> bytes:
    path = built_in_specs().get(loaded.source, Path(loaded.source))
    if not path.is_file():
        raise InputError(f"{loaded.source} cannot be copied. Save the spec in an ordinary file first.")
    if loaded.files and loaded.files[1].source not in built_in_specs():
        raise InputError(f"{loaded.source} extends {loaded.files[1].source}, which a copy would lose. Start from that.")
    return path.read_bytes()


def _refuse_second_settings(folder: Path) -> None:
    try:
        if project_table(folder) is not None:
            raise InputError("has [tool.tcpverify] already. Name another folder.")
    except InputError as error:
        raise InputError(f"Nothing was written. {folder / PROJECT_FILE}: {error}") from None


def _write_all(folder: Path, files: dict[str, bytes]) -> None:
    if taken := [str(folder / name) for name in files if os.path.lexists(folder / name)]:
        raise InputError(f"Nothing was written, so as not to overwrite {listed(taken)}. Name another folder.")
    written = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with (folder / name).open("xb") as file:
                written.append(folder / name)
                file.write(content)
    except OSError as error:
        for path in written:
            path.unlink()
        cause = "it is not a folder" if folder.is_file() else error.strerror
        raise InputError(f"Cannot write in {folder}: {cause}. Nothing was written.") from None
