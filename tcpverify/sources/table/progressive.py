"""Sessions made for the progressive: contrasts that show what moves the meter, and stacked hands for its prizes.

They come after all other play, and none of their cards is tested.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

from tcpverify.evidence.table import JACKPOT, METER, Round
from tcpverify.game.wagers import JACKPOT_WAGER, label
from tcpverify.judge.table.meter_book import TRIES, Move
from tcpverify.judge.table.session import Session
from tcpverify.result.model import Action
from tcpverify.sources.bettor import Stakes
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import (
    CLEAR,
    DEAL,
    DOUBLE,
    FOLD,
    NEW_BET,
    REBET,
    REPEAT,
    UNDO,
    VOID,
    Script,
    chip,
    chips,
    deal_on,
    decision,
)
from tcpverify.sources.table.sittings import Bets
from tcpverify.sources.table.stacking import DEALER, Stacker
from tcpverify.sources.table.trial_bets import TrialBets

_BETS_A_TRY = 8  # enough for a fraction that is rounded at each bet to show
_FIRST_LOOKS = 2
_JACKPOTS, _JACKPOTS_A_SEAT = 12, 3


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
        self._two = dict.fromkeys((0, self._last), self._bet)  # or one, at a table of one seat
        self._stacker = Stacker(model, rng)
        self._stack = self._stacker.stack
        self.sessions: list[Session] = []

    def play(self) -> None:
        book, model = self._model.meter, self._model
        try:
            for script in (self._round({0: self._bet}), *(self._prizes() if model.stacks else ())):
                self._play(script)
            found = set[str]()
            for contrast in (
                *self._of_growth(),
                *self._of_controls(),
                *(self._of_near_misses() if model.stacks else ()),
            ):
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
        """Returns its widest move, if all stand apart from the others. They are tried in an order drawn by lot."""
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
        return max(filter(None, (*looks, *moves[0])), key=lambda each: each.drift * moves[0][0].drift)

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

    def _of_controls(self) -> Iterator[_Contrast]:
        """Each way of ending a round or placing its bets again, beside the same bets placed by chips."""
        model, share, name = self._model, self._rules.share, label(JACKPOT_WAGER)
        if not share:
            return
        everyone, folds = dict.fromkeys(self._seats, self._bet), [decision(seat, False) for seat in self._seats]
        dealing, end = self._dealing(everyone), [*folds, *self._next]
        folded = [*dealing, *end]
        # A meter shown in whole coins needs more bets to show the same fault.
        times = -(-min(-(-2 * model.meter.grain // share), 2 * _BETS_A_TRY) // model.seats)
        yield _Contrast(f"With hands folded beside a {name} bet", folded * times, self._round(everyone) * times)
        if model.chipless:
            return
        too_late = [each for each in (DEAL, UNDO, CLEAR, NEW_BET, REPEAT, REBET, DOUBLE) if each.do in model.actions]
        ways = {
            "voided": ([*dealing, VOID, *self._next], 1),
            f"placed again by `{REBET.do}`": ([*dealing, *folds, REBET, *end], 2),
            f"placed again by `{DOUBLE.do}`": ([*dealing, *folds, DOUBLE, *end], 2),
            f"placed again by `{REPEAT.do}`": ([*folded, REPEAT, DEAL, *end], 2),
            f"placed again by `{REPEAT.do}` and cleared": ([*folded, REPEAT, CLEAR], 1),
            "in play and other controls refused": ([*dealing, *too_late, *end], 1),
        }
        for how, (tried, rounds) in ways.items():
            if all(action.do in model.actions for action in tried):
                arms = tried * times, folded * rounds * times
                # A fold with no round is refused, and only evens the lengths.
                tried, other = ([*[FOLD] * (max(map(len, arms)) - len(arm)), *arm] for arm in arms)
                yield _Contrast(f"With {name} bets {how}", tried, other)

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

        def contrast(when: str, category: str, steps: Script, holder: int = 0, seats: Bets = bet) -> _Contrast:
            tried, other = ([self._stack(list(seats), hands), *steps] for hands in ({holder: category}, {}))
            return _Contrast(when, [*self._round(bet), *tried], [*self._round(bet), *other], JACKPOT)

        for category in self._stacker.categories:
            hand = f"With a {label(category)}"
            yield contrast(f"{hand} dealt to the dealer", category, self._round(bet), DEALER)
            if not rules.pays_the_meter(category):
                yield contrast(f"{hand} paid on {name}", category, self._round(bet))
                if self._last and rules.earns_envy(category):
                    when = f"{hand} that earns another seat envy"
                    yield contrast(when, category, self._round(self._two), seats=self._two)
                continue
            yield contrast(f"{hand} dealt to a seat with no {name} bet", category, self._round({0: self._ante}))
            if not rules.survives_a_fold:
                yield contrast(f"{hand} folded", category, self._round(bet, folding=[0]))
            if VOID.do in self._model.actions:
                yield contrast(f"{hand} in a void round", category, [*self._dealing(bet), VOID, *self._next])

    # The prizes

    def _prizes(self) -> Iterator[Script]:
        everyone, last = dict.fromkeys(self._seats, self._bet), self._last
        for category in self._stacker.categories:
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
            yield from self._against_the_dealer(category)
            yield from self._in_the_next_round(category)
        yield from self._jackpots()
        yield from self._two_winners(everyone)

    def _won(self, category: str, seat: int, bets: Bets, folding: Sequence[int] = ()) -> Script:
        return self._stacked(self._stack(list(bets), {seat: category}), bets, folding)

    def _stacked(self, stack: Action, bets: Bets, folding: Sequence[int] = ()) -> Script:
        """A table that shows its meter only in play shows it before and after a jackpot hand."""
        around = self._plain * (self._model.chipless and any(map(self._rules.wins_the_meter, stack.hands or ())))
        return [*around, stack, *self._round(bets, folding), *around]

    def _against_the_dealer(self, category: str) -> Iterator[Script]:
        """The hand in each way that it can end, and in the dealer's own hand."""
        tables = [{0: self._bet}, *[self._two] * bool(self._last and self._rules.earns_envy(category))]
        for hand, dealer in self._stacker.showdowns(category):
            for bets in tables:
                yield self._stacked(self._stacker.around(list(bets), {0: hand, DEALER: dealer}), bets)
        yield from (self._won(category, DEALER, bets) for bets in tables)

    def _in_the_next_round(self, category: str) -> Iterator[Script]:
        """Neither a bet nor a winning hand may count again in the round after its own."""
        two, before = self._two, self._round(self._two)
        lapsed = [two | {0: self._ante}]
        if self._last and self._rules.earns_envy(category):
            lapsed += [two | {self._last: self._ante}, {0: self._bet}]
        yield from ([*before, *self._won(category, 0, bets)] for bets in lapsed)
        yield [*self._won(category, 0, two), *before]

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
        categories = self._stacker.categories if self._last else []
        for pair in (*combinations(categories, 2), *zip(categories, categories, strict=True)):
            if all(map(rules.pays_the_meter, pair)):
                continue  # no spec says how they share it
            for first, second in dict.fromkeys((pair, pair[::-1])):
                if (stack := self._stack(list(everyone), {0: first, self._last: second})).hands:
                    yield [stack, *self._round(everyone)]
