"""Options that several commands share."""

import os
from functools import partial
from pathlib import Path

import click

from tcpverify.cli.signals import stopping_politely as stopping_politely
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.loader import DEFAULT_SPEC
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.report.text import visible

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
pdf_option = click.option("--pdf", is_flag=True, help="Also write report.pdf. It needs Chromium, Chrome or Edge.")
# Each command gives these its own help.
profile_option = partial(click.option, "--profile", type=one_of(*PROFILES), show_default=True)
jobs_option = partial(click.option, "--jobs", metavar="N", type=click.IntRange(1), default=os.cpu_count() or 1)


def flags(**values: object) -> list[str]:
    """Returns the options as they would be typed, without those that are None."""
    return [word for name, value in values.items() if value is not None for word in (f"--{name}", str(value))]


def tell(sentence: str) -> None:
    click.echo(visible(sentence), err=True)
