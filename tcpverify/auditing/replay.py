"""Sends a result's counterexamples to an engine again. A right answer counts only if it could have been wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from tcpverify.engines.asker import Asker
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.answers import ANSWERED, UNASKED
from tcpverify.evidence.cases import Cases, Run
from tcpverify.evidence.inquiry import RULE_OPS, Inquiry
from tcpverify.evidence.stakes import Betting
from tcpverify.game.cards import CARD_NUMBERS, CARDS, card_numbers, split_cards
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES, Terms, label
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Counterexample, Finding, Result

State = Literal["fixed", "fails", "unknown"]

_NO_CASES = {
    "spec": "It is about the spec's own figures or examples, which no engine can change.",
    "shuffle": "It is about what the engine deals for itself, which only a fresh sample can show.",
}


class Outcome(NamedTuple):
    state: State
    why: str = ""
    now: Counterexample | None = None  # the case with today's answer, if that is wrong


class Replayed(NamedTuple):
    finding: Finding
    outcomes: list[Outcome]  # never empty

    @property
    def state(self) -> State:
        states = {outcome.state for outcome in self.outcomes}
        return "fails" if "fails" in states else "unknown" if "unknown" in states else "fixed"


@dataclass
class Replay:
    findings: list[Replayed]
    problems: list[str] = field(default_factory=list)

    @property
    def state(self) -> State:
        states = {each.state for each in self.findings}
        return "fails" if "fails" in states else "fixed" if states == {"fixed"} and not self.problems else "unknown"


class _Question(NamedTuple):
    op: str
    player: str
    dealer: str
    terms: Terms


class _Unsendable(Exception):
    """Says why a case cannot be put to this engine."""


def replay(result: Result, target: Target) -> Replay:
    """The engine is only started if some finding has cases for it."""
    stored = _stored_cases(result)
    outcomes = {finding.id: [Outcome("unknown", _why_no_cases(finding))] for finding in result.findings}
    wanted = [each for each in result.findings if stored[each.id] and _area(each) not in _NO_CASES]
    if wanted and result.spec:
        outcomes |= {each.id: [Outcome("unknown", "The engine could not be asked.")] for each in wanted}
        try:
            with target.start() as engine:
                examiner = _Examiner(engine, result.spec.content)
                outcomes |= {each.id: examiner.examine(each, stored[each.id]) for each in wanted}
        except ProtocolError as error:
            target.report(error)
    return Replay([Replayed(each, outcomes[each.id]) for each in result.findings], target.problems)


def _area(finding: Finding) -> str:
    return finding.check.partition(".")[0]


def _why_no_cases(finding: Finding) -> str:
    return _NO_CASES.get(_area(finding), "The result holds no case for it that can be judged.")


def _identity(case: Counterexample) -> object:
    return case.op, case.player, case.dealer, frozenset(case.bets.items()), case.decision


def _stored_cases(result: Result) -> dict[str, list[Counterexample]]:
    """By finding. A check does not say whose its further cases are, so they count for each finding behind it."""
    stored: dict[str, list[Counterexample]] = {finding.id: [] for finding in result.findings}
    placed = set()
    for finding in result.findings:
        if finding.counterexample:
            stored[finding.id].append(finding.counterexample)
            placed.add(_identity(finding.counterexample))
    for check in sorted(result.checks, key=lambda check: bool(check.caused_by)):
        owners = [each.id for each in result.findings if each.check == check.id or each.id in check.caused_by]
        for case in check.counterexamples:
            if owners and _identity(case) not in placed:
                placed.add(_identity(case))
                for owner in owners:
                    stored[owner].append(case)
    return stored


class _Examiner:
    def __init__(self, engine: Engine, spec: Spec) -> None:
        self._inquiry = Inquiry(Asker(engine), lambda stage, done, total: None)
        self._betting = Betting.allowed(spec, engine.hello)
        self._games = list(_readings(spec))
        self._answers: dict[_Question, Cases] = {}

    def examine(self, finding: Finding, cases: list[Counterexample]) -> list[Outcome]:
        showed_in_settle = any(case.op == "settle" for case in cases)
        outcomes = []
        for case in cases:
            try:
                outcomes.append(self._judge(finding, case, self._ask(self._question(case, showed_in_settle))))
            except _Unsendable as why:
                outcomes.append(Outcome("unknown", str(why)))
        return outcomes

    def _question(self, case: Counterexample, showed_in_settle: bool) -> _Question:
        if case.op == "rounds" and not showed_in_settle:
            raise _Unsendable("It showed in rounds that the engine dealt, and `settle` was not seen to share it.")
        op = "settle" if case.op == "rounds" else case.op
        if op not in RULE_OPS:
            raise _Unsendable(f"A case of `{op}` cannot be sent again.")
        if not self._inquiry.offers(op):
            raise _Unsendable(f"The engine no longer offers `{op}`.")
        player, dealer = _hands(case)
        return _Question(op, player, dealer, self._terms(case) if op == "settle" else Terms())

    def _terms(self, case: Counterexample) -> Terms:
        if not case.bets or ("ante" in case.bets and not case.decision):
            raise _Unsendable("The stored case lacks its bets or its decision.")
        for wager, stake in case.bets.items():
            if stake not in self._betting.amounts:
                raise _Unsendable(f"The engine no longer takes a stake of {money(stake)}.")
            if wager not in self._betting.wagers:
                raise _Unsendable(f"The engine no longer takes the {label(wager)} wager.")
        return Terms.of(case.bets, case.decision)

    def _ask(self, question: _Question) -> Cases:
        if question not in self._answers:
            player, dealer = (np.array([card_numbers(hand)], np.uint8) for hand in (question.player, question.dealer))
            self._answers[question] = self._inquiry.ask(question.op, Run.REPEAT, (player, dealer), question.terms)
        return self._answers[question]

    def _judge(self, finding: Finding, before: Counterexample, answer: Cases) -> Outcome:
        if answer.state[0] == UNASKED:
            return Outcome("unknown", "The engine gave no usable answer.")
        game = min(self._games, key=lambda game: int(answer.wrong(game)[0]).bit_count())
        now = answer.counterexample(0, game)
        if answer.state[0] != ANSWERED or answer.wrong(game)[0]:
            return Outcome("fails", now=now)
        if finding.check.endswith(".repeatable"):
            why = "It depends on earlier calls or on `sweep`, so a right answer now does not show that it is gone."
        else:
            why = _why_unproven(finding, before, now.actual) if answer.settles else ""
        return Outcome("unknown", why) if why else Outcome("fixed")


def _readings(spec: Spec) -> Iterator[Game]:
    """The game under each behaviour that the spec allows after a fold."""
    rules = [rule for rule in ("pair_plus_on_fold", "ante_bonus_on_fold") if getattr(spec.rules, rule) == "unstated"]
    for choice in product(("lost", "paid"), repeat=len(rules)):
        yield Game.of(replace(spec, rules=replace(spec.rules, **dict(zip(rules, choice, strict=True)))))


def _hands(case: Counterexample) -> tuple[str, str]:
    player, dealer = case.player or "", case.dealer or ""
    if case.op == "rounds" and not dealer:
        # Nothing that was checked on such a round depends on the hidden cards.
        dealer = "".join([card for card in CARDS if card not in player][:3])
    hands = {"classify": [player], "qualifies": [dealer]}.get(case.op, [player, dealer])
    cards = {card for hand in hands for card in split_cards(hand)}
    if any(len(hand) != 6 for hand in hands) or len(cards) != 3 * len(hands) or not cards <= CARD_NUMBERS.keys():
        raise _Unsendable("The stored cards are not a deal from one deck.")
    return hands[0], hands[-1]


def _why_unproven(finding: Finding, before: Counterexample, now: dict[str, Any]) -> str:
    """Why a right settlement says nothing of the stored wrong one; or nothing, if it shows it fixed."""
    was, due = before.actual, before.expected
    no_net = "It showed in the wallet, and the engine no longer gives `net`."
    no_lines = "It showed only in the lines of the settlement, and the engine now gives only `net`."
    if "error" in was:
        unpayable = str(was["error"]).removeprefix("cannot be paid: ").partition(" = ")[0]
        if unpayable == "net" and "net" not in now:
            return no_net
        return no_lines if unpayable in LINES and not _lines(now) else ""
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
    return {line: won for line, won in settlement.items() if line in LINES and isinstance(won, int)}


def _total(settlement: dict[str, Any]) -> object:
    return settlement.get("net", sum(_lines(settlement).values()))
