"""The `shuffle` area: the cards of an engine's `shuffle` and `rounds`, of a log, or of a file of decks."""

from functools import partial

from tcpverify.evidence import cards as ids
from tcpverify.evidence.cards import ROWS, CardCount, CardEvidence
from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Subject
from tcpverify.evidence.table import SEATS, WHOLE_DECK, TablePlay
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.checks import chance, watched
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.checks.predictable import PREDICTABLE
from tcpverify.judge.checks.rules import RuleCheck, judge_rule
from tcpverify.judge.compare import EVERY_MARK
from tcpverify.judge.pay_lines import never_paid
from tcpverify.judge.review import Review
from tcpverify.judge.situations import Situations


def _judge(check: Check, review: Review) -> Ruling:
    cards, hello = chance.cards_of(review), review.evidence.hello
    if review.evidence.only_a_table and (play := review.evidence.table):
        return _from_the_table(check, review, play)
    if not cards.ops:
        no_bet = review.no_stakes or "There is no bet to deal `rounds` with."
        why = no_bet if hello and "rounds" in hello.ops else "The engine offers neither `shuffle` nor `rounds`."
        return Ruling("not_tested", why)
    if check is FRESH_STARTS:
        unfinished = not cards.starts.cards and review.evidence.restartable and chance.unfinished(cards)
        return unfinished or chance.fresh_starts(cards.starts, review)
    if check is CONNECTIONS:
        return chance.connections(check, review, cards.starts, cards.ops)
    if check in (ANSWERS, INTEGRITY):
        ruling = _soundness(check, cards, cards.counts + cards.starts.counts)
        return ruling._replace(causes=[cause for cause in review.diagnosis.causes if check.id in cause.also_fails])
    if check is PRIZES:
        return chance.prizes(check, review, cards.ops)
    op = "rounds" if check in (REAL_DEAL, STAKES_AND_DECISIONS, CIRCUMSTANCES) else cards.ops[0]
    if op not in cards.ops:
        return Ruling("not_tested", "It needs `rounds`: deals made by the engine itself.")
    if check is DECK_ORDER and not cards.whole_decks and not cards.fault:
        return chance.unfinished(cards) or Ruling("not_tested", "It needs whole decks, of all 52 cards.")
    if check is RANKS_AND_SUITS and cards.unnamed_cards:
        return Ruling("not_tested", f"Say which number is which card with --numbering: {', '.join(NUMBERINGS)}.")
    of_rounds = [count for count in cards.counts if count.op == "rounds"]
    if check is REAL_DEAL and any(count.unsound for count in of_rounds):
        return _soundness(check, cards, of_rounds)
    live, gaps = review.evidence.log.live, chance.gaps_of(review, op)
    # A log of bets on the player's own cards may leave the dealer's out.
    needless = live and not any(each.wager == "ante" or WAGERS[each.wager].sees_dealer for each in live.wagers)
    gap = gaps.dealers if not (needless and check is not DUPLICATES) else ""
    if check in (STAKES_AND_DECISIONS, CIRCUMSTANCES):
        return chance.dependence(check, review, op, ids.OF_THE_PLAY if check is CIRCUMSTANCES else ids.OF_THE_BET, gap)
    return chance.statistical(check, review, [op], gap)._replace(
        optional=bool(needless and gap and not gaps.every_test)
    )


def _from_the_table(check: Check, review: Review, play: TablePlay) -> Ruling:
    cards, gap = chance.cards_of(review), chance.gaps_of(review, "table").dealers
    dealt = sum(attempt.samples.get("table", 0) for attempt in cards.attempts)
    if check is INTEGRITY and (causes := review.own_causes(WHOLE_DECK)):
        return Ruling("fail", "", max(dealt, 1), causes=causes)
    if "table" not in cards.gaps:
        return Ruling("not_tested", play.cut_short or "No card was dealt.")
    if check is INTEGRITY and SEATS in play.breached:
        return Ruling("not_tested", "Rounds of several hands went wrong", dealt, cites=review.own_causes(SEATS))
    if check in (ANSWERS, INTEGRITY):
        return (watched.trouble_in_play(review) if check is ANSWERS else None) or Ruling("pass", "", dealt)
    if check is DECK_ORDER:
        return Ruling("not_tested", "It needs whole decks, of all 52 cards.")
    if check is FRESH_STARTS:
        return chance.fresh_starts(play.starts, review)
    if check is CONNECTIONS:
        return chance.connections(check, review, play.starts, ["table"])
    if check is PRIZES:
        return chance.prizes(check, review, ["table"])
    if check in (STAKES_AND_DECISIONS, CIRCUMSTANCES):
        seats = review.evidence.spec.table.hands > 1
        topics = [topic for topic in ids.OF_THE_PLAY if topic != ids.SEAT or seats]
        return chance.dependence(check, review, "table", topics if check is CIRCUMSTANCES else ids.OF_THE_BET, gap)
    return chance.statistical(check, review, ["table"], gap)


def _soundness(check: Check, cards: CardEvidence, counts: list[CardCount]) -> Ruling:
    cases = sum(count.seen for count in counts)
    if check is ANSWERS and (fault := cards.fault or cards.starts.fault):
        return Ruling("fail", fault.actual["error"], cases, counterexamples=[fault])
    if check is not ANSWERS and (examples := [example for count in counts for example in count.examples]):
        shares = [
            f"{unsound:,} of {sum(count.seen for count in counts if count.op == op):,} {rows}"
            for op, rows in ROWS.items()
            if (unsound := sum(count.unsound for count in counts if count.op == op))
        ]
        detail = f"Unsound: {' and '.join(shares)}{counts[0].where}. {examples[0].note}"
        return Ruling("fail", detail, cases, counterexamples=examples)
    return chance.unfinished(cards) or Ruling("pass", "", cases)


def _round_results(check: RuleCheck, review: Review) -> Ruling:
    ruling, seen = judge_rule(check, review), review.evidence.settlements.get(Source.ROUNDS)
    if ruling.status == "pass" and seen and (missed := never_paid([seen], review.evidence.spec, review.diagnosis.game)):
        return ruling._replace(detail=f"No round reached these, so they were not seen paid: {missed}.")
    return ruling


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
    id=ids.INTEGRITY,
    title="Every deck is sound",
    rule="A deck or deal has the right number of cards, all from the 52, and none twice.",
    method="Every deck and deal drawn is inspected; one that is unsound fails.",
    subjects=_NOT_A_LOG,
)
DUPLICATES = _AnyCardsCheck(
    id=ids.DUPLICATES,
    title="Shuffles do not repeat",
    rule="No deck comes twice, and deals repeat only as often as chance has them.",
    method="Every deck is compared with every other, and repeated deals are counted against a Poisson law.",
)
CARD_POSITION = _AnyCardsCheck(
    id=ids.CARD_POSITION,
    title="Any card is as likely in any position",
    rule="Each card has the same chance of each position in the deck, and so of being in each hand.",
    method="Chi-square tests of card by position, corrected for dealing without replacement, "
    "and an exact test of the count furthest from chance.",
)
DEALT_HANDS = _AnyCardsCheck(
    id=ids.DEALT_HANDS,
    title="Hands come as often as they should",
    rule="Hands and wins come at their exact odds, and one deal has no bearing on the next.",
    method="Tests of hand frequencies and categories, the dealer's luck given the player's hand, "
    "wins in a row, and cards shared by consecutive deals.",
)
DECK_ORDER = _Check(
    id=ids.DECK_ORDER,
    title="Whole decks have no pattern in their order",
    rule="Every order of the 52 cards is as likely as any other.",
    method="Tests of which card follows or precedes which, of parity, and of traces of an earlier order.",
    required=False,
    subjects=_NOT_A_LOG,
)
INDEPENDENCE = _AnyCardsCheck(
    id=ids.INDEPENDENCE,
    title="One shuffle has no bearing on the next",
    rule="Earlier cards say nothing about later ones, and the odds do not change as play goes on.",
    method="Decks and deals are tested in the order in which they came, for links between them and for drift.",
)
REAL_DEAL = _Check(
    id=ids.REAL_DEAL,
    title="Rounds that the engine dealt on request have fair cards",
    rule="The rounds that the engine deals for itself come from a fair shuffle.",
    method="Rounds are dealt at varied stakes and decisions, and their cards are tested in ways that "
    "allow for sorted hands and for a dealer's hand hidden after a fold.",
    required=False,
)
STAKES_AND_DECISIONS = _Check(
    id=ids.STAKES_AND_DECISIONS,
    title="The cards do not depend on the bet",
    rule="The cards dealt are the same in law for any stakes and wagers, and whether the hand is played or folded.",
    method="The player's hand, and the dealer's luck given that hand, are set against their exact odds in each band "
    "of the stake and its last change, for each set of wagers, and for each decision.",
    required=False,
    subjects=(Subject.ENGINE, Subject.LOG),
)
CIRCUMSTANCES = _Check(
    id=ids.CIRCUMSTANCES,
    title="The cards do not depend on how play has gone",
    rule="The game does not deal by who is winning: the cards are the same in law whatever came before.",
    method="The same tests, in each band of the player's streak, the house's running hold and the number of rounds "
    "dealt so far; and of the seat and the balance, where a log or a table gives them.",
    required=False,
    subjects=(Subject.ENGINE, Subject.LOG),
)
PRIZES = _AnyCardsCheck(
    id=ids.PRIZES,
    title="Every prize is dealt",
    rule="Each hand that wins a prize comes as often as its exact odds say.",
    method="Each line of each pay table is counted against its exact binomial law. Those too rare for the sample "
    "are named.",
    required=False,
    applies=lambda evidence: not (evidence.cards and evidence.cards.unnamed_cards),
)
CONNECTIONS = _Check(
    id=ids.CONNECTIONS,
    title="A server deals fairly to several callers at once",
    rule="Connections are dealt different cards, and requests that overlap do not spoil the shuffle.",
    method="Several connections are opened together and their first cards compared. They then draw at the same time, "
    "and all their cards are tested as one sample.",
    required=False,
    applies=lambda evidence: not evidence.restartable,
)
FRESH_STARTS = _Check(
    id=ids.FRESH_STARTS,
    title="Each start of the engine deals new cards",
    rule="The shuffle is not seeded with a fixed number or with the time in seconds.",
    method="The engine is started several times at one moment, and the first ten decks and rounds of each start "
    "are compared. A repeat that chance gives less than once in a billion audits fails.",
)
# Only for a file whose card numbering may be unknown.
RANKS_AND_SUITS = _Check(
    id=ids.RANKS_AND_SUITS,
    title="Ranks, suits and wins come as often as they should",
    rule="Suits, ranks, kinds of hand and the player's wins come at their exact odds.",
    method="Tests of suit and rank frequencies, the dealer's luck and wins in a row. They need to know the cards.",
    required=False,
    subjects=(Subject.DECKS,),
)
ROUND_RESULTS = RuleCheck(
    id="shuffle.round-results",
    title="Rounds that the engine dealt on request are paid by the rules",
    rule="The result that the engine reports for a round that it dealt is the one that the cards call for.",
    method="Every reported result is settled again from its cards, bets and decision. Rounds are dealt on "
    "every set of wagers, at equal, unequal, rising and falling stakes. Prizes that none reached are named.",
    required=False,
    subjects=(Subject.ENGINE,),
    applies=lambda evidence: not evidence.only_a_table,
    asked={Source.ROUNDS: Situations.every},
    broken_by=EVERY_MARK,
    passes_on=(Source.ROUNDS,),
    needs="`rounds` that carry their `result`",
    enumerated=False,
    judge=_round_results,
)
CHECKS = (
    *(ANSWERS, INTEGRITY, DUPLICATES, CARD_POSITION, DEALT_HANDS, DECK_ORDER, INDEPENDENCE, PRIZES),
    *(REAL_DEAL, STAKES_AND_DECISIONS, CIRCUMSTANCES, FRESH_STARTS, CONNECTIONS, PREDICTABLE, RANKS_AND_SUITS),
    ROUND_RESULTS,
)
