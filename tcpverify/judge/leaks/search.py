"""Searches the messages of watched rounds for anything that foretells cards, by betting on them.

Null law: given all that was sent before the deal, the first hand is any three of the 52 cards; given the seats' cards
and all that was sent before the decision, the dealer holds any three of the others. Every bet is at fair odds under
that law, so by Ville's inequality the chance that a purse is ever multiplied by K is at most 1/K.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.leaks import Leak, Leaks
from tcpverify.game.cards import CARD_NUMBERS, card_numbers, split_cards
from tcpverify.judge.leaks.bets import BetRecord, as_read, learned, remembered
from tcpverify.judge.leaks.columns import SentColumn, columns, decoded
from tcpverify.judge.leaks.places import leaves, places
from tcpverify.judge.leaks.spellings import ranks_in
from tcpverify.judge.leaks.targets import Targets
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.oracle.settle import Game

FALSE_ALARMS = 1e-9
ENOUGH_ROUNDS = 400
LONGEST_MESSAGE = 2**16  # bytes
# These two hold for each of the two searches.
MOST_BYTES = 2**26
MOST_PLACES = 50_000
_PURSES_A_PLACE = 6  # two on the dealer in one search; two on each of two hands in the other
_LONGEST_PATH = 120
_TOO_MUCH = "`sent` held too much to be searched in full."
_UNREADABLE = "`sent` could not be read in full."


class WatchedRound(NamedTuple):
    hands: list[str]  # in seat order
    dealer: str | None  # None if it was never shown
    before: list[tuple[str, bytes]]  # action and JSON, from the previous round's deal up to this one
    during: list[tuple[str, bytes]]  # from this deal on, while a decision was still due
    balance: int  # the wallet before this round's bets
    stake: int  # the first seat's Ante, or else its largest bet


_Source = tuple[str, bool]  # an action, and whether it is the first of several answers to it rather than the last


class _Messages:
    """What was sent at one stage of the rounds."""

    def __init__(self, stage: str) -> None:
        self.stage, self.gap = stage, ""
        self.rounds = self._bytes = self._places = 0
        self._sent: defaultdict[_Source, dict[int, bytes]] = defaultdict(dict)
        self._taken = 0  # the rounds before memory ran out

    def add(self, sent: list[tuple[str, bytes]], counts: bool) -> None:
        kept: dict[_Source, bytes] = {}
        for action, message in sent:
            if len(message) > LONGEST_MESSAGE:
                self.gap = _TOO_MUCH
                continue
            if (action, False) in kept:
                kept.setdefault((action, True), kept[action, False])
            kept[action, False] = message
        self._bytes += sum(map(len, kept.values()))
        if self._bytes > MOST_BYTES:
            self.gap = _TOO_MUCH
            return
        for source, message in kept.items():
            self._sent[source][self._taken] = message
        self._taken += 1
        self.rounds += bool(sent) and counts

    def search(self, hands: list[Targets], balance: Array, stake: Array) -> Leak | None:
        found, most, self._places = None, log(MOST_PLACES * _PURSES_A_PLACE / FALSE_ALARMS), 0
        for source, column in self._columns():
            if self._places > MOST_PLACES:
                break
            for wording, purse in self._purses(column, hands, balance, stake):
                # Of two places that tell much the same, the first is the plainer.
                if (peak := purse.growth.cumsum(dtype=float).max(initial=0)) >= most:
                    found, most = self._leak(source, wording, column.path, purse), 1.05 * peak
        return found

    def _columns(self) -> Iterator[tuple[_Source, SentColumn]]:
        for source, sent in self._sent.items():
            read = {}
            for at, message in sent.items():
                try:
                    read[at] = decoded(message)
                except (ValueError, RecursionError):
                    read[at], self.gap = None, _UNREADABLE
            try:
                whole = SentColumn("", np.array(list(read)), list(read.values()), np.arange(self._taken))
                for column in columns(whole):
                    if column:
                        yield source, column
                    else:
                        self.gap = _TOO_MUCH
            except RecursionError:
                self.gap = _UNREADABLE

    def _has_room(self) -> bool:
        """Counts one more place."""
        self._places += 1
        if self._places > MOST_PLACES:
            self.gap = _TOO_MUCH
        return self._places <= MOST_PLACES

    def _purses(
        self, column: SentColumn, hands: list[Targets], balance: Array, stake: Array
    ) -> Iterator[tuple[str, BetRecord]]:
        distinct, codes = leaves(column)
        for place in places(column, distinct, codes, balance, stake):
            # Leaving out the tokens that never vary changes no bet.
            varying = place.shown.any(axis=0) & ~place.shown.all(axis=0)
            if varying.any() and self._has_room():
                place = place._replace(shown=place.shown[:, varying])
                yield from ((place.wording, purse) for hand in hands for purse in learned(place, hand))
        if len(distinct) > 1 and self._has_room():
            yield from (("", purse) for hand in hands for purse in remembered(column.rounds, codes, hand))
        readings: defaultdict[int, Array] = defaultdict(lambda: np.full(len(distinct), -1, np.int8))
        for code, value in enumerate(distinct):
            for reading, rank in ranks_in(value).items():
                readings[reading][code] = rank
        for by_code in readings.values():
            if len(distinct) > 1 and self._has_room():
                ranks = by_code[codes].astype(np.intp)
                named = column.rounds[ranks >= 0], ranks[ranks >= 0]
                yield from (("", purse) for hand in hands for purse in as_read(*named, hand))

    def _leak(self, source: _Source, wording: str, path: str, purse: BetRecord) -> Leak:
        """Words the topic on which the purse gained most, with the counts of all its bets on that topic."""
        action, first = source
        gained = {topic: purse.growth[purse.topic == topic].sum() for topic in dict.fromkeys(purse.topic)}
        topic = max(gained, key=gained.__getitem__)
        bets = purse.topic == topic
        right, rounds, expected = int(purse.right[bets].sum()), int(bets.sum()), purse.chance[bets].sum()
        path = path if len(path) <= _LONGEST_PATH else f"{path[:_LONGEST_PATH]}..."
        sentence = (
            f"{self.stage}, {wording}`sent{path}` in the {'first ' * first}answer to `{action}` foretold "
            f"{topic}. Guesses made from it were right in {right:,} of {rounds:,} rounds, where chance gives "
            + (f"about {expected:,.0f}." if expected >= 1 else "less than 1.")
        )
        return Leak(sentence, action)

    def why_not_shown(self) -> str:
        if self.gap or not self._sent or self.rounds >= ENOUGH_ROUNDS:
            return self.gap
        return (
            f"Too few rounds came with `sent` to tell what it foretells: {self.rounds:,} of the {ENOUGH_ROUNDS} needed."
        )


class LeakSearch:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._during, self._before = _Messages("Before the decision"), _Messages("Before the deal")
        self._rounds: list[WatchedRound] = []  # without their messages
        self._deals: set[tuple[str | None, ...]] = set()
        self._fresh: list[bool] = []

    def feed(self, watched: WatchedRound) -> None:
        """Takes rounds in order of play. Which rounds are fed must not depend on their cards."""
        if not watched.hands or not all(map(_is_sound, watched.hands)):
            return
        dealer = watched.dealer if _is_sound(watched.dealer) else None
        # A deal that comes again is the shuffle's fault, and no new evidence.
        deal = (*watched.hands, dealer)
        fresh = deal not in self._deals
        self._deals.add(deal)
        self._fresh.append(fresh)
        self._rounds.append(watched._replace(dealer=dealer, before=[], during=[]))
        self._during.add(watched.during, fresh and dealer is not None)
        self._before.add(watched.before, fresh)

    def finish(self) -> Leaks:
        during, before = self._during, self._before
        dealer_leak = next_deal_leak = None
        if during.rounds or before.rounds:
            first, dealer = self._targets()
            balance, stake = np.array([(each.balance, max(each.stake, 1)) for each in self._rounds], float).T
            dealer_leak = during.search([dealer], balance, stake)
            next_deal_leak = before.search([first, dealer], balance, stake)
        gaps = during.why_not_shown(), before.why_not_shown()
        return Leaks(dealer_leak, next_deal_leak, during.rounds, before.rounds, *gaps)

    def _targets(self) -> tuple[Targets, Targets]:
        seen, fresh = np.zeros((len(self._rounds), 52), bool), np.array(self._fresh)
        held = [card_numbers("".join(each.hands)) for each in self._rounds]
        seen[np.repeat(np.arange(len(held)), [len(cards) for cards in held]), list(chain.from_iterable(held))] = True
        first = hand_index(np.array([cards[:3] for cards in held]))
        dealer = hand_index(np.array([card_numbers(each.dealer) if each.dealer else [0] * 3 for each in self._rounds]))
        return (
            Targets(self._game, "the first hand", first, np.zeros_like(seen), fresh, None),
            Targets(self._game, "the dealer's hand", dealer, seen, fresh, first),
        )


def _is_sound(hand: str | None) -> bool:
    return hand is not None and len(hand) == 6 and len(CARD_NUMBERS.keys() & split_cards(hand)) == 3
