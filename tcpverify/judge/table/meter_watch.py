"""Follows the meter through one session, and enters what it did in the table's book.

The meter is read at rest, when no bet on it is on the layout or in play, so it may move at any step of a round.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tcpverify.evidence.observations import MISSING
from tcpverify.evidence.table import Round, Trail, settlements_of
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.judge.table.meter_book import NO_BETTOR, THE_DEALER, MeterBook, Move, Payment
from tcpverify.judge.table.model import TableModel
from tcpverify.oracle.settle import total
from tcpverify.result.model import Action


class _Reading(NamedTuple):
    meter: int
    bets: int  # that the session had settled by then
    steps: int
    rounds: int
    voided: int  # bets


class MeterWatch:
    def __init__(self, model: TableModel, actions: list[Action]) -> None:
        self._model, self._rules, self._actions = model, model.jackpot, actions
        self._bets = self._all_voided = self._rounds = 0
        self._near_misses: set[str] = set()  # since the last reading
        # Readings at rest, since the last jackpot. The anchor is the earliest from which all growth is explained.
        self._first: _Reading | None = None
        self._anchor: _Reading | None = None
        self._last: _Reading | None = None
        self._at_the_deal: int | None = None
        self._unreset: Payment | None = None

    @property
    def _book(self) -> MeterBook:
        return self._model.meter

    @property
    def _voided(self) -> int:
        """Bets, since the last reading."""
        return self._all_voided - (self._last.voided if self._last else 0)

    @property
    def move(self) -> Move | None:
        """From the first reading to the last."""
        return self._move(self._first, self._last) if self._first and self._last and self._first != self._last else None

    def dealt(self, now: Round, meter: int | None) -> None:
        """A round has begun, and a decision is due."""
        self._at_the_deal, share = meter, self._rules.share
        if meter is None or not (share and self._anchor and now.bettors) or self._voided:
            return
        ahead = meter - self._anchor.meter - share * (self._bets - self._anchor.bets)
        early, late = (abs(ahead - part) < self._book.grain for part in (share * len(now.bettors), 0))
        if early != late:
            self._book.note_timing(self._trail(), early=early)

    def voided(self, now: Round) -> None:
        self._all_voided, self._at_the_deal = self._all_voided + len(now.bettors), None

    def ended(self, now: Round) -> None:
        if not self._model.has_progressive:
            return
        if winners := self._rules.winners(now):
            if len(winners) == 1 and (result := now.results.get(winners[0])) and result.meter:
                self._book.note_stated(result.meter, self._trail())
            self._unreset = self._payment(now, winners[0]) if now.moved is not None and not now.left_open else None
            self._first = self._anchor = self._last = None
        else:
            self._unreset = None if now.bettors else self._unreset
            self._near_misses.update(self._holders(now))
        self._bets, self._rounds, self._at_the_deal = self._bets + len(now.bettors), self._rounds + 1, None

    def _holders(self, now: Round) -> Iterator[str]:
        """Of a jackpot hand that wins nothing."""
        if now.bettors and now.dealer and self._rules.wins_the_meter(now.dealer):
            yield THE_DEALER
        if self._last and any(self._rules.wins_the_meter(now.cards[n]) for n in now.bets if n not in now.bettors):
            yield NO_BETTOR

    def rests_at(self, meter: int) -> None:
        reading = _Reading(meter, self._bets, len(self._actions), self._rounds, self._all_voided)
        if self._last:
            self._book.note_near_misses(self._near_misses)
        if self._unreset:
            self._book.note_payment(self._unreset._replace(after=meter, trail=self._trail()))
        if not (self._anchor and self._last):
            self._first = self._anchor = reading
        elif not self._is_explained(self._move(self._anchor, reading), self._last, reading):
            self._anchor = reading
        self._last, self._near_misses, self._unreset = reading, set(), None

    def _is_explained(self, move: Move, last: _Reading, reading: _Reading) -> bool:
        """Whether our bets give just this move. What a void round gave the meter may stay on it."""
        book, bets, gained = self._book, reading.bets - last.bets, reading.meter - last.meter
        if self._rules.share is None:
            if not 0 <= gained <= (bets + self._voided) * self._rules.most_share:
                book.note_stray(self._move(last, reading), fell=gained < 0)
            book.note_explained(bets, Fraction())
            return False
        if abs(move.excess) < book.grain:
            book.note_explained(bets, move.due)
            return True
        if abs(move.excess - self._voided * self._rules.share) >= book.grain:
            book.note_stray(move, fell=gained < 0)
        return False

    def _move(self, start: _Reading, end: _Reading) -> Move:
        bets, shape = end.bets - start.bets, (end.steps - start.steps, end.rounds - start.rounds)
        share = self._rules.share or Fraction()
        voided = (end.voided - start.voided) * share
        return Move(start.meter, end.meter, bets, bets * share, shape, self._trail(), voided)

    def _trail(self) -> Trail:
        return Trail(self._actions, len(self._actions))

    def _payment(self, now: Round, seat: int) -> Payment | None:
        """What was paid for the meter, beside what it could have stood at. A lawful amount is written in the round."""
        if not (self._last and self._first):
            return None
        rules, since = self._rules, self._bets - self._last.bets
        least = max(self._last.meter + int(since * (rules.share or 0)), self._at_the_deal or 0)
        most = self._last.meter + (since + self._voided + len(now.bettors)) * rules.most_share
        fed = self._bets - self._first.bets > len(now.bettors) and least - self._first.meter >= 2 * self._book.grain
        said = now.results[seat].meter if seat in now.results else None
        amounts, by_wallet = ([said], False) if said else self._paid(now, seat, max(least, 1))
        owed = self._last.meter + (since + len(now.bettors)) * (rules.share or Fraction())
        payments = [Payment(paid, least, most, by_wallet, fed, owed) for paid in amounts]
        payment = next((each for each in payments if self._book.is_in_full(each)), payments[0])
        now.meter = payment.paid if self._book.is_in_full(payment) else None
        return payment

    def _paid(self, now: Round, seat: int, guess: int) -> tuple[list[int], bool]:
        """The meter that the seat's line implies, or else the wallet, under each reading of the rules."""
        now.meter, row = guess, list(now.bets).index(seat)
        seen, _ = next(settlements_of([now]))
        dues, line = [game.settle(seen.deals) for game in self._model.games], int(seen.line(JACKPOT_WAGER)[row])
        if line != MISSING:
            return [guess + line - int(dues[0][JACKPOT_WAGER][row])], False
        return [guess + (now.moved or 0) - int(total(due).sum()) for due in dues], True
