"""All that a table's meter was seen to do, and how much of that can be laid at the table's door.

Players whom we do not see may feed the meter, and win it. So a stray move is a fault only if nothing shows that there
are any, or if it is too regular to be theirs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from tcpverify.evidence.table import JACKPOT, METER, Breach, Tested
from tcpverify.game.figures import counted, money
from tcpverify.judge.table.jackpot_rules import JackpotRules
from tcpverify.result.model import Action, Counterexample

TRIES = 16  # of each arm of a contrast; by chance, all of one lie beyond all of the other once in 300 million
_REPEATED, _ALWAYS, _OFTEN = 3, 12, 20  # times that a thing must be seen, as the chance of other players grows
_FALLS_TO_A_HIDDEN_WIN = 10  # a win by another shows as a fall, unless the meter is near its seed
_FEWEST_BETS = 100
_UNSHOWN = "The table shows no `meter`"
THE_DEALER, NO_BETTOR = "the dealer", "a seat with no bet"


class Move(NamedTuple):
    """Of the meter, between two readings."""

    start: int
    end: int
    bets: int
    due: Fraction
    shape: tuple[int, int]  # the actions and the rounds between them
    trail: Sequence[Action]
    voided: Fraction  # what void rounds gave, which may stay on it

    @property
    def excess(self) -> Fraction:
        return self.end - self.start - self.due

    @property
    def drift(self) -> Fraction:
        """Beyond all that the rules allow."""
        return self.excess - min(max(self.excess, Fraction()), self.voided)

    def breach(self, check: str, sentence: str) -> Breach:
        return _breach(check, sentence, self.trail, "meter", self.start + int(self.due), self.end)


class Payment(NamedTuple):
    """Of the jackpot."""

    paid: int
    least: int  # at which the meter could have stood, by our bets alone
    most: Fraction
    by_wallet: bool  # the amount is what the wallet gained over all else that was due
    fed: bool  # the meter held more above its seed than this round's bets could put back
    owed: Fraction  # the meter with this round's own contribution, by our bets alone
    after: int = 0
    trail: Sequence[Action] = ()


class _Odd(Enum):
    SHORT = auto()
    SURPLUS = auto()
    FELL = auto()
    EARLY = auto()
    LATE = auto()
    UNDERPAID = auto()
    OVERPAID = auto()
    NOT_RESET = auto()
    ABOVE_THE_SEED = auto()
    BELOW_THE_SEED = auto()
    CONTRIBUTION_LOST = auto()


def _breach(check: str, sentence: str, trail: Sequence[Action], key: str, due: int, seen: int) -> Breach:
    case = Counterexample(op="table", actions=list(trail), expected={key: due}, actual={key: seen})
    return Breach(check, sentence, case)


class MeterBook:
    def __init__(self, rules: JackpotRules) -> None:
        self._rules, self._unit = rules, 100
        self.shown = False
        self.alone = True  # no other session of ours is playing
        self.tried = False  # the sessions made for the meter were all played
        self.errs_elsewhere = False  # rounds with no jackpot were paid wrongly, so a wallet says little of one
        self._bets = self._jackpots = self._fed = self._in_order = 0
        self._longest = Fraction()
        self._near_misses: set[str] = set()
        self._odd = Counter[_Odd]()
        self._moves: dict[_Odd, Move] = {}
        self._timings: dict[_Odd, Sequence[Action]] = {}
        self._payments: defaultdict[_Odd, list[Payment]] = defaultdict(list)
        self._contrasts: list[Breach] = []
        self._below_the_seed: list[Breach] = []

    # What was seen

    def note_shown(self, meter: int) -> None:
        self.shown = True
        while meter % self._unit:
            self._unit //= 10

    @property
    def grain(self) -> int:
        """A meter may hide a fraction of its last digit, which may be that of whole coins."""
        return self._unit if self._rules.share and self._rules.share % self._unit else 1

    def note_explained(self, bets: int, run: Fraction) -> None:
        """These bets end a run, in which the meter has rightly grown by so much."""
        if self.alone:
            self._bets, self._longest = self._bets + bets, max(self._longest, run)

    def note_stray(self, move: Move, *, fell: bool) -> None:
        if self.alone:
            self._odd[odd := _Odd.FELL if fell else _Odd.SHORT if move.excess < 0 else _Odd.SURPLUS] += 1
            self._moves[odd] = min(self._moves.get(odd, move), move, key=lambda each: len(each.trail))

    def note_timing(self, trail: Sequence[Action], *, early: bool) -> None:
        if self.alone:
            self._odd[odd := _Odd.EARLY if early else _Odd.LATE] += 1
            self._timings[odd] = min(self._timings.get(odd, trail), trail, key=len)

    def note_near_misses(self, holders: Iterable[str]) -> None:
        """These held a jackpot hand between two readings of the meter."""
        if self.alone:
            self._near_misses.update(holders)

    def note_stated(self, meter: int, trail: Sequence[Action]) -> None:
        """Takes the meter at which a result says that the jackpot was paid."""
        if (seed := self._rules.seed) and meter < seed:
            sentence = f"A jackpot was paid at a meter of {money(meter)}, which is below its seed of {money(seed)}."
            self._below_the_seed = self._below_the_seed or [_breach(JACKPOT, sentence, trail, "jackpot", seed, meter)]

    def is_in_full(self, payment: Payment) -> bool:
        return payment.least - self.grain < payment.paid < payment.most + self.grain

    def note_payment(self, payment: Payment) -> None:
        oddities = list(self._oddities(payment))
        if self.alone or not oddities:
            self._jackpots, self._fed = self._jackpots + 1, self._fed + payment.fed
            self._in_order += not oddities
            for odd in oddities:
                self._payments[odd].append(payment)

    def _oddities(self, payment: Payment) -> Iterator[_Odd]:
        if not self.is_in_full(payment):
            yield _Odd.UNDERPAID if payment.paid < payment.least else _Odd.OVERPAID
        # What the round's own bets gave the meter may go on it after the jackpot is taken off.
        seed, left = self._rules.seed, payment.most - min(Fraction(max(payment.paid, payment.least)), payment.most)
        if payment.fed and payment.after >= payment.least:
            yield _Odd.NOT_RESET
        elif seed and payment.after <= seed - self.grain:
            yield _Odd.BELOW_THE_SEED
        elif seed and payment.after >= seed + left + self.grain:
            yield _Odd.ABOVE_THE_SEED
        elif seed and self.is_in_full(payment) and self._lost(payment) >= 2 * self.grain:  # each figure may hide one
            yield _Odd.CONTRIBUTION_LOST

    def _lost(self, payment: Payment) -> Fraction:
        """What was neither paid nor put on the seed."""
        return payment.owed - payment.paid - (payment.after - (self._rules.seed or 0))

    def stand_apart(self, tried: Sequence[Move], others: Sequence[Move]) -> bool:
        """Whether every one of the first strays in one way, and further than any of the others."""
        alike = len({each.shape for each in (*tried, *others)}) == 1
        if not (alike or all(abs(each.drift) < self.grain for each in others)):
            return False  # other players have more time in a longer session
        bounds = [Fraction(), *(each.drift for each in others)]
        above, below = max(bounds) + self.grain, min(bounds) - self.grain
        return all(each.drift >= above for each in tried) or all(each.drift <= below for each in tried)

    def note_contrast(self, check: str, when: str, move: Move) -> None:
        """Takes one of the moves that stood apart in all their tries."""
        gained, seed = move.end - move.start, self._rules.seed
        end = f"{'its seed of ' * (move.end == seed)}{money(move.end)}"
        went = f"fell from {money(move.start)} to {end}" if gained else f"stood still at {end}"
        went = f"rose by {money(gained)}" if gained > 0 else went
        owed = money(int(move.due)) + f" to {money(int(move.due + move.voided))}" * bool(move.voided)
        due = (
            f"{'a rise of ' * (gained <= 0)}{owed} was due" if move.due or move.voided else "it should have stood still"
        )
        due = "it should not have" if self._rules.share is None and move.bets else due
        sentence = (
            f"{when}, the meter {went}, where {due}. It strayed in this way in all {TRIES} tries, and further than in "
            f"any of {TRIES} other sessions mixed among them, so other players do not explain it."
        )
        self._contrasts.append(move.breach(check, sentence))

    # What follows

    @property
    def _is_ours_alone(self) -> bool:
        return not (self._odd[_Odd.SURPLUS] or self._odd[_Odd.FELL])

    def breaches(self) -> list[Breach]:
        """At most one of each check."""
        found: dict[str, Breach] = {}
        for breach in (*self._of_the_jackpot(), *self._below_the_seed, *self._contrasts, *self._of_growth()):
            found.setdefault(breach.check, breach)
        return list(found.values())

    def _of_growth(self) -> Iterator[Breach]:
        odd, ours = self._odd, self._is_ours_alone
        if odd[_Odd.SHORT] >= (_REPEATED if ours else _OFTEN + _FALLS_TO_A_HIDDEN_WIN * odd[_Odd.FELL]):
            move = self._moves[_Odd.SHORT]
            sentence = (
                f"The meter grew by less than the contribution {odd[_Odd.SHORT]:,} times. Over "
                f"{counted(move.bets, 'bet')} it gained {money(move.end - move.start)} of {money(int(move.due))}."
            )
            yield move.breach(METER, sentence)
        if ours and not odd[_Odd.SHORT] and min(odd[_Odd.EARLY], odd[_Odd.LATE]) >= _REPEATED:
            sentence = (
                f"The meter keeps to no one moment: it had grown by the deal in {odd[_Odd.EARLY]:,} rounds, and grew "
                f"only later in {odd[_Odd.LATE]:,}."
            )
            rarer = min(self._timings, key=odd.__getitem__)
            yield Breach(METER, sentence, Counterexample(op="table", actions=list(self._timings[rarer])))

    def _of_the_jackpot(self) -> Iterator[Breach]:
        for odd in _Odd:  # a wrong amount first
            of_the_pay, noted = odd in (_Odd.UNDERPAID, _Odd.OVERPAID), self._payments.get(odd, [])
            doubted = self.errs_elsewhere and (of_the_pay or odd is _Odd.CONTRIBUTION_LOST)
            payments = [each for each in noted if not (doubted and each.by_wallet)]
            if not (payments and self._is_a_fault(odd, payments)):
                continue
            paid, least, _, by_wallet, _, _, after, trail = payment = min(payments, key=lambda each: len(each.trail))
            times = f" The like was seen at {len(payments):,} of {self._jackpots:,} jackpots." * (len(payments) > 1)
            if of_the_pay:
                was = "Beside all else that was due, the wallet gained" if by_wallet else "The table paid"
                sentence = f"{was} {money(paid)} for a jackpot whose meter stood at {money(least)}.{times}"
                yield _breach(JACKPOT, sentence, trail, "jackpot", least, paid)
                continue
            if odd is _Odd.CONTRIBUTION_LOST:
                lost = int(self._lost(payment))
                sentence = (
                    f"A jackpot of {money(paid)} was paid and the meter then showed {money(after)}, so {money(lost)} "
                    f"that the winning round contributed was neither paid nor put on the seed.{times}"
                )
                yield _breach(JACKPOT, sentence, trail, "meter", after + lost, after)
                continue
            seed = self._rules.seed
            due = f"its seed of {money(seed)}" if seed else "a lower figure"
            sentence = f"After a jackpot of {money(paid)} the meter showed {money(after)}, and not {due}.{times}"
            yield (
                _breach(JACKPOT, sentence, trail, "meter", seed, after)
                if seed
                else Breach(JACKPOT, sentence, Counterexample(op="table", actions=list(trail)))
            )

    def _is_a_fault(self, odd: _Odd, payments: list[Payment]) -> bool:
        """Others may raise the meter just before or after our win, or win it just before."""
        count, ours = len(payments), self._is_ours_alone
        if odd is _Odd.BELOW_THE_SEED:
            return True
        if odd in (_Odd.UNDERPAID, _Odd.CONTRIBUTION_LOST):
            return ours or count >= (max(_ALWAYS, self._fed) if self._odd[_Odd.FELL] else _REPEATED)
        if odd is _Odd.NOT_RESET:
            return ours or count >= max(_ALWAYS, self._fed)
        gross = any(
            2 * (each.paid if odd is _Odd.OVERPAID else each.after) >= 3 * self._due(odd, each) for each in payments
        )
        return ours and (gross or count >= _REPEATED)

    def _due(self, odd: _Odd, payment: Payment) -> int:
        return payment.least if odd is _Odd.OVERPAID else self._rules.seed or 0

    def growth(self) -> Tested:
        odd, share, bets = self._odd, self._rules.share, self._bets
        if not self.shown:
            return Tested(gap=f"{_UNSHOWN}, so its growth was not seen.")
        ways = {
            _Odd.SURPLUS: "rose by more than our bets give",
            _Odd.SHORT: "rose by less than they should give",
            _Odd.FELL: "fell with no jackpot of ours",
        }
        if strays := [f"{words} ({counted(odd[kind], 'time')})" for kind, words in ways.items() if odd[kind]]:
            why = (
                "A fault that is listed elsewhere may explain that" if self._contrasts else "Other players may share it"
            )
            cannot = f"{why}, so its growth could not be verified."
            return Tested(bets, gap=f"The meter {', and '.join(strays)}. {cannot}")
        if share is None:
            return Tested(bets, gap="The spec gives no contribution, so the rate of growth was not tested.")
        if bets < _FEWEST_BETS or not self.tried or (share and self._longest < _REPEATED * self.grain):
            return Tested(bets, gap="Too little play could be followed on the meter.")
        shown = f", as far as a meter shown in steps of {money(self.grain)} can tell" * (self.grain > 1)
        return Tested(bets, f"The meter grew by just the contribution of {counted(bets, 'bet')}{shown}.")

    def jackpots(self) -> Tested:
        seen = counted(self._jackpots, "jackpot")
        if not self.shown:
            return Tested(gap=f"{_UNSHOWN}, so the jackpot was not seen paid in full, nor the meter reset.")
        if not self._jackpots:
            return Tested(gap="The jackpot was not seen paid, nor the meter reset.")
        if self._in_order < self._jackpots:
            gap = (
                f"At {self._jackpots - self._in_order:,} of {seen}, the amount or the meter after it was not what our "
                "own bets give. Other players or another fault may explain that, so it could not be verified."
            )
            return Tested(self._jackpots, gap=gap)
        paid = f"The meter was paid in full at {seen}"
        if self._odd[_Odd.FELL]:
            return Tested(
                self._jackpots, gap=f"{paid}. It also fell when we had won none, which could not be verified."
            )
        if not self._rules.seed:
            return Tested(
                self._jackpots, gap=f"{paid}. The spec gives no seed, so where it starts again was not tested."
            )
        if unseen := [holder for holder in (THE_DEALER, NO_BETTOR) if holder not in self._near_misses]:
            gap = f"{paid}. It was not seen to stand when the jackpot hand goes to {' or '.join(unseen)}."
            return Tested(self._jackpots, gap=gap)
        return Tested(self._jackpots, f"{paid}, and went back to its seed.")
