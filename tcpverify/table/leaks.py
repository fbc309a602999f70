"""Whether anything sent before a decision foretells the dealer's cards.

Null law: given the seats' cards and all that was sent, the dealer's hand is any three of the other cards with
equal chance. Each place in a message that reads as a rank bets on the dealer holding that rank, at fair odds
under that law. By Ville's inequality, the chance that a bet ever multiplies its purse by K is at most 1/K.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import comb

from tcpverify.game.cards import RANKS
from tcpverify.table.breach import Round
from tcpverify.table.spellings import Place, TooLong, ranks_in

FALSE_ALARMS = 1e-8
MOST_PLACES = 50_000
ENOUGH_ROUNDS = 60  # a place that is always right needs about 20
_BOLD, _WARY = 0.9, 0.25  # shares of the purse staked: for a place that always tells, and one that sometimes does


@dataclass
class Teller:
    action: str
    path: str
    rounds: int = 0
    right: int = 0
    bold: float = 0.5
    wary: float = 0.5


@dataclass
class Leaks:
    rounds: int = 0  # those with a message and a dealer's hand
    overflowed: bool = False
    found: Teller | None = None
    shown_in: Round | None = None
    _tellers: dict[tuple[str, Place], Teller] = field(default_factory=dict)
    _deals: set[str] = field(default_factory=set)

    def add(self, rounds: Iterable[Round]) -> None:
        for each in rounds:
            held = "".join(each.cards.values())
            # A deal that comes again is the shuffle's fault, and no new evidence.
            if (
                each.sent
                and each.dealer
                and each.decisions
                and not self.found
                and held + each.dealer not in self._deals
            ):
                self._deals.add(held + each.dealer)
                self.rounds += 1
                self._bet(each, held, each.dealer)

    def _bet(self, now: Round, held: str, dealer: str) -> None:
        named: dict[tuple[str, Place], int] = {}
        try:
            for action, message in now.sent:
                named.update(((action, place), rank) for place, rank in ranks_in(message))
        except TooLong:
            self.overflowed = True
        unseen = 52 - len(held) // 2
        chances = [1 - comb(unseen - max(0, 4 - held.count(rank)), 3) / comb(unseen, 3) for rank in RANKS]
        for key, rank in named.items():
            if not (teller := self._tellers.get(key)):
                if len(self._tellers) >= MOST_PLACES:
                    self.overflowed = True
                    continue
                teller = self._tellers[key] = Teller(key[0], key[1][0])
            if chances[rank]:
                right = RANKS[rank] in dealer
                gain = right / chances[rank] - 1
                teller.rounds, teller.right = teller.rounds + 1, teller.right + right
                teller.bold *= 1 + _BOLD * gain
                teller.wary *= 1 + _WARY * gain
                if teller.bold + teller.wary >= MOST_PLACES / FALSE_ALARMS:
                    self.found, self.shown_in = teller, now
                    return
