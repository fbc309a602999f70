"""tcpverify simulate"""

import gzip
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

import click

from tcpverify.cli import options
from tcpverify.cli.engine import EngineCommand, give_up
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.report.progress import live_progress

_EXISTS = "{} exists, and simulate overwrites nothing. Name a new file with --out."


@click.command("simulate", cls=EngineCommand, settings=(), api=False)
@options.spec_option
@click.option("--rounds", metavar="N", type=click.IntRange(1), default=100_000, show_default=True, help="How many.")
@click.option(
    "--out",
    metavar="FILE",
    type=options.PATH,
    help="A new CSV file, gzipped if its name ends in .gz.  [default: standard output]",
)
def command(*, spec: str, rounds: int, out: Path | None, target: Target) -> None:
    """Write a round log of an engine's deals and payments, for `tcpverify log`.

    Stakes and wagers vary. Decisions follow the spec's strategy or best play, if the engine offers `settle` or
    `table`; otherwise every hand is played. Exits with 3 if the engine could not finish the log.
    """
    from tcpverify.auditing.simulate import Departures, simulate

    game, departures = load_spec(spec).spec, Departures()
    if out and os.path.lexists(out):
        raise InputError(_EXISTS.format(out))
    try:
        with options.stopping_politely(target.interrupt), target.start() as engine:
            if out:
                with live_progress() as progress:
                    _save(simulate(engine, game, rounds, progress, departures), out)
            else:
                for text in simulate(engine, game, rounds, lambda stage, done, total: None, departures):
                    click.echo(text.encode(), nl=False)
    except (ProtocolError, EngineFault) as error:
        give_up("No log was written." if out else "The log is unfinished.", error, target)
    said, rule = [], "the strategy" if game.table.strategy else "best play"
    if departures.blind_plays:
        said.append(
            f"Played where {rule} folds: {departures.blind_plays:,}, "
            "since without `settle` or `table` the decision is asked for before the cards are seen."
        )
    if departures.engines_folds:
        said.append(f"Folded by the engine itself where {rule} plays: {departures.engines_folds:,}.")
    if departures.engines_plays:
        said.append(f"Played by the engine itself where {rule} folds: {departures.engines_plays:,}.")
    agreed = "Every decision followed the strategy." if game.table.strategy else "Every decision was best play."
    click.echo(f"Rounds logged: {rounds:,}. {' '.join(said) or agreed}", err=True)


def _save(texts: Iterable[str], out: Path) -> None:
    """Writes the log, which gets its name only once it is whole."""
    draft = out.with_name(f".simulate-{secrets.token_hex(8)}")
    try:
        zipped = out.suffix.lower() == ".gz"
        with draft.open("xb") as raw, gzip.GzipFile(out.name, "wb", 6, raw) if zipped else raw as file:
            for text in texts:
                file.write(text.encode())
        _publish(draft, out)
    except FileExistsError:
        raise InputError(_EXISTS.format(out)) from None
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _publish(draft: Path, out: Path) -> None:
    """Raises FileExistsError if the name was taken meanwhile. A rename would replace that file."""
    try:
        os.link(draft, out)
    except OSError:  # the name is taken, which `open` finds too, or the file system has no hard links
        file = out.open("xb")
        try:
            with file, draft.open("rb") as whole:
                shutil.copyfileobj(whole, file)
        except BaseException:
            out.unlink()
            raise
