"""tcpverify smoke"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from tcpverify.auditing.scrub import Scrubber
from tcpverify.cli import options
from tcpverify.cli.engine import EngineCommand
from tcpverify.engines.engine import Target
from tcpverify.game.loader import load_spec
from tcpverify.report.text import one_line

if TYPE_CHECKING:
    from tcpverify.smoke.run import Step

_ENDINGS = {
    None: (0, "Nothing wrong in these few cases. This is not an audit: run `tcpverify audit` next."),
    "game": (1, "The game looks wrong: no usual slip of an adapter explains its answers."),
    "adapter": (3, "The adapter looks wrong. Mend it and run this again; until then the game cannot be judged."),
}


@click.command("smoke", cls=EngineCommand)
@options.spec_option
def command(*, spec: str, target: Target) -> None:
    """Try an adapter on a few cases, and name the likely slip.

    ENGINE is a Python adapter (adapter.py or package.module:object) or a URL. COMMAND is any program
    that speaks the protocol.

    Exits with 0 if all is well, 1 if the game looks wrong, 2 for bad usage and 3 if the adapter looks wrong.
    """
    from tcpverify.smoke.run import blamed, smoke

    if target.kind == "reference":
        raise click.UsageError("Name an ENGINE, or give a command after `--`.")
    steps = []
    for step in smoke(target, load_spec(spec).spec):
        _show(step, Scrubber.of(target).scrub)
        steps.append(step)
    code, ending = _ENDINGS[blamed(steps)]
    click.echo(f"\n{ending}")
    raise SystemExit(code)


def _show(step: "Step", scrub: Callable[[str], str]) -> None:
    state = f"not tested ({step.untested})" if step.untested else "WRONG" if step.slips else "ok"
    lines = [(">", step.sent), ("<", scrub(step.received))]
    for slip in step.slips:
        lines += [(f"{slip.blame.capitalize()}:", scrub(slip.what)), ("Fix:", slip.fix)]
    click.echo(f"{step.op}: {state}")
    for mark, text in lines:
        if text:
            click.echo(f"  {mark} {one_line(text)}")
