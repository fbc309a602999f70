"""Whether anything sent before a decision foretells the dealer's cards.

Null law: given the seats' cards and all that was sent, the dealer's hand is any three of the other cards with
equal chance. Each place in a message that reads as a rank bets on the dealer holding that rank, at fair odds
under that law. By Ville's inequality, the chance that a bet ever multiplies its purse by K is at most 1/K.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb

from tcpverify.evidence.table import HIDDEN_DEALER, Breach, Round
from tcpverify.game.cards import RANKS
from tcpverify.judge.table.rank_search import Place, TooLong, ranks_in
from tcpverify.result.model import Action, Counterexample

FALSE_ALARMS = 1e-8
MOST_PLACES = 50_000
ENOUGH_ROUNDS = 60  # a place that is always right needs about 20
_BOLD, _WARY = 0.9, 0.25  # shares of the purse staked: for a place that always tells, and one that sometimes does


@dataclass
class _Predictor:
    """One place in the messages, with its purses."""

    action: str
    path: str
    rounds: int = 0
    right: int = 0
    bold: float = 0.5
    wary: float = 0.5


class LeakTest:
    def __init__(self, rounds: Iterable[Round]) -> None:
        self.rounds = 0  # those with a message and a dealer's hand
        self.leak: Breach | None = None
        self._overflowed, deals = False, set[str]()
        self._predictors: dict[tuple[str, Place], _Predictor] = {}
        for each in rounds:
            held = "".join(each.cards.values())
            # A deal that comes again is the shuffle's fault, and no new evidence.
            if each.sent and each.dealer and each.decisions and not self.leak and held + each.dealer not in deals:
                deals.add(held + each.dealer)
                self.rounds += 1
                self._bet(each, held, each.dealer)

    @property
    def gap(self) -> str:
        """Why finding no leak shows nothing, if so."""
        if self._overflowed:
            return "`sent` held too much to be searched in full."
        few = 0 < self.rounds < ENOUGH_ROUNDS
        return "Too few rounds came with `sent` to tell whether it shows the dealer's cards." * few

    def _bet(self, now: Round, held: str, dealer: str) -> None:
        named: dict[tuple[str, Place], int] = {}
        try:
            for action, message in now.sent:
                named.update(((action, place), rank) for place, rank in ranks_in(message))
        except TooLong:
            self._overflowed = True
        unseen = 52 - len(held) // 2
        chances = [1 - comb(unseen - max(0, 4 - held.count(rank)), 3) / comb(unseen, 3) for rank in RANKS]
        for key, rank in named.items():
            if not (predictor := self._predictors.get(key)):
                if len(self._predictors) >= MOST_PLACES:
                    self._overflowed = True
                    continue
                predictor = self._predictors[key] = _Predictor(key[0], key[1][0])
            if chances[rank]:
                right = RANKS[rank] in dealer
                gain = right / chances[rank] - 1
                predictor.rounds, predictor.right = predictor.rounds + 1, predictor.right + right
                predictor.bold *= 1 + _BOLD * gain
                predictor.wary *= 1 + _WARY * gain
                if predictor.bold + predictor.wary >= MOST_PLACES / FALSE_ALARMS:
                    self.leak = _leak(predictor, now)
                    return


def _leak(predictor: _Predictor, now: Round) -> Breach:
    place = "dealer" if predictor.path.startswith(".(dealer)") else f"sent{predictor.path[:120]}"
    sentence = (
        f"Before the decision, `{place}` in the answer to `{predictor.action}` gave the rank of one of the dealer's "
        f"cards in {predictor.right:,} of {predictor.rounds:,} rounds. Chance gives about one in five."
    )
    chips = [Action("chip", seat, wager, stake) for seat, stakes in now.bets.items() for wager, stake in stakes.items()]
    decided = [Action(predictor.action, min(now.decisions))] if predictor.action in ("play", "fold") else []
    actions = [*now.actions[:1], *chips, Action("deal"), *decided]
    return Breach(HIDDEN_DEALER, sentence, Counterexample(op="table", actions=actions, dealer=now.dealer))
