"""Sorts every wrong or missing answer under one cause.

The diagnosis decides only which check fails and in what words. Whether anything fails is decided
by the oracle: a wrong answer that fits no theory still has a cause, which says so.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tcpverify.diagnosis.fit import fit, misread_rows
from tcpverify.diagnosis.residue import EVERY_COLUMN, GROUPS, in_common, residues
from tcpverify.diagnosis.theory import Suspect, game_with
from tcpverify.evidence.answers import THREW, UNPAYABLE
from tcpverify.evidence.cases import Cases, Run
from tcpverify.evidence.rules import Evidence
from tcpverify.oracle.hands import KIND_COUNT, Array
from tcpverify.result.model import Counterexample

_SHOWDOWN_GROUPS = ("ordering", "ace low", "equal hands", "qualifying", "classify")
_MOST_MISREAD = 0.5  # of all kinds of hand; more would claim any other fault as well


@dataclass
class Cause:
    check: str
    sentences: list[str]
    suspects: list[Suspect] = field(default_factory=list)  # none if no rule explains it
    rows: dict[str, Array] = field(default_factory=dict)  # by op
    unexplained: dict[str, Array] = field(default_factory=dict)  # by op: a bit a line, for every case
    counterexamples: list[Counterexample] = field(default_factory=list)
    id: str = ""

    @property
    def sentence(self) -> str:
        return " ".join(dict.fromkeys(self.sentences))

    def add(self, cases: Cases, rows: Array, columns: Array | int = 0) -> None:
        self.rows[cases.op] = np.union1d(self.rows.get(cases.op, rows), rows)
        if np.any(columns):
            bits = self.unexplained.setdefault(cases.op, np.zeros(len(cases), np.uint8))
            bits[rows] |= np.asarray(columns, np.uint8)


@dataclass
class Diagnosis:
    causes: list[Cause]
    wrong: dict[str, Array]  # by op: what Cases.wrong gives under the rules
    theory: list[Suspect]  # what the engine's settlements follow, beside the spec


def area_of(op: str) -> str:
    return "hands" if op in ("classify", "compare") else "payouts"


def diagnose(evidence: Evidence) -> Diagnosis:
    causes: dict[str, Cause] = {}
    # Settlements first: they are where the money is, so they name a cause that several ops share.
    tables = sorted(evidence.cases.values(), key=lambda cases: not cases.settles)
    wrong = {cases.op: cases.wrong(evidence.game) for cases in tables}
    # Once an op's answers waver, patterns among them mean nothing.
    steady = [c for c in tables if wrong[c.op].any() and not len(evidence.changed.get(c.op, [()])[0])]
    theories = {c.op: fit(evidence.spec, c, wrong[c.op]) if c in steady else [] for c in tables}
    left = {c.op: _explain(evidence, c, wrong[c.op], theories[c.op], causes) for c in tables}
    for cases in tables:
        _the_rest(evidence, cases, left[cases.op], theories[cases.op], causes)
        _unanswered(cases, causes)
    _join_misreadings(evidence, causes)
    for op, message in evidence.mishaps:
        sentence = f"The engine stopped during `{op}`, and no one case could be shown to cause it. {message}"
        causes.setdefault(f"stops {area_of(op)}", Cause(f"{area_of(op)}.answers", [sentence]))
    for cause in causes.values():
        if list(cause.rows) == ["rounds"] and len(evidence.cases["settle"]):
            cause.sentences.append("This shows only in rounds that the engine deals for itself.")
        elif list(cause.rows) == ["settle"] and cause.check.partition(".")[2] not in ("answers", "repeatable"):
            found = evidence.cases["settle"][cause.rows["settle"]]
            if np.isin(found.run, (Run.SWEEP, Run.SPOT, Run.REPEAT)).all():
                cause.check = "payouts.every-fold" if found.deals.folded.all() else "payouts.every-deal"
        cause.counterexamples += _examples(evidence, cause, list(causes.values()))
    return Diagnosis(list(causes.values()), wrong, theories["settle"])


def _explain(
    evidence: Evidence, cases: Cases, wrong: Array, theory: Sequence[Suspect], causes: dict[str, Cause]
) -> Array:
    """Files what the theory accounts for; gives what it does not."""
    if not theory:
        return wrong
    rows = np.flatnonzero(wrong)
    among = cases[rows]
    left = wrong[rows] & among.wrong(game_with(evidence.spec, theory))
    for name in dict.fromkeys(suspect.cause for suspect in theory):
        own = [suspect for suspect in theory if suspect.cause == name]
        without = among.wrong(game_with(evidence.spec, [suspect for suspect in theory if suspect not in own]))
        cause = causes.setdefault(name, Cause(own[0].check, [suspect.sentence for suspect in own], own))
        cause.add(cases, rows[wrong[rows] & without & ~left > 0])
    everywhere = np.zeros_like(wrong)
    everywhere[rows] = left
    return everywhere


def _the_rest(
    evidence: Evidence, cases: Cases, left: Array, theory: Sequence[Suspect], causes: dict[str, Cause]
) -> None:
    first, again = evidence.changed.get(cases.op, (left[:0], left[:0]))
    if len(first):
        sentence = "The same case gets different answers at different times."
        if (cases.run[first] == Run.SWEEP).all():
            sentence = "`sweep` and `settle` disagree on the same deal. Check the order of the dealer hands in `sweep`."
        cause = causes.setdefault("wavers", Cause(f"{area_of(cases.op)}.repeatable", [sentence]))
        cause.add(cases, np.union1d(np.flatnonzero(left), again), EVERY_COLUMN)
        times = ((first[0], "As first asked."), (again[0], "The same case, asked again."))
        pair = [cases.counterexample(row, evidence.game, note) for row, note in times]
        cause.counterexamples += sorted(pair, key=lambda example: example.expected == example.actual)
        return
    game = game_with(evidence.spec, theory)
    for group, rows, columns in residues(cases, game, left):
        if group in _SHOWDOWN_GROUPS:
            for cause in causes.values():
                if (misread := misread_rows(cases[rows], cause.suspects)).any():
                    cause.add(cases, rows[misread])
                    rows, columns = rows[~misread], columns[~misread]
        if len(rows):
            check, what = GROUPS[group]
            if group == "equal hands" and not cases.settles:
                check = "hands.ordering"
            sentences = [f"{what}.", in_common(group, cases[rows], game)]
            cause = causes.setdefault(f"rest {group}", Cause(check, [each for each in sentences if each]))
            cause.add(cases, rows, columns)


def _join_misreadings(evidence: Evidence, causes: dict[str, Cause]) -> None:
    """Hands misread only in some suits or orders go wrong everywhere, and that is one cause."""
    name = next((name for name in ("rest classify", "rest pair_plus") if name in causes), None)
    if name is None:
        return
    cause, misread = causes[name], np.zeros(KIND_COUNT, bool)
    for op, rows in cause.rows.items():
        misread[evidence.cases[op].deals.player_kind[rows]] = True
    if misread.mean() > _MOST_MISREAD:
        return
    for other in [other for other in causes if other.startswith("rest ") and other != name]:
        deals = [evidence.cases[op][rows].deals for op, rows in causes[other].rows.items()]
        if np.concatenate([misread[each.player_kind] | misread[each.dealer_kind] for each in deals]).mean() > 0.9:
            if name != "rest classify" and other.removeprefix("rest ") in _SHOWDOWN_GROUPS:
                cause.check, cause.sentences[0] = GROUPS["classify"][0], f"{GROUPS['classify'][1]}."
            joined = causes.pop(other)
            for op, rows in joined.rows.items():
                cause.add(evidence.cases[op], rows, joined.unexplained[op][rows])


def _unanswered(cases: Cases, causes: dict[str, Cause]) -> None:
    area = area_of(cases.op)
    stops = np.array([answer.text.startswith("The engine ") for answer in cases.answers])[cases.code]
    threw = cases.state == THREW
    for name, check, rows, sentence in (
        ("stops", f"{area}.answers", threw & stops, "The engine dies or hangs on a legal case."),
        ("throws", f"{area}.answers", threw & ~stops, "The engine throws an error on a legal case."),
        (
            "unpayable",
            "payouts.whole-units",
            cases.state == UNPAYABLE,
            "A win is not a whole number of minor units.",
        ),
    ):
        if rows.any():
            cause = causes.setdefault(name, Cause(check, [sentence]))
            cause.add(cases, np.flatnonzero(rows), EVERY_COLUMN)


def _examples(evidence: Evidence, cause: Cause, causes: Sequence[Cause]) -> list[Counterexample]:
    """The smallest case that shows this cause and no other, the one that Hypothesis shrank, and one an op."""
    found: list[tuple[Cases, int]] = []
    for op, rows in cause.rows.items():
        if len(rows):
            cases = evidence.cases[op]
            among, deals = cases[rows], cases[rows].deals
            others = [other.rows[op] for other in causes if other is not cause and op in other.rows]
            shared = np.isin(rows, np.concatenate([rows[:0], *others]))
            strengths = evidence.game.strength[deals.player_kind] + evidence.game.strength[deals.dealer_kind]
            usual = [terms.bets.items() <= evidence.betting.usual.items() for terms in cases.terms]
            odd_stakes = ~np.array(usual)[among.term]
            keys = (deals.stakes.sum(axis=1), np.bitwise_count(among.wagers), strengths, odd_stakes)
            order = rows[np.lexsort((*keys, shared))]
            found += [(cases, row) for row in dict.fromkeys([order[0], *order[cases.run[order] == Run.SHRUNK][:1]])]
    return [cases.counterexample(row, evidence.game) for cases, row in found]
