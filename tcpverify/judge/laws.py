"""Laws that relate an engine's answers to each other, so that they need no oracle.

Each takes a Trial, which chooses the cards and stakes and puts them to the engine. It returns whether the law held on
that example, or None if the answers cannot show it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import MISSING, HandAnswers, Observations, Settlements, Source
from tcpverify.game.prizes import Odds
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, Bet
from tcpverify.judge.diagnosis.prize_suspects import stacked_odds
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, TIE_PAYS
from tcpverify.oracle.hands import KIND, ORDERS, Array, disjoint, equal_hands, spread
from tcpverify.oracle.ranking import STRAIGHT_FLUSH, THREE_OF_A_KIND
from tcpverify.oracle.settle import Game

_SUIT_NAMINGS = np.array(list(permutations(range(4))), np.uint8)


@lru_cache(64)
def _weakest_first(game: Game, kinds: bytes) -> Array:
    hands = np.flatnonzero(np.frombuffer(kinds, bool).take(KIND))
    return hands[np.argsort(game.strength[KIND[hands]], kind="stable")]


@dataclass
class Trial:
    """One example. It shrinks toward weak hands, low stakes and sorted cards; the game only helps to choose them."""

    spec: Spec
    game: Game
    betting: Betting
    number: Callable[[int], int]  # draws one below the count given
    ask: Callable[[Source, Array, Array, Bet], Observations | None]  # None unless every case is answered
    chip: int | None = None  # a value at which to stake every wager

    def hands(self, *kinds: Array | None) -> list[int]:
        """Hands from one deck, each among the kinds marked; or by category first, so that rare ones come up."""
        chosen: list[int] = []
        for among in kinds:
            if among is None:
                among = np.minimum(self.game.category, STRAIGHT_FLUSH) == self.number(STRAIGHT_FLUSH + 1)
            pool = _weakest_first(self.game, among.tobytes())
            start = self.number(len(pool))  # a hand that shares a card gives way to the next
            later = (int(pool[(start + step) % len(pool)]) for step in range(len(pool)))
            chosen.append(next(hand for hand in later if all(disjoint(hand, other) for other in chosen)))
        return chosen

    def cards(self, hands: list[int]) -> Array:
        return spread(np.array(hands), np.array([self.number(len(ORDERS)) for _ in hands]))

    def stakes(self, wagers: tuple[str, ...]) -> dict[str, int]:
        """For each wager a chip value, an end of the range, a simple ratio to the first, or any amount at all."""
        betting, stakes = self.betting, dict[str, int]()
        for wager in wagers:
            amounts = betting.ranges[wager]
            ratios = [next(iter(stakes.values()), amounts[0]) * halves // 2 for halves in (2, 4, 6, 1, 10, 20)]
            small = amounts[: 10 ** (1 + self.number(len(str(len(amounts)))))]
            choices = (betting.chips_on(wager) or small, ratios, small, (amounts[0], amounts[-1]))[self.number(4)]
            stakes[wager] = choices[self.number(len(choices))]
        return betting.legal(stakes)

    def bet(self, wager_sets: list[tuple[str, ...]]) -> Bet:
        decision = self.betting.decisions[self.number(len(self.betting.decisions))]
        return Bet.of(self.stakes(wager_sets[self.number(len(wager_sets))]), decision)

    def settled(self, cards: Array, bet: Bet) -> Settlements | None:
        """The first of two hands [2, 3] against the second."""
        seen = self.ask(Source.SETTLE, cards[:1], cards[1:], bet)
        return seen if isinstance(seen, Settlements) else None

    def showdowns(self, first: Array, second: Array) -> Array | None:
        """What the Ante and the Play bet each won, if every deal ended in a win, a push or a loss."""
        if "ante" not in self.betting.wagers:
            return None
        seen = self.ask(Source.SETTLE, first, second, self.betting.alone("ante"))
        if not isinstance(seen, Settlements):
            return None
        no_bonus = ~(self.game.pays["ante_bonus"][self.game.categories("ante_bonus", seen.deals)] != 0).any(axis=1)
        by_wallet = np.where(no_bonus, seen.net // 2, MISSING)  # a bonus would hide the showdown
        ante, play = (np.where(seen.itemised, seen.line(line), by_wallet) for line in ("ante", "play"))
        plain = (ante == play) & ((ante == 0) | (np.abs(ante) == self.betting.usual["ante"]))
        if self.game.has_a_cap:
            plain &= ~Situations(seen, self.game).over_cap
        if self.spec.rules.dealer_not_qualified != "ante_wins":  # then a returned bet need not be a tie
            plain &= self.game.qualifies[seen.deals.dealer_kind] & (ante != 0)
        return np.sign(ante) if plain.all() else None

    def orders(self, first: Array, second: Array) -> Iterator[tuple[Array, Array]]:
        """Through each op that shows it: how the first hands fare against the second, and the other way round."""
        cards = np.concatenate([first, second]), np.concatenate([second, first])
        if isinstance(seen := self.ask(Source.COMPARE, *cards, Bet()), HandAnswers):
            yield seen.value[: len(first)], seen.value[len(first) :]
        if (won := self.showdowns(*cards)) is not None:
            forth, back = np.split(won, 2)
            tied = (forth == back) & (forth == TIE_PAYS[self.spec.rules.tie])
            yield forth * ~tied, back * ~tied


def _all(findings: Iterator[object]) -> bool | None:
    return all(found) if (found := list(findings)) else None


def _total(trial: Trial) -> bool | None:
    hands = trial.hands(None, None)
    cards, equal = trial.cards(hands), KIND[hands[0]] == KIND[hands[1]]
    return None if equal else _all((forth == -back).all() for forth, back in trial.orders(cards[:1], cards[1:]))


def _transitive(trial: Trial) -> bool | None:
    cards = trial.cards(trial.hands(None, None, None))
    # Round a circle of three, the order cannot only rise or only fall.
    circles = (set(np.sign(forth - back).tolist()) - {0} for forth, back in trial.orders(cards, cards[[1, 2, 0]]))
    return _all(len(ways) != 1 for ways in circles)


def _unchanged_by(change: Callable[[Trial, Array], Array]) -> Callable[[Trial], bool | None]:
    def holds(trial: Trial) -> bool | None:
        cards = trial.cards(trial.hands(None, None))
        first, second = np.stack([cards, change(trial, cards)], axis=1)
        return _all(forth[0] == forth[1] and back[0] == back[1] for forth, back in trial.orders(first, second))

    return holds


def _renamed(trial: Trial, cards: Array) -> Array:
    return np.asarray(cards & ~np.uint8(3) | _SUIT_NAMINGS[1 + trial.number(len(_SUIT_NAMINGS) - 1)][cards & 3])


def _reordered(trial: Trial, cards: Array) -> Array:
    return cards[:, ORDERS[1 + trial.number(len(ORDERS) - 1)]]


def _equal_hands(trial: Trial, among: Array | bool) -> Array:
    [hand] = trial.hands(among & (trial.game.category != THREE_OF_A_KIND))
    return trial.cards([hand, equal_hands()[hand]])


def _equals_tie(trial: Trial) -> bool | None:
    cards = _equal_hands(trial, True)
    seen = trial.ask(Source.COMPARE, cards, cards[::-1], Bet())
    return not seen.value.any() if isinstance(seen, HandAnswers) else None


def _paid_as_a_tie(trial: Trial) -> bool | None:
    cards = _equal_hands(trial, trial.game.qualifies)
    won = trial.showdowns(cards, cards[::-1])
    return None if won is None else bool((won == TIE_PAYS[trial.spec.rules.tie]).all())


def _meets_the_hand_cap(trial: Trial, seen: Settlements) -> bool:
    return trial.game.hand_cap is not None and bool(Situations(seen, trial.game).over_cap[0])


def _in_proportion(trial: Trial, seen: Settlements) -> bool:
    """Whether the rules pay a deal in proportion to its stakes, but for a cap on a line."""
    game, lines = trial.game, [line for line in trial.spec.pays if not LINES[line].jackpot]
    prizes = (game.tables[line].prizes.flat[game.cells(line, seen.deals)[0]] for line in lines)
    plain = all(prize.follows_the_stake for prize in prizes) and not Situations(seen, game).rounded[0]
    return plain and not _meets_the_hand_cap(trial, seen)


def _linear(trial: Trial) -> bool | None:
    cards, bet = trial.cards(trial.hands(None, None)), trial.bet(trial.betting.wager_sets)
    if trial.chip:
        bet = trial.betting.together()
    stakes = (
        trial.betting.legal(dict.fromkeys(bet.stakes, trial.chip)) if trial.chip else trial.stakes(tuple(bet.stakes))
    )
    one, other = trial.settled(cards, bet), trial.settled(cards, Bet.of(stakes, bet.decision))
    if not one or not other or not all(_in_proportion(trial, each) for each in (one, other)):
        return None
    if one.itemised[0] and other.itemised[0]:
        wins = [(WAGER_OF[line], one.line(line), other.line(line)) for line in LINES if WAGER_OF[line] in stakes]
        wins = [each for each in wins if trial.game.cap not in (each[1][0], each[2][0])]
    else:  # a total is linear only in a lone wager, and hides a cap
        wins = [(wager, one.net, other.net) for wager in stakes if len(stakes) == 1 and not trial.game.cap]
    return _all(int(won[0]) * stakes[wager] == int(again[0]) * bet.stakes[wager] for wager, won, again in wins)


def _adds_up(trial: Trial) -> bool | None:
    if not (several := [wagers for wagers in trial.betting.wager_sets if len(wagers) > 1]):
        return None
    cards, bet = trial.cards(trial.hands(None, None)), trial.bet(several)
    # After a fold, or where they need another wager, side bets can only be tried beside the first.
    first, needed = bet.placed[0], any(map(trial.betting.needs, bet.stakes))
    beside = dict([first]) if bet.decision == "fold" or needed else {}
    parts = [Bet.of(beside | {wager: stake}, bet.decision) for wager, stake in bet.placed]
    if not all(trial.betting.go_together(each.stakes) for each in parts):
        return None
    whole, *apart = answers = [trial.settled(cards, each) for each in (bet, *parts)]
    if whole is None or None in answers or bet in parts or _meets_the_hand_cap(trial, whole):
        return None
    wins = [int(each.net[0]) for each in apart if each]
    return int(whole.net[0]) == sum(wins) - (len(wins) - 1) * wins[0] * bool(beside)


def _one_prize(trial: Trial) -> bool | None:
    cards = trial.cards(trial.hands(trial.game.category >= THREE_OF_A_KIND, None))
    seen = trial.settled(cards, bet := trial.bet(trial.betting.wager_sets))
    if not seen or not _in_proportion(trial, seen):
        return None
    prizes = [line for line in trial.spec.pays if WAGER_OF[line] in bet.stakes]
    won = {line: int(seen.line(line)[0]) for line in prizes if seen.itemised[0]}
    if not won and list(bet.stakes) == prizes:  # a lone side bet shows in the wallet
        won = {prizes[0]: int(seen.net[0])}

    def sums(line: str) -> set[Odds]:
        categories = LINES[line].grading.categories
        stacked = {odds for category in categories for odds in stacked_odds(trial.spec, line, category)}
        printed = set(trial.game.pays[line][:, ALONE].tolist())
        return {odds * bet.stakes[WAGER_OF[line]] for odds in stacked - printed}

    return _all(amount not in sums(line) for line, amount in won.items() if amount != trial.game.cap)


class Law(NamedTuple):
    name: str
    statement: str
    check: str
    holds: Callable[[Trial], bool | None]
    needs: str = "`compare`, or `settle` with an Ante"  # what an engine must offer for the law to be tried
    at_every_chip: bool = False  # tried at each usual chip value before the search


_ORDER = "hands.ordering"
_AN_ANTE = "`settle` with an Ante"
_A_PAY_TABLE = "`settle` with a pay table"
_APART = "`settle`, with wagers that can be placed apart"
LAWS = (
    Law("total", "If one hand beats another, that one loses to it.", _ORDER, _total),
    Law("transitive", "A hand that beats a second beats every hand that the second does.", _ORDER, _transitive),
    Law("blind-to-suits", "Renaming the suits changes no comparison.", _ORDER, _unchanged_by(_renamed)),
    Law("blind-to-card-order", "Reordering a hand's cards changes no comparison.", _ORDER, _unchanged_by(_reordered)),
    Law("equal-hands-tie", "Hands of the same ranks, both suited or neither, tie.", _ORDER, _equals_tie, "`compare`"),
    Law("ties", "Equal hands are paid as a tie, whoever holds which.", "payouts.ties", _paid_as_a_tie, _AN_ANTE),
    Law(
        "linear",
        "A line pays in proportion to its own stake, unless it is capped, rounded or fixed.",
        "payouts.stakes",
        _linear,
        "`settle`, with lines or no cap",
        at_every_chip=True,
    ),
    Law("additive", "Any set of wagers wins the sum of what each wins.", "payouts.wagers-together", _adds_up, _APART),
    Law("one-prize", "A pay table never pays a sum of its prizes.", "payouts.highest-only", _one_prize, _A_PAY_TABLE),
)
