"""tcpverify audit"""

import secrets
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tcpverify.cli import options
from tcpverify.cli.engine import EngineCommand
from tcpverify.cli.filing import conclude, filing_options
from tcpverify.engines.engine import Target
from tcpverify.evidence.profiles import MOST_ROUNDS, PROFILES
from tcpverify.game.loader import load_spec
from tcpverify.report.progress import live_progress
from tcpverify.result.model import AREAS
from tcpverify.settings import READERS

if TYPE_CHECKING:
    from tcpverify.auditing.filing import Filing


def _areas(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    areas = tuple(area.strip().lower() for each in given for area in each.split(","))
    if unknown := [area for area in areas if area not in AREAS]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(AREAS)}.")
    return areas


@click.command("audit", cls=EngineCommand, settings=READERS)
@options.spec_option
@options.profile_option(default="standard", help="How much to test.")
@click.option("--only", metavar="AREA,...", multiple=True, callback=_areas, help=f"From: {', '.join(AREAS)}.")
@click.option(
    "--rounds",
    metavar="N",
    type=click.IntRange(1, MOST_ROUNDS),
    help="Rounds to play at the table or of a black box, however long they take.  [default: the profile's]",
)
@click.option("--black-box", is_flag=True, help="Judge every rule from rounds that the engine deals for itself.")
@options.out_option
@click.option("--seed", metavar="N", type=int, help="Fixes the audit's choice of cases, never the engine's shuffle.")
@options.jobs_option(help="Engine processes at once.  [default: one a core]")
@click.option("--require-engine", is_flag=True, help="Refuse to fall back on the reference engine.")
@click.option(
    "--engine-file",
    "engine_files",
    metavar="PATH",
    multiple=True,
    type=options.PATH,
    help="A file or folder of the engine, to be identified by its digest. May be repeated.",
)
@filing_options
def command(
    *,
    spec: str,
    profile: str,
    out: Path | None,
    seed: int | None,
    require_engine: bool,
    filing: "Filing",
    target: Target,
    **others: Any,
) -> None:
    """Audit an engine and write a lab report.

    ENGINE is a Python adapter (adapter.py or package.module:object) or a URL. COMMAND is any program
    that speaks the protocol. With neither, here or in the settings, the reference engine is audited.

    Settings come from tcpverify.toml, or [tool.tcpverify] in pyproject.toml, in this folder. Flags win.

    Exits with 0 for pass, 1 for fail, 2 for bad usage and 3 for incomplete. With --accept, a fail exits with 0
    if every finding is accepted.
    """
    from tcpverify.auditing.run import Audit, run_audit
    from tcpverify.report.page import compile_meanwhile

    if target.kind == "reference" and require_engine:
        raise click.UsageError("--require-engine is set, and no engine is named here or in the settings.")
    game, folder, seed = load_spec(spec), filing.folder(out), secrets.randbits(32) if seed is None else seed
    compile_meanwhile()
    with options.stopping_politely(target.interrupt):
        with live_progress() as progress:
            audit = Audit(
                spec=game,
                target=target,
                profile=PROFILES[profile],
                seed=seed,
                progress=progress,
                announce=partial(click.echo, err=True),
                folder=folder,
                **others,
            )
            result = run_audit(audit)
        conclude(result, folder, filing)
