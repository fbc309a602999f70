"""The `shuffle` area, and the one judge of cards: those of an engine, of a log or of a file of decks."""

from collections.abc import Collection
from functools import partial

from tcpverify.evidence.cards import ROWS, CardCount, CardEvidence
from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Subject
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.checks.rules import EVERY_MARK, RuleCheck
from tcpverify.judge.review import Review
from tcpverify.judge.situations import Situations
from tcpverify.judge.starts import FIRST_CARDS, repeat_among
from tcpverify.result.shuffle import Statistic
from tcpverify.stats import decision


def statistical(check: Check, review: Review, op: str, gap: str = "") -> Ruling:
    """Judges a check by its tests on the cards of one op. With a `gap` it can fail, but not pass."""
    cards, from_engine = _cards(review), review.evidence.subject is Subject.ENGINE
    cases = sum(count.seen - count.unsound for count in cards.counts if count.op == op)
    first, last = cards.attempts[0], cards.attempts[-1]
    if failures := _own(check, decision.failures(cards.attempts) if from_engine else decision.file_failures(first)):
        return Ruling("fail", decision.reasons(failures), cases)
    alarms = decision.reasons(_own(check, decision.alarms(first)))
    if alarms and not from_engine:
        return Ruling("error", f"Too unlikely to pass, but not enough to fail. {alarms}", cases)
    if unfinished := _unfinished(cards):
        return unfinished
    if gap := cards.gaps.get(op) or gap:
        return Ruling("not_tested", gap, cases)
    if not _own(check, last.statistics):
        few = "The sample was too small for its tests."
        if check is STAKES_AND_DECISIONS:
            few = "There were not two stakes or two decisions with enough rounds to compare."
        return Ruling("not_tested", few, cases)
    unconfirmed = f"The first sample raised an alarm that a larger, fresh one did not confirm. {alarms}"
    return Ruling("pass", unconfirmed if alarms else "", cases)


def _cards(review: Review) -> CardEvidence:
    return review.evidence.cards or CardEvidence()


def _own(check: Check, statistics: list[Statistic]) -> list[Statistic]:
    if check is REAL_DEAL:
        return [each for each in statistics if each.source == "rounds" and each.check != STAKES_AND_DECISIONS.id]
    return [each for each in statistics if each.check == check.id]


def _unfinished(cards: CardEvidence) -> Ruling | None:
    if cards.fault:
        return Ruling("not_tested", "The engine failed before the sample was complete.")
    return Ruling("error", cards.problem) if cards.problem else None


def _judge(check: Check, review: Review) -> Ruling:
    cards, hello = _cards(review), review.evidence.hello
    if not cards.ops:
        no_bet = review.no_stakes or "There is no bet to deal `rounds` with."
        why = no_bet if hello and "rounds" in hello.ops else "The engine offers neither `shuffle` nor `rounds`."
        return Ruling("error" if cards.problem else "not_tested", cards.problem or why)
    if check is FRESH_STARTS:
        return _fresh_starts(cards)
    if check in (ANSWERS, INTEGRITY):
        return _soundness(check, cards, cards.counts + (cards.starts.counts if cards.starts else []))
    op = "rounds" if check in (REAL_DEAL, STAKES_AND_DECISIONS) else cards.ops[0]
    if op not in cards.ops:
        return Ruling("not_tested", "It needs `rounds`: deals made by the engine itself.")
    if check is DECK_ORDER and not cards.whole_decks and not cards.fault:
        return Ruling("not_tested", "It needs whole decks, of all 52 cards.")
    if check is RANKS_AND_SUITS and cards.unnamed_cards:
        return Ruling("not_tested", f"Say which number is which card with --numbering: {', '.join(NUMBERINGS)}.")
    of_rounds = [count for count in cards.counts if count.op == "rounds"]
    if check is REAL_DEAL and any(count.unsound for count in of_rounds):
        return _soundness(check, cards, of_rounds)
    live = review.evidence.log.live
    # A log of bets on the player's own cards may leave the dealer's out.
    needless = live and not any(each.wager == "ante" or WAGERS[each.wager].sees_dealer for each in live.wagers)
    gap = cards.few_dealers if op == "rounds" and not (needless and check is not DUPLICATES) else ""
    ruling = statistical(check, review, op, gap)
    if check is STAKES_AND_DECISIONS and ruling.status == "pass":
        return ruling._replace(detail=f"{ruling.detail} {_uncompared(review)}".strip())
    return ruling._replace(optional=bool(needless and gap and not cards.gaps))


def _soundness(check: Check, cards: CardEvidence, counts: list[CardCount]) -> Ruling:
    cases = sum(count.seen for count in counts)
    if check is ANSWERS and (fault := cards.fault or (cards.starts and cards.starts.fault)):
        return Ruling("fail", fault.actual["error"], cases, counterexamples=[fault])
    if check is not ANSWERS and (examples := [example for count in counts for example in count.examples]):
        shares = [
            f"{unsound:,} of {sum(count.seen for count in counts if count.op == op):,} {rows}"
            for op, rows in ROWS.items()
            if (unsound := sum(count.unsound for count in counts if count.op == op))
        ]
        detail = f"Unsound: {' and '.join(shares)}{counts[0].where}. {examples[0].note}"
        return Ruling("fail", detail, cases, counterexamples=examples)
    return _unfinished(cards) or Ruling("pass", "", cases)


def _fresh_starts(cards: CardEvidence) -> Ruling:
    if not (starts := cards.starts):
        why = "An engine behind a URL cannot be restarted, so its seeding at start-up was not seen."
        return Ruling("not_tested", why, optional=True)
    if repeat := repeat_among(starts):
        return Ruling("fail", repeat, len(starts.cards))
    if problem := cards.problem or starts.problem:
        return Ruling("error", problem)
    if cards.fault or starts.fault:
        return Ruling("not_tested", "The engine failed before its starts were compared.")
    if any(len(dealt) < FIRST_CARDS for start in starts.cards for dealt in start.values()):
        return Ruling("not_tested", "Some of the first decks or deals were unsound.")
    caveat = "The engine was slow to start, so it is not certain that two starts read the clock in the same second."
    return Ruling("pass", "" if starts.shared_a_second else caveat, len(starts.cards))


def _uncompared(review: Review) -> str:
    """What a pass for stakes and decisions does not cover."""
    if review.evidence.subject is Subject.LOG:
        return "Only stakes were compared: in real play the decision rightly depends on the cards."
    names, gaps = {statistic.name for statistic in _cards(review).attempts[-1].statistics}, []
    for by in ("stake", "decision"):
        if f"player's strength by {by}" not in names:
            gaps.append(f"Rounds were not compared by {by}: there were too few at a second one.")
        elif f"dealer's luck by {by}" not in names:
            gaps.append(f"Dealers' hands were not compared by {by}: too many were hidden.")
    return " ".join(gaps)


def first_symptom(failed: Collection[str], cards: CardEvidence | None) -> dict[str, str]:
    """One faulty shuffle trips many tests. For each check that fails only as a consequence, the one that it follows."""
    # Any strong bias also makes deals repeat, so repeats name the cause only when nothing else shows it as plainly.
    plainest = (CARD_POSITION, DEALT_HANDS, DECK_ORDER, INDEPENDENCE, REAL_DEAL, STAKES_AND_DECISIONS, RANKS_AND_SUITS)
    tripped = [check.id for check in (*plainest, DUPLICATES) if check.id in failed]
    statistics = [each for attempt in (cards.attempts if cards else []) for each in attempt.statistics]
    if INTEGRITY.id in failed:
        cause = INTEGRITY.id  # unsound rows are left out, which biases the rest
    elif FRESH_STARTS.id in failed and DUPLICATES.id in failed:
        cause = FRESH_STARTS.id  # seeded afresh for every deck
    elif telling := [each for each in statistics if each.check in tripped]:
        # Far into the tail, sizes of p mean little, so the plainest symptom is named.
        cause = min(telling, key=lambda s: (not s.outright, max(s.p, 1e-30), tripped.index(s.check))).check
    else:
        return {}
    return {check: cause for check in tripped if check != cause}


_Check = partial(Check, judge=_judge)
_AnyCardsCheck = partial(_Check, subjects=tuple(Subject))
_NOT_A_LOG = (Subject.ENGINE, Subject.DECKS)

ANSWERS = _Check(
    id="shuffle.answers",
    title="The engine shuffles when asked",
    rule="The engine does not throw, die or hang when it shuffles or deals.",
    method="Every reply to a request for decks or rounds is read.",
)
INTEGRITY = _Check(
    id="shuffle.integrity",
    title="Every deck is sound",
    rule="A deck or deal has the right number of cards, all from the 52, and none twice.",
    method="Every deck and deal drawn is inspected; one that is unsound fails.",
    subjects=_NOT_A_LOG,
)
DUPLICATES = _AnyCardsCheck(
    id="shuffle.duplicates",
    title="Shuffles do not repeat",
    rule="No deck comes twice, and deals repeat only as often as chance has them.",
    method="Every deck is compared with every other, and repeated deals are counted against a Poisson law.",
)
CARD_POSITION = _AnyCardsCheck(
    id="shuffle.card-position",
    title="Any card is as likely in any position",
    rule="Each card has the same chance of each position in the deck, and so of being in each hand.",
    method="Chi-square tests of card by position, corrected for dealing without replacement, "
    "and an exact test of the count furthest from chance.",
)
DEALT_HANDS = _AnyCardsCheck(
    id="shuffle.dealt-hands",
    title="Hands come as often as they should",
    rule="Hands and wins come at their exact odds, and one deal has no bearing on the next.",
    method="Tests of hand frequencies and categories, the dealer's luck given the player's hand, "
    "wins in a row, and cards shared by consecutive deals.",
)
DECK_ORDER = _Check(
    id="shuffle.deck-order",
    title="Whole decks have no pattern in their order",
    rule="Every order of the 52 cards is as likely as any other.",
    method="Tests of which card follows or precedes which, of parity, and of traces of an earlier order.",
    required=False,
    subjects=_NOT_A_LOG,
)
INDEPENDENCE = _AnyCardsCheck(
    id="shuffle.independence",
    title="One shuffle has no bearing on the next",
    rule="Earlier cards say nothing about later ones, and the odds do not change as play goes on.",
    method="Decks and deals are tested in the order in which they came, for links between them and for drift.",
)
REAL_DEAL = _Check(
    id="shuffle.real-deal",
    title="The cards dealt in real rounds are fair",
    rule="The rounds that the engine deals for itself come from a fair shuffle.",
    method="Rounds are dealt at varied stakes and decisions, and their cards are tested in ways that "
    "allow for sorted hands and for a dealer's hand hidden after a fold.",
    required=False,
)
STAKES_AND_DECISIONS = _Check(
    id="shuffle.stakes-and-decisions",
    title="The cards do not depend on the bet",
    rule="The cards dealt are the same in law at any stake, and whether the hand is played or folded.",
    method="Rounds at low and high stakes, and rounds to be played and to be folded, are compared on "
    "the player's cards, and on the dealer's cards and luck given the player's hand.",
    required=False,
    subjects=(Subject.ENGINE, Subject.LOG),
)
FRESH_STARTS = _Check(
    id="shuffle.fresh-starts",
    title="Each start of the engine deals new cards",
    rule="The shuffle is not seeded with a fixed number or with the time in seconds.",
    method="The engine is started several times at one moment, and the first ten decks and rounds of each start "
    "are compared. A repeat that chance gives less than once in a billion audits fails.",
)
# Only for a file whose card numbering may be unknown.
RANKS_AND_SUITS = _Check(
    id="shuffle.ranks-and-suits",
    title="Ranks, suits and wins come as often as they should",
    rule="Suits, ranks, kinds of hand and the player's wins come at their exact odds.",
    method="Tests of suit and rank frequencies, the dealer's luck and wins in a row. They need to know the cards.",
    required=False,
    subjects=(Subject.DECKS,),
)
ROUND_RESULTS = RuleCheck(
    id="shuffle.round-results",
    title="Real rounds are paid by the rules",
    rule="The result that the engine reports for a round that it dealt is the one that the cards call for.",
    method="Every reported result is settled again from its cards, bets and decision. Rounds stake the Ante and "
    "Pair Plus equally, at the least and the greatest stake; other bets and wagers are not dealt to.",
    required=False,
    asked={Source.ROUNDS: Situations.every},
    broken_by=EVERY_MARK,
    passes_on=(Source.ROUNDS,),
    needs="`rounds` that carry their `result`",
    enumerated=False,
)
CHECKS = (
    *(ANSWERS, INTEGRITY, DUPLICATES, CARD_POSITION, DEALT_HANDS, DECK_ORDER, INDEPENDENCE),
    *(REAL_DEAL, STAKES_AND_DECISIONS, FRESH_STARTS, RANKS_AND_SUITS, ROUND_RESULTS),
)
