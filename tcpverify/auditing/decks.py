"""The shuffle tests on a file of exported decks or deals."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tcpverify.auditing.heading import heading, now
from tcpverify.evidence import profiles
from tcpverify.evidence.cards import RANKS_AND_SUITS, CardCount, CardEvidence
from tcpverify.evidence.openings import Opening, UnseenStart
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.cards import HIDDEN, card_name, join_cards
from tcpverify.game.loader import load_spec
from tcpverify.judge.cards import CardSample, record
from tcpverify.judge.foretelling.attempt import try_to_foretell
from tcpverify.judge.review import Review
from tcpverify.judge.verdict import judge
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import Counterexample, InputFile, Result
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.layout import DEAL, DECK, HAND
from tcpverify.sources.logs.sorting import HandOrder
from tcpverify.stats import decision
from tcpverify.stats.batteries import Outcomes

_NEED_KNOWN_CARDS = {"dealer's luck", "wins in a row", "player's category", "suit frequencies", "rank frequencies"}
_FEWEST_HIDDEN = 0.01  # of all rows; fewer look like damage, not like folds
_MOST_REASONS = 3
_CLOCK_SLACK = 20_000_000  # nanoseconds, as a file is stamped from a coarse clock


def audit_decks(file: DeckFile, progress: Progress, jurisdictions: Sequence[Jurisdiction] = ()) -> Result:
    started, lowest = now(), file.layout.lowest
    # Deals feed both batteries, since only the whole file shows which one applies.
    spec = load_spec().spec
    samples = {op: CardSample(op, spec if lowest is None else None) for op in ("shuffle", "rounds")}
    orders = {"player": HandOrder(), "dealer": HandOrder()}
    opening = Opening("file")
    for cards in file.chunks():
        opening.feed(cards)
        if cards.shape[1] < DECK:
            samples["rounds"].feed(cards[:, :DEAL])
            orders["player"].feed(cards[:, :HAND])
            cards = cards[cards[:, HAND] != HIDDEN]
            orders["dealer"].feed(cards[:, HAND:DEAL])
        samples["shuffle"].feed(cards)
        progress("Reading", file.rows, 0)
    sorted_hands = " and the ".join(f"{holder}'s" for holder, order in orders.items() if order.is_sorted)
    op = "rounds" if sorted_hands or file.no_dealer.count else "shuffle"

    count = CardCount(op, file.rows, file.unsound.count, list(_unsound(file)), f": {file.unsound}")
    evidence = Evidence(spec=spec, areas=("shuffle",), subject=Subject.DECKS, jurisdictions=jurisdictions)
    evidence.cards = CardEvidence([count], unnamed_cards=lowest is not None)
    evidence.problems = _problems(file, sorted_hands)
    evidence.dropped = file.unreadable.count + file.no_dealer.count * _too_few_folds(file)
    record(evidence.cards, [samples[op]], decision.FILE_RULE, {op: _as_in_file(samples[op].outcomes(), lowest)})
    opening.started = UnseenStart(file.source.saved + _CLOCK_SLACK, "when the file was saved")
    try_to_foretell(opening, profiles.OF_A_FILE, evidence.cards.predictions, progress)
    if evidence.cards.summary and lowest is not None:
        evidence.cards.summary.residuals = []  # a heat map names its cards

    why = [f"The {sorted_hands} hands are sorted."] * bool(sorted_hands)
    why += [f"{file.no_dealer.count:,} of {file.rows:,} deals show no dealer's hand."] * bool(file.no_dealer.count)
    consequence = "So the order within a hand is not tested, and the dealer's cards only given the player's."
    understood = [*file.understood(), *[" ".join([*why, consequence])] * bool(why)]
    blank, source, lost = heading(started, "file", evidence.areas), file.source, file.unreadable.count
    blank.inputs = [
        InputFile(name=source.name, sha256=source.sha256, rows=file.rows, unreadable=lost, understood=understood)
    ]
    blank.jurisdictions = list(jurisdictions)
    return judge(Review(evidence), blank)


def _as_in_file(outcomes: Outcomes, lowest: int | None) -> Outcomes:
    """Sets apart the tests that need to know the cards. Unknown cards go by the file's own numbers, from `lowest`."""

    def worded(text: str) -> str:
        if lowest is None:
            return text
        for card in range(DECK):
            text = text.replace(f"the {card_name(card)}", f"card number {card} of 0-51")
        return re.sub(
            r"(?<= )([\d ]+) of 0-51", lambda found: " ".join(str(int(n) + lowest) for n in found[1].split()), text
        )

    kept: Outcomes = {}
    for check, found in outcomes.items():
        for outcome in (each for each in found if lowest is None or each.name not in _NEED_KNOWN_CARDS):
            own = kept.setdefault(RANKS_AND_SUITS if outcome.name in _NEED_KNOWN_CARDS else check, [])
            own.append(outcome._replace(detail=worded(outcome.detail), outright=worded(outcome.outright)))
    return kept


def _unsound(file: DeckFile) -> Iterator[Counterexample]:
    lowest = file.layout.lowest
    for (number, _), cards in zip(file.unsound.first, file.unsound_rows, strict=True):
        card, times = Counter(cards).most_common(1)[0]
        name = f"the {card_name(card)}" if lowest is None else f"card number {card + lowest}"
        shown = join_cards(cards) if lowest is None else " ".join(str(card + lowest) for card in cards)
        note = f"Line {number} has {name} {'twice' if times == 2 else f'{times} times'}."
        yield Counterexample(op="shuffle", player=shown, note=note)


def _too_few_folds(file: DeckFile) -> bool:
    return 0 < file.no_dealer.count < _FEWEST_HIDDEN * file.rows


def _problems(file: DeckFile, sorted_hands: str) -> list[str]:
    problems = []
    if (unreadable := file.unreadable).count:
        first = " ".join(f"Line {number} {why}." for number, why in unreadable.first[:_MOST_REASONS])
        problems.append(f"Could not read {unreadable}. {first} Correct the file or export it again.")
    if _too_few_folds(file):
        problems.append(f"The dealer's hand is missing only from {file.no_dealer}: too few to be folds.")
    if sorted_hands and file.layout.cards > DEAL:
        problems.append("The hands are sorted, so the cards after the sixth were not tested. Export them as dealt.")
    return problems
