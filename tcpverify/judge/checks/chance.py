"""How a check is ruled by the tests of cards that belong to it, whichever source dealt them."""

from collections.abc import Collection, Iterator, Sequence

from tcpverify.evidence import cards as ids
from tcpverify.evidence import table
from tcpverify.evidence.cards import CardEvidence, Gaps, Starts
from tcpverify.evidence.record import Subject
from tcpverify.game.figures import listed
from tcpverify.judge import dropped
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review
from tcpverify.judge.starts import FIRST_CARDS, repeat_among
from tcpverify.result.shuffle import Statistic
from tcpverify.stats import decision

_CONDITIONAL = (ids.STAKES_AND_DECISIONS, ids.CIRCUMSTANCES, table.CIRCUMSTANCES)
# The checks that tests of cards decide, the plainest first.
# Any strong bias also makes deals repeat, so repeats name the cause only when nothing else shows it as plainly.
OF_CHANCE = (
    *(ids.CARD_POSITION, ids.DEALT_HANDS, ids.DECK_ORDER, ids.INDEPENDENCE, ids.REAL_DEAL, table.FAIR_DEAL),
    *(*_CONDITIONAL, ids.RANKS_AND_SUITS, ids.PRIZES, table.PRIZES, ids.CONNECTIONS, table.CONNECTIONS, ids.DUPLICATES),
)
_FAR_TAIL = 1e-30  # beyond which sizes of p mean little


def cards_of(review: Review) -> CardEvidence:
    return review.evidence.cards or CardEvidence()


def gaps_of(review: Review, source: str) -> Gaps:
    return cards_of(review).gaps.get(source, Gaps("No card was dealt."))


def statistical(check: Check, review: Review, sources: Sequence[str], gap: str = "") -> Ruling:
    """Judges a check by its tests on the cards of these sources. With a `gap` it can fail, but not pass."""
    cards, from_engine = cards_of(review), review.evidence.subject is Subject.ENGINE
    if not cards.attempts:
        return Ruling("not_tested", "No card was dealt.")
    first, retests = cards.attempts[0], cards.attempts[1:]
    cases = sum(attempt.samples.get(source, 0) for attempt in cards.attempts for source in sources)

    def own(statistics: list[Statistic]) -> list[Statistic]:
        every = (*ids.OF_A_BATTERY, check.id) if check.id == ids.REAL_DEAL else (check.id,)
        return [each for each in statistics if each.source in sources and each.check in every]

    if failures := own(review.failures):
        return Ruling("fail", decision.reasons(failures), cases)
    if doubted := own(review.doubted):
        return Ruling("error", dropped.in_doubt(review.evidence, doubted), cases)
    alarms = own(decision.alarms(first))
    if alarms and not from_engine:
        return Ruling("error", f"Too unlikely to pass, but not enough to fail. {decision.reasons(alarms)}", cases)
    if "table" not in sources and (ruling := unfinished(cards)):
        return ruling
    if {each.source for each in alarms} & {each.source for each in decision.failures([first])}:
        why = "It raised an alarm that was not retested, as the same cards had failed another test."
        return Ruling("not_tested", f"{why} {decision.reasons(alarms)}".removesuffix("."), cases, unretested=True)
    if any(
        sum(each.samples.get(alarm.source, 0) for each in retests) <= first.samples[alarm.source] for alarm in alarms
    ):
        return Ruling("error", f"An alarm could not be retested on a larger sample. {decision.reasons(alarms)}", cases)
    if gap := next(filter(None, (gaps_of(review, source).every_test for source in sources)), gap):
        return Ruling("not_tested", gap, cases)
    if not own(first.statistics):
        few = "Too few rounds differed in that way." if check.id in _CONDITIONAL else ""
        return Ruling("not_tested", few or "The sample was too small for its tests.", cases)
    unconfirmed = (
        f"The first sample raised an alarm that a larger, fresh one did not confirm. {decision.reasons(alarms)}"
    )
    return Ruling("pass", unconfirmed if alarms else "", cases)


def unfinished(cards: CardEvidence) -> Ruling | None:
    if cards.fault:
        return Ruling("not_tested", "The engine failed before the sample was complete.")
    return Ruling("error", cards.problem) if cards.problem else None


def dependence(check: Check, review: Review, source: str, topics: Collection[str], gap: str = "") -> Ruling:
    """The same, where a pass must say which of the topics were not compared."""
    ruling = statistical(check, review, [source], gap)
    left = [topic for topic in gaps_of(review, source).topics if topic in topics]
    return _adding(
        ruling, f"Not compared, as the rounds did not show it or hardly differed in it: {listed(left)}." * bool(left)
    )


def prizes(check: Check, review: Review, sources: Sequence[str]) -> Ruling:
    """The same, where a pass must say which prizes it does not cover."""
    ruling, said = statistical(check, review, sources), []
    for source in sources if ruling.status == "pass" else ():
        where = f" in `{source}`" * (len(sources) > 1)
        rare = [s.name for s in cards_of(review).attempts[0].statistics if s.source == source and s.too_rare]
        said += [f"Too rare for their absence to show{where}: {listed(rare)}."] * bool(rare)
        unseen = gaps_of(review, source).pay_tables
        said += [f"Not counted{where}, for want of all six cards: {listed(unseen)}."] * bool(unseen)
    return _adding(ruling, " ".join(said))


def fresh_starts(starts: Starts, review: Review) -> Ruling:
    if not review.evidence.restartable:
        why = "An engine behind a URL cannot be restarted, so its seeding at start-up was not seen."
        return Ruling("not_tested", why, optional=True)
    if ruling := _first_cards(starts, restartable=True):
        return ruling
    caveat = "The engine was slow to start, so it is not certain that two starts read the clock in the same second."
    return Ruling("pass", "" if starts.shared_a_second else caveat, len(starts.cards))


def connections(check: Check, review: Review, starts: Starts, sources: Sequence[str]) -> Ruling:
    first, ruling = _first_cards(starts, restartable=False), statistical(check, review, sources)
    if first and (first.status == "fail" or ruling.status != "fail"):
        return first
    turns = "The server has one table or wallet for all connections, so their requests were not overlapped."
    return _adding(ruling, turns * starts.took_turns)


def _first_cards(starts: Starts, *, restartable: bool) -> Ruling | None:
    if repeat := repeat_among(starts, restartable):
        return Ruling("fail", repeat, len(starts.cards))
    if starts.problem:
        return Ruling("error" if restartable else "not_tested", starts.problem)
    if starts.fault or not starts.cards:
        return Ruling("not_tested", "The engine failed before its first cards were compared.")
    if any(len(dealt) < FIRST_CARDS for start in starts.cards for dealt in start.values()):
        return Ruling("not_tested", "Some of the first decks or deals were unsound, or did not come.")
    return None


def _adding(ruling: Ruling, sentence: str) -> Ruling:
    return ruling._replace(detail=f"{ruling.detail} {sentence}".strip()) if ruling.status == "pass" else ruling


def first_symptom(failed: Collection[str], review: Review) -> dict[str, str]:
    """One faulty shuffle trips many tests. For each check that fails only as a consequence, the one that it follows."""
    statistics, cards = _undoubted(review), review.evidence.cards
    return {
        check: cause
        for area in ([("shuffle.", "table.")] if cards and cards.only_a_table else [("shuffle.",), ("table.",)])
        for check, cause in _symptoms([check for check in failed if check.startswith(area)], statistics)
    }


def named_cause(checks: Collection[str], review: Review) -> str:
    """What the tests of these checks show to be wrong with the shuffle, if they do."""
    return decision.reasons([each for each in _undoubted(review) if each.names_the_cause and each.check in checks])


def _undoubted(review: Review) -> list[Statistic]:
    return [each for attempt in cards_of(review).attempts for each in attempt.statistics if each not in review.doubted]


def _symptoms(failed: list[str], statistics: list[Statistic]) -> Iterator[tuple[str, str]]:
    tripped = [check for check in OF_CHANCE if check in failed]
    telling = [each for each in statistics if each.check in tripped]
    repeats = any(each.name in decision.REPEATS and (each.outright or each.p < _FAR_TAIL) for each in telling)
    # Unsound rows are left out, which biases the rest; and a seed that comes again explains deals that do.
    roots = [ids.INTEGRITY, table.WHOLE_DECK, *[ids.FRESH_STARTS, table.FRESH_STARTS] * repeats]

    def plainness(each: Statistic) -> tuple[object, ...]:
        # A circumstance raises an alarm only if it fits better than a bias in every round.
        rank = -1 if each.check in _CONDITIONAL and not repeats else tripped.index(each.check)
        outdone = each.adjusted_p >= decision.BEYOND_CHANCE or rank >= 0
        return (
            not each.names_the_cause,
            not each.outright,
            outdone,
            max(each.p, _FAR_TAIL),
            rank,
            decision.strength(each),
        )

    if cause := next((root for root in roots if root in failed), telling and min(telling, key=plainness).check):
        yield from ((check, str(cause)) for check in tripped if check != cause)
