"""Runs an audit of an engine: the sources in scope observe, and then the judge judges."""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tcpverify import __version__
from tcpverify.auditing.heading import heading, now
from tcpverify.auditing.identity import engine_digests, identified
from tcpverify.engines.digests import code_digest
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.launch import DEFAULT_TIMEOUT
from tcpverify.engines.messages import OPS, Interrupted, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.record import Evidence
from tcpverify.game.figures import money
from tcpverify.game.spec import SpecFile
from tcpverify.judge.review import Review
from tcpverify.judge.tally import Tally
from tcpverify.judge.undeclared import set_aside_the_undeclared
from tcpverify.judge.verdict import judge
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import AREAS, EngineInfo, Parties, Result
from tcpverify.sources.probing.checkpoint import Checkpoint
from tcpverify.sources.probing.plan import probe
from tcpverify.sources.probing.prober import Prober
from tcpverify.sources.probing.sweep import Sweeper

if TYPE_CHECKING:
    from tcpverify.auditing.dealing import Dealing

_PROBED_AREAS = {"hands", "payouts", "rtp"}
_NO_TABLE = "The `table` area was asked for, and the engine does not offer it."


@dataclass(frozen=True, kw_only=True)
class Audit:
    spec: SpecFile
    target: Target
    profile: Profile
    only: tuple[str, ...] = ()  # no areas: all of them
    rounds: int | None = None  # at the table or of a black box, in place of the profile's
    black_box: bool = False
    seed: int
    jobs: int
    progress: Progress = lambda stage, done, total: None
    announce: Callable[[str], None] = lambda sentence: None  # what must be known before play begins
    folder: Path | None = None  # where the `full` profile keeps its progress
    parties: Parties = field(default_factory=Parties)
    engine_files: tuple[Path, ...] = ()  # files, or folders taken whole
    jurisdictions: Sequence[Jurisdiction] = ()

    @property
    def areas(self) -> tuple[str, ...]:
        return tuple(area for area in AREAS if area in self.only or not self.only)


def run_audit(audit: Audit) -> Result:
    started, target, notes = now(), audit.target, []
    profile = audit.profile.with_rounds(audit.rounds)
    evidence = Evidence(
        spec=audit.spec.spec,
        areas=audit.areas,
        jurisdictions=audit.jurisdictions,
        profile=profile,
        black_box=audit.black_box or target.kind == "api",
        restartable=target.restartable,
        problems=target.problems,
    )
    tally = Tally(evidence.spec, counts_situations=evidence.black_box)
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
    if lost := target.replies.lost + target.replies.shed:
        due = target.replies.due + target.replies.due_under_load
        said = f"No reply came to {lost:,} of {due:,} requests for play, so their rounds went unseen."
        if target.replies.too_many_lost:
            target.report(f"{said} So many could hide a fault.")
        else:
            notes.append(said)
    if target.interrupt.is_set():
        target.report(Interrupted())
    scope = [area for area in audit.areas if area != "table" or audit.only or "table" in info.ops]
    blank = heading(started, audit.profile.name, scope, audit.spec)
    blank.engine, blank.seed, blank.notes = info, audit.seed, notes
    blank.jurisdictions = list(audit.jurisdictions)
    return identified(judge(Review(evidence), blank), audit.parties, _arguments(audit), target)


def _arguments(audit: Audit) -> list[str]:
    words = ["audit", "--spec", audit.spec.source, "--profile", audit.profile.name, "--seed", str(audit.seed)]
    if audit.only:
        words += ["--only", ",".join(audit.areas)]
    if audit.black_box and audit.target.kind != "api":
        words += ["--black-box"]
    if audit.rounds:
        words += ["--rounds", str(audit.rounds)]
    if audit.target.timeout != DEFAULT_TIMEOUT:
        words += ["--timeout", f"{audit.target.timeout:g}"]
    words += [word for each in audit.jurisdictions for word in ("--jurisdiction", each.source)]
    return words + [word for path in audit.engine_files for word in ("--engine-file", str(path))]


def _gather(audit: Audit, engine: Engine, evidence: Evidence, tally: Tally) -> list[str]:
    """Has each source in scope add to the evidence. Returns any notes for whoever ran the audit."""
    evidence.hello, probes = engine.hello, bool(_PROBED_AREAS & set(audit.areas))
    checkpoint = _checkpoint(audit, engine)
    draws, plays = "shuffle" in audit.areas, "table" in audit.areas and engine.offers("table")
    if evidence.black_box:
        draws, probes = draws or probes, False
        plays = engine.offers("table") and (plays or evidence.watches_rules or (draws and evidence.only_a_table))
        if draws and not (engine.offers("rounds") or engine.offers("table")):
            audit.target.report(
                "A black box is judged by its play, and the engine offers neither `rounds` nor `table`."
            )
    if plays and audit.target.kind == "api":
        _announce_stakes(audit, evidence)
    dealing = cache(partial(_dealing, audit, evidence, tally))  # made late, so that its imports overlap the probing
    # A server cannot forget what `rounds` lost to it, so its table is played first.
    table_first = plays and not audit.target.restartable
    with ThreadPoolExecutor(1) as pool:
        beside = draws and probes and audit.jobs > 1 and not table_first
        drawing = pool.submit(lambda: dealing().draw()) if beside else None
        try:
            if probes:
                prober = Prober(Supervisor(engine, evidence.stoppages), tally, audit.progress)
                probe(prober, evidence, audit.seed, Sweeper(audit.jobs, checkpoint))
            engine.close()
            if table_first:
                dealing().play()
            if drawing:
                drawing.result()
            elif draws:
                dealing().draw()
            if "payouts" in audit.areas and evidence.spec.table.strategy:
                dealing().watch_strategy()
            if plays and not table_first:
                dealing().play()
        except BaseException:
            audit.target.interrupt.set()  # lets the other thread end
            raise
    if draws or plays:
        dealing().decide()
    if "table" in audit.only and (why := evidence.table.cut_short if evidence.table else _NO_TABLE):
        audit.target.report(why)
    evidence.observed, evidence.lacking_a_dealer = tally.observed(), tally.lacking_a_dealer
    set_aside_the_undeclared(evidence)
    evidence.sighted = tally.sightings.summary(evidence.betting) if tally.sightings else None
    if evidence.sweeps and checkpoint:
        if evidence.sweeps.complete and not audit.target.interrupt.is_set():
            checkpoint.remove()
        elif any(sweep.deals for sweep in evidence.sweeps.sweeps):
            return ["To go on from the deals already settled, run the audit again with --out set to this folder."]
    return []


def _announce_stakes(audit: Audit, evidence: Evidence) -> None:
    """Says the most that will be staked on a server, and makes that the limit."""
    from tcpverify.sources.table.play import most_staked  # Hypothesis is slow to import

    allowance, most = audit.target.allowance, most_staked(evidence.profile, evidence.betting)
    allowance.most = most if allowance.most is None else min(allowance.most, most)
    audit.announce(
        f"This audit places bets on the server, and may stake up to {money(allowance.most)} in all. "
        "Use a test wallet. `total_stake`, under [limits] in the file, sets a lower limit."
    )


def _describe(engine: Engine, evidence: Evidence, info: EngineInfo) -> None:
    hello = engine.hello
    info.name, info.version, info.output = hello.name[:200], str(hello.version)[:200], str(engine.transport.output)
    info.ops = [op for op in (*OPS, "table") if op in hello.ops]
    info.wagers = list(evidence.betting.wagers) if {"settle", "rounds", "table"} & set(hello.ops) else []
    if stakes := [seen.stakes for seen in evidence.settlements.values()]:
        most = int(max(each.max() for each in stakes))
        info.stake_step = hello.stakes.step
        info.stakes_used = int(min(each.min(where=each > 0, initial=most) for each in stakes)), most


def _checkpoint(audit: Audit, engine: Engine) -> Checkpoint | None:
    if not (audit.folder and audit.profile.every_deal):
        return None
    target = audit.target
    code = code_digest(target.words, audit.folder, target.folder) if target.kind in ("adapter", "command") else ""
    engine_digest = hashlib.sha256(repr((target.words, target.variant, engine.hello, code)).encode()).hexdigest()
    return Checkpoint(
        audit.folder, {"tcpverify": __version__, "the spec": audit.spec.sha256, "the engine": engine_digest}
    )


def _dealing(audit: Audit, evidence: Evidence, tally: Tally) -> "Dealing":
    from tcpverify.auditing.dealing import Dealing  # SciPy is slow to import

    return Dealing(audit.target, evidence, tally, audit.seed, audit.progress)
