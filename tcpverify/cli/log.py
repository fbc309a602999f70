"""tcpverify log"""

from pathlib import Path
from threading import Event

import click

from tcpverify.cli import options
from tcpverify.cli.log_reading import reading_options
from tcpverify.game.loader import load_spec
from tcpverify.report.progress import live_progress
from tcpverify.report.seal import SigningKey
from tcpverify.result.model import Parties
from tcpverify.sources.logs.rounds.options import LogOptions


@click.command("log")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.spec_option
@reading_options
@options.out_option
@options.seal_options
def command(
    *,
    files: tuple[str, ...],
    spec: str,
    reading: LogOptions,
    out: Path | None,
    parties: Parties,
    key: SigningKey | None,
) -> None:
    """Audit real play from a log of rounds.

    Each FILE is CSV, TSV, JSON, Parquet or a workbook, plain, gzipped or zipped; - is standard input. A row is a hand
    or a wallet transaction. The usual columns are round_id, player, dealer, ante, pair_plus, decision and net.

    Exits with 0 for pass, 1 for fail, 2 for a file that cannot be read and 3 for incomplete.
    """
    from tcpverify.auditing.identity import identified
    from tcpverify.auditing.log import audit_log
    from tcpverify.report.folder import prepare_folder
    from tcpverify.report.page import compile_meanwhile
    from tcpverify.sources.logs.rounds.log import RoundLog

    game = load_spec(spec)
    log = RoundLog(files, reading.for_game(game.spec))
    folder = prepare_folder(out)
    interrupt = Event()
    compile_meanwhile()
    with options.stopping_politely(interrupt):
        with live_progress() as progress:
            result = audit_log(log, game, folder, progress, interrupt)
        arguments = ["log", *files, "--spec", game.source, *reading.flags()]
        options.conclude(identified(result, parties, arguments), folder, key)
