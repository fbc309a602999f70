"""Clears an earlier result out of a command's folder first of all, so that no ending leaves it looking new."""

import os
from pathlib import Path

import click

from tcpverify.cli.options import tell
from tcpverify.game.errors import InputError
from tcpverify.report.earlier import refuse_to_replace, set_aside, waiting
from tcpverify.report.ownership import contents_of, unsealed_listing
from tcpverify.settings import path_in_settings


def make_way(ctx: click.Context, command: click.Command, args: list[str]) -> None:
    """Reads the arguments leniently, since a mistake among them is one such ending."""
    lenient = click.Context(command, ctx, resilient_parsing=True, ignore_unknown_options=True)
    given = command.make_parser(lenient).parse_args(list(args))[0]
    if any(given.get(option.name or "") is True for option in command.get_params(lenient) if option.is_eager):
        return  # --help
    typed = {name: Path(text) for name in ("config", "out", "supersedes") if isinstance(text := given.get(name), str)}
    out, superseded = (
        typed.get(name) or (path_in_settings(name, typed.get("config")) if command.name == "audit" else None)
        for name in ("out", "supersedes")
    )
    if not out:
        return
    refuse_to_replace(superseded, out)
    _refuse_own_input(out, [given.get("file"), *(files if isinstance(files := given.get("files"), tuple) else ())])
    for sentence in set_aside(out):
        tell(sentence)
    ctx.call_on_close(lambda: list(map(tell, waiting(out))))


def _refuse_own_input(out: Path, inputs: list[object]) -> None:
    paths = {os.path.realpath(each) for each in inputs if isinstance(each, str)}
    for name in filter(None, [*contents_of(out).ours, unsealed_listing(out)] if paths else []):
        if os.path.realpath(out / name) in paths:
            raise InputError(f"The results would replace {out / name}, the file to be read. Name another --out.")
