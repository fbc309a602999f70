"""Sorts every wrong or missing answer under one cause, whichever source showed it.

The diagnosis decides only in what words a fault is told. Whether there is one is decided by `compare`: a wrong answer
that fits no theory still has a cause, which says so.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from tcpverify.evidence import table
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import HandAnswers, Observations, Origin, Purpose, Settlements, Source, State
from tcpverify.evidence.record import Evidence
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge import compare
from tcpverify.judge.compare import counterexample, marks_of, reading_of, wrong
from tcpverify.judge.diagnosis import at_table
from tcpverify.judge.diagnosis.as_seen import as_seen
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.extent import always_spoiled
from tcpverify.judge.diagnosis.fit import misread_rows
from tcpverify.judge.diagnosis.joining import Joining
from tcpverify.judge.diagnosis.pay_suspects import fold_rule
from tcpverify.judge.diagnosis.proof import Proof, Theory, prove, showing
from tcpverify.judge.diagnosis.rowless import NO_ANSWERS, add_rowless_causes, breached_checks
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.judge.diagnosis.unexplained import OF_THE_SHOWDOWN, Group, check_of, grouped
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, PLAYED, UNQUALIFIED
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.keys import UNEXPLAINED
from tcpverify.result.model import Counterexample

# A later source tries first what an earlier one showed.
BY_DIRECTNESS = tuple(dict.fromkeys([Source.CLASSIFY, Source.COMPARE, Source.QUALIFIES, *Source]))
_PLACES = {Source.TABLE: "the table", Source.SEATS: "rounds of several hands", Source.LOG: "the log"}
_MAY_GO_FURTHER = "The cases seen do not show whether it goes further."


def diagnose(evidence: Evidence) -> "Diagnosis":
    """The diagnosis under the reading of the `unstated` rules that leaves the fewest causes.

    In a total, another fault can look like a reading: a returned Ante equals a lost one beside a bonus of 1 to 1.
    """
    spec = evidence.log.rules or evidence.spec
    best = Diagnosis(evidence, reading_of(spec, evidence.observed.values()))
    wavering = best.wavering if len(best.causes) > 1 else set()
    for doubtful in [wavering] if wavering else [{line} for line in sorted(best.unexplained_folds())]:
        fates = {line: best.spec.on_fold(line) for line in spec.unstated}
        fates |= {line: "lost" if fates[line] == "paid" else "paid" for line in doubtful}
        other = Diagnosis(evidence, spec.reading(fates))
        best = min(best, other, key=_untidiness) if wavering or not other.wavering else best
    return best


def _untidiness(diagnosis: "Diagnosis") -> tuple[int, int]:
    return len(diagnosis.causes), sum(not cause.suspects for cause in diagnosis.causes)


class Diagnosis:
    def __init__(self, evidence: Evidence, reading: Spec) -> None:
        self._evidence, self._observed, self.spec = evidence, evidence.observed, reading
        self._betting = evidence.betting if evidence.betting.wagers else Betting.of(reading)
        self.game = Game.of(self.spec)
        self.wrong = {source: wrong(seen, self.game) for source, seen in self._observed.items()}
        self.theories: dict[Source, list[Suspect]] = {}  # what each source's answers are proved to follow
        self._causes: dict[Hashable, Cause] = {}
        self._cause_of: dict[Suspect, Cause] = {}  # named or not
        self._unexplained: list[Cause] = []
        self._breaches = breached_checks(evidence)
        for source in (source for source in BY_DIRECTNESS if source in self._observed):
            if self.wrong[source].any() or self._changed(source):
                self._sort(self._observed[source])
            self._unanswered(self._observed[source])
        self._join_groups()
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

    def unexplained_folds(self) -> set[str]:
        """The `unstated` lines whose reading decides some fold that went wrong by no known rule."""
        lines = set()
        for line, cause in product(self._evidence.spec.unstated, [each for each in self.causes if not each.suspects]):
            other = game_with(self.spec, [fold_rule(self.spec, line)])
            for source in cause.marks.keys() & self._evidence.settlements:
                deals = self._observed[source].deals[
                    np.flatnonzero(cause.marks[source] & (marks_of([line]) | compare.SUM))
                ]
                lines |= {line} if (other.settle(deals)[line] != self.game.settle(deals)[line]).any() else set()
        return lines

    def cause(self, key: Hashable, check: str, *sentences: str, about: str = UNEXPLAINED) -> Cause:
        """The cause under this key, which is made if it is new. One with no sentence will say what was seen."""
        return self._causes.setdefault(key, Cause(check, [*sentences], about=about, filed_under=check))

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
            cause = self.cause("unsorted", check_of(Group.AMOUNTS), "Some rounds are paid wrongly.")
            cause.marks.setdefault(seen.source, np.zeros(len(kept), np.uint32))
            yield cause, np.flatnonzero(todo)

    def _sort(self, seen: Observations) -> None:
        marks = self.wrong[seen.source]
        if changed := self._changed(seen.source):  # once answers waver, patterns among them mean nothing
            self._unrepeatable(seen, marks, *changed)
            return
        known = [*self._cause_of, *(self._of_envy() if seen.source is Source.TABLE else ())]
        # Dealt hands are few, and would lend a rule to a fault that chosen cases show to have none.
        may_guess = seen.source.chosen or not (self._unexplained or seen.source is Source.SEATS)
        if seen.source is Source.TABLE and isinstance(seen, Settlements):
            game = prove(self.spec, seen, marks, self._betting, known, may_guess=False).theory.game
            for check, rows in at_table.single_hands(seen, game, wrong(seen, game) & marks, self._breaches):
                self._at_table(check, seen, rows, marks[rows])
                state = seen.state.copy()
                state[rows] = State.UNASKED
                seen = replace(seen, state=state)
                marks = marks * seen.answered
        proof = prove(self.spec, seen, marks, self._betting, known, may_guess=may_guess)
        theory, left = proof.theory.suspects, self._explain(seen, marks, proof)
        self.theories[seen.source] = [
            each for each in theory if each in self._cause_of and self._cause_of[each].suspects
        ]
        if isinstance(seen, Settlements) and left.any():
            self._other_readings(seen, left, theory)
        if seen.source is Source.SEATS and isinstance(seen, Settlements) and left.any():
            self._shared_wallet(seen, left, proof.theory.game)
        elif left.any():
            self._group(seen, left, proof.theory)

    def _of_envy(self) -> list[Suspect]:
        """What rounds of several hands prove about envy. In a single hand, it would look like a wrong prize."""
        if not (self.spec.jackpot.envy and Source.SEATS in self.wrong and self.wrong[Source.SEATS].any()):
            return []
        seen, marks, known = self._observed[Source.SEATS], self.wrong[Source.SEATS], list(self._cause_of)
        proof = prove(self.spec, seen, marks, self._betting, known, may_guess=False)
        return [suspect for suspect in proof.named if suspect.check == table.ENVY]

    def _explain(self, seen: Observations, marks: Array, proof: Proof) -> Array:
        """Files what the theory accounts for, and returns the marks of what it does not."""
        rows = np.flatnonzero(seen.by_round(marks > 0) if isinstance(seen, Settlements) else marks)
        among, theory, left = seen[rows], proof.theory, marks & proof.theory.left
        named = [s for s in proof.named if s not in self._cause_of or self._cause_of[s].suspects]
        for name, proved in dict.fromkeys((suspect.cause, suspect in named) for suspect in theory.suspects):
            own = [suspect for suspect in theory.suspects if (suspect.cause, suspect in named) == (name, proved)]
            if own[0].fold_of in self.spec.unstated:  # it is a reading that the rules allow
                continue
            without = game_with(self.spec, [suspect for suspect in theory.suspects if suspect not in own])
            mine = marks[rows] & wrong(among, without) & ~left[rows]
            if set(own) & set(proof.ambiguous):
                mine = (mine | np.uint32(compare.ANY_LINE)) * (mine > 0)
            elif isinstance(among, Settlements):
                mine = (mine | _differences(among, theory.game, without)) * (mine > 0)
            if not mine.any():
                continue
            cause = self._named(own) if proved else self._cause_of.get(own[0]) or self._unnamed(own)
            cause.add(seen, rows[mine > 0], mine[mine > 0])
            cause.sentences += [_MAY_GO_FURTHER] * bool(proved and set(own) & set(proof.narrowed))
        return np.asarray(left)

    def _other_readings(self, seen: Settlements, left: Array, theory: Sequence[Suspect]) -> None:
        """Files the folds that only follow the other reading of an `unstated` rule, and takes them out of `left`."""
        for line in self._evidence.spec.unstated:
            known = (each for cause in self.causes for each in cause.suspects if each.fold_of == line)
            other = next(known, fold_rule(self.spec, line))
            rows = np.flatnonzero(left * (wrong(seen, game_with(self.spec, [*theory, other])) == 0))
            # Another fault may look like it by chance; it would then spoil other hands as well.
            if len(rows) and len(rows) == np.count_nonzero(left & (marks_of([line]) | compare.SUM)):
                self._named([other]).add(seen, rows, marks_of([line]))
                left[rows] = 0

    def _named(self, own: list[Suspect]) -> Cause:
        said = {suspect.sentence for suspect in own}  # two sources may break one rule in two ways
        same = (
            cause
            for cause in self.causes
            if any(each.sentence in said or each.is_of_the_same_hand(own[0]) for each in cause.suspects)
        )
        cause = next(same, None) or self.cause(own[0], own[0].check)
        for suspect in (suspect for suspect in own if suspect not in cause.suspects):
            cause.suspects.append(suspect)
            cause.sentences.append(suspect.sentence)
            self._cause_of[suspect] = cause
            if suspect.fold_of in self._evidence.spec.unstated:
                both = "is paid after some folds and lost after others; the rules allow either, but not both."
                cause.sentences[-1] = f"{label(suspect.fold_of)} {both}"
        return cause

    def _unnamed(self, own: list[Suspect]) -> Cause:
        check = own[0].check
        cause = (
            self.cause(check, check, at_table.SENTENCES[check], about="")
            if check == table.ENVY
            else self.cause(own[0], check)
        )
        self._cause_of |= dict.fromkeys(own, cause)
        return cause

    def _group(self, seen: Observations, left: Array, theory: Theory) -> None:
        earlier = [cause for cause in self._unexplained if not seen.source.chosen]
        for group, rows, marks in grouped(seen, self.spec, theory.game, left):
            for suspect in theory.suspects if group in OF_THE_SHOWDOWN else ():
                if suspect in self._cause_of:
                    misread = misread_rows(seen[rows], theory.game, [suspect])
                    self._cause_of[suspect].add(seen, rows[misread], marks[misread])
                    rows, marks = rows[~misread], marks[~misread]
            if not len(rows):
                continue
            if group not in self._causes and (alike := _sharing_lines(earlier, marks)):
                cause = alike
            else:
                cause = self.cause(group, check_of(group))
                if group is Group.EQUAL_HANDS and isinstance(seen, HandAnswers):
                    cause.check = "hands.ordering"
                elif group is Group.EQUAL_HANDS:
                    cause.check = check_of(group)
            cause.add(seen, rows, marks)
            self._unexplained += [cause] * (cause not in self._unexplained)

    def _at_table(self, check: str, seen: Observations, rows: Array, marks: Array) -> None:
        cause = self.cause(check, check, at_table.SENTENCES[check], about="")
        cause.add(seen, rows, marks)
        self._unexplained.append(cause)

    def _shared_wallet(self, seen: Settlements, left: Array, game: Game) -> None:
        rows, marks = np.flatnonzero(left), np.zeros_like(left)
        for _, some, found in grouped(seen, self.spec, game, left):
            marks[some] |= found.astype(np.uint32)
        check = at_table.several_hands(seen, game, left, self._breaches)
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
        cause = self.cause(compare.WAVERS, f"{seen.source.area}.repeatable", sentence, about="")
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
                cause = self.cause((State, state), check, sentence, about=state.name)
                cause.add(seen, rows, compare.FRACTION | compare.ANY_LINE if fraction else compare.NO_ANSWER)

    def _join_groups(self) -> None:
        keys = [key for key in list[Group | str]((*Group, *LINES)) if key in self._causes]
        groups = {key: self._causes[key] for key in keys}
        Joining(self._observed, self.game, self.wrong).join(groups)
        for key in set(keys) - set(groups):
            del self._causes[key]

    def _describe(self, cause: Cause) -> None:
        """Completes its sentence, and adds its examples. A fault that only a sweep found goes to the sweep's check."""
        if cause.suspects:
            self._say_where_it_holds(cause)
        elif not cause.sentences:
            source = next(iter(cause.marks))
            seen, marks = self._observed[source], self.wrong[source]
            cause.sentences = [as_seen(seen, self.game, marks, marks & cause.marks[source])]
            if list(cause.marks) == [Source.SETTLE] and _only_a_sweep_shows(spoilt := seen[cause.rows[source]]):
                cause.check = "payouts.every-fold" if spoilt.folded.all() else "payouts.every-deal"
            if isinstance(seen, Settlements) and source.chosen:
                always = always_spoiled(self.spec, self.game, seen, cause.marks[source] > 0, marks > 0)
                cause.about = "+".join([cause.about, *always])
        cause.counterexamples += self._examples(cause)

    def _say_where_it_holds(self, cause: Cause) -> None:
        """A rule that one source follows is no less a claim about the others, unless its sentence says otherwise."""
        refuting = cause.fails_in
        for source, seen in self._observed.items():
            fitted = [each for each, its in self._cause_of.items() if source in its.marks and its is not cause]
            theory = Theory(self.spec, seen, [*fitted, *cause.suspects])
            if any(theory.refutes(suspect, surely=True) for suspect in cause.suspects):
                refuting.append(source)
            elif source in cause.marks and not any(map(theory.refutes, cause.suspects)):
                cause.holds_in.append(source)
        if refuting and cause.holds_in and cause.suspects[0].fold_of not in self._evidence.spec.unstated:
            holds, fails = ([_PLACES.get(s, f"`{s.op}`") for s in some] for some in (cause.holds_in, refuting))
            cause.sentences.append(f"This holds for {listed(holds)}, but not for every answer of {listed(fails)}.")

    def _steps_to(self, origin: Origin) -> int:
        """Steps that were seen to meet their fault again count as the fewer."""
        recurring = self._evidence.table.recurring if self._evidence.table else []
        again = any(len(each) == len(origin.actions) and each == list(origin.actions) for each in recurring)
        return 2 * len(origin.actions) - again

    def _examples(self, cause: Cause) -> Iterator[Counterexample]:
        """For each source, the smallest case that shows this cause and no other, and the one that Hypothesis shrank."""
        usual = np.array(self._evidence.betting.together().row if self._evidence.betting.wagers else 0)
        unseen = Source.SETTLE in self._observed and Source.SETTLE not in cause.marks
        spoilt = cause.rows
        for source in sorted(spoilt, key=list(Source).index) if cause.suspects else spoilt:
            seen, rows = self._observed[source], spoilt[source]
            if cause.suspects and source is not Source.SEATS:
                rows = rows[showing(self.spec, seen[rows], self.wrong[source][rows], cause.suspects)]
            if not len(rows):
                continue
            among = seen[rows]
            deals = among.deals
            shared = np.sum([other.marks[source][rows] > 0 for other in self.causes if source in other.marks], axis=0)
            strengths = self.game.strength[deals.player_kind] + self.game.strength[deals.dealer_kind]
            odd_stakes = ((deals.stakes != usual) & (deals.stakes > 0)).any(axis=1)
            steps = np.array([*map(self._steps_to, among.origin)]) if source.op == "table" else odd_stakes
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
