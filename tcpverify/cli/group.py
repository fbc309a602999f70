"""Finds each command, and turns whatever stops one into a message and an exit code."""

import sys
from importlib import import_module
from typing import Any

import click

from tcpverify import __version__
from tcpverify.cli import signals, streams
from tcpverify.game.errors import InputError
from tcpverify.report.files import lack_of_room
from tcpverify.report.text import visible

COMMANDS = (
    "audit",
    "init",
    "smoke",
    "rtp",
    "infer",
    "shuffle",
    "log",
    "explain",
    "simulate",
    "replay",
    "report",
    "compare",
    "keygen",
    "verify",
    "selftest",
)
_WRITE_A_FOLDER = ("audit", "shuffle", "log")
_PRINT_THEIR_PRODUCT = ("rtp", "infer", "explain", "simulate", "compare", "selftest")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            if name in _WRITE_A_FOLDER:
                from tcpverify.cli.making_way import make_way

                make_way(ctx, command, rest)
            if name in _PRINT_THEIR_PRODUCT:
                streams.insist_on_output(needs_reader=name == "simulate")
            signals.release()
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                signals.hold_again()  # from here up, click would answer one with exit code 1
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (Exception, KeyboardInterrupt) as error:
            # Left to Python or click, any of these would exit with 1, which says that the game failed.
            ctx.exit(explain(error))


def explain(error: BaseException) -> int:
    """Says why a command stopped, and returns its exit code."""
    # A library that is interrupted as it loads may raise anything.
    if isinstance(error, KeyboardInterrupt | click.Abort) or signals.cut_short():
        click.echo("Interrupted.", err=True)
        return 3
    if isinstance(error, streams.ReaderGone):
        click.echo("Stopped, because standard output was closed.", err=True)
        return 3
    if why := str(error) if isinstance(error, InputError) else lack_of_room(error):
        click.echo(f"Error: {visible(why)}", err=True)
        return 2
    sys.excepthook(type(error), error, error.__traceback__)
    click.echo("Error: a fault in tcpverify itself, shown above. Nothing is known of the game.", err=True)
    return 3


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tcpverify")
def tcpverify() -> None:
    """Test a Three Card Poker game: its rules, its return and its shuffle."""
