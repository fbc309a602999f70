"""tcpverify compare"""

import json
from pathlib import Path

import click
import msgspec

from tcpverify.cli import options


@click.command("compare")
@click.argument("old", metavar="OLD_DIR", type=options.PATH)
@click.argument("new", metavar="NEW_DIR", type=options.PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the comparison for a program.")
def command(*, old: Path, new: Path, as_json: bool) -> None:
    """Show what changed between two results.

    Each is a folder of results, or its result.json. A finding is fixed only if the new audit would have met it.

    Exits with 1 if there is a new finding, whatever the verdicts; 0 if there is none; and 2 for bad usage.
    """
    from tcpverify.report.resubmission.comparing import compare
    from tcpverify.report.stored import open_stored
    from tcpverify.report.terminal import print_comparison

    comparison = compare(open_stored(old), open_stored(new))
    if as_json:
        click.echo(json.dumps(msgspec.to_builtins(comparison), indent=2))
    else:
        print_comparison(comparison)
    raise SystemExit(1 if comparison.new else 0)
