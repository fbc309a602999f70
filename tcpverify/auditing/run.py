"""Runs an audit of an engine: the sources in scope observe, and then the judge judges."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tcpverify import __version__
from tcpverify.auditing.heading import heading, now
from tcpverify.auditing.identity import engine_digests, identified
from tcpverify.engines.digests import code_digest
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.launch import DEFAULT_TIMEOUT
from tcpverify.engines.messages import OPS, Interrupted, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.cards import CardEvidence
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import TablePlay
from tcpverify.game.spec import SpecFile
from tcpverify.judge.review import Review
from tcpverify.judge.tally import Tally
from tcpverify.judge.verdict import judge
from tcpverify.result.model import AREAS, EngineInfo, Parties, Result
from tcpverify.sources.probing.checkpoint import Checkpoint
from tcpverify.sources.probing.plan import probe
from tcpverify.sources.probing.prober import Prober
from tcpverify.sources.probing.sweep import Sweeper

_PROBED_AREAS = {"hands", "payouts", "rtp"}


@dataclass(frozen=True, kw_only=True)
class Audit:
    spec: SpecFile
    target: Target
    profile: Profile
    only: tuple[str, ...] = ()  # no areas: all of them
    seed: int
    jobs: int
    progress: Progress = lambda stage, done, total: None
    folder: Path | None = None  # where the `full` profile keeps its progress
    parties: Parties = field(default_factory=Parties)
    engine_files: tuple[Path, ...] = ()  # files, or folders taken whole

    @property
    def areas(self) -> tuple[str, ...]:
        return tuple(area for area in AREAS if area in self.only or not self.only)


def run_audit(audit: Audit) -> Result:
    started, target, tally, notes = now(), audit.target, Tally(audit.spec.spec), []
    evidence = Evidence(spec=audit.spec.spec, areas=audit.areas, profile=audit.profile, problems=target.problems)
    info = EngineInfo(kind=target.kind, target="", files=engine_digests(target, audit.engine_files, audit.folder))
    # An engine that was named is greeted even if only the spec is in scope, as the report will name it.
    if audit.areas != ("spec",) or target.kind != "reference":
        try:
            engine = target.start()
        except ProtocolError as error:
            target.report(error)
        else:
            with engine:
                notes = _gather(audit, engine, evidence, tally)
            _describe(engine, evidence, info)
    if lost := target.replies.lost:
        said = f"No reply came to {lost:,} of {target.replies.due:,} requests for play, so their rounds went unseen."
        if target.replies.too_many_lost:
            target.report(f"{said} So many could hide a fault.")
        else:
            notes.append(said)
    if target.interrupt.is_set():
        target.report(Interrupted())
    scope = [area for area in audit.areas if area != "table" or audit.only or "table" in info.ops]
    blank = heading(started, audit.profile.name, scope, audit.spec)
    blank.engine, blank.seed, blank.notes = info, audit.seed, notes
    return identified(judge(Review(evidence), blank), audit.parties, _arguments(audit), target)


def _arguments(audit: Audit) -> list[str]:
    words = ["audit", "--spec", audit.spec.source, "--profile", audit.profile.name, "--seed", str(audit.seed)]
    if audit.only:
        words += ["--only", ",".join(audit.areas)]
    if audit.target.timeout != DEFAULT_TIMEOUT:
        words += ["--timeout", f"{audit.target.timeout:g}"]
    return words + [word for path in audit.engine_files for word in ("--engine-file", str(path))]


def _gather(audit: Audit, engine: Engine, evidence: Evidence, tally: Tally) -> list[str]:
    """Has each source in scope add to the evidence. Returns any notes for whoever ran the audit."""
    evidence.hello, probes = engine.hello, bool(_PROBED_AREAS & set(audit.areas))
    checkpoint = _checkpoint(audit, engine)
    cards: Callable[[], CardEvidence] = partial(_cards, audit, evidence, tally, None if probes else engine)
    with ThreadPoolExecutor(1) as pool:
        if "shuffle" in audit.areas and audit.jobs > 1 and probes:
            cards = pool.submit(cards).result
        try:
            if probes:
                prober = Prober(Supervisor(engine, evidence.stoppages), tally, audit.progress)
                probe(prober, evidence, audit.seed, Sweeper(audit.jobs, checkpoint))
                engine.close()
            if "shuffle" in audit.areas:
                evidence.cards = cards()
        except BaseException:
            audit.target.interrupt.set()  # lets the other thread end
            raise
    if "table" in audit.areas and engine.offers("table"):
        evidence.table = _table(audit, evidence, tally, None if probes or "shuffle" in audit.areas else engine)
    elif "table" in audit.only:
        audit.target.report("The `table` area was asked for, and the engine does not offer it.")
    evidence.observed = tally.observed()
    if evidence.sweeps and checkpoint:
        if evidence.sweeps.complete and not audit.target.interrupt.is_set():
            checkpoint.remove()
        elif any(sweep.deals for sweep in evidence.sweeps.sweeps):
            return ["To go on from the deals already settled, run the audit again with --out set to this folder."]
    return []


def _describe(engine: Engine, evidence: Evidence, info: EngineInfo) -> None:
    hello = engine.hello
    info.name, info.version, info.output = hello.name[:200], str(hello.version)[:200], str(engine.transport.output)
    info.ops = [op for op in (*OPS, "table") if op in hello.ops]
    info.wagers = list(evidence.betting.wagers) if {"settle", "rounds", "table"} & set(hello.ops) else []
    if stakes := [seen.stakes for seen in evidence.settlements.values()]:
        most = int(max(each.max() for each in stakes))
        info.stakes_used = int(min(each.min(where=each > 0, initial=most) for each in stakes)), most


def _checkpoint(audit: Audit, engine: Engine) -> Checkpoint | None:
    if not (audit.folder and audit.profile.every_deal):
        return None
    target = audit.target
    code = code_digest(target.words, audit.folder) if target.kind in ("adapter", "command") else ""
    engine_digest = hashlib.sha256(repr((target.words, target.variant, engine.hello, code)).encode()).hexdigest()
    return Checkpoint(
        audit.folder, {"tcpverify": __version__, "the spec": audit.spec.sha256, "the engine": engine_digest}
    )


def _cards(audit: Audit, evidence: Evidence, tally: Tally, engine: Engine | None) -> CardEvidence:
    """Returns the cards drawn from `engine`, or from a new start if the other areas have used it."""
    from tcpverify.sources.dealing.draw import draw_cards  # SciPy is slow to import

    try:
        with engine or audit.target.start() as own:
            bets = evidence.betting.for_rounds()
            return draw_cards(own, tally, size=audit.profile.decks, bets=bets, seed=audit.seed, progress=audit.progress)
    except ProtocolError as error:
        audit.target.report(error)
        return CardEvidence(problem=str(error))


def _table(audit: Audit, evidence: Evidence, tally: Tally, engine: Engine | None) -> TablePlay:
    """Returns the play at `engine`, or at a new start if the other areas have used it."""
    from tcpverify.sources.table.play import play_table  # and so is Hypothesis

    try:
        with engine or audit.target.start() as own:
            play = play_table(Supervisor(own, evidence.stoppages), evidence, tally, audit.seed, audit.progress)
    except ProtocolError as error:
        audit.target.report(error)
        return TablePlay(cut_short="The engine could not be asked.")
    if "table" in audit.only and play.cut_short:
        audit.target.report(play.cut_short)
    return play
