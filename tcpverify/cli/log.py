"""tcpverify log"""

from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import click

from tcpverify.cli import options
from tcpverify.cli.filing import conclude, filing_options, jurisdiction_flags
from tcpverify.cli.log_reading import reading_options
from tcpverify.game.loader import load_spec
from tcpverify.report.progress import live_progress
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import Parties
from tcpverify.sources.logs.rounds.options import LogOptions

if TYPE_CHECKING:
    from tcpverify.auditing.filing import Filing


@click.command("log")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.spec_option
@reading_options
@options.out_option
@filing_options
def command(
    *,
    files: tuple[str, ...],
    spec: str,
    reading: LogOptions,
    out: Path | None,
    parties: Parties,
    jurisdictions: list[Jurisdiction],
    filing: "Filing",
) -> None:
    """Audit real play from a log of rounds.

    Each FILE is CSV, TSV, JSON, Parquet or a workbook, plain, gzipped or zipped; - is standard input. A row is a hand
    or a wallet transaction. The usual columns are round_id, player, dealer, ante, pair_plus, decision and net.

    Exits with 0 for pass, 1 for fail, 2 for a file that cannot be read and 3 for incomplete.
    """
    from tcpverify.auditing.identity import identified
    from tcpverify.auditing.log import audit_log
    from tcpverify.report.page import compile_meanwhile
    from tcpverify.sources.logs.rounds.log import RoundLog

    game = load_spec(spec)
    log = RoundLog(files, reading.for_game(game.spec))
    folder = filing.folder(out)
    interrupt = Event()
    compile_meanwhile()
    with options.stopping_politely(interrupt):
        with live_progress() as progress:
            result = audit_log(log, game, folder, progress, interrupt, jurisdictions=jurisdictions)
        arguments = ["log", *files, "--spec", game.source, *reading.flags()]
        conclude(identified(result, parties, arguments + jurisdiction_flags(result)), folder, filing)
