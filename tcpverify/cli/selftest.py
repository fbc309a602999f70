"""tcpverify selftest"""

import os

import click

from tcpverify.evidence.profiles import PROFILES


@click.command("selftest")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--profile",
    type=click.Choice(list(PROFILES), case_sensitive=False),
    default="quick",
    show_default=True,
    help="Run the entries that need this profile or a lesser one.",
)
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="Audits at once.  [default: one a core]")
@click.option("--markdown", is_flag=True, help="Print the matrix as Markdown tables.")
def command(*, names: tuple[str, ...], profile: str, jobs: int | None, markdown: bool) -> None:
    """Audit planted faults and correct engines, to test the audit itself.

    Each NAME is an entry of the matrix, and is run whatever profile it needs.

    Exits with 0 if every fault is caught and everything correct passes, 1 if not, and 2 for bad usage.
    """
    from tcpverify.report.progress import live_progress
    from tcpverify.selftest import matrix
    from tcpverify.selftest.run import choose, run_entries

    entries = choose(names, profile)
    with live_progress() as progress:
        trials = run_entries(entries, jobs or os.cpu_count() or 1, progress)
    click.echo(matrix.as_markdown(trials) if markdown else matrix.as_text(trials))
    raise SystemExit(0 if all(trial.as_expected for trial in trials) else 1)
