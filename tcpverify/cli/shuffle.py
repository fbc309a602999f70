"""tcpverify shuffle"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tcpverify.cli import options
from tcpverify.cli.filing import conclude, filing_options, jurisdiction_flags
from tcpverify.report.progress import live_progress
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import Parties

if TYPE_CHECKING:
    from tcpverify.auditing.filing import Filing


def _span(ctx: click.Context, param: click.Parameter, given: str | None) -> range | None:
    if given is None:
        return None
    ends = re.fullmatch(r"([1-9][0-9]{0,3})-([1-9][0-9]{0,3})", given.strip())
    if not ends or int(ends[1]) > int(ends[2]):
        raise click.BadParameter("give the first and the last, counting from 1, as in 2-7.")
    return range(int(ends[1]) - 1, int(ends[2]))


@click.command("shuffle")
@click.argument("file")
@options.numbering_option
@click.option(
    "--columns",
    metavar="FIRST-LAST",
    callback=_span,
    help="Which values on a line are the cards, where the file leaves that unclear.",
)
@options.out_option
@filing_options
def command(
    *,
    file: str,
    numbering: str | None,
    columns: range | None,
    out: Path | None,
    parties: Parties,
    jurisdictions: list[Jurisdiction],
    filing: "Filing",
) -> None:
    """Test exported decks or deals for a fair shuffle.

    FILE has one deck or deal on each line, in the order dealt. It may be gzipped, or - for standard input.

    Exits with 0 for pass, 1 for fail, 2 for a file that cannot be read and 3 for incomplete.
    """
    from tcpverify.auditing.decks import audit_decks
    from tcpverify.auditing.identity import identified
    from tcpverify.sources.logs.decks import DeckFile
    from tcpverify.sources.logs.source import ExportedFile

    decks = DeckFile(ExportedFile(file), numbering, columns)
    folder = filing.folder(out)
    with live_progress() as progress:
        result = audit_decks(decks, progress, jurisdictions=jurisdictions)
    span = f"{columns.start + 1}-{columns.stop}" if columns else None
    arguments = ["shuffle", file, *options.flags(numbering=numbering, columns=span)]
    conclude(identified(result, parties, arguments + jurisdiction_flags(result)), folder, filing)
