"""Options and endings that several commands share."""

import os
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from threading import Event
from typing import Any, NoReturn

import click

from tcpverify.cli.signals import stopping_politely as stopping_politely
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.loader import DEFAULT_SPEC
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.report.seal import SigningKey, load_signing_key
from tcpverify.report.text import visible
from tcpverify.result.model import EXIT_CODES, Parties, Result

PATH = click.Path(path_type=Path)


def one_of(*choices: str) -> "click.Choice[str]":
    return click.Choice(choices, case_sensitive=False)


spec_option = click.option(
    "--spec", metavar="NAME|FILE", default=DEFAULT_SPEC, show_default=True, help="A built-in game or a spec file."
)
out_option = click.option(
    "--out", metavar="DIR", type=PATH, help="Where the results go.  [default: a new folder under reports/]"
)
numbering_option = click.option(
    "--numbering",
    type=one_of(*NUMBERINGS),
    help="Where cards are numbers, their order: 2c 2d 2h ..., 2c 3c 4c ... or Ac 2c 3c ...",
)
# Each command gives these its own help.
profile_option = partial(click.option, "--profile", type=one_of(*PROFILES), show_default=True)
jobs_option = partial(click.option, "--jobs", metavar="N", type=click.IntRange(1), default=os.cpu_count() or 1)


def seal_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the parties' options and --sign, which reach the command as `parties` and a loaded `key`."""

    @click.option("--tester", metavar="NAME", default="", help="Who ran the test, for the report.")
    @click.option("--customer", metavar="NAME", default="", help="Whom the report is for.")
    @click.option("--authoriser", metavar="NAME", default="", help="Who approves the report.")
    @click.option(
        "--sign", metavar="KEY", type=PATH, help="Sign the results with this private key, from `tcpverify keygen`."
    )
    @wraps(command)
    def with_seal(*, tester: str, customer: str, authoriser: str, sign: Path | None, **others: Any) -> Any:
        parties = Parties(tester=tester, customer=customer, authoriser=authoriser)
        return command(parties=parties, key=load_signing_key(sign) if sign else None, **others)

    return with_seal


def flags(**values: object) -> list[str]:
    """Returns the options as they would be typed, without those that are None."""
    return [word for name, value in values.items() if value is not None for word in (f"--{name}", str(value))]


def conclude(result: Result, folder: Path, key: SigningKey | None) -> NoReturn:
    """Writes the folder, prints the summary and exits with the verdict's code."""
    with stopping_politely(Event()):  # there is nothing left to ask, so a signal need not cost the result
        from tcpverify.report.folder import write_folder
        from tcpverify.report.terminal import print_summary

        write_folder(result, folder, key, tell)
        print_summary(result, folder)
    raise SystemExit(EXIT_CODES[result.verdict])


def tell(sentence: str) -> None:
    click.echo(visible(sentence), err=True)
