"""tcpverify report"""

from pathlib import Path

import click

from tcpverify.cli import options
from tcpverify.game.errors import InputError


@click.command("report")
@click.argument("source", metavar="RESULT", type=options.PATH)
@options.out_option
def command(*, source: Path, out: Path | None) -> None:
    """Draw the report again from a result.

    RESULT is a result.json or its folder. Nothing is tested again, and a new folder is not signed.

    Exits with the result's own code: 0 for pass, 1 for fail and 3 for incomplete; or 2 for bad usage.
    """
    from tcpverify.report.ownership import RECORD
    from tcpverify.report.redraw import as_stored, redraw
    from tcpverify.report.terminal import print_summary
    from tcpverify.result.model import EXIT_CODES, verdict_of
    from tcpverify.result.reading import read_result

    result = read_result(source)
    if result.verdict != (due := verdict_of(result)):
        why = "it has findings" if result.findings else f"its checks give {due}"
        raise InputError(f"{source}: its verdict is {result.verdict}, but {why}. It has been altered.")
    stored = as_stored(result, source / RECORD if source.is_dir() else source)
    print_summary(stored.result, redraw(stored, out, options.tell))
    raise SystemExit(EXIT_CODES[result.verdict])
