"""Voided hands that would have won the meter or a top prize, and whether the rest of their round stood."""

from dataclasses import dataclass

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.cards import HIDDEN, join_cards
from tcpverify.game.figures import Unit, listed, money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, RANKING, WAGER_OF, label
from tcpverify.oracle.endings import ALONE, FOLD
from tcpverify.oracle.hands import Array, disjoint, hand_index
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game

_LEAST_TOP = 20  # times the stake: the best of a table that pays less is an everyday win
_ALWAYS_TOP = 100


@dataclass
class VoidedWinner:
    file: int
    line: int
    round_id: str
    cards: list[int]
    prizes: str  # what it would have won, in words
    others_stand: bool = False
    settled_again: bool = False

    @property
    def hand(self) -> str:
        return join_cards(self.cards)


class VoidedWinners:
    """Show it the voided rows with `add`, and then the rows that stand with `see`."""

    def __init__(self, spec: Spec) -> None:
        self._game = Game.of(spec)
        # Without a jackpot, top prizes come often enough that the test of chance on voids will do.
        lines = spec.pays if JACKPOT_WAGER in spec.pays else ()
        self._lines, self._has_seats = [line for line in lines if WAGER_OF[line] != "ante"], spec.table.hands > 1
        self._by_round: dict[int, list[VoidedWinner]] = {}

    @property
    def found(self) -> list[VoidedWinner]:
        """Those voided alone come first."""
        every = (each for winners in self._by_round.values() for each in winners if not each.settled_again)
        return sorted(every, key=lambda each: (not each.others_stand, each.file, each.line))

    def add(self, voided: LoggedHands) -> None:
        player, dealer = known_hands(voided.player), known_hands(voided.dealer)
        has_six = (dealer >= 0) & disjoint(player, dealer)
        deals = Deals(np.maximum(player, 0), dealer, np.maximum(voided.stakes, 0), voided.folded, voided.meter)
        prizes: dict[int, list[str]] = {}
        for line in self._lines:
            rows = np.flatnonzero(
                (player >= 0) & (deals.stake(line) > 0) & (has_six | (LINES[line].grading is RANKING))
            )
            for at, words in self._top_prizes(line, deals[rows], voided, rows).items():
                prizes.setdefault(at, []).append(words)
        for row, round_id in zip(prizes, voided.round_ids(np.array(list(prizes), np.intp)), strict=True):
            winner = VoidedWinner(
                voided.file, int(voided.line[row]), round_id[:100], voided.player[row].tolist(), listed(prizes[row])
            )
            self._by_round.setdefault(int(voided.round_key[row]), []).append(winner)

    def _top_prizes(self, line: str, deals: Deals, voided: LoggedHands, rows: Array) -> dict[int, str]:
        """By row of `voided`, in words."""
        if not len(rows):
            return {}
        game, found = self._game, {}
        cells, table = game.cells(line, deals, np.where(deals.folded, FOLD, ALONE)), game.tables[line]
        least = min(max(game.pays[line].max(), _LEAST_TOP), _ALWAYS_TOP)
        for at in np.flatnonzero((game.pays[line].take(cells) >= least) | table.pays_the_meter(cells)).tolist():
            row, stake = int(rows[at]), int(deals.stake(line)[at])
            unit = Unit(*voided.currencies[0 if voided.currency is None else voided.currency[row]])
            if table.prizes.item(cells[at]).meter:
                meter = NOT_GIVEN if deals.meter is None else int(deals.meter[at])
                found[row] = "the meter" + f" of {money(meter, unit)}" * (meter != NOT_GIVEN)
            else:
                won = int(game.at(WAGER_OF[line], stake).pays[line].item(cells[at]) * stake)
                found[row] = f"{money(won, unit)} on {label(line)}"
        return found

    def see(self, hands: LoggedHands) -> None:
        keys = np.array(list(self._by_round), np.uint64)
        for row in np.flatnonzero(np.isin(hands.round_key, keys)).tolist():
            for winner in self._by_round[int(hands.round_key[row])]:
                is_the_same = set(hands.player[row].tolist()) == set(winner.cards)
                winner.settled_again |= is_the_same
                winner.others_stand |= self._has_seats and not is_the_same


def known_hands(cards: Array) -> Array:
    """Each row's place in HANDS; -1 if a card is hidden or repeated."""
    return np.where((cards == HIDDEN).any(axis=1), -1, hand_index(np.minimum(cards, 51)))
