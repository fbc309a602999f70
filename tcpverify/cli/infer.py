"""tcpverify infer"""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click
import tomli_w

from tcpverify.cli import options
from tcpverify.cli.settings import ConfiguredCommand
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec

if TYPE_CHECKING:
    from tcpverify.engines.engine import Target


@click.command("infer", cls=ConfiguredCommand)
@options.spec_option
@click.option("--profile", type=click.Choice(["quick", "standard"]), default="quick", show_default=True)
@click.option("--out", metavar="FILE", type=click.Path(path_type=Path), help="A new file.  [default: standard output]")
@options.engine_options
def command(*, spec: str, profile: str, out: Path | None, target: "Target") -> None:
    """Write the spec that an engine really plays, starting from --spec.

    Exits with 0 if the spec explains every answer, 1 if some fit no rule, and 3 if the engine could not be asked.
    """
    from tcpverify.auditing.infer import infer
    from tcpverify.auditing.scrub import Scrubber
    from tcpverify.engines.messages import ProtocolError
    from tcpverify.report.progress import live_progress
    from tcpverify.report.text import one_line

    start = load_spec(spec).spec
    if out and out.exists():
        raise InputError(f"{out} exists, and infer overwrites nothing. Name a new file with --out.")
    try:
        with options.stopping_politely(target.interrupt), live_progress() as progress:
            played, text = infer(target, start, PROFILES[profile], progress)
    except ProtocolError as error:
        click.echo(f"Nothing was inferred. {one_line(Scrubber.of(target).scrub(str(error)))}", err=True)
        raise SystemExit(3) from None
    scrubber = Scrubber.of(target)
    played, text = scrubber.scrub(played), _scrubbed_spec(text, scrubber.scrub)
    for line in (played.sentence, *(f"No rule explains this: {each}" for each in played.unexplained)):
        click.echo(one_line(line), err=True)
    try:
        if out:
            out.write_text(text, encoding="utf-8")
        else:
            click.echo(text.encode(), nl=False)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    raise SystemExit(1 if played.unexplained else 0)


def _scrubbed_spec(text: str, scrub: Callable[[str], str]) -> str:
    """Returns the spec with its name and assumptions scrubbed, for only those quote the engine."""
    document = tomllib.loads(text)
    document["name"] = scrub(document["name"])
    for assumption in document.get("assumptions", ()):
        assumption["text"] = scrub(assumption["text"])
    return "".join(line for line in text.splitlines(keepends=True) if line.startswith("#")) + tomli_w.dumps(document)
