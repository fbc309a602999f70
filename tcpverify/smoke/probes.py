"""A few questions for each op."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import ProtocolError, excerpt, terms_fields
from tcpverify.evidence.answers import COLUMNS, NET, THREW, UNPAYABLE, Answer, read_answer
from tcpverify.evidence.stakes import Betting
from tcpverify.game.cards import RANKS, SUITS, join_cards, split_cards
from tcpverify.game.spec import Spec
from tcpverify.game.terms import Decision, Terms
from tcpverify.oracle.hands import DEALER_HANDS, HANDS, dealer_hands
from tcpverify.smoke import cases
from tcpverify.smoke.findings import Slip
from tcpverify.smoke.judge import Judge, Settled
from tcpverify.smoke.readings import Reading

T = TypeVar("T")
_CARDS = re.compile(f"([{RANKS}][{SUITS}])*")
_DEAL_AFRESH = "Shuffle a whole deck for each round, from a generator that the operating system seeds once."


class Found(Exception):
    """A slip that leaves nothing more to ask of the op."""

    def __init__(self, slip: Slip) -> None:
        self.slip = slip


class _Sweep(Struct):
    outcomes: list[Raw]
    index: str


class _Round(Struct):
    player: str
    dealer: str | None = None
    decision: Decision | None = None
    result: Raw = Raw(b"null")


class Probes:
    """A method for each op, which gives the slips that it finds."""

    def __init__(self, engine: Engine, spec: Spec) -> None:
        self._engine, self._judge = engine, Judge(spec)
        self.betting = Betting.allowed(spec, engine.hello)

    def classify(self) -> list[Slip]:
        return self._judge.classify(cases.HANDS, self._values("classify", cases.HANDS))

    def compare(self) -> list[Slip]:
        return self._judge.compare(cases.DEALS, self._values("compare", cases.DEALS))

    def qualifies(self) -> list[Slip]:
        return self._judge.qualifies(cases.HANDS, self._values("qualifies", cases.HANDS))

    def settle(self) -> list[Slip]:
        all_terms = [self.betting.together(decision) for decision in self.betting.decisions]
        asked = [(deal, terms) for terms in all_terms for deal in cases.DEALS]
        results = [raw for terms in all_terms for raw in self._ask("settle", cases.DEALS, terms)]
        _refuse_errors(results, [" against ".join(deal) + f" ({terms.decision or 'no Ante'})" for deal, terms in asked])
        return self._judge.settle([(*case, _settlement(raw)) for case, raw in zip(asked, results, strict=True)])

    def sweep(self) -> list[Slip]:
        terms, player = self.betting.together(), cases.SWEPT_HAND
        results = self._ask("sweep", [player], terms)
        _refuse_errors(results, [player])
        sweep = _read("sweep", results[0], _Sweep)
        if len(sweep.index) != DEALER_HANDS or not all(0 <= ord(c) - 48 < len(sweep.outcomes) for c in sweep.index):
            raise ProtocolError(f"A sweep's index needs {DEALER_HANDS:,} characters, each naming one of its outcomes.")
        dealers = HANDS[dealer_hands(Reading().hands([player])[0])]
        deals = [(player, join_cards(dealers[place])) for place in cases.SWEPT_PLACES]
        swept = [sweep.outcomes[ord(sweep.index[place]) - 48] for place in cases.SWEPT_PLACES]
        if not self._engine.offers("settle"):
            return self._judge.settle([(deal, terms, _settlement(raw)) for deal, raw in zip(deals, swept, strict=True)])
        for deal, in_sweep, alone in zip(deals, swept, self._ask("settle", deals, terms), strict=True):
            if not _agree(read_answer("settle", bytes(in_sweep)), read_answer("settle", bytes(alone))):
                what = (
                    f"`sweep` disagrees with `settle`: {' against '.join(deal)} gave {excerpt(in_sweep)} "
                    f"in the sweep and {excerpt(alone)} by itself."
                )
                fix = (
                    "Take the dealer's hands as ascending triples of 2c 2d 2h 2s 3c ... As, in lexicographic order. "
                    "If a kit does the sweep, the engine keeps something from one round to the next."
                )
                return [Slip("adapter", what, fix)]
        return []

    def shuffle(self) -> list[Slip]:
        decks = self._decks(cases.DRAWS)
        if len(set(decks)) < len(decks):
            what = f"The shuffle repeats: {len(decks)} shuffles gave only {len(set(decks))} different."
            return [Slip("game", what, f"{_DEAL_AFRESH} The adapter must ask for a new shuffle each time.")]
        if self._engine.target.restartable:
            self._engine.restart()
            if self._decks(1)[0] in decks:
                return [Slip("game", "The shuffle repeats when the engine is started again.", _DEAL_AFRESH)]
        return []

    def rounds(self) -> list[Slip]:
        terms = self.betting.together()
        rounds = [_read("rounds", raw, _Round) for raw in self._draw("rounds", cases.DRAWS, terms)]
        settled: list[Settled] = []
        for each in rounds:
            if len(each.player) != 6 or (each.dealer is not None and len(each.dealer) != 6):
                raise ProtocolError(f"A round's hands must be three cards each, not {each.player!r:.40} and so on.")
            _check_cards(each.player + (each.dealer or ""))
            if each.dealer and bytes(each.result) != b"null":
                taken = Terms.of(terms.bets, each.decision or terms.decision)
                settled.append(((each.player, each.dealer), taken, _settlement(each.result)))
        deals = [(*sorted(split_cards(r.player)), *sorted(split_cards(r.dealer or ""))) for r in rounds]
        shown = [deal for deal in deals if len(deal) == 6]  # three cards alone may well come twice
        if len(set(shown)) < len(shown) or len(set(deals)) == 1:
            return [Slip("game", f"The same deal came more than once in {len(deals)} rounds.", _DEAL_AFRESH)]
        return self._judge.settle(settled) if settled else []

    def _ask(self, op: str, asked: Sequence[Any], terms: Terms | None = None) -> list[Raw]:
        results: list[Raw] = []
        while batch := asked[len(results) :][: self._engine.batch_size(op)]:
            results += self._engine.request(op, {**terms_fields(terms), "cases": batch}, len(batch))
        return results

    def _values(self, op: str, asked: Sequence[Any]) -> list[int]:
        results = self._ask(op, asked)
        _refuse_errors(results, [case if isinstance(case, str) else " against ".join(case) for case in asked])
        return [read_answer(op, bytes(raw)).values[0] for raw in results]

    def _draw(self, op: str, count: int, terms: Terms | None = None) -> list[Raw]:
        results = [raw for batch in self._engine.draw(op, count, terms) for raw in batch]
        _refuse_errors(results, [f"call {number + 1}" for number in range(count)])
        return results

    def _decks(self, count: int) -> list[str]:
        decks = [_read("shuffle", raw, str) for raw in self._draw("shuffle", count)]
        for deck in decks:
            if len(deck) < 12:
                raise ProtocolError(f"A shuffle must give six cards or more, but the adapter sent {deck!r}.")
            _check_cards(deck)
        return decks


def _read(op: str, raw: Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(raw, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProtocolError(f"A result of `{op}` cannot be used ({error}): {excerpt(raw)}") from None


def _error_in(raw: Raw) -> str | None:
    try:
        error = msgspec.json.decode(raw, type=dict[str, Any]).get("error")
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    return None if error is None else str(error)[:300]


def _refuse_errors(results: list[Raw], names: list[str]) -> None:
    errors = [(name, error) for name, raw in zip(names, results, strict=True) if (error := _error_in(raw)) is not None]
    if len(errors) == len(results):
        fix = "Check that the adapter calls the engine, with cards and stakes in the form that the engine takes."
        raise Found(Slip("adapter", f"Every case threw: {errors[0][1]}", fix))
    if errors:
        what = f"{len(errors)} of {len(results)} legal cases threw. {errors[0][0]}: {errors[0][1]}"
        raise Found(Slip("game", what, "If the error is about a card or a label, check the adapter's formats first."))


def _settlement(raw: Raw) -> Answer:
    answer = read_answer("settle", bytes(raw))
    if answer.state == UNPAYABLE:
        fix = "If the engine counts in major units, convert; in a kit, declare the money format."
        raise Found(Slip("game", f"An amount cannot be paid in minor units: {answer.text}.", fix))
    if answer.state == THREW:
        raise Found(Slip("game", f"A legal case threw: {answer.text}"))
    return answer


def _agree(first: Answer, second: Answer) -> bool:
    """One may give lines and the other only `net`."""
    if not (first.values and second.values):
        return first.state == second.state
    if first.has_lines and second.has_lines:
        shared = len(COLUMNS) if first.has_net and second.has_net else NET
        return first.values[:shared] == second.values[:shared]
    totals = {each.values[NET] if each.has_net else sum(each.values) for each in (first, second)}
    return len(totals) == 1


def _check_cards(text: str) -> None:
    if not _CARDS.fullmatch(text):
        raise ProtocolError(f"{text!r:.60} is not cards. Hint: write them as in Td9c2s, with nothing between.")
    cards = split_cards(text)
    if twice := [card for card in cards if cards.count(card) > 1]:
        raise Found(Slip("game", f"{twice[0]} was dealt twice from one deck: {text[:104]}", _DEAL_AFRESH))
