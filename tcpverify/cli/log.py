"""tcpverify log"""

import os
from pathlib import Path
from threading import Event
from typing import Any

import click

from tcpverify.cli import options
from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.report.progress import live_progress
from tcpverify.report.seal import SigningKey
from tcpverify.result.model import Parties
from tcpverify.sources.logs.rounds.columns import all_roles
from tcpverify.sources.logs.rounds.options import LogOptions


def _read_map(path: Path) -> list[tuple[str, str]]:
    try:
        pairs = document.parse(document.read_bytes(path, "a column map"))
    except InputError as error:
        raise InputError(f'{path}: {error} Write lines such as net = "Result".') from None
    if not all(isinstance(name, str) for name in pairs.values()):
        raise InputError(f'Cannot read {path}: each value must be a column\'s name, as in net = "Result".')
    return [(role, str(name)) for role, name in pairs.items()]


def _columns(map_file: Path | None, flags: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    pairs = _read_map(map_file) if map_file else []
    for flag in flags:
        role, equals, name = flag.partition("=")
        if not equals:
            raise InputError(f"Write --column as ROLE=NAME, as in net=Result, not {flag!r}.")
        pairs.append((role, name))
    columns = tuple((role.strip().lower().replace("-", "_"), name.strip()) for role, name in pairs)
    for role, _ in columns:
        if role not in all_roles():
            raise InputError(f"{role!r} is not a column's role. The roles are {', '.join(all_roles())}.")
    return columns


def _flags(reading: LogOptions) -> list[str]:
    """Returns the flags that give these options. A map file is spelt out, so that the command stands without it."""
    usual = vars(LogOptions())
    given = {name: value for name, value in vars(reading).items() if value != usual[name]}
    words = [word for pair in given.pop("columns", ()) for word in ("--column", "=".join(pair))]
    words += [word for name in given.pop("by", ()) for word in ("--by", name)]
    return words + options.flags(**given)


@click.command("log")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@options.spec_option
@click.option("--column", multiple=True, metavar="ROLE=NAME", help="Which column has a role, as in net=Result.")
@click.option("--map", "map_file", metavar="FILE", type=options.PATH, help='The same, as lines of role = "NAME".')
@click.option("--by", multiple=True, metavar="COLUMN", help="Also give the return for each value in this column.")
@click.option("--amounts", type=options.one_of("minor", "major"), help="Whether 5 is five cents or five dollars.")
@click.option("--decimal", type=options.one_of("point", "comma"), help="The decimal mark.")
@click.option(
    "--places", metavar="N", type=click.IntRange(0, 8), default=2, help="The currency's decimal places.  [default: 2]"
)
@click.option(
    "--payouts", type=options.one_of("net", "returned"), help="Whether a payout leaves out the stake or has it."
)
@click.option("--dates", type=options.one_of("dmy", "mdy"), help="Whether 01/02/2024 has the day or the month first.")
@options.numbering_option
@options.out_option
@options.seal_options
def command(
    *,
    files: tuple[str, ...],
    spec: str,
    column: tuple[str, ...],
    map_file: Path | None,
    out: Path | None,
    parties: Parties,
    key: SigningKey | None,
    **how: Any,
) -> None:
    """Audit real play from a log of rounds.

    Each FILE is CSV, TSV, JSON Lines or Parquet, gzipped or not, with a row for each hand. The usual columns are
    round_id, player, dealer, ante, pair_plus, decision and net.

    Exits with 0 for pass, 1 for fail, 2 for a file that cannot be read and 3 for incomplete.
    """
    from tcpverify.auditing.identity import identified
    from tcpverify.auditing.log import audit_log
    from tcpverify.report.folder import LISTING, prepare_folder
    from tcpverify.report.page import compile_meanwhile
    from tcpverify.sources.logs.rounds.log import RoundLog

    game = load_spec(spec)
    reading = LogOptions(columns=_columns(map_file, column), **how)
    log = RoundLog(files, reading)
    if out and os.path.realpath(out / LISTING) in map(os.path.realpath, files):
        raise InputError(f"The results would replace the log {out / LISTING}. Name another folder with --out.")
    folder = prepare_folder(out)
    interrupt = Event()
    compile_meanwhile()
    with options.stopping_politely(interrupt), live_progress() as progress:
        result = audit_log(log, game, folder, progress, interrupt)
    arguments = ["log", *files, "--spec", game.source, *_flags(reading)]
    options.conclude(identified(result, parties, arguments), folder, key)
