"""Sessions made for the progressive: contrasts that show what moves the meter, and stacked hands for its prizes.

They come after all other play, and none of their cards is tested.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.table import JACKPOT, METER, Round
from tcpverify.game.cards import CARDS, join_cards, split_cards
from tcpverify.game.wagers import JACKPOT_WAGER, RANKING, label
from tcpverify.judge.table.meter_book import TRIES, Move
from tcpverify.judge.table.session import Session
from tcpverify.oracle.hands import HANDS
from tcpverify.result.model import Action
from tcpverify.sources.bettor import Stakes
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import (
    CLEAR,
    DEAL,
    FOLD,
    NEW_BET,
    UNDO,
    VOID,
    Script,
    chip,
    chips,
    deal_on,
    decision,
)
from tcpverify.sources.table.sittings import Bets
from tcpverify.sources.table.trial_bets import TrialBets

_BETS_A_TRY = 8  # enough for a fraction that is rounded at each bet to show
_FIRST_LOOKS = 2
_JACKPOTS, _JACKPOTS_A_SEAT = 12, 3
_DRAWS = 200  # for hands that share no card


class _Contrast(NamedTuple):
    """Two sessions of one length, of which only the first does the thing."""

    when: str
    tried: Script
    other: Script
    check: str = METER


class ProgressiveTrial:
    def __init__(self, player: Player, rng: Random) -> None:
        self._player, self._rng, self._model, self._rules = player, rng, player.model, player.model.jackpot
        model = self._model
        self._seats, self._last = range(model.seats), model.seats - 1
        self._ante = {"ante": model.least_ante}
        self._bet = self._ante | {JACKPOT_WAGER: model.betting.least(JACKPOT_WAGER)}
        self._next = [NEW_BET] * (NEW_BET.do in model.actions)
        self._plain = self._round({0: self._ante}, folding=[0])  # shows the meter, where only a round does
        self.sessions: list[Session] = []

    def play(self) -> None:
        book, model = self._model.meter, self._model
        try:
            for script in (self._round({0: self._bet}), *(self._prizes() if model.stacks else ())):
                self._play(script)
            found = set[str]()
            for contrast in (*self._of_growth(), *(self._of_near_misses() if model.stacks else ())):
                if book.shown and contrast.check not in found and (move := self._compare(contrast)):
                    book.note_contrast(contrast.check, contrast.when, move)
                    found.add(contrast.check)
            spare = 2 * model.seats * sum(self._bet.values())
            book.tried = all(each.opened and not each.halted and each.bank >= spare for each in self.sessions)
        finally:
            book.errs_elsewhere |= any(not self._rules.winners(each) for each in model.mispaid(self.rounds))

    @property
    def rounds(self) -> list[Round]:
        return [each for session in self.sessions for each in session.rounds]

    def _play(self, script: Script) -> Session | None:
        if not self._model.stacks and any(action.do == "stack" for action in script):
            return None  # it has proved not to work
        self.sessions.append(self._player.play([Action("open", balance=self._model.plenty), *script]))
        return self.sessions[-1]

    def _round(self, bets: Bets, folding: Sequence[int] = ()) -> Script:
        decisions = [decision(seat, seat not in folding) for seat in bets if "ante" in bets[seat]]
        return [*self._dealing(bets), *decisions, *self._next]

    def _dealing(self, bets: Bets) -> Script:
        if self._model.chipless:
            return [deal_on(bets[0])]
        return [*(action for seat, stakes in bets.items() for action in chips(stakes, seat)), DEAL]

    # What moves the meter

    def _compare(self, contrast: _Contrast) -> Move | None:
        """Returns one of its moves, if all stand apart from the others. They are tried in an order drawn by lot."""
        book, scripts = self._model.meter, (contrast.tried, contrast.other)

        def move_in(script: Script) -> Move | None:
            session = self._play([*self._plain, *script, *self._plain])
            return session.meter.move if session and not any(map(self._rules.winners, session.rounds)) else None

        looks = [move_in(contrast.tried) for _ in range(_FIRST_LOOKS)]
        if not any(move and book.stand_apart([move], []) for move in looks):
            return None
        moves: tuple[list[Move], list[Move]] = [], []
        for arm in self._rng.sample([0, 1] * TRIES, 2 * TRIES):
            if not (move := move_in(scripts[arm]) or move_in(scripts[arm])):
                return None
            moves[arm].append(move)
            if not book.stand_apart(*moves):
                return None
        return moves[0][0]

    def _of_growth(self) -> Iterator[_Contrast]:
        model, betting, name = self._model, self._model.betting, label(JACKPOT_WAGER)
        others = [wager for wager in betting.wagers if wager != JACKPOT_WAGER]
        high, low = (betting.legal({wager: times * model.stakes[wager] for wager in others}) for times in (3, 0))
        yield _Contrast("With larger stakes on the other wagers", self._round({0: high}), self._round({0: low}))
        if self._rules.share is not None:
            with_it, without = self._with_and_without()
            yield _Contrast(f"Over rounds with a {name} bet", with_it, without)
            yield _Contrast(f"Over rounds with no {name} bet", without, with_it)
        own, ante = chip(JACKPOT_WAGER, self._bet[JACKPOT_WAGER]), chip("ante", model.least_ante)
        end = [DEAL, FOLD, *self._next]
        for back in (each for each in (UNDO, CLEAR) if each.do in model.actions):
            when = f"With a {name} chip taken back by `{back.do}`"
            yield _Contrast(when, [ante, own, back, ante, *end], [ante, ante, back, ante, *end])
        if model.judges_each_chip:
            when = f"With a second {name} chip refused"
            yield _Contrast(when, [ante, own, own, *end], [ante, own, FOLD, *end])
        when, low_antes = f"With a deal on a {name} bet refused", TrialBets(model).beyond_the_limits("ante")
        short = [chip("ante", bets["ante"]) for bets in low_antes if bets["ante"] < model.least_ante]
        if model.chipless:
            unlawful = {"ante": 0 if betting.needs(JACKPOT_WAGER) else -model.least_ante}
            yield _Contrast(when, [deal_on(self._bet | unlawful)], [deal_on(unlawful)])
        elif betting.needs(JACKPOT_WAGER) or short:
            short = [] if betting.needs(JACKPOT_WAGER) else short
            yield _Contrast(when, [*short, own, DEAL, ante, *end], [*short, DEAL if short else FOLD, own, ante, *end])

    def _with_and_without(self) -> tuple[Script, Script]:
        """Rounds on every seat. Without the bet, the Ante goes down in two chips, so that both take as many steps."""
        model, least, rounds = self._model, self._model.least_ante, -(-_BETS_A_TRY // self._model.seats)
        splits = not model.chipless and 2 * least in model.betting.ranges["ante"]
        ante = {"ante": least * (1 + splits)}
        with_it, without = (self._round(dict.fromkeys(self._seats, bets)) for bets in (self._bet | ante, ante))
        if splits:
            without = [*(chip("ante", least, seat) for seat in self._seats for _ in range(2)), *without[model.seats :]]
        return with_it * rounds, without * rounds

    def _of_near_misses(self) -> Iterator[_Contrast]:
        """Hands that must leave the meter alone."""
        rules, bet, name = self._rules, {0: self._bet}, label(JACKPOT_WAGER)

        def contrast(when: str, category: str, steps: Script) -> _Contrast:
            tried, other = ([self._stack([0], hands), *steps] for hands in ({0: category}, {}))
            return _Contrast(when, [*self._round(bet), *tried], [*self._round(bet), *other], JACKPOT)

        for category, prize in rules.prizes.items():
            hand = f"With a {label(category)}"
            if not prize.meter:
                yield contrast(f"{hand} paid on {name}", category, self._round(bet))
                continue
            yield contrast(f"{hand} dealt to a seat with no {name} bet", category, self._round({0: self._ante}))
            if not rules.survives_a_fold:
                yield contrast(f"{hand} folded", category, self._round(bet, folding=[0]))
            if VOID.do in self._model.actions:
                yield contrast(f"{hand} in a void round", category, [*self._dealing(bet), VOID, *self._next])

    # The prizes

    def _prizes(self) -> Iterator[Script]:
        rules, everyone, last = self._rules, dict.fromkeys(self._seats, self._bet), self._last
        for category in dict.fromkeys([*rules.prizes, *rules.envy]):
            wins = partial(self._won, category)
            for seat in self._seats:
                yield from (wins(seat, bets) for bets in ({seat: self._bet}, everyone)[: 1 + bool(last)])
            yield wins(0, {0: self._bet}, folding=[0])
            yield wins(0, {0: self._model.stakes})
            yield wins(0, {0: self._ante})
            if alone := self._model.with_no_ante(JACKPOT_WAGER, self._bet[JACKPOT_WAGER]):
                yield wins(0, {0: alone})
                yield from [wins(0, {0: self._bet, last: alone})] * bool(last)
            for winner, other in ((0, last), (last, 0)) if last else ():
                yield wins(winner, everyone | {winner: self._ante})
                yield wins(winner, everyone | {other: self._ante})
                yield wins(winner, everyone, folding=[other])
                yield wins(winner, everyone, folding=[winner])
        yield from self._jackpots()
        yield from self._two_winners(everyone)

    def _won(self, category: str, seat: int, bets: Bets, folding: Sequence[int] = ()) -> Script:
        """A table that shows its meter only in play shows it before and after."""
        around = self._plain * (self._model.chipless and self._rules.pays_the_meter(category))
        return [*around, self._stack(list(bets), {seat: category}), *self._round(bets, folding), *around]

    def _jackpots(self) -> Iterator[Script]:
        """In each seat, on a meter that has grown; then decided again, and won again at once."""
        for category in filter(self._rules.pays_the_meter, self._rules.prizes):
            for seat in [*self._seats] * max(_JACKPOTS_A_SEAT, -(-_JACKPOTS // len(self._seats))):
                bets = {seat: self._bet}
                yield [*self._plain, *self._round(bets) * 3, *self._won(category, seat, bets), *self._plain]
            first = [self._stack([0], {0: category}), *self._dealing({0: self._bet}), decision(0, True)]
            yield [*self._plain, *first, decision(0, True), *self._next, *self._plain]
            for seat in {0, self._last}:
                again = [self._stack([seat], {seat: category}), *self._round({seat: self._bet})]
                yield [*self._plain, *first, *self._next, *again, *self._plain]

    def _two_winners(self, everyone: dict[int, Stakes]) -> Iterator[Script]:
        rules = self._rules
        categories = list(dict.fromkeys([*rules.prizes, *rules.envy])) if self._last else []
        for pair in (*combinations(categories, 2), *zip(categories, categories, strict=True)):
            if all(map(rules.pays_the_meter, pair)):
                continue  # no spec says how they share it
            for first, second in dict.fromkeys((pair, pair[::-1])):
                if (stack := self._stack(list(everyone), {0: first, self._last: second})).hands:
                    yield [stack, *self._round(everyone)]

    def _stack(self, seats: list[int], categories: dict[int, str]) -> Action:
        """The seats not named get hands that win nothing. It has no hands if one deck cannot hold those named."""
        named, rng = {*self._rules.prizes, *self._rules.envy}, self._rng
        for _ in range(_DRAWS):
            hands = {seat: self._hand_of(category, named) for seat, category in categories.items()}
            if len(used := set(split_cards("".join(hands.values())))) == 3 * len(hands):
                break
        else:
            return Action("stack")
        left = [card for card in CARDS if card not in used]
        while True:
            rng.shuffle(left)
            dealer, *rest = ("".join(left[3 * n : 3 * n + 3]) for n in range(1 + len(seats) - len(hands)))
            if not any(RANKING.paid_as(self._rules.category(hand), named) in named for hand in rest):
                return Action("stack", hands=tuple(hands.get(seat) or rest.pop() for seat in seats), dealer=dealer)

    def _hand_of(self, category: str, named: set[str]) -> str:
        rows = [n for n, each in enumerate(RANKING.categories) if RANKING.paid_as(each, named) == category]
        hands = np.flatnonzero(np.isin(self._model.game.prize_category, rows))
        return join_cards(self._rng.sample(HANDS[hands[self._rng.randrange(len(hands))]].tolist(), 3))
