"""A disputed round in words that can be sent to the player as they stand."""

from collections.abc import Iterable, Iterator, Sequence

from tcpverify.evidence.logs import Unverified
from tcpverify.evidence.observations import TOTAL, WALLET
from tcpverify.game.figures import Unit, listed, money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, RANKING, WAGER_OF, label
from tcpverify.judge.dispute import AsPaid, Hand
from tcpverify.judge.log_limits import amounts_paid
from tcpverify.report.prizes import PrizeWords
from tcpverify.report.showdown import Showdown, by_name
from tcpverify.report.text import one_line

_EITHER = "The rules allow that only if the game always does the same"
_STANDINGS = {
    AsPaid.AGAINST_THE_LOG: f"{_EITHER}, and more of the hands on record were paid the other way.",
    AsPaid.SPLIT_LOG: f"{_EITHER}, and as many hands on record were paid the other way. So this is not settled.",
}
_UNVERIFIED = {
    Unverified.CAP: "That is less than the pay tables give. The cap may explain it",
    Unverified.AMOUNT: "That differs, but the game's amounts in this currency may explain it",
    Unverified.METER: "That may be right, but the jackpot cannot be checked without the meter",
    Unverified.METER_BELIED: "The records around this one contradict its meter",
    Unverified.METER_RESET: "The meter on record may be the one after its reset",
    Unverified.METER_SHARED: "The rules do not say what each of several winners of the meter gets",
    Unverified.ENVY: "That is right only if another hand of the round, which is not given, earned envy",
    Unverified.ENVY_APART: "The envy that is recorded apart does not agree with that",
}
_AS_PAID = (Unverified.METER_BELIED, Unverified.METER_RESET, Unverified.METER_SHARED)


def in_lines(hands: Sequence[Hand], spec: Spec, round_id: str = "") -> list[str]:
    """Each hand's account stands by itself, since the seats of a round may be different players'."""
    showdown, paragraphs = Showdown(spec), []
    for number, hand in enumerate(hands, 1):
        title = [spec.name, *[f"round {round_id}"] * bool(round_id), *[f"seat {hand.seat}"] * (hand.seat is not None)]
        paragraphs.append([", ".join(title) + f" (record {number} of {len(hands)})" * (len(hands) > 1)])
        paragraphs += map(list, _Account(hand, spec, showdown).paragraphs())
    return [one_line(line) for lines in paragraphs if lines for line in ("", *lines)][1:]


class _Account:
    def __init__(self, hand: Hand, spec: Spec, showdown: Showdown) -> None:
        self._hand, self._spec, self._showdown = hand, spec, showdown
        self._spots, self._result = hand.bet.spots(), PrizeWords(hand, spec, showdown).result
        self._staked = sum(self._spots.values())

    def paragraphs(self) -> list[Iterable[str]]:
        if self._hand.voided:
            return [self._void()]
        if self._hand.flaws:
            return [self._impossible()]
        return [self._cards(), self._bets(), self._totals(), self._payment()]

    def _money(self, amount: int) -> str:
        return money(amount, Unit(*self._hand.currency))

    def _net(self, won: int) -> str:
        return f"a net {'win' if won > 0 else 'loss'} of {self._money(abs(won))}" if won else "no win and no loss"

    def _as_recorded(self) -> Iterator[str]:
        for holder, cards in (("player", self._hand.player), ("dealer", self._hand.dealer)):
            yield from [f"The {holder}'s cards are recorded as {by_name(cards)}."] * bool(cards)
        if stakes := [f"{label(spot)} {self._money(stake)}" for spot, stake in self._spots.items() if stake]:
            yield f"Bets: {listed(stakes)}."

    def _void(self) -> Iterator[str]:
        yield from self._as_recorded()
        yield "This is recorded as void, so every stake is due back and nothing is won or lost."
        yield f"Recorded: {self._net(net := self._hand.paid[WALLET])}."
        if self._hand.would_have_won:
            yield f"Had it stood, this hand would have won {self._hand.would_have_won}."
        if net:
            yield self._difference(net)
        elif self._hand.voided_alone:
            yield "The stakes came back, but other seats of the round stand, so the void is not settled."
        else:
            yield "That is right for a void." if self._hand.would_have_won else "That is right."

    def _impossible(self) -> Iterator[str]:
        yield from self._as_recorded()
        yield f"Recorded: {self._net(self._hand.paid[WALLET])}."
        yield " ".join(["As recorded, this hand cannot be settled.", *(flaw.value for flaw in self._hand.flaws)])

    def _cards(self) -> Iterator[str]:
        hand, showdown = self._hand, self._showdown
        for holder, cards in (("player", hand.player), ("dealer", hand.dealer)):
            if cards:
                yield f"The {holder} has {by_name(cards)}: {showdown.hand(cards)}."
            else:
                yield f"The {holder}'s cards are not given."
        yield from showdown.aces(hand.player, hand.dealer)
        if hand.bet.decision is None:
            yield "There is no Ante, so the hands are not compared."
        elif hand.bet.decision == "fold":
            yield "The player folds, so the hands are not compared."
        else:
            yield "The player plays, with a Play bet equal to the Ante."
            yield from showdown.played(hand.player, hand.dealer) if hand.dealer else ()

    def _bets(self) -> Iterator[str]:
        outcomes = self._hand.outcomes
        for line in outcomes[0]:
            stake = self._money(self._hand.bet.stakes[WAGER_OF[line]])
            name = f"{label(line)}, {stake if line in self._spots else f'on the {label(WAGER_OF[line])} of {stake}'}"
            lost, paid = outcomes[0][line], outcomes[-1][line]
            if not (lost and paid):
                yield f"{name}: depends on the dealer's cards."
            elif paid.prize.meter and (self._hand.unverified in _AS_PAID or self._hand.shares_meter):
                yield f"{name}: wins the jackpot."
            elif lost == paid:
                yield f"{name}: {self._result(line, paid)}"
            else:
                yield (
                    f"{name}: the rules do not say whether it is paid after a fold. If so, it "
                    f"{self._result(line, paid)} If not, {'it loses' if lost.won else 'there is none'}."
                )
            if LINES[line].grading is not RANKING:
                yield f"({LINES[line].paid_on})"
        if self._hand.envy:
            yield f"Envy, for the round's other hands: a win of {self._money(self._hand.envy)}."
        if self._hand.may_lack_envy:
            yield "Envy may also be due for any hand of the round that is not given."
        cap = None if self._hand.cap_unknown else self._spec.limits.max_hand_payout
        wins = (sum(max(due.won, 0) for n, due in each.items() if due and not LINES[n].jackpot) for each in outcomes)
        if cap and max(wins) > cap:
            aside = " apart from the Progressive" * any(LINES[line].jackpot for line in outcomes[0])
            yield f"This game pays at most {self._money(cap)} for all a hand's wins{aside}, so they are cut to that."

    def _totals(self) -> Iterator[str]:
        hand = self._hand
        yield f"Staked in all: {self._money(self._staked)}."
        if hand.standing is AsPaid.UNSETTLED:
            yield "Without the dealer's cards, this hand cannot be settled."
        else:
            ends = [self._between(*each) for each in sorted(set(hand.nets))]
            due = "With the jackpot as paid" if hand.unverified in _AS_PAID else "Due by the rules"
            yield f"{due}: {'either ' * (len(ends) > 1)}{'; or '.join(ends)}."
        yield from self._meter()
        if hand.below_the_seed:
            yield "The meter is below the least at which the game starts it. The amounts above take it as given."
        if hand.foreign and amounts_paid(self._spec):
            yield "The game's fixed amounts are taken as written, though they may be for another currency."
        if hand.outside_limits:
            yield "A stake is outside the game's limits. The amounts above take it as it was placed."
        if hand.cap_unknown:
            yield "The game caps its payouts, but the cap in this currency is not known, so none is applied above."
        if hand.clashes:
            yield "Another record of this round gives a player one of the same cards, so the records need checking."

    def _meter(self) -> Iterator[str]:
        hand = self._hand
        if hand.logged_meter is not None:
            yield f"The meter is recorded as {self._money(hand.logged_meter)}."
        if hand.shares_meter:
            yield "Another hand of the round won the meter too."
        if hand.unverified in _AS_PAID or hand.standing is not AsPaid.WRONG:
            return
        if hand.shares_meter:
            yield "Together they must get at least the meter. Any shortfall is divided evenly above."
        elif hand.logged_meter is not None:
            yield "The records around this one contradict that, so it is not used above."

    def _between(self, least: int, most: int) -> str:
        if self._hand.lacks_meter and least < most:
            return f"at least {self._in_all(least)}"
        return self._in_all(least) + f", or up to {self._money(most - least)} more by rounding" * (least < most)

    def _in_all(self, net: int) -> str:
        if self._staked + net < 0:
            return f"nothing returned and a further {self._money(-self._staked - net)} taken, {self._net(net)}"
        return f"{self._money(self._staked + net)} returned, {self._net(net)}"

    def _payment(self) -> Iterator[str]:
        hand = self._hand
        if not hand.paid:
            return
        allowed = hand.standing is AsPaid.RIGHT or hand.unverified in (Unverified.ENVY, Unverified.METER)
        for column, won in hand.paid.items():
            lines = [line for line in column.lines if line in hand.outcomes[0]]
            if lines or (column.lines and won):
                dues = sorted({sum(each[line] for line in lines) for each in hand.held_to})
                instead = f", where the rules give {' or '.join(map(self._net, dues))}"
                differs = bool(dues) and won not in dues and not allowed
                names = listed([label(line) for line in lines or column.lines])
                yield f"Recorded for {names}: {self._net(won)}{instead * differs}."
        net = hand.paid[WALLET]
        if hand.paid.get(TOTAL, net) == net:
            yield f"Recorded in all: {self._in_all(net)}."
        else:
            yield f"Recorded in all: {self._net(hand.paid[TOTAL])}, but also {self._in_all(net)}."
        yield from self._conclusion(net)

    def _conclusion(self, net: int) -> Iterator[str]:
        hand = self._hand
        if hand.standing is AsPaid.RIGHT:
            yield "That is one of the results that the rules allow." if hand.outcomes[1:] else "That is right."
        if hand.standing in _STANDINGS:
            yield _STANDINGS[hand.standing]
        if hand.unverified:
            yield f"{_UNVERIFIED[hand.unverified]}, so this is not settled."
        if hand.verdict != "fail":
            return
        gaps = sorted({net - sum(each.values()) for each in hand.held_to})
        if 0 in gaps:
            yield "The total returned is one that the rules give, but the other recorded amounts do not agree with it."
        else:
            yield self._difference(*gaps)

    def _difference(self, *gaps: int) -> str:
        """Each gap is what was paid, less what one reading of the rules gives."""
        told = " or ".join(f"{self._money(abs(gap))} too {'much' if gap > 0 else 'little'}" for gap in gaps)
        aside = ", depending on how the rules are read" * (len(gaps) > 1) + ", before any cap" * self._hand.cap_unknown
        told = "at least " * self._hand.lacks_meter + told
        return f"That is wrong: the player was paid {told}{aside}."
