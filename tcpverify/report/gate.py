"""Why the gate is open or shut, where findings were accepted."""

from collections.abc import Iterator

from tcpverify.game.figures import listed_briefly
from tcpverify.result.keys import names_a_rule
from tcpverify.result.model import Result, exit_code, unaccepted_checks

_MOST_NAMED = 6


def gate_lines(result: Result) -> Iterator[str]:
    """Nothing without --accept. The lines may hold a user's text."""
    if not result.acceptances:
        return
    yield from result.acceptances.stale
    for finding in (each for each in result.findings if each.accepted and not names_a_rule(each.key)):
        yield f"The key of {finding.id} names no single fault, so it may also cover a later one in the same answers."
    if not exit_code(result):
        if result.findings:
            yield "Open: every finding is accepted and in date. The verdict is still a fail."
    elif others := [finding.id for finding in result.findings if not finding.accepted]:
        yield f"Shut: {listed_briefly(others, _MOST_NAMED)} {'are' if others[1:] else 'is'} not accepted."
    elif result.acceptances.stale:
        yield f"Shut until {result.acceptances.name} is brought up to date."
    elif result.findings:
        lack = listed_briefly([check.id for check in unaccepted_checks(result)], _MOST_NAMED) or "the audit"
        yield f"Shut: every finding is accepted, but {lack} did not reach a pass."
