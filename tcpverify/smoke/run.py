"""Takes an engine through each op that it offers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import OPS, EngineFault, ProtocolError, excerpt
from tcpverify.game.spec import Spec
from tcpverify.smoke.probes import FatalSlip, Probes
from tcpverify.smoke.slips import Blame, Slip, slips_among
from tcpverify.smoke.transport import Unflushed, WatchedTransport

_SHOWN = 200  # characters of a message
_OPS = (*OPS, "table")
_BETTING_OPS = ("settle", "sweep", "rounds", "table")
_MEND_FIRST = "`{}` must be mended first"
_NO_FLUSH = Slip(
    "adapter",
    "No flush: the reply comes only once the adapter's input has ended.",
    "Read one line at a time, and flush standard output after each reply.",
)


@dataclass
class Step:
    """One op: its first exchange, and what was wrong with any of them."""

    op: str
    sent: str = ""
    received: str = ""
    slips: list[Slip] = field(default_factory=list)
    untested: str = ""  # why, if it was not asked


def blamed(steps: list[Step]) -> Blame | None:
    """Returns what looks wrong. The adapter comes first: through a broken one, nothing can be said of the game."""
    blames = {slip.blame for step in steps for slip in step.slips}
    return "adapter" if "adapter" in blames else "game" if blames else None


def smoke(target: Target, spec: Spec) -> Iterator[Step]:
    """Yields a step for hello, one for each op, and one for each extra that the engine or the spec calls for."""
    step = Step("hello")

    def record(sent: bytes, received: bytes) -> None:
        if not step.received:  # the first try may have got no reply
            step.sent, step.received = excerpt(sent, _SHOWN), excerpt(received, _SHOWN)

    try:
        engine = replace(target, connect=lambda _: WatchedTransport(target, record)).start()
    except ProtocolError as error:
        step.slips.append(_slip(error))
        yield step
        return
    with engine:
        probes = Probes(engine, spec)
        step.slips += _greeting_slips(engine, probes)
        yield step
        stopped, steps, answers = "", {}, {}
        for op in _OPS:
            step = steps[op] = Step(op, untested=stopped or _why_untested(op, engine, probes))
            stopped = _take(step, probes) or stopped
            if probes.answers:
                answers[op], probes.answers = probes.answers, None
        for op, slips in slips_among(answers, spec).items():
            steps[op].slips += slips
        for extra, op in _extras(engine, spec, probes):
            if not steps[op].untested:
                step = steps[extra] = Step(extra, untested=stopped or _MEND_FIRST.format(op) * bool(steps[op].slips))
                stopped = _take(step, probes) or stopped
    yield from steps.values()


def _take(step: Step, probes: Probes) -> str:
    """Returns why nothing more can be asked, if that is so."""
    try:
        step.slips += [] if step.untested else getattr(probes, step.op)()
    except FatalSlip as found:
        step.slips += found.args
    except (ProtocolError, EngineFault) as error:
        step.slips.append(_slip(error))
        return _MEND_FIRST.format(step.op)
    return ""


def _extras(engine: Engine, spec: Spec, probes: Probes) -> Iterator[tuple[str, str]]:
    """Yields each with the op that it goes through. The meter is last, as setting it may move the table's."""
    if engine.hello.table and "stack" in engine.hello.table.actions:
        yield "stack", "table"
    if engine.hello.decides and spec.table.strategy and "ante" in probes.betting.wagers:
        yield "decides", "rounds"
    if probes.jackpots:
        yield "meter", "settle"


def _why_untested(op: str, engine: Engine, probes: Probes) -> str:
    if not engine.offers(op):
        return "not offered"
    return "no bet can be placed" if op in _BETTING_OPS and not probes.betting.wagers else ""


def _greeting_slips(engine: Engine, probes: Probes) -> list[Slip]:
    if not any(map(engine.offers, _OPS)):
        return [Slip("adapter", "It offers no op.", f"List in `ops` those that it serves, from {', '.join(_OPS)}.")]
    if any(map(engine.offers, _BETTING_OPS)) and not probes.betting.wagers:
        return [Slip("adapter", "No bet suits both the spec and the engine.", "Check its `wagers` and `stakes`.")]
    return []


def _slip(error: ProtocolError | EngineFault) -> Slip:
    if isinstance(error, Unflushed):
        return _NO_FLUSH
    if isinstance(error, EngineFault):
        return Slip("game", str(error), "It must answer every legal case. If it is only slow, raise --timeout.")
    return Slip("adapter", str(error))
