"""The options that say how a round log is to be read."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from tcpverify.cli import options
from tcpverify.game import document
from tcpverify.game.errors import InputError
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


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, which reach the command as `reading`."""
    many, one_of = partial(click.option, multiple=True), options.one_of

    @many("--column", metavar="ROLE=NAME", help="Which column has a role, as in net=Result.")
    @click.option("--map", "map_file", metavar="FILE", type=options.PATH, help='The same, as lines of role = "NAME".')
    @many("--by", metavar="COLUMN", help="Also give the return for each value in this column.")
    @many("--where", metavar="COLUMN=VALUE", help="Take only these rows; with !=, leave them out.")
    @many("--void", metavar="COLUMN=VALUE", help="These rows are of rounds that were called off.")
    @many("--negate", metavar="COLUMN", help="Turn the sign of this column's amounts; or, as COLUMN=VALUE, some rows'.")
    @many("--id-within", metavar="COLUMN", help="Round ids are unique only within each value of this column.")
    @click.option("--amounts", type=one_of("minor", "major"), help="Whether 5 is five cents or five dollars.")
    @click.option("--decimal", type=one_of("point", "comma"), help="The decimal mark.")
    @click.option(
        "--places", metavar="N", type=click.IntRange(0, 8), help="Decimal places.  [default: the currency's, or 2]"
    )
    @click.option("--payouts", type=one_of("net", "returned"), help="Whether a payout leaves out the stake or has it.")
    @click.option("--dates", type=one_of("dmy", "mdy"), help="Whether 01/02/2024 has the day or the month first.")
    @click.option("--as-read", is_flag=True, help="Judge the log even if another reading would explain its faults.")
    @options.numbering_option
    @wraps(command)
    def with_reading(*, column: tuple[str, ...], map_file: Path | None, **others: Any) -> Any:
        how = {field.name: others.pop(field.name) for field in fields(LogOptions) if field.name in others}
        return command(reading=LogOptions(columns=_columns(map_file, column), **how), **others)

    return with_reading
