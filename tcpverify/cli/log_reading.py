"""The options that say how a round log is to be read."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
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


def reading_flags(reading: LogOptions) -> list[str]:
    """Returns the flags that give these options. A map file is spelt out, so that the command stands without it."""
    usual = vars(LogOptions())
    given = {name: value for name, value in vars(reading).items() if value != usual[name]}
    words = [word for pair in given.pop("columns", ()) for word in ("--column", "=".join(pair))]
    words += [word for name in given.pop("by", ()) for word in ("--by", name)]
    words += [word for test in given.pop("where", ()) for word in ("--where", test)]
    return words + options.flags(**given)


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options, which reach the command as `reading`."""

    @click.option("--column", multiple=True, metavar="ROLE=NAME", help="Which column has a role, as in net=Result.")
    @click.option("--map", "map_file", metavar="FILE", type=options.PATH, help='The same, as lines of role = "NAME".')
    @click.option("--by", multiple=True, metavar="COLUMN", help="Also give the return for each value in this column.")
    @click.option("--amounts", type=options.one_of("minor", "major"), help="Whether 5 is five cents or five dollars.")
    @click.option("--decimal", type=options.one_of("point", "comma"), help="The decimal mark.")
    @click.option(
        "--places",
        metavar="N",
        type=click.IntRange(0, 8),
        default=2,
        show_default=True,
        help="The currency's decimals.",
    )
    @click.option(
        "--payouts", type=options.one_of("net", "returned"), help="Whether a payout leaves out the stake or has it."
    )
    @click.option("--dates", type=options.one_of("dmy", "mdy"), help="Whether 01/02/2024 has the day or month first.")
    @options.numbering_option
    @wraps(command)
    def with_reading(*, column: tuple[str, ...], map_file: Path | None, **others: Any) -> Any:
        how = {field.name: others.pop(field.name) for field in fields(LogOptions) if field.name in others}
        return command(reading=LogOptions(columns=_columns(map_file, column), **how), **others)

    return with_reading
