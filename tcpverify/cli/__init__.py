"""The command line: one thin module a command, each imported only when it is run."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import click

from tcpverify import __version__
from tcpverify.game.errors import InputError
from tcpverify.report.text import visible

COMMANDS = (
    "audit",
    "init",
    "smoke",
    "rtp",
    "infer",
    "shuffle",
    "log",
    "simulate",
    "replay",
    "report",
    "keygen",
    "verify",
    "selftest",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {visible(str(error))}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(3)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            # Left to Python this would exit with 1, which says that the game failed.
            sys.excepthook(type(error), error, error.__traceback__)
            click.echo("Error: a fault in tcpverify itself, shown above. Nothing is known of the game.", err=True)
            ctx.exit(3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tcpverify")
def tcpverify() -> None:
    """Test a Three Card Poker game: its rules, its return and its shuffle."""


def main() -> None:
    # Nothing here gains from threads in BLAS, and starting them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and answers make many objects and few cycles, so the collector's default pace is wasted.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        tcpverify(prog_name="tcpverify")
    finally:
        gc.freeze()  # spares the last collection, of objects that are all about to go
