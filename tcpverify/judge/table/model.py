"""What holds for every session at one table: the rules, and the engine's way with those left open."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Settlements
from tcpverify.evidence.offer import TableOffer
from tcpverify.evidence.refusals import BetClass
from tcpverify.evidence.table import AT_THE_MAXIMUM, CONTROLS, Breach, Fault, Round, Spot, Wallets, settlements_of
from tcpverify.game.cards import any_other_hand, join_cards
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, WAGER_OF, WAGERS, Bet
from tcpverify.judge.compare import wrong
from tcpverify.judge.table.jackpot_rules import JackpotRules
from tcpverify.judge.table.meter_book import MeterBook
from tcpverify.oracle.hands import HANDS, index_of, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

NEEDED = ("deal", "play", "fold")
_MOST_REMEMBERED = 5_000
REBETS = {"rebet_and_deal": 1, "double_and_deal": 2}


class Expectation(NamedTuple):
    """Whether the table must take an action or refuse it."""

    allowed: bool | None  # None: either way
    check: str = CONTROLS  # the one that fails if the table does otherwise
    what: str = ""
    reaches: str = ""  # a case that is counted by itself
    fault: Fault | None = None  # of a table that does otherwise


def unplayable(offer: TableOffer | None) -> str:
    """Returns what `hello` must add, if its table lacks an action that play needs."""
    if offer and {*NEEDED, *["chip"] * (offer.bets == "by_chip")} <= set(offer.actions):
        return ""
    return f'Add "table":{{"seats":1,"actions":[...]}}, with at least chip, {", ".join(NEEDED)}.'


class TableModel:
    def __init__(self, spec: Spec, betting: Betting, offer: TableOffer, game: Game) -> None:
        self.spec, self.betting, self.game, self._offer = spec, betting, game, offer
        self.chipless = "chip" not in offer.actions  # the bets go in the deal itself
        self.seats = 1 if self.chipless else min(spec.table.hands, offer.seats)
        controls = () if self.chipless else ("chip", "void", *spec.table.controls)
        self.actions = frozenset({*NEEDED, *controls} & set(offer.actions))  # that may be taken
        self.rules = {wager: spec.stake_rule(wager) for wager in betting.wagers}
        self.maxima = {wager: rule.most or 0 for wager, rule in self.rules.items()}  # as printed
        self.jackpot = JackpotRules(spec, game)
        self.meter = MeterBook(self.jackpot)
        self.has_progressive = JACKPOT_WAGER in betting.wagers
        self.stacks = self.has_progressive and "stack" in offer.actions  # until it is seen not to
        self.games = [Game.of(reading) for reading in spec.readings()]
        self.bets_with_deal = offer.bets == "with_deal" or self.chipless
        self.takes_chips_at_once: bool | None = None
        self.sets_balance: bool | None = None  # whether the first session began with the balance asked for
        self.largest_wallet = 2**62  # that is still worth asking for
        self.openings: list[tuple[int, int]] = []  # of each session: the balance asked for, and the one given
        self.cases = Counter[str]()  # by check, and accepted actions by name
        self.expectations: dict[object, Expectation] = {}  # of bets that the wallet easily covers
        self.says_when_paid = any(spec.table.when_paid(wager) != "unstated" for wager in betting.wagers)
        self.classes_taken: set[BetClass] = set()
        self.refused: dict[BetClass, Breach] = {}  # the first of each, from before any such bet was taken
        # The rest are for a game with no chips.
        self.sees_wallet, self.errs_in_plain_play = True, False
        self.refusal = ""  # the first of something lawful, for which the game cannot surely be blamed
        self.crossed: Breach | None = None  # of rounds open at once; it stands only if plain play is right
        self.sets_taken: set[frozenset[str]] = set()
        self.stakes_taken: dict[str, set[int]] = defaultdict(set)  # by wager
        self._lines_on = lru_cache(4_096)(self._settle_category)

    def afresh(self) -> "TableModel":
        """A model of the same table that has seen nothing."""
        return TableModel(self.spec, self.betting, self._offer, self.game)

    def note_refusal(self, sentence: str) -> None:
        self.refusal = self.refusal or sentence

    def note_taken(self, bets: dict[str, int]) -> None:
        self.sets_taken.add(frozenset(bets))
        for wager, stake in bets.items():
            rule = self.rules.get(wager)
            if len(self.stakes_taken[wager]) < _MOST_REMEMBERED or (rule and stake in (rule.least, rule.most)):
                self.stakes_taken[wager].add(stake)

    def note_tops(self, bets: dict[Spot, int]) -> None:
        for (_, wager), stake in bets.items():
            if stake == self.tops.get(wager):
                self.cases[f"{AT_THE_MAXIMUM}, {wager}"] += 1

    def again(self, bets: dict[Spot, int], do: str) -> dict[Spot, int]:
        """The bets that a control places again. Doubling leaves a fixed stake as it is."""
        return {spot: stake * (1 if self.rules[spot[1]].fixed else REBETS.get(do, 1)) for spot, stake in bets.items()}

    def cut_to_the_maximum(self, wager: str, stake: int) -> int:
        return min(stake, self.maxima[wager] or stake)

    def with_no_ante(self, wager: str, amount: int) -> dict[str, int]:
        """This bet, beside the fewest other side bets that make it lawful; nothing if none do."""
        sets = (each for each in self.betting.wager_sets if wager in each and "ante" not in each)
        return {each: amount if each == wager else self.stakes[each] for each in next(sets, ())}

    def in_company(self, wager: str, amount: int, ante: int) -> dict[str, int]:
        """This bet beside an Ante, which matches it if it must. If no Ante can, it goes without where it may."""
        if wager not in self.betting.equal_to_ante:
            return {"ante": ante, wager: amount}
        alone = amount not in self.betting.ranges["ante"] and self.with_no_ante(wager, amount)
        return alone or {"ante": amount, wager: amount}

    @cached_property
    def tops(self) -> dict[str, int]:
        """The most that can be staked on each wager."""
        bets = {wager: self.in_company(wager, self.betting.most(wager), self.least_ante) for wager in self.rules}
        return {wager: self.betting.legal(stakes)[wager] for wager, stakes in bets.items()}

    @property
    def least_ante(self) -> int:
        return self.betting.least("ante")

    @property
    def judges_each_chip(self) -> bool:
        """A chip that moves no money is not yet a bet, so a bad one may be refused at the deal."""
        return not self.bets_with_deal and self.takes_chips_at_once is not False

    @property
    def stakes(self) -> dict[str, int]:
        """Everyday bets. They keep off the minimum, so that a fault at the limit spoils no other case."""
        stakes = dict(self.betting.usual)
        for wager, stake in stakes.items():
            amounts = self.betting.ranges[wager]
            if stake == amounts[0] or self.sets_balance is False:
                stakes[wager] = self.betting.nearest(amounts[0] + max(amounts[0] // 5, amounts.step), wager)
        return self.betting.legal(stakes)

    @property
    def doubling(self) -> dict[str, int]:
        """The everyday bets without those at a fixed stake, if there are both kinds and an Ante is left."""
        free = {wager: stake for wager, stake in self.stakes.items() if not self.rules[wager].fixed}
        return free if "ante" in free and len(free) < len(self.rules) else {}

    @property
    def plain(self) -> dict[str, int]:
        """The everyday bets that the player's own cards decide after a fold."""
        return {wager: stake for wager, stake in self.stakes.items() if not WAGERS[wager].sees_dealer}

    @property
    def unstated(self) -> list[str]:
        return [line for line in self.spec.unstated if WAGER_OF[line] in self.plain]

    @property
    def plenty(self) -> int:
        """A balance that lasts a long session of everyday bets."""
        return 200 * self.seats * sum(self.stakes.values())

    def wallets(self) -> Wallets:
        dry = any(given < min(asked, self.plenty // 20) for asked, given in self.openings)
        largest = max((given for _, given in self.openings), default=0)
        return Wallets(self.sets_balance is not False, largest, dry, self.sees_wallet)

    @cached_property
    def _best_play(self) -> list[bool]:
        return list(Analysis.of(self.game).best_play[patterns()[1]].tolist())

    def is_worth_playing(self, cards: str) -> bool:
        return self._best_play[index_of(cards)]

    def own_lines(self, cards: str, stakes: dict[str, int]) -> dict[str, int]:
        """A played hand's lines before any cap on the hand; right only for those that the dealer does not decide."""
        hand = index_of(cards)
        return self._lines_on(int(self.game.prize_category[hand]), tuple(stakes.items())) if hand >= 0 else {}

    def _settle_category(self, category: int, stakes: tuple[tuple[str, int], ...]) -> dict[str, int]:
        cards = join_cards(HANDS[np.argmax(self.game.prize_category == category)].tolist())
        return replace(self.game, hand_cap=None).settle_one(cards, any_other_hand(cards), Bet.of(dict(stakes)))

    def mispaid(self, rounds: Iterable[Round]) -> list[Round]:
        """The rounds that are paid wrongly under every reading of the rules."""
        return [each for seen, owners in settlements_of(rounds) for each in self.mispaid_among(seen, owners)]

    def mispaid_among(self, seen: Settlements, owners: list[Round]) -> Iterable[Round]:
        return compress(owners, np.all([seen.by_round(wrong(seen, game) > 0) for game in self.games], axis=0).tolist())
