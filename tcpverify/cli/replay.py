"""tcpverify replay"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tcpverify.auditing.scrub import Scrubber
from tcpverify.cli import options
from tcpverify.cli.engine import EngineCommand
from tcpverify.engines.engine import Target
from tcpverify.game.figures import counted
from tcpverify.report.counterexample import in_lines
from tcpverify.report.text import one_line
from tcpverify.result.reading import read_result

if TYPE_CHECKING:
    from tcpverify.auditing.replay import Replayed

_STATES = {"fixed": "fixed", "fails": "still fails", "unknown": "cannot be replayed"}
_ENDINGS = {
    "fixed": (0, "Every stored case is now answered rightly. This is not an audit: run `tcpverify audit` next."),
    "fails": (1, "The engine still fails."),
    "unknown": (3, "Not everything could be shown fixed. Run `tcpverify audit` to settle it."),
}


@click.command("replay", cls=EngineCommand)
@click.argument("path", metavar="RESULT", type=options.PATH)
def command(*, path: Path, target: Target) -> None:
    """Send an audit's counterexamples again, and say which are fixed.

    RESULT is a result.json or its folder. ENGINE is a Python adapter (adapter.py or package.module:object)
    or a URL. COMMAND is any program that speaks the protocol. One of the two must be named.

    Exits with 0 if every finding is shown fixed, 1 if any still fails, 2 for bad usage and 3 otherwise.
    """
    from tcpverify.auditing.replay import replay

    if target.kind == "reference":
        raise click.UsageError("Name an ENGINE, or give a command after `--`. The one in the result is never run.")
    result = read_result(path)
    with options.stopping_politely(target.interrupt):
        replayed = replay(result, target)
    scrubber = Scrubber.of(target)
    for each in replayed.findings:
        _show(each, scrubber)
    for problem in scrubber.scrub(replayed.problems):
        click.echo(f"Problem: {one_line(problem)}\n")
    code, ending = _ENDINGS[replayed.state]
    states = [each.state for each in replayed.findings]
    if states:
        tally = "; ".join(f"{words}: {states.count(state)}" for state, words in _STATES.items() if state in states)
        click.echo(f"{counted(len(states), 'finding')} ({tally}).\n{ending}")
    else:
        click.echo("The result has no findings, so nothing was replayed.")
    raise SystemExit(code)


def _show(replayed: "Replayed", scrubber: Scrubber) -> None:
    finding, outcomes = replayed
    click.echo(one_line(f"{finding.id} {finding.check}: {_STATES[replayed.state]}"))
    lines = [f"The audit found: {scrubber.scrub(finding.sentence)}"]
    if right := sum(outcome.state == "fixed" for outcome in outcomes):
        lines.append(f"Now right: {right} of {counted(len(outcomes), 'stored case')}.")
    lines += dict.fromkeys(outcome.why for outcome in outcomes if outcome.why)
    for line in lines:
        click.echo(f"  {one_line(line)}")
    for case in (outcome.now for outcome in outcomes if outcome.now):
        click.echo(f"  Wrong now, through `{case.op}`:")
        for line in in_lines(scrubber.scrub(case)):
            click.echo(f"    {one_line(line)}")
    click.echo()
