"""tcpverify smoke"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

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
_API_ENDINGS = _ENDINGS | {
    "game": (1, "The game looks wrong: no usual mistake in a description explains its answers."),
    "adapter": (3, "The description does not fit the server. Mend it and run this again; the game was not judged."),
}


@click.command("smoke", cls=EngineCommand)
@options.spec_option
def command(*, spec: str, target: Target) -> None:
    """Try an adapter on a few cases, and name the likely slip.

    ENGINE is a Python adapter (adapter.py or package.module:object) or a URL. COMMAND is any program
    that speaks the protocol. With --api, it plays some rounds of least stakes on the server, and shows the first.

    Exits with 0 if all is well, 1 if the game looks wrong, 2 for bad usage and 3 if the adapter or
    the description looks wrong.
    """
    from tcpverify.smoke.run import blamed, smoke

    if target.kind == "reference":
        raise click.UsageError("Name an ENGINE, or give a command after `--`.")
    if target.kind == "api":
        _try_description(target, spec)
    steps = []
    for step in smoke(target, load_spec(spec).spec):
        _show(step, Scrubber.of(target).scrub)
        steps.append(step)
    code, ending = _ENDINGS[blamed(steps)]
    click.echo(f"\n{ending}")
    raise SystemExit(code)


def _try_description(target: Target, spec: str) -> NoReturn:
    from tcpverify.smoke.api import look_at

    with options.stopping_politely(target.interrupt):
        look = look_at(target, load_spec(spec).spec)
    scrub = Scrubber.of(target).scrub
    for name, exchange in look.exchanges.items():
        click.echo(f"{one_line(name)}\n  > {one_line(scrub(exchange.sent))}\n  < {one_line(scrub(exchange.received))}")
    for line in (*look.notes, *(f"{slip.what} {slip.fix}" for slip in look.slips)):
        click.echo(f"\n{one_line(scrub(line.strip()))}")
    code, ending = _API_ENDINGS[look.slips[0].blame if look.slips else None]
    if not target.interrupt.is_set():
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
