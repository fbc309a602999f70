"""The `payouts` area: what each deal pays."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import MISSING, WALLET, Purpose, Settlements, Source
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import money
from tcpverify.game.wagers import PRIZE_LINES, RANKING, Bet, Line, a_hand
from tcpverify.judge import compare
from tcpverify.judge.checks import watched
from tcpverify.judge.checks.base import Ruling
from tcpverify.judge.checks.rules import RuleCheck
from tcpverify.judge.compare import ANY_BET, ANY_LINE, EVERY_LINE, HAND, SHOWDOWN, SUM, marks_of
from tcpverify.judge.review import Review
from tcpverify.judge.situations import Situations
from tcpverify.oracle.choosing import prizes_together
from tcpverify.oracle.endings import FOLD, LOSE, PLAYED, TIE, WIN
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Deals, Game, total

_NEEDS_ANTE = "`settle` with an Ante"
_NEEDS_EVERY_WAGER = "`settle` with every wager in the spec"
_ENUMERATED = "all 548,756 pairs of strengths above the quick profile"
_AnteCheck = partial(RuleCheck, needs=_NEEDS_ANTE)
_AnySettlementCheck = partial(RuleCheck, settled=Situations.every, enumerated=False)


def _lacks_a_wager(review: Review) -> Ruling | None:
    lacks = review.evidence.betting.wagers != review.evidence.spec.wagers
    return Ruling("not_tested", f"It needs {_NEEDS_EVERY_WAGER}.") if lacks else None


def _lacks_stakes(review: Review) -> Ruling | None:
    if not (betting := review.evidence.betting).wagers:
        return None
    if shortfall := betting.shortfall():
        return Ruling("not_tested", shortfall)
    only_one = all(len(betting.ranges[wager]) == 1 for wager in betting.wagers)
    return Ruling("not_tested", "Only one stake can be placed.", optional=True) if only_one else None


def _lacks_the_wallet(review: Review) -> Ruling | None:
    seen = review.evidence.settlements[Source.SETTLE]
    missing = seen.answered & (seen.amounts(WALLET) == MISSING) & (seen.shown != 0)
    why = "The engine does not always report the change in the player's balance (`net`)."
    return Ruling("not_tested", why) if missing.any() else None


def _saw_no_wallet(review: Review) -> Ruling | None:
    settled = review.evidence.settlements.values()
    if settled and not any((seen.amounts(WALLET) != MISSING).any() for seen in settled):
        return Ruling("not_tested", "No round showed the wallet.")
    return None


def _stakes_won(review: Review) -> str:
    won = review.evidence.sighted.stakes_won if review.evidence.sighted else None
    return f"Wins were seen at stakes from {money(won[0])} to {money(won[1])}." if won else ""


def _shows_the_wallet(cases: Situations) -> Array:
    assert isinstance(cases.seen, Settlements)
    given = cases.seen.amounts(WALLET) != MISSING
    return np.asarray(given | ~cases.seen.answered & given.any())


def _meets_two_prizes(cases: Situations) -> Array:
    rows = np.zeros(len(cases.seen), bool)
    for name, line in PRIZE_LINES.items():
        if (staked := cases.staked(name)).any():
            meets = np.isin(line.grading.categories, list(line.grading.also_meets))
            rows |= staked & meets.take(cases.game.categories(name, cases.seen.deals))
    return np.asarray(rows & ~cases.ends(FOLD))


def _caps_met(game: Game, deals: Deals) -> set[str]:
    """What the caps are on, of those that take something off one of these deals."""
    uncapped, by_line, both = (
        total(each.settle(deals)) for each in (game.uncapped, replace(game, hand_cap=None), game)
    )
    return {name for name, cut in (("a line", uncapped > by_line), ("the hand", by_line > both)) if cut.any()}


@lru_cache(4)
def _caps_within_reach(game: Game, betting: Betting) -> set[str]:
    hands = prizes_together(game, betting.wagers, np.random.default_rng(0))
    return _caps_met(game, Deals.on(*hands, Bet.of(betting.at_the_top(betting.wagers))))


def _can_meet_the_cap(evidence: Evidence) -> bool:
    return evidence.game.has_a_cap and bool(_caps_within_reach(evidence.game, Betting.of(evidence.spec)))


def _lacks_a_cap(review: Review) -> Ruling | None:
    evidence, game = review.evidence, review.evidence.game
    met = (_caps_met(game, seen.deals[np.flatnonzero(seen.answered)]) for seen in evidence.settlements.values())
    unmet = _caps_within_reach(game, Betting.of(evidence.spec)).difference(*met)
    return Ruling("not_tested", f"No case met the cap on {' or on '.join(sorted(unmet))}.") if unmet else None


def _can_round(evidence: Evidence) -> bool:
    """Whether the engine, or in a log the spec, takes some stake whose win must be rounded."""
    if not (rounding := evidence.spec.rounding):
        return False
    betting = evidence.betting if evidence.hello else Betting.of(evidence.spec)
    stakes = ((wager, stake) for wager in betting.wagers for stake in betting.ranges[wager][:2])
    wins = (
        stake * each.odds for w, stake in stakes for each in evidence.spec.prizes_on(w) if each.odds.denominator > 1
    )
    return any(won % rounding.unit for won in wins)


def _other_meters(review: Review) -> str:
    evidence = review.evidence
    if not evidence.spec.jackpot.meter or evidence.watched:
        return ""
    seen = evidence.observed[Source.SETTLE]
    if seen.meter is None:
        return (
            f"The meter was tried only at {money(evidence.spec.jackpot.meter)}, as the engine does not let it be set."
        )
    return f"The meter was tried from {money(int(seen.meter[seen.meter > 0].min()))} to {money(int(seen.meter.max()))}."


def _pay_table(line: Line) -> RuleCheck:
    def scope(cases: Situations) -> Array:
        return np.asarray(cases.staked(line.name) & ~cases.ends(FOLD))

    def lacks_a_prize(review: Review) -> Ruling | None:
        cases = review.situations[Source.SETTLE]
        categories, dealt = line.grading.categories, cases.game.categories(line.name, cases.seen.deals)
        for category, count in zip(categories, np.bincount(dealt, scope(cases), len(categories)), strict=True):
            if not count and category in review.evidence.spec.pays.get(line.name, ()):
                return Ruling("not_tested", f"No deal made {a_hand(category)}.")
        return None

    made = f"All 22,100 hands; {_ENUMERATED}" if line.grading is RANKING else "Deals made for every prize in its table"
    return RuleCheck(
        id=line.check,
        title=f"{line.label} pays by its table",
        rule=f"{line.paid_on} It pays the prizes that the spec prints, and nothing on any other hand.",
        method=f"{made}; a sample beside every set of the other wagers.",
        watching="Each round seen with the wager. They must include each category, losing or winning, unless rare.",
        applies=lambda evidence: line.name in evidence.spec.pays,
        settled=scope,
        broken_by=marks_of([line.name]),
        needs=_NEEDS_ANTE if line.name == "ante_bonus" else f"`settle` with {line.label}",
        gap=lacks_a_prize,
        remark=_other_meters if line.jackpot else lambda review: "",
        enumerated=line.grading is RANKING,
    )


def checks() -> Iterator[RuleCheck]:
    """The area's checks, with one for each pay table in the registry of wagers."""
    yield _AnteCheck(
        id="payouts.showdown",
        title="Wins and losses",
        rule="Against a qualifying dealer the better hand wins the Ante and the Play bet at 1 to 1, "
        "and the worse hand loses both.",
        method=f"Every hand against a dealer hand; each strength against its neighbours, or {_ENUMERATED}.",
        watching="Each showdown seen. They must include a win for each side with every category that is not rare.",
        settled=lambda cases: cases.ends(WIN, LOSE),
        broken_by=SHOWDOWN,
    )
    yield _AnteCheck(
        id="payouts.dealer-qualifies",
        title="The dealer must qualify",
        rule="The dealer qualifies with just the hands that the spec says. Otherwise the Play bet is returned, "
        "and the Ante is settled as the spec says.",
        method=f"All 22,100 hands in the dealer's seat; {_ENUMERATED}.",
        watching="Each played round seen. They must include the dealer's hands on both sides of the line, low pairs, "
        "flushes and straights, and a dealer who does not qualify with the better hand and with the worse.",
        settled=lambda cases: cases.ends(*PLAYED),
        asked={Source.QUALIFIES: Situations.every},
        broken_by=compare.QUALIFYING | HAND,
    )
    yield _AnteCheck(
        id="payouts.ties",
        title="Ties",
        rule="Equal hands against a qualifying dealer are settled as the spec says, whatever their suits.",
        method="The law of ties, and every hand that can tie against an equal one.",
        watching="Each tie seen against a dealer who qualifies.",
        settled=lambda cases: cases.ends(TIE),
        broken_by=SHOWDOWN,
    )
    yield RuleCheck(
        id="payouts.highest-only",
        title="Only the highest winner is paid",
        rule="Each pay table pays one line a hand: a straight flush does not also collect the straight "
        "and flush lines, nor three of a kind the pair line.",
        method="The law of one prize, and every hand that meets the terms of more than one line.",
        watching="Each hand seen that meets the terms of more than one line.",
        applies=lambda evidence: bool(evidence.spec.pays),
        settled=_meets_two_prizes,
        broken_by=0,  # only its own cause or its law tells a sum of prizes from other wrong odds
        doubted_by=ANY_LINE | marks_of(PRIZE_LINES),
        needs=_NEEDS_EVERY_WAGER,
        gap=_lacks_a_wager,
    )
    yield from map(_pay_table, PRIZE_LINES.values())
    yield _AnteCheck(
        id="payouts.fold",
        title="Folding",
        rule="A fold loses the Ante and no Play bet. The other lines are paid or lost as the spec says.",
        method=f"All 22,100 hands folded; {_ENUMERATED}.",
        watching="Each fold seen. They must include hands that would have won on each pay table.",
        settled=lambda cases: cases.ends(FOLD),
        broken_by=EVERY_LINE | ANY_LINE | compare.NO_ANSWER,
    )
    yield _AnySettlementCheck(
        id="payouts.wagers-together",
        title="Wagers alone and together",
        rule="A wager pays the same beside the others as by itself.",
        method="The law that wagers add up, and the same deals on every set of wagers.",
        watching="Each round seen. They must include every set of wagers, and a win on each line with all placed.",
        applies=lambda evidence: len(evidence.spec.wagers) > 1,
        broken_by=compare.TOGETHER,
        doubted_by=ANY_BET,
        needs=_NEEDS_EVERY_WAGER,
        gap=_lacks_a_wager,
    )
    yield _AnySettlementCheck(
        id="payouts.stakes",
        title="Payouts follow the stake",
        rule="Every line is in exact proportion to its own stake, unless the spec fixes, rounds or caps it.",
        method="The law of proportion, and a deal for every category and ending at each usual chip value, in simple "
        "ratios, and at odd, unequal, least and greatest stakes, as far as the rules allow them.",
        watching="Each round seen. They must include wins at several stakes, at unequal stakes, and at any maximum "
        "that the spec states.",
        watching_gap=lambda review: _lacks_stakes(review) if review.evidence.black_box else None,
        reach=_stakes_won,
        broken_by=compare.STAKE | compare.FRACTION,
        doubted_by=ANY_BET,
        needs="`settle`, at all the stakes that the spec allows",
        gap=_lacks_stakes,
    )
    yield RuleCheck(
        id="payouts.cap",
        title="Payouts stop at the cap",
        rule="A line, or a hand's winning lines together, that would win more than the spec's cap win just the cap.",
        method="A deal for every prize, at the top stake and on either side of the stake that meets the cap; "
        "and one for every way that the wagers can win together, at their top stakes.",
        watching="Each round seen in which a line or a hand would have won more than the cap.",
        required=False,
        applies=_can_meet_the_cap,
        settled=lambda cases: cases.over_cap,
        broken_by=marks_of(PRIZE_LINES),
        doubted_by=ANY_LINE | SUM,
        gap=_lacks_a_cap,
        watching_gap=_lacks_a_cap,
        needs="`settle`, at a stake that meets the cap",
        enumerated=False,
    )
    yield RuleCheck(
        id="payouts.rounding",
        title="Wins are rounded by the rule",
        rule="A win at odds that are not whole is rounded in the way, and to the unit, that the spec says.",
        method="A deal for every prize at awkward stakes, low and high: where the win is just off a whole unit, just "
        "off a half, and on a half.",
        watching="Each round seen in which a win had to be rounded.",
        applies=_can_round,
        settled=lambda cases: cases.rounded,
        broken_by=compare.STAKE | compare.FRACTION,
        doubted_by=ANY_LINE | marks_of(PRIZE_LINES),
        needs="`settle`, at a stake whose win must be rounded",
        enumerated=False,
    )
    yield _AnySettlementCheck(
        id="payouts.whole-units",
        title="Wins are whole minor units",
        rule="No amount holds a fraction of a minor unit.",
        method="Every settlement is read exactly as it was written.",
        watching="Every amount seen is read exactly as it was written.",
        subjects=(Subject.ENGINE,),
        broken_by=compare.FRACTION,
        doubted_by=0,
    )
    yield RuleCheck(
        id="payouts.wallet",
        title="The wallet moves by what was won",
        rule="The player's balance changes by exactly the sum of the lines.",
        method="`net` is compared with the lines in every settlement, or with the rules where it stands alone.",
        watching="The change in the wallet over each round is compared with the lines shown, or else with the rules.",
        watching_gap=_saw_no_wallet,
        required=False,
        settled=_shows_the_wallet,
        broken_by=SUM,
        doubted_by=0,
        needs="the change in the player's balance (`net`), which the engine does not report",
        gap=_lacks_the_wallet,
    )
    yield _AnySettlementCheck(
        id="payouts.answers",
        title="Every deal is settled",
        rule="The engine settles any legal deal without throwing, dying or hanging.",
        method="Every `settle` and `qualifies` case is watched; a lost batch is narrowed to the case at fault.",
        watching="Every round that was dealt is watched to its end.",
        watching_gap=watched.trouble_in_play,
        subjects=(Subject.ENGINE,),
        in_any_scope=True,
        asked={Source.QUALIFIES: Situations.every},
        broken_by=compare.NO_ANSWER,
        doubted_by=0,
    )
    yield RuleCheck(
        id="payouts.repeatable",
        title="A deal always pays the same",
        rule="A settlement does not depend on what the engine was asked before.",
        method="1,000 early deals, and some that went wrong, are settled again after all the others.",
        asked=dict.fromkeys((Source.SETTLE, Source.QUALIFIES), lambda cases: cases.seen.asked_for(Purpose.REPEAT)),
        needs="`settle`, and early deals that it answered, to ask again",
        broken_by=compare.WAVERS,
        doubted_by=0,
        enumerated=False,
    )
