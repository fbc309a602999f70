"""tcpverify report"""

from pathlib import Path

import click

from tcpverify.cli import options


@click.command("report")
@click.argument("source", metavar="RESULT", type=options.PATH)
@options.out_option
@options.pdf_option
def command(*, source: Path, out: Path | None, pdf: bool) -> None:
    """Draw the report again from a result.

    RESULT is a result.json or its folder. Nothing is tested again, and a new folder is not signed.

    Exits with the verdict's code: 0 for pass, 1 for fail and 3 for incomplete; or 2 for bad usage.
    """
    from tcpverify.report.pdf import find_printer
    from tcpverify.report.redraw import redraw
    from tcpverify.report.stored import open_stored
    from tcpverify.report.terminal import print_summary
    from tcpverify.result.model import EXIT_CODES

    stored = open_stored(source)
    print_summary(stored.result, redraw(stored, out, options.tell, find_printer() if pdf else None))
    raise SystemExit(EXIT_CODES[stored.result.verdict])
