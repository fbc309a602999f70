"""tcpverify init"""

import json
import os
import shlex
from pathlib import Path
from string import Template
from typing import NamedTuple

import click

from tcpverify.cli import options
from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.report.text import visible
from tcpverify.settings import OWN_FILE, PROJECT_FILE, project_table

_KITS = Path(__file__).parent.parent / "kits"
_SPEC = "game.toml"


class _Starter(NamedTuple):
    kit: str
    adapter: str
    command: str
    build: str = ""


_STARTERS = {
    "python": _Starter("tcpverify_kit.py", "adapter.py", "python3 tcpverify_kit.py adapter.py"),
    "js": _Starter("tcpverify_kit.cjs", "adapter.cjs", "node adapter.cjs"),
    "java": _Starter(
        "TcpverifyKit.java",
        "Adapter.java",
        "java -cp classes Adapter",
        "javac -d classes TcpverifyKit.java Adapter.java",
    ),
}


@click.command("init")
@click.option("--lang", type=options.one_of(*_STARTERS), required=True, help="The engine's language.")
@options.spec_option
@click.argument("folder", metavar="[DIR]", type=options.PATH, default=".")
def command(*, lang: str, spec: str, folder: Path) -> None:
    """Write a kit, an adapter to fill in, a spec to edit and the settings.

    They go in DIR, by default the current folder. If any of them is there already, none is written.
    """
    starter = _STARTERS[lang]
    files = _files(starter, spec)
    _refuse_second_settings(folder)
    _write_all(folder, files)
    steps = [f"cd {shlex.quote(str(folder))}"] if folder != Path() else []
    steps += [starter.build] if starter.build else []
    steps += ["tcpverify smoke", "tcpverify audit --require-engine"]
    click.echo(visible(f"Wrote {listed([str(folder / name) for name in files])}."))
    click.echo(f"Make {_SPEC} say what your printed rules say, and call your engine from {starter.adapter}. Then:\n")
    click.echo(visible("\n".join(f"  {step}" for step in steps)))


def _files(starter: _Starter, spec: str) -> dict[str, bytes]:
    loaded = load_spec(spec)
    spec_path = built_in_specs().get(loaded.source, Path(loaded.source))
    if not spec_path.is_file():
        raise InputError(f"{spec} cannot be copied. Save the spec in an ordinary file first.")
    adapter = Template((_KITS / "starters" / f"{starter.adapter}.txt").read_text(encoding="utf-8")).substitute(
        wagers=", ".join(f'"{wager}"' for wager in loaded.spec.wagers),
        wager_constants=", ".join(loaded.spec.wagers).upper(),
    )
    settings = Template((_KITS / "starters" / f"{OWN_FILE}.txt").read_text(encoding="utf-8")).substitute(
        engine=json.dumps(starter.command.split()), spec=_SPEC
    )
    return {
        starter.kit: (_KITS / starter.kit).read_bytes(),
        starter.adapter: adapter.encode(),
        _SPEC: spec_path.read_bytes(),
        OWN_FILE: settings.encode(),
    }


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
