"""What the audit of one engine comes to, and the table for many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.findings.audit import audit
from benchmarks.findings.cases import Transcript
from benchmarks.findings.checker import Failure, check
from benchmarks.findings.generator import Engine, draw_engine
from benchmarks.findings.true_cause import describes_it, names_it, observable
from tcpverify.result.model import Result


class Score(NamedTuple):
    engine: str
    observable: bool
    single: bool
    verdict: str
    sentences: list[str]
    failures: list[Failure]
    named: bool
    described: bool
    misreads: bool = False  # its findings are true only if an open rule is read otherwise than the engine reads it

    def complaints(self) -> Iterator[str]:
        for each in self.failures:
            yield f"{'UNREAD' if each.unread else 'FALSE'} {each.part}: {each.words}\n    why: {each.why}"
        if self.misreads:
            yield "POOR: it holds the engine to the other reading of a rule that the spec leaves open"
        if self.observable and self.verdict != "fail":
            yield f"MISSED: the verdict is {self.verdict}"
        elif self.observable and self.single and not (len(self.sentences) == 1 and (self.named or self.described)):
            cause = "" if self.named or self.described else ", no true cause"
            yield "\n    ".join([f"POOR: {len(self.sentences)} finding(s){cause}", *self.sentences])


def measure(seed: int, number: int, unseen: bool = False) -> Score:
    engine = draw_engine(seed, number, unseen)
    return score(engine, *audit(engine))


def score(engine: Engine, result: Result, transcript: Transcript) -> Score:
    checker, single = check(engine, transcript, result.findings, result.played), len(engine.departures) == 1
    subject, said = checker.subject, {finding.id: finding.sentence for finding in result.findings}
    named = single and any(names_it(subject, claims) for claims in checker.named.values())
    described = single and any(describes_it(subject, seen, said[id]) for id, seen in checker.described.items())
    shows = bool(checker.named or checker.described) or observable(engine)
    return Score(
        str(engine),
        shows,
        single,
        result.verdict,
        [*said.values()],
        checker.failures,
        named,
        described and not named,
        subject.reading != engine.house,
    )


def table(scores: Sequence[Score]) -> str:
    failures = [failure for each in scores for failure in each.failures]
    false = Counter(failure.part for failure in failures if not failure.unread)
    singles = [each for each in scores if each.single and each.observable]

    def share(count: int) -> str:
        return f"{count} ({count / len(singles):.0%})" if singles else "0"

    rows = {
        "Engines": len(scores),
        "Findings": sum(len(each.sentences) for each in scores),
        "False claims": false.total(),
        **{f"of which in the {part}": count for part, count in sorted(false.items())},
        "Unread claims": len(failures) - false.total(),
        "Engines with no observable fault": sum(not each.observable for each in scores),
        "Engines that passed with an observable fault": sum(e.observable and e.verdict == "pass" for e in scores),
        "Observable single faults": len(singles),
        "with one finding": share(sum(len(each.sentences) == 1 for each in singles)),
        "with the true cause": share(sum(each.named or each.described for each in singles)),
        "as a named rule": share(sum(each.named for each in singles)),
        "as an exact description": share(sum(each.described for each in singles)),
    }
    return "\n".join(["| Measure | Count |", "|---|---|", *(f"| {name} | {count} |" for name, count in rows.items())])
