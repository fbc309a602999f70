"""tcpverify selftest"""

import click

from tcpverify.cli import options
from tcpverify.report.progress import live_progress


@click.command("selftest")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@options.profile_option(default="quick", help="Run the entries that need this profile or a lesser one.")
@options.jobs_option(help="Audits at once.  [default: one a core]")
@click.option("--markdown", is_flag=True, help="Print the matrix as Markdown tables.")
def command(*, names: tuple[str, ...], profile: str, jobs: int, markdown: bool) -> None:
    """Audit planted faults and correct engines, to test the audit itself.

    Each NAME is an entry of the matrix, and is run whatever profile it needs.

    Exits with 0 if every fault is caught and everything correct passes, 1 if not, and 2 for bad usage.
    """
    from tcpverify.selftest import matrix
    from tcpverify.selftest.run import choose, run_entries

    entries = choose(names, profile)
    with live_progress() as progress:
        trials = run_entries(entries, jobs, progress)
    click.echo(matrix.as_markdown(trials) if markdown else matrix.as_text(trials))
    raise SystemExit(0 if all(trial.as_expected for trial in trials) else 1)
