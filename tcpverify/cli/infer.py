"""tcpverify infer"""

import os
from pathlib import Path

import click

from tcpverify.cli import options
from tcpverify.cli.engine import EngineCommand, give_up
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.report.files import write_new
from tcpverify.report.progress import live_progress
from tcpverify.report.text import one_line


@click.command("infer", cls=EngineCommand, api=False)
@options.spec_option
@click.option("--profile", type=click.Choice(["quick", "standard"]), default="quick", show_default=True)
@click.option("--out", metavar="FILE", type=options.PATH, help="A new file.  [default: standard output]")
def command(*, spec: str, profile: str, out: Path | None, target: Target) -> None:
    """Write the spec that an engine really plays, starting from --spec.

    Exits with 0 if the spec explains every answer, 1 if some fit no rule, and 3 if the engine could not be asked.
    """
    from tcpverify.auditing.infer import infer

    start = load_spec(spec).spec
    if out and os.path.lexists(out):
        raise InputError(f"{out} exists, and infer overwrites nothing. Name a new file with --out.")
    try:
        with options.stopping_politely(target.interrupt), live_progress() as progress:
            played, text, assumptions = infer(target, start, PROFILES[profile], progress)
    except ProtocolError as error:
        give_up("Nothing was inferred.", error, target)
    unexplained = (f"No rule explains this: {each}" for each in played.unexplained)
    for line in (played.sentence, *assumptions, *unexplained):
        click.echo(one_line(line), err=True)
    try:
        if out:
            write_new(out, text.encode())
        else:
            click.echo(text.encode(), nl=False)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    raise SystemExit(1 if played.unexplained else 0)
