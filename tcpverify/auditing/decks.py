"""The shuffle tests on a file of exported decks or deals."""

import re
from collections import Counter
from collections.abc import Callable

from tcpverify.auditing.file_rule import doubts, file_result, too_few_dealers
from tcpverify.auditing.verdict import Record
from tcpverify.checks import shuffle_checks as checks
from tcpverify.checks.base import Check
from tcpverify.game.cards import HIDDEN, card_name, join_cards
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.oracle.hands import Array
from tcpverify.result.model import CheckResult, Counterexample, InputFile, Result
from tcpverify.result.shuffle import Attempt
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.layout import DEAL, DECK, HAND
from tcpverify.sources.logs.sorting import HandOrder
from tcpverify.stats import decision
from tcpverify.stats.batteries import BlindBattery, OrderedBattery, Outcomes
from tcpverify.stats.sensitivity import shuffle_evidence

_STATISTICAL = (checks.DUPLICATES, checks.CARD_POSITION, checks.DEALT_HANDS, checks.DECK_ORDER, checks.INDEPENDENCE)
_NEED_KNOWN_CARDS = {"dealer's luck", "wins in a row", "player's category", "suit frequencies", "rank frequencies"}
_FEWEST_HIDDEN = 0.01  # of all rows; fewer look like damage, not like folds
_MOST_REASONS = 3


def audit_decks(file: DeckFile, progress: Callable[[str, int, int], None]) -> Result:
    record, sample = Record(), _Sample(file)
    for cards in file.chunks():
        sample.feed(cards)
        progress("Reading", file.rows, 0)
    battery = sample.battery
    source = "rounds" if isinstance(battery, BlindBattery) else "shuffle"
    attempt = decision.judge({source: sample.outcomes()}, {source: battery.rows}, decision.ALARM)

    record.checks = [_integrity(file), *(_result(check, sample, attempt) for check in _STATISTICAL)]
    if sample.known_cards:
        record.checks.append(_result(checks.RANKS_AND_SUITS, sample, attempt))
    else:
        why = f"Say which number is which card with --numbering: {', '.join(NUMBERINGS)}."
        record.checks.append(checks.RANKS_AND_SUITS.result("not_tested", detail=why))
    record.problems = _problems(sample, attempt)
    described = InputFile(
        name=file.source.name,
        sha256=file.source.sha256,
        rows=file.rows,
        unreadable=file.unreadable.count,
        understood=[*file.understood(), *sample.understood()],
    )
    record.fields = {"inputs": [described], "narrowed": True}
    if attempt.statistics:
        evidence = shuffle_evidence([attempt], {source: battery}, decision.FILE_DECISION_RULE, decision.FILE_FAILURE)
        if not sample.known_cards:
            evidence.residuals = []  # a heat map names its cards
        record.fields["shuffle"] = evidence
    return record.finish(profile="file", scope=["shuffle"])


class _Sample:
    """Deals feed both batteries, since only the whole file shows which one applies."""

    def __init__(self, file: DeckFile) -> None:
        self.file, self.known_cards = file, file.layout.lowest is None
        self.ordered, self.blind = OrderedBattery(known_cards=self.known_cards), BlindBattery()
        self._orders = {"player": HandOrder(), "dealer": HandOrder()}

    def feed(self, cards: Array) -> None:
        if cards.shape[1] < DECK:
            self.blind.feed(cards[:, :DEAL])
            self._orders["player"].feed(cards[:, :HAND])
            cards = cards[cards[:, HAND] != HIDDEN]
            self._orders["dealer"].feed(cards[:, HAND:DEAL])
        self.ordered.feed(cards)

    @property
    def sorted_hands(self) -> str:
        return " and the ".join(f"{holder}'s" for holder, order in self._orders.items() if order.is_sorted)

    @property
    def battery(self) -> OrderedBattery | BlindBattery:
        return self.blind if self.sorted_hands or self.file.no_dealer.count else self.ordered

    def understood(self) -> list[str]:
        why = [f"The {self.sorted_hands} hands are sorted."] if self.sorted_hands else []
        if hidden := self.file.no_dealer.count:
            why.append(f"{hidden:,} of {self.file.rows:,} deals show no dealer's hand.")
        consequence = "So the order within a hand is not tested, and the dealer's cards only given the player's."
        return [" ".join([*why, consequence])] if why else []

    def outcomes(self) -> Outcomes:
        outcomes: Outcomes = {}
        for check, found in self.battery.finish().items():
            for outcome in found:
                worded = outcome._replace(
                    detail=self.as_in_file(outcome.detail), outright=self.as_in_file(outcome.outright)
                )
                if outcome.name not in _NEED_KNOWN_CARDS:
                    outcomes.setdefault(check, []).append(worded)
                elif self.known_cards:
                    outcomes.setdefault(checks.RANKS_AND_SUITS.id, []).append(worded)
        return outcomes

    def as_in_file(self, text: str) -> str:
        """Calls cards by the file's own numbers, where their names are not known."""
        lowest = self.file.layout.lowest
        if lowest is None:
            return text
        for card in range(DECK):
            text = text.replace(f"the {card_name(card)}", f"card number {card} of 0-51")
        return re.sub(
            r"(?<= )([\d ]+) of 0-51", lambda found: " ".join(str(int(n) + lowest) for n in found[1].split()), text
        )


def _integrity(file: DeckFile) -> CheckResult:
    if not file.unsound.count:
        return checks.INTEGRITY.result("pass", cases=file.rows)
    lowest, examples = file.layout.lowest, []
    for (number, _), cards in zip(file.unsound.first, file.unsound_rows, strict=True):
        card, times = Counter(cards).most_common(1)[0]
        name = f"the {card_name(card)}" if lowest is None else f"card number {card + lowest}"
        shown = join_cards(cards) if lowest is None else " ".join(str(card + lowest) for card in cards)
        note = f"Line {number} has {name} {'twice' if times == 2 else f'{times} times'}."
        examples.append(Counterexample(op="shuffle", player=shown, note=note))
    detail = f"{examples[0].note} A card is repeated in {file.unsound.count:,} of {file.rows:,} rows: {file.unsound}."
    return checks.INTEGRITY.result("fail", cases=file.rows, detail=detail, counterexamples=examples)


def _result(check: Check, sample: _Sample, attempt: Attempt) -> CheckResult:
    rows = sample.battery.rows
    if check is checks.DECK_ORDER and sample.file.layout.cards < DECK:
        return file_result(check, attempt, 0, "It needs whole decks.")
    gap = too_few_dealers(sample.blind.shown) if sample.battery is sample.blind else ""
    if rows < decision.LEAST_SAMPLE:
        gap = f"Sound rows in the file: {rows:,}. {decision.LEAST_SAMPLE:,} are needed."
    return file_result(check, attempt, rows, gap)


def _problems(sample: _Sample, attempt: Attempt) -> list[str]:
    file, problems = sample.file, []
    if (unreadable := file.unreadable).count:
        first = " ".join(f"Line {number} {why}." for number, why in unreadable.first[:_MOST_REASONS])
        problems.append(f"Could not read {unreadable}. {first} Correct the file or export it again.")
    if 0 < file.no_dealer.count < _FEWEST_HIDDEN * file.rows:
        problems.append(f"The dealer's hand is missing only from {file.no_dealer}: too few to be folds.")
    if sample.sorted_hands and file.layout.cards > DEAL:
        problems.append("The hands are sorted, so the cards after the sixth were not tested. Export them as dealt.")
    return problems + doubts(attempt)
