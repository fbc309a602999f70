"""Sorts every wrong or missing answer under one cause, whichever source showed it.

The diagnosis decides only in what words a fault is told. Whether there is one is decided by `compare`: a wrong answer
that fits no theory still has a cause, which says so.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tcpverify.evidence import table
from tcpverify.evidence.observations import MISSING, HandAnswers, Observations, Purpose, Settlements, Source, State
from tcpverify.evidence.record import Evidence
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge import compare
from tcpverify.judge.compare import counterexample, marks_of, reading_of, wrong
from tcpverify.judge.diagnosis import at_table
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.fit import fit, misread_rows
from tcpverify.judge.diagnosis.pay_suspects import fold_rule
from tcpverify.judge.diagnosis.rowless import NO_ANSWERS, add_rowless_causes, breached_checks
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.judge.diagnosis.unexplained import Group, grouped, in_common, wording
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import KIND_COUNT, Array
from tcpverify.oracle.settle import ALONE, PLAYED, UNQUALIFIED, Game
from tcpverify.result.model import Counterexample

_OF_THE_SHOWDOWN = (Group.ORDERING, Group.ACE_LOW, Group.EQUAL_HANDS, Group.QUALIFYING, Group.CLASSIFY)
_MOST_MISREAD = 0.5  # of all kinds of hand; more would claim any other fault as well
_MANY_MISREAD = 12  # kinds of one category


def diagnose(evidence: Evidence) -> "Diagnosis":
    """The diagnosis under the reading of the `unstated` rules that leaves the fewest causes.

    In a total, another fault can look like a reading: a returned Ante equals a lost one beside a bonus of 1 to 1.
    """
    best = Diagnosis(evidence, reading_of(evidence.spec, evidence.observed.values()))
    if best.wavering and len(best.causes) > 1:
        fates = {line: best.spec.on_fold(line) for line in evidence.spec.unstated}
        fates |= {line: "lost" if fates[line] == "paid" else "paid" for line in best.wavering}
        best = min(best, Diagnosis(evidence, evidence.spec.reading(fates)), key=lambda each: len(each.causes))
    return best


class Diagnosis:
    def __init__(self, evidence: Evidence, reading: Spec) -> None:
        self._evidence, self._observed, self.spec = evidence, evidence.observed, reading
        self.game = Game.of(self.spec)
        self.wrong = {source: wrong(seen, self.game) for source, seen in self._observed.items()}
        self.theories: dict[Source, list[Suspect]] = {}  # what each source's answers follow, beside the spec
        self._causes: dict[Hashable, Cause] = {}
        self._unexplained: list[Cause] = []
        self._breaches = breached_checks(evidence)
        # Sources come in order of authority, so that a later one tries what an earlier one showed.
        for source in (source for source in Source if source in self._observed):
            if self.wrong[source].any() or self._changed(source):
                self._sort(self._observed[source])
            self._unanswered(self._observed[source])
        self._join_misreadings()
        for cause in self.causes:
            self._describe(cause)
        add_rowless_causes(evidence, self._causes)

    @property
    def causes(self) -> list[Cause]:
        return list(self._causes.values())

    @property
    def wavering(self) -> set[str]:
        """The lines, `unstated` after a fold, that follow one reading in some answers and the other in others."""
        return {each.fold_of for cause in self.causes for each in cause.suspects} & set(self._evidence.spec.unstated)

    def cause(self, key: Hashable, check: str, sentence: str) -> Cause:
        """The cause under this key, which is made if it is new."""
        return self._causes.setdefault(key, Cause(check, [sentence]))

    def causes_of(self, seen: Settlements) -> Iterator[tuple[Cause, Array]]:
        """Wrong rows of a source, kept by the tally or not, each under one cause; under the first where two meet."""
        theory, todo = self.theories.get(seen.source, []), np.ones(len(seen), bool)
        left = wrong(seen, game_with(self.spec, theory)) > 0
        kept, keys = self._observed[seen.source], Situations(seen, self.game).key(self.spec)
        for cause in (cause for cause in self.causes if seen.source in cause.marks):
            if cause.suspects:
                others = [suspect for suspect in theory if suspect not in cause.suspects]
                without, with_it = (wrong(seen, game_with(self.spec, t)) for t in (others, others + cause.suspects))
                mine = todo & (without > 0) & (with_it == 0)
            else:
                its_keys = Situations(kept[cause.rows[seen.source]], self.game).key(self.spec)
                mine = todo & left & np.isin(keys, its_keys)
            todo &= ~mine
            yield cause, np.flatnonzero(mine)
        if todo.any():
            cause = self.cause(Group.AMOUNTS, *wording(Group.AMOUNTS))
            cause.marks.setdefault(seen.source, np.zeros(len(kept), np.uint32))
            yield cause, np.flatnonzero(todo)

    def _sort(self, seen: Observations) -> None:
        marks = self.wrong[seen.source]
        if changed := self._changed(seen.source):  # once answers waver, patterns among them mean nothing
            self._unrepeatable(seen, marks, *changed)
            return
        settles = isinstance(seen, Settlements)
        known = [each for cause in self.causes for each in cause.suspects if settles]
        # Dealt hands are few, and would lend a rule to a fault that chosen cases show to have none.
        may_guess = seen.source.chosen or not (self._unexplained or seen.source is Source.SEATS)
        if seen.source is Source.TABLE and isinstance(seen, Settlements):
            theory = fit(self.spec, seen, marks, known, may_guess=False)
            game = game_with(self.spec, theory)
            for check, rows in at_table.single_hands(seen, game, wrong(seen, game) & marks, self._breaches):
                self._at_table(check, seen, rows, marks[rows])
                state = seen.state.copy()
                state[rows] = State.UNASKED
                seen = replace(seen, state=state)
                marks = marks * seen.answered
        theory = self.theories[seen.source] = fit(self.spec, seen, marks, known, may_guess=may_guess)
        left = self._explain(seen, marks, theory)
        if isinstance(seen, Settlements) and left.any():
            self._other_readings(seen, left, theory)
        if seen.source is Source.SEATS and isinstance(seen, Settlements) and left.any():
            self._shared_wallet(seen, left, game_with(self.spec, theory))
        elif left.any():
            self._group(seen, left, game_with(self.spec, theory))

    def _explain(self, seen: Observations, marks: Array, theory: Sequence[Suspect]) -> Array:
        """Files what the theory accounts for, and returns the marks of what it does not."""
        rows = np.flatnonzero(seen.by_round(marks > 0) if isinstance(seen, Settlements) else marks)
        among, game, left = seen[rows], game_with(self.spec, theory), np.zeros_like(marks)
        left[rows] = marks[rows] & wrong(among, game)
        for name in dict.fromkeys(suspect.cause for suspect in theory):
            own = [suspect for suspect in theory if suspect.cause == name]
            if own[0].fold_of in self.spec.unstated:  # it is a reading that the rules allow
                continue
            without = game_with(self.spec, [suspect for suspect in theory if suspect not in own])
            mine = marks[rows] & wrong(among, without) & ~left[rows]
            if isinstance(among, Settlements):
                mine = (mine | _differences(among, game, without)) * (mine > 0)
            self._cause_by_rule(own, seen).add(seen, rows[mine > 0], mine[mine > 0])
        return left

    def _other_readings(self, seen: Settlements, left: Array, theory: Sequence[Suspect]) -> None:
        """Files the folds that only follow the other reading of an `unstated` rule, and takes them out of `left`."""
        for line in self._evidence.spec.unstated:
            known = (each for cause in self.causes for each in cause.suspects if each.fold_of == line)
            other = next(known, fold_rule(self.spec, line))
            rows = np.flatnonzero(left * (wrong(seen, game_with(self.spec, [*theory, other])) == 0))
            # In a total, another fault may look like it by chance; it would then spoil other folds as well.
            if len(rows) and len(rows) == np.count_nonzero(left * seen.by_round(seen.folded)):
                self._cause_by_rule([other], seen).add(seen, rows, marks_of([line]))
                left[rows] = 0

    def _cause_by_rule(self, own: list[Suspect], seen: Observations) -> Cause:
        same = [cause for cause in self.causes if cause.suspects and cause.suspects[0].cause == own[0].cause]
        if isinstance(seen, Settlements):  # two sources may break one rule in two ways
            same = [cause for cause in same if set(cause.suspects) & set(own)]
        elif same:
            return same[0]
        cause = same[0] if same else self._causes.setdefault(own[0], Cause(own[0].check, []))
        for suspect in (suspect for suspect in own if suspect not in cause.suspects):
            cause.suspects.append(suspect)
            cause.sentences.append(suspect.sentence)
            if suspect.fold_of in self._evidence.spec.unstated:
                both = "is paid after some folds and lost after others; the rules allow either, but not both."
                cause.sentences[-1] = f"{label(suspect.fold_of)} {both}"
        return cause

    def _group(self, seen: Observations, left: Array, game: Game) -> None:
        earlier = [cause for cause in self._unexplained if not seen.source.chosen]
        for group, rows, marks in grouped(seen, self.spec, game, left):
            for cause in self.causes if group in _OF_THE_SHOWDOWN else ():
                misread = misread_rows(seen[rows], cause.suspects)
                cause.add(seen, rows[misread], marks[misread])
                rows, marks = rows[~misread], marks[~misread]
            if not len(rows):
                continue
            if group not in self._causes and (alike := _sharing_lines(earlier, marks)):
                cause = alike
            else:
                cause = self.cause(group, *wording(group))
                if group is Group.EQUAL_HANDS and not cause.marks and isinstance(seen, HandAnswers):
                    cause.check = "hands.ordering"
            cause.add(seen, rows, marks)
            self._unexplained += [cause] * (cause not in self._unexplained)

    def _at_table(self, check: str, seen: Observations, rows: Array, marks: Array) -> None:
        cause = self.cause(check, check, at_table.SENTENCES[check])
        cause.add(seen, rows, marks)
        self._unexplained.append(cause)

    def _shared_wallet(self, seen: Settlements, left: Array, game: Game) -> None:
        rows, marks = np.flatnonzero(left), np.zeros_like(left)
        for _, some, found in grouped(seen, self.spec, game, left):
            marks[some] = found
        check = at_table.several_hands(seen, left, self._breaches)
        # A fault that shows in single hands will show among several too.
        others = [c for c in self._unexplained if Source.TABLE in c.marks or check != table.SEATS]
        if others:
            others[0].add(seen, rows, marks[rows])
        else:
            self._at_table(check, seen, rows, marks[rows])

    def _changed(self, source: Source) -> tuple[Array, Array] | None:
        """The rows that got another answer when they were asked again, and the rows of those answers."""
        if (first := self._evidence.asked_twice.get(source)) is None:
            return None
        seen = self._observed[source]
        again = np.flatnonzero(seen.asked_for(Purpose.REPEAT))
        answers = seen.paid.values() if isinstance(seen, Settlements) else [seen.value]  # type: ignore[attr-defined]
        differs = np.any([each[first] != each[again] for each in answers], axis=0)
        differs = differs & seen.answered[first] & seen.answered[again]
        return (first[differs], again[differs]) if differs.any() else None

    def _unrepeatable(self, seen: Observations, marks: Array, first: Array, again: Array) -> None:
        sentence = "The same case gets different answers at different times."
        if (seen.purpose[first] == Purpose.SWEEP).all():
            sentence = "`sweep` and `settle` disagree on the same deal. Check the order of the dealer hands in `sweep`."
        cause = self.cause(compare.WAVERS, f"{seen.source.area}.repeatable", sentence)
        cause.add(seen, again, compare.WAVERS)
        for _, rows, found in grouped(seen, self.spec, self.game, marks):
            cause.add(seen, rows, found)
        times = ((first[0], "As first asked."), (again[0], "The same case, asked again."))
        pair = [counterexample(seen, row, self.game, note) for row, note in times]
        cause.counterexamples += sorted(pair, key=lambda example: example.expected == example.actual)
        self._unexplained.append(cause)

    def _unanswered(self, seen: Observations) -> None:
        for state, sentence in NO_ANSWERS.items():
            if len(rows := np.flatnonzero(seen.state == state.value)):
                fraction = state is State.UNPAYABLE
                check = "payouts.whole-units" if fraction else f"{seen.source.area}.answers"
                cause = self.cause((State, state), check, sentence)
                cause.add(seen, rows, compare.FRACTION | compare.ANY_LINE if fraction else compare.NO_ANSWER)

    def _join_misreadings(self) -> None:
        """Hands misread only in some suits or orders go wrong everywhere, and that is one cause."""
        by_hand = [line for line, wager in WAGER_OF.items() if wager != "ante" and not LINES[line].grading.sees_dealer]
        if (name := next((name for name in (Group.CLASSIFY, *by_hand) if name in self._causes), None)) is None:
            return
        cause, misread = self._causes[name], np.zeros(KIND_COUNT, bool)
        for source, rows in cause.rows.items():
            seen = self._observed[source][rows]
            if self._evidence.watched and isinstance(seen, Settlements):  # a total of several wagers may be another's
                seen = seen[seen.itemised | (seen.deals.stake("ante") == 0)]
            misread[seen.deals.player_kind] = True
        if self._evidence.watched:  # play shows only some of the kinds that are misread
            misread |= np.bincount(self.game.category, misread)[self.game.category] >= _MANY_MISREAD
        others = [key for key in (*Group, *LINES) if key in self._causes and key != name]
        for key in others if misread.mean() <= _MOST_MISREAD else ():
            other = self._causes[key]
            spoilt = (Situations(self._observed[source][rows], self.game) for source, rows in other.rows.items())
            if np.concatenate([cases.holding(misread) for cases in spoilt]).mean() > 0.9:
                if key in _OF_THE_SHOWDOWN:
                    cause.check, cause.sentences[0] = wording(Group.CLASSIFY)
                for source, rows in self._causes.pop(key).rows.items():
                    cause.add(self._observed[source], rows, other.marks[source][rows])

    def _describe(self, cause: Cause) -> None:
        """Adds what its cases share, and its examples. A fault that only a sweep found goes to the sweep's check."""
        spoilt = {source: self._observed[source][rows] for source, rows in cause.rows.items()}
        money = [seen for seen in spoilt.values() if isinstance(seen, Settlements)]
        for key in (key for key in (*Group, *LINES) if self._causes.get(key) is cause):
            cause.sentences += in_common(key, money or list(spoilt.values())[:1], self.game)
            if list(spoilt) == [Source.SETTLE] and _only_a_sweep_shows(money[0]):
                cause.check = "payouts.every-fold" if money[0].folded.all() else "payouts.every-deal"
        if money and any(suspect.line for suspect in cause.suspects) and all(map(_stakes_look_alike, money)):
            cause.sentences.append("The stakes are equal in these rounds, so a total cannot show which was at fault.")
        cause.counterexamples += self._examples(cause)

    def _examples(self, cause: Cause) -> Iterator[Counterexample]:
        """For each source, the smallest case that shows this cause and no other, and the one that Hypothesis shrank."""
        usual = np.array(self._evidence.betting.together().row if self._evidence.betting.wagers else 0)
        unseen = Source.SETTLE in self._observed and Source.SETTLE not in cause.marks
        for source, rows in cause.rows.items():
            seen = self._observed[source]
            among = seen[rows]
            deals = among.deals
            shared = np.sum([other.marks[source][rows] > 0 for other in self.causes if source in other.marks], axis=0)
            strengths = self.game.strength[deals.player_kind] + self.game.strength[deals.dealer_kind]
            odd_stakes = ((deals.stakes != usual) & (deals.stakes > 0)).any(axis=1)
            steps = np.array([len(origin.actions) for origin in among.origin]) if source.op == "table" else odd_stakes
            keys = (deals.stakes.sum(axis=1), np.bitwise_count(deals.wager_set), strengths, odd_stakes, steps, shared)
            order = rows[np.lexsort(keys)]
            note = "`settle` did not show this." if unseen and not source.chosen else ""
            for row in dict.fromkeys([order[0], *order[seen.purpose[order] == Purpose.SHRUNK][:1]]):
                yield counterexample(seen, row, self.game, note)


def _differences(seen: Settlements, game: Game, without: Game) -> Array:
    """The marks of what one game changes in another, which a wrong sum does not show by itself."""
    won, otherwise = game.settle(seen.deals), without.settle(seen.deals)
    marks = (game.order(seen.deals) != without.order(seen.deals)) * np.uint32(compare.ORDER)
    unqualified = Situations(seen, game).ends(*UNQUALIFIED) | Situations(seen, without).ends(*UNQUALIFIED)
    showdown = (won["ante"] != otherwise["ante"]) | (won["play"] != otherwise["play"])
    marks |= (unqualified & showdown) * np.uint32(compare.QUALIFYING)
    for line in LINES:
        table = game.pays[line]
        uneven = WAGER_OF[line] != "ante" and (table[:, PLAYED] != table[:, [ALONE]]).any()
        marks |= (won[line] != otherwise[line]) * np.uint32(marks_of([line]) | compare.TOGETHER * bool(uneven))
    return np.asarray(marks)


def _sharing_lines(causes: Sequence[Cause], marks: Array) -> Cause | None:
    """The first cause that spoils a line which these marks may be about."""

    def lines(*arrays: Array) -> int:
        found = int(np.bitwise_or.reduce(np.concatenate(arrays)))
        return (found | compare.EVERY_LINE * bool(found & compare.ANY_LINE)) & (compare.EVERY_LINE | compare.SUM)

    return next((cause for cause in causes if lines(*cause.marks.values()) & lines(marks)), None)


def _only_a_sweep_shows(seen: Observations) -> bool:
    swept = seen.asked_for(Purpose.SWEEP, Purpose.SPOT)
    return bool(swept.any() and (swept | seen.asked_for(Purpose.REPEAT)).all())


def _stakes_look_alike(seen: Settlements) -> bool:
    """Whether every row gives only a total, of several equal stakes."""
    equal = (seen.stakes == seen.stakes.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return bool((equal & (seen.sum_of_lines == MISSING)).all())
