"""Rounds at the table, dealt under rewinding: the least Ante at one seat, in a session that no model follows."""

import numpy as np

from tcpverify.engines.engine import Engine
from tcpverify.engines.recovery import MOST_ACTIONS
from tcpverify.evidence.table import View
from tcpverify.game.cards import HIDDEN, card_numbers, is_hand
from tcpverify.judge.table.model import TableModel
from tcpverify.oracle.hands import Array, sound
from tcpverify.result.model import Action
from tcpverify.sources.rewinding import Dealer, Inconclusive, Names
from tcpverify.sources.table.scenarios import DEAL, FOLD, NEW_BET, PLAY, chip, deal_on
from tcpverify.sources.table.view import read_view

_MOST_ROUNDS = 1_000  # that the wallet must last, as every one may be the same loss


class TableRounds(Dealer):
    op, deals = "table", "rounds at the table"

    def __init__(self, engine: Engine, model: TableModel) -> None:
        super().__init__(engine)
        self._model, ante = model, model.least_ante
        self._dealing = [deal_on({"ante": ante})] if model.chipless else [chip("ante", ante), DEAL]
        self._clearing = [NEW_BET] * (NEW_BET.do in model.actions)

    def deal_plainly(self) -> None:
        balance = min(2 * self._model.least_ante * _MOST_ROUNDS, self._model.largest_wallet)
        self._take([Action("open", balance=balance)], ())
        self._rounds([PLAY], ())

    def cards(self, count: int, rewind: Names) -> Array:
        cards = np.full((count, 6), HIDDEN, np.uint8)
        for row, (dealt, ended) in zip(cards, self._rounds([PLAY] * count, rewind), strict=True):
            if not (hand := dealt.cards.get(0) or ended.cards.get(0)):
                raise Inconclusive("A deal showed no cards.")
            shown = card_numbers(hand + (ended.dealer if is_hand(ended.dealer) else ""))
            row[: len(shown)] = shown
        return cards[np.where(cards[:, 3] == HIDDEN, sound(cards[:, :3]), sound(cards))]

    def only_replays(self, rewind: Names) -> bool:
        """No hand leaves the wallet as it was both when it is played and when it is folded."""
        ends = [ended for _, ended in self._rounds([PLAY, FOLD, PLAY], rewind)]
        paid = [each.balance if each.shows_balance else each.results for each in ends]
        return paid[0] == paid[1] == paid[2]

    def _rounds(self, decisions: list[Action], rewind: Names) -> list[tuple[View, View]]:
        """The table after each deal, and after its decision."""
        views = self._take([step for each in decisions for step in (*self._dealing, each, *self._clearing)], rewind)
        decided, length = len(self._dealing), len(views) // len(decisions)
        return list(zip(views[decided - 1 :: length], views[decided::length], strict=True))

    def _take(self, actions: list[Action], rewind: Names) -> list[View]:
        views: list[View] = []
        for results in self.ask(len(actions), lambda b: {"cases": actions[b.start : b.stop]}, rewind, MOST_ACTIONS):
            for result in results:
                view, do = read_view(result, chipless=self._model.chipless), actions[len(views)].do
                if view.error:
                    raise Inconclusive(f"The action `{do}` ended in an error: {view.error}")
                if view.refused and do != "open":  # an account may deal though its balance cannot be set
                    raise Inconclusive(f"The table refused `{do}`.")
                views.append(view)
        return views
