"""Sends a result's counterexamples to an engine again. A right answer counts only if it could have been wrong."""

from typing import Any, Literal, NamedTuple

import numpy as np

from tcpverify.auditing.table_replay import play_again, steps_of
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Observations, Purpose, Source, State
from tcpverify.game.cards import any_other_hand, card_numbers, is_hand, split_cards
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, Bet, label
from tcpverify.judge.compare import at_fault, counterexample
from tcpverify.judge.tally import Tally
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Counterexample, Finding, Result, findings_behind
from tcpverify.sources.probing.prober import Prober, Questions

Repair = Literal["fixed", "fails", "unknown"]

_NO_CASES = {
    "spec": "It is about the spec's own figures or examples, which no engine can change.",
    "shuffle": "It is about what the engine deals for itself, which only a fresh sample can show.",
}


class Retrial(NamedTuple):
    state: Repair
    why: str = ""
    now: Counterexample | None = None  # the case with today's answer, if that is wrong


class Replayed(NamedTuple):
    finding: Finding
    outcomes: list[Retrial]  # never empty

    @property
    def state(self) -> Repair:
        states = {outcome.state for outcome in self.outcomes}
        return "fails" if "fails" in states else "unknown" if "unknown" in states else "fixed"


class Replay(NamedTuple):
    findings: list[Replayed]
    problems: list[str]

    @property
    def state(self) -> Repair:
        states = {each.state for each in self.findings}
        return "fails" if "fails" in states else "fixed" if states == {"fixed"} and not self.problems else "unknown"


class _Unsendable(Exception):
    """Says why a case cannot be put to this engine."""


def replay(result: Result, target: Target) -> Replay:
    """Returns what is now known of each finding. The engine is only started if some finding has cases for it."""
    stored, outcomes, wanted = _stored_cases(result), {}, []
    for finding in result.findings:
        why = _NO_CASES.get(finding.check.partition(".")[0])
        if not why and stored[finding.id] and result.spec:
            wanted.append((finding, stored[finding.id]))
            why = "The engine could not be asked."
        outcomes[finding.id] = [Retrial("unknown", why or "The result holds no case for it that can be judged.")]
    if wanted and result.spec:
        try:
            with target.start() as engine:
                outcomes |= _examine(engine, result.spec.content, wanted)
        except ProtocolError as error:
            target.report(error)
    return Replay([Replayed(each, outcomes[each.id]) for each in result.findings], target.problems)


def _identity(case: Counterexample) -> object:
    return case.op, case.player, case.dealer, frozenset(case.bets.items()), case.decision, repr(case.actions)


def _stored_cases(result: Result) -> dict[str, list[Counterexample]]:
    """Returns each finding's cases. A check does not say whose its own are, so they count for each behind it."""
    stored: dict[str, list[Counterexample]] = {finding.id: [] for finding in result.findings}
    placed = set()
    for finding in result.findings:
        if finding.counterexample:
            stored[finding.id].append(finding.counterexample)
            placed.add(_identity(finding.counterexample))
    for check in sorted(result.checks, key=lambda check: bool(check.caused_by)):
        owners = [each.id for each in findings_behind(check, result)]
        for case in check.counterexamples:
            if owners and _identity(case) not in placed:
                placed.add(_identity(case))
                for owner in owners:
                    stored[owner].append(case)
    return stored


def _examine(
    engine: Engine, spec: Spec, stored: list[tuple[Finding, list[Counterexample]]]
) -> dict[str, list[Retrial]]:
    """Returns the outcomes by finding. Each case is sent once, and one reading of `unstated` rules holds for all."""
    prober, betting = Prober(Supervisor(engine), Tally(spec)), Betting.allowed(spec, engine.hello)
    answers: dict[object, Observations] = {}

    def answer(finding: Finding, case: Counterexample, others: list[Counterexample]) -> Observations | Retrial:
        showed_in_settle = any(other.op == "settle" for other in others)
        if steps_of(case) and not (showed_in_settle and case.player):
            return _at_the_table(engine, spec, finding, case)
        try:
            source, asked = _question(case, betting, prober, showed_in_settle)
        except _Unsendable as why:
            return Retrial("unknown", str(why))
        if _identity(case) not in answers:
            answers[_identity(case)] = prober.ask(source, asked)
        return answers[_identity(case)]

    given = {finding.id: [answer(finding, case, cases) for case in cases] for finding, cases in stored}
    game = prober.tally.game_of(Source.SETTLE)
    return {
        finding.id: [
            now if isinstance(now, Retrial) else _retrial(finding, case, now, game)
            for case, now in zip(cases, given[finding.id], strict=True)
        ]
        for finding, cases in stored
    }


def _at_the_table(engine: Engine, spec: Spec, finding: Finding, case: Counterexample) -> Retrial:
    now = play_again(engine, spec, finding.check, case)
    if isinstance(now, Counterexample):
        return Retrial("fails", now=now)
    return Retrial("unknown", now) if now else Retrial("fixed")


def _question(
    case: Counterexample, betting: Betting, prober: Prober, showed_in_settle: bool
) -> tuple[Source, Questions]:
    dealt = case.op in ("rounds", "table") and case.player is not None
    if dealt and not showed_in_settle:
        raise _Unsendable("It showed in rounds that the engine dealt, and `settle` was not seen to share it.")
    source = Source.SETTLE if dealt else next((each for each in Source if each.op == case.op and each.chosen), None)
    if source is None:
        raise _Unsendable(f"A case of `{case.op}` cannot be sent again.")
    if not prober.offers(source):
        raise _Unsendable(f"The engine no longer offers `{source.op}`.")
    player = case.player or ""
    dealer = case.dealer or (any_other_hand(player) if dealt else "")  # nothing depended on a hidden hand
    hands = {Source.CLASSIFY: [player], Source.QUALIFIES: [dealer]}.get(source, [player, dealer])
    if not all(map(is_hand, hands)) or len(set(split_cards("".join(hands)))) < 3 * len(hands):
        raise _Unsendable("The stored cards are not a deal from one deck.")
    first, second = (np.array([card_numbers(hand)], np.uint8) for hand in (hands[0], hands[-1]))
    return source, Questions(Purpose.REPEAT, (first, second), _bet(case, betting) if source is Source.SETTLE else Bet())


def _bet(case: Counterexample, betting: Betting) -> Bet:
    if not case.bets or ("ante" in case.bets and not case.decision):
        raise _Unsendable("The stored case lacks its bets or its decision.")
    for wager, stake in case.bets.items():
        if wager in betting.ranges and stake not in betting.ranges[wager]:
            raise _Unsendable(f"The engine no longer takes a stake of {money(stake)}.")
        if wager not in betting.wagers:
            raise _Unsendable(f"The engine no longer takes the {label(wager)} wager.")
    if betting.legal(case.bets) != case.bets:
        raise _Unsendable("The stored case has a side bet that differs from its Ante, which the rules forbid.")
    return Bet.of(case.bets, case.decision).at(case.meter)


def _retrial(finding: Finding, before: Counterexample, answer: Observations, game: Game) -> Retrial:
    if answer.state[0] == State.UNASKED:
        return Retrial("unknown", "The engine gave no usable answer.")
    now = counterexample(answer, 0, game)
    if at_fault(answer, game)[0]:
        return Retrial("fails", now=now)
    if finding.check.endswith(".repeatable"):
        why = "It depends on earlier calls or on `sweep`, so a right answer now does not show that it is gone."
    else:
        why = _why_unproven(finding, before, now.actual) if answer.source is Source.SETTLE else ""
    return Retrial("unknown", why) if why else Retrial("fixed")


def _why_unproven(finding: Finding, before: Counterexample, now: dict[str, Any]) -> str:
    """Returns why a right settlement says nothing of the stored wrong one; or nothing, if it shows it fixed."""
    was, due = before.actual, before.expected
    no_net = "It showed in the wallet, and the engine no longer gives `net`."
    no_lines = "It showed only in the lines of the settlement, and the engine now gives only `net`."
    if "error" in was:
        if before.unpayable == "net" and "net" not in now:
            return no_net
        return no_lines if before.unpayable in LINES and not _lines(now) else ""
    in_wallet = "net" in was and (not _lines(was) or was["net"] != sum(_lines(was).values()))
    if "net" not in now and (in_wallet or finding.check == "payouts.wallet"):
        return no_net
    if not _lines(now) and _total(was) == _total(due):
        return no_lines
    wrong = [line for line, won in _lines(was).items() if won != due.get(line, 0)]
    if any(now.get(line) == was[line] for line in wrong) or _total(now) == _total(was) != _total(due):
        return "The answer has not changed. The spec allows it only if the engine treats every such fold alike."
    return ""


def _lines(settlement: dict[str, Any]) -> dict[str, int]:
    return {line: won for line, won in settlement.items() if line.partition("+")[0] in LINES and isinstance(won, int)}


def _total(settlement: dict[str, Any]) -> object:
    return settlement.get("net", sum(_lines(settlement).values()))
