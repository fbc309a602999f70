"""Runs an audit of an engine."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tcpverify import __version__
from tcpverify.auditing.identity import engine_digests, identified
from tcpverify.auditing.rules import RULE_AREAS, record_no_engine, record_rules
from tcpverify.auditing.verdict import Record
from tcpverify.checks import shuffle_checks, table
from tcpverify.checks.spec import spec_checks
from tcpverify.engines.asker import Asker
from tcpverify.engines.digests import code_digest
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.launch import DEFAULT_TIMEOUT
from tcpverify.engines.messages import OPS, Interrupted, ProtocolError
from tcpverify.evidence.inquiry import Inquiry
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.rounds import DealtRounds
from tcpverify.evidence.rules import Evidence, gather
from tcpverify.evidence.stakes import Betting
from tcpverify.evidence.sweep.checkpoint import Checkpoint
from tcpverify.evidence.sweep.run import Sweeper
from tcpverify.game.figures import money
from tcpverify.game.spec import SpecFile
from tcpverify.result.model import AREAS, CheckResult, EngineInfo, Parties, Result
from tcpverify.result.shuffle import ShuffleEvidence
from tcpverify.table.visit import visit_table

REQUIRED_AREAS = AREAS[:5]
_Shuffled = tuple[list[CheckResult], ShuffleEvidence | None]
_NO_ENGINE = "The engine could not be asked."
_NO_TABLE = "The engine does not offer `table`, so its bet controls, limits and seats were not tested."


@dataclass(frozen=True, kw_only=True)
class Audit:
    spec: SpecFile
    target: Target
    profile: Profile
    only: tuple[str, ...] = ()  # no areas: all of them
    seed: int
    jobs: int
    progress: Progress
    folder: Path | None = None  # where the `full` profile keeps its progress
    parties: Parties = field(default_factory=Parties)
    engine_files: tuple[Path, ...] = ()  # files, or folders taken whole

    @property
    def areas(self) -> list[str]:
        return [area for area in AREAS if area in self.only or not self.only]


def run_audit(audit: Audit) -> Result:
    target, areas = audit.target, audit.areas
    record = Record(problems=target.problems)
    info = EngineInfo(kind=target.kind, target="", files=engine_digests(target, audit.engine_files, audit.folder))
    if "spec" in areas:
        record.checks += spec_checks(audit.spec.spec)
    # An engine that was named is greeted even if only the spec is in scope, as the report will name it.
    if areas != ["spec"] or target.kind != "reference":
        try:
            engine = target.start()
        except ProtocolError as error:
            target.report(error)
            _nothing_tested(audit, record)
        else:
            with engine:
                _examine(audit, engine, record, info)
    if target.interrupt.is_set():
        target.report(Interrupted())
    scope = [area for area in areas if area != "table" or audit.only or "table" in info.ops]
    record.fields |= {"engine": info, "seed": audit.seed, "narrowed": not set(REQUIRED_AREAS) <= set(scope)}
    result = record.finish(profile=audit.profile.name, scope=scope, spec=audit.spec)
    return identified(result, audit.parties, _arguments(audit), target)


def _arguments(audit: Audit) -> list[str]:
    words = ["audit", "--spec", audit.spec.source, "--profile", audit.profile.name, "--seed", str(audit.seed)]
    if audit.only:
        words += ["--only", ",".join(audit.areas)]
    if audit.target.timeout != DEFAULT_TIMEOUT:
        words += ["--timeout", f"{audit.target.timeout:g}"]
    return words + [word for path in audit.engine_files for word in ("--engine-file", str(path))]


def _examine(audit: Audit, engine: Engine, record: Record, info: EngineInfo) -> None:
    spec, hello, areas = audit.spec.spec, engine.hello, audit.areas
    betting = Betting.allowed(spec, hello)
    info.name, info.version = hello.name[:200], str(hello.version)[:200]
    info.ops = [op for op in (*OPS, "table") if op in hello.ops]
    info.wagers = list(betting.wagers) if {"settle", "rounds", "table"} & set(hello.ops) else []
    wants_rules, rounds = bool(set(areas) & set(RULE_AREAS)), DealtRounds()
    evidence = Evidence(spec, audit.profile, betting)
    sweeper = Sweeper(audit.jobs, _checkpoint(audit, engine))
    with ExitStack() as stack:
        shuffle: Callable[[], _Shuffled] = partial(_shuffle, audit, betting, rounds, None if wants_rules else engine)
        if "shuffle" in areas and audit.jobs > 1 and wants_rules:
            shuffle = stack.enter_context(ThreadPoolExecutor(1)).submit(shuffle).result
        stack.push(partial(_stop_on_error, audit.target))
        if wants_rules:
            inquiry = Inquiry(Asker(engine), audit.progress)
            evidence = gather(inquiry, spec, audit.profile, set(areas), audit.seed, sweeper)
            engine.close()
        if "shuffle" in areas:
            checks, record.fields["shuffle"] = shuffle()
            record.checks += checks
    if evidence.sweeps and sweeper.checkpoint:
        if evidence.sweeps.complete and not audit.target.interrupt.is_set():
            sweeper.checkpoint.remove()
        elif any(sweep.deals for sweep in evidence.sweeps.sweeps):
            record.notes.append(
                "To go on from the deals already settled, run the audit again with --out set to this folder."
            )
    rounds.join(evidence)
    record_rules(record, spec, evidence, areas)
    if "table" in areas:
        _table(audit, engine, record)
    _explain_gaps(audit, engine, betting, record)
    info.stakes_used = _stakes_used(evidence)
    info.output = str(engine.transport.output)


def _explain_gaps(audit: Audit, engine: Engine, betting: Betting, record: Record) -> None:
    """Says why something that the engine offers went unused."""
    if not betting.amounts:
        stakes = engine.hello.stakes
        why = f"The engine takes stakes from {money(stakes.min)} to {money(stakes.max)}, all outside the spec's limits."
        record.notes.append(why)
        for check in record.checks:
            if check.status == "not_tested" and any(f"`{op}`" in check.detail for op in engine.hello.ops):
                check.detail = why
    if "payouts" in audit.areas and engine.offers("rounds") and "shuffle" not in audit.areas:
        record.notes.append(
            "The rounds that the engine deals for itself were not settled again: that needs `shuffle` in scope."
        )
    if "payouts" in audit.areas and engine.offers("sweep") and not audit.profile.every_deal:
        record.notes.append("The engine's `sweep` was not used: only the full profile settles every deal.")


def _checkpoint(audit: Audit, engine: Engine) -> Checkpoint | None:
    if not (audit.folder and audit.profile.every_deal):
        return None
    target = audit.target
    code = code_digest(target.words, audit.folder) if target.kind in ("adapter", "command") else ""
    engine_digest = hashlib.sha256(repr((target.words, target.variant, engine.hello, code)).encode()).hexdigest()
    return Checkpoint(
        audit.folder, {"tcpverify": __version__, "the spec": audit.spec.sha256, "the engine": engine_digest}
    )


def _stop_on_error(target: Target, kind: object, error: object, traceback: object) -> None:
    """Lets the other thread end, if this one is leaving early."""
    if error:
        target.interrupt.set()


def _shuffle(audit: Audit, betting: Betting, rounds: DealtRounds, engine: Engine | None) -> _Shuffled:
    from tcpverify.checks.shuffle import audit_shuffle  # SciPy is slow to import

    try:
        with engine or audit.target.start() as own:
            terms = betting.for_rounds()
            return audit_shuffle(
                own,
                size=audit.profile.decks,
                terms=terms,
                seed=audit.seed,
                progress=audit.progress,
                on_rounds=rounds.add,
            )
    except ProtocolError as error:
        audit.target.report(error)
        return [check.result("not_tested", detail=_NO_ENGINE) for check in shuffle_checks.CHECKS], None


def _table(audit: Audit, engine: Engine, record: Record) -> None:
    if not engine.offers("table"):
        record.checks.append(table.ANSWERS.result("not_tested", detail=_NO_TABLE))
        if audit.only:
            audit.target.report("The `table` area was asked for, and the engine does not offer it.")
        return
    try:
        # The other areas have closed their engine, unless there were none.
        with nullcontext(engine) if set(audit.areas) <= {"spec", "table"} else audit.target.start() as own:
            visit = visit_table(own, audit.spec.spec, audit.profile, audit.seed, audit.progress)
    except ProtocolError as error:
        audit.target.report(error)
        record.checks.append(table.ANSWERS.result("not_tested", detail=_NO_ENGINE))
    else:
        record.checks += table.table_checks(visit, record.findings)
        if "table" in audit.only and visit.cut_short:
            audit.target.report(visit.cut_short)
    record.notes.append(table.OUT_OF_SCOPE)


def _nothing_tested(audit: Audit, record: Record) -> None:
    if "table" in audit.only:
        record.checks.append(table.ANSWERS.result("not_tested", detail=_NO_ENGINE))
    record_no_engine(record, audit.spec.spec, audit.profile, audit.areas, _NO_ENGINE)
    if "shuffle" in audit.areas:
        record.checks += [check.result("not_tested", detail=_NO_ENGINE) for check in shuffle_checks.CHECKS]


def _stakes_used(evidence: Evidence) -> tuple[int, int] | None:
    stakes = [stake for cases in evidence.cases.values() for terms in cases.terms for stake in terms.bets.values()]
    return (min(stakes), max(stakes)) if stakes else None
