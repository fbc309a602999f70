"""Who sits down at the table next: with what wallet, bets and way of deciding, and for how long."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import repeat
from random import Random

from tcpverify.game.wagers import JACKPOT_WAGER, Decision
from tcpverify.judge.table.model import TableModel
from tcpverify.sources.bettor import Bettor, Stakes, Staking, in_turn

Bets = dict[int, Stakes]  # by seat
# Where a wallet kept in a 32-bit float or integer, or in a column of so many digits, goes wrong.
WALLET_EDGES = (2**24, 10**8, 10**9, 2**31, 2**32)
_SHORTEST, _EDGE_ROUNDS, _SEEKING_ROUNDS = 10, 5, 100
_DEEP = 100  # rounds' worth of bets, in a wallet that will last


class Deciding(Enum):
    BEST = auto()
    PLAY = auto()
    FOLD = auto()


class Manner(Enum):
    """How a player places bets."""

    PLAIN = auto()  # a chip a spot
    STACKS = auto()  # several
    BUTTONS = auto()  # by the controls that place the last bets again, where they can
    FIDGETS = auto()  # takes chips back, and presses what must be refused


class Kind(Enum):
    """The kinds of player, each with what it is there to find."""

    REGULAR = auto()  # best play, mostly on the Ante: keeps the house's hold as low as real players do
    VARIED = auto()  # every wager, stake, seat, wallet and way of deciding
    HIGH_ROLLER = auto()  # top stakes, for caps and the largest prizes
    STREAKER = auto()  # the Ante alone and always played, which gives the longest runs of wins
    RICH = auto()  # short visits with a wallet at an edge
    FOLDER = auto()  # for the rules of a fold
    JACKPOT_HUNTER = auto()  # the progressive on many seats, for the jackpot and envy
    SEEKER = auto()  # every wager, for the situations that a black box has yet to show


_OPENING = 0.25  # of the play, all by regulars, since nothing can undo a hold that other players have run up
_SHARES = {Kind.VARIED: 42, Kind.HIGH_ROLLER: 10, Kind.STREAKER: 18, Kind.RICH: 5}


@dataclass
class Sitting:
    kind: Kind
    balance: int
    rounds: int
    deciding: Deciding
    bets: Iterator[Bets]  # of each round
    manner: Manner = Manner.PLAIN


def most_lost(bets: Bets) -> int:
    return sum(sum(stakes.values()) + stakes.get("ante", 0) for stakes in bets.values())


class Sittings:
    def __init__(self, model: TableModel, rounds: int, rng: Random) -> None:
        self._model, self._rng, self.bettor = model, rng, Bettor(model.betting, rng)
        self._longest = min(max(rounds // 60, 40), 1_500)
        self.played = Counter[Kind]()  # rounds
        self._decidings = in_turn(rng, [*[Deciding.BEST] * 3, *[Deciding.PLAY] * 2, Deciding.FOLD])
        self._stakings = in_turn(rng, [Staking.FLAT, *Staking])
        self._wallets = in_turn(rng, ("small", "everyday", "everyday", "deep"))
        self._crowds = in_turn(rng, ("one", "one", "one", "some", "all"))
        self._single_seats = in_turn(rng, range(model.seats))
        self._edges = in_turn(rng, WALLET_EDGES)
        self._side_bets = in_turn(rng, (True, False, False, False))
        self._manners = in_turn(rng, [Manner.BUTTONS, *Manner])

    def next_kind(self, done: float) -> Kind:
        """The kind that is furthest behind its share, when this share of the play is done."""
        return Kind.REGULAR if done < _OPENING else min(_SHARES, key=lambda kind: self.played[kind] / _SHARES[kind])

    def of(self, kind: Kind, done: float) -> Sitting:
        bettor, wagers = self.bettor, self._model.betting.wagers
        if kind is Kind.VARIED:
            return self._varied()
        if kind is Kind.REGULAR:
            ante = bettor.climbing(min(done / _OPENING, 1) * 0.9)
            sides = {wager: bettor.nearest(ante / 5, wager) for wager in wagers} if next(self._side_bets) else {}
            return self._flat(kind, {0: bettor.betting.legal(sides | {"ante": ante})}, Deciding.BEST)
        if kind is Kind.HIGH_ROLLER:
            return self._flat(kind, dict.fromkeys(self._seats(), bettor.level(wagers, bettor.boldest)), Deciding.PLAY)
        if kind is Kind.STREAKER:
            sitting = self._flat(kind, {next(self._single_seats): {"ante": bettor.amount("ante")}}, Deciding.PLAY)
            sitting.rounds = self._longest
            return sitting
        if kind is Kind.JACKPOT_HUNTER:
            crowd = dict.fromkeys(range(self._model.seats), bettor.level(["ante", JACKPOT_WAGER], bettor.least))
            onlooker = {next(self._single_seats): {"ante": bettor.least}} if len(crowd) > 2 else {}
            return self._flat(kind, crowd | onlooker, Deciding.BEST)
        if kind is Kind.FOLDER:
            return self._flat(kind, {0: self._model.plain}, Deciding.FOLD)
        bets = {next(self._single_seats): bettor.stakes(next(bettor.wager_sets))}
        return Sitting(kind, next(self._edges) - 1, _EDGE_ROUNDS, Deciding.PLAY, repeat(bets))

    def seeker(self, decision: Decision) -> Sitting:
        bets = {0: self.bettor.stakes(self._model.betting.wagers)}
        deciding = Deciding.PLAY if decision == "play" else Deciding.FOLD
        return Sitting(Kind.SEEKER, _DEEP * most_lost(bets), _SEEKING_ROUNDS, deciding, repeat(bets))

    def at_the_top(self, wager: str) -> Sitting:
        """A short visit with the top stake on one wager, for an account that cannot bear more."""
        bets = {0: self._model.in_company(wager, self._model.tops[wager], self.bettor.least)}
        return Sitting(Kind.SEEKER, _DEEP * most_lost(bets), _EDGE_ROUNDS, Deciding.PLAY, repeat(bets))

    def seed(self) -> int:
        """For choices that are made elsewhere, such as in another thread."""
        return self._rng.getrandbits(64)

    def _length(self) -> int:
        return round(_SHORTEST * math.pow(self._longest / _SHORTEST, self._rng.random()))

    def _seats(self) -> list[int]:
        seats, crowd = range(self._model.seats), next(self._crowds)
        if crowd == "one" or len(seats) == 1:
            return [next(self._single_seats)]
        return sorted(self._rng.sample(seats, len(seats) if crowd == "all" else self._rng.randint(2, len(seats))))

    def _flat(self, kind: Kind, bets: Bets, deciding: Deciding) -> Sitting:
        return Sitting(kind, _DEEP * most_lost(bets), self._length(), deciding, repeat(bets), next(self._manners))

    def _varied(self) -> Sitting:
        bettor, rng, staking = self.bettor, self._rng, next(self._stakings)
        first = {seat: bettor.stakes(next(bettor.wager_sets)) for seat in self._seats()}
        if staking is Staking.DOUBLING:  # one hand, with room to double, so that the button for it is used
            seat, stakes = next(iter(first.items()))
            first = {seat: {wager: bettor.nearest(stake / 8, wager) for wager, stake in stakes.items()}}
            first[seat] = bettor.betting.legal(first[seat])
        by_seat = [bettor.progression(stakes, staking) for stakes in first.values()]
        bets = (dict(zip(first, stakes, strict=True)) for stakes in zip(*by_seat, strict=True))
        balance = {
            "small": most_lost(first) * rng.randint(1, 10),
            "everyday": round(most_lost(first) * rng.uniform(20, 200)),
            "deep": _DEEP * most_lost({seat: bettor.level([*own], bettor.most) for seat, own in first.items()}),
        }[next(self._wallets)]
        # Shorter than a regular's, so that even a brief audit meets many; and a full table is slow.
        rounds = max(_SHORTEST, self._length() // (1 + len(first)))
        manner = Manner.BUTTONS if staking is Staking.DOUBLING else next(self._manners)
        return Sitting(Kind.VARIED, balance, rounds, next(self._decidings), bets, manner)
