"""A round log of an engine's own deals and payments, under best play where it allows that. Nothing here settles a hand.

No round is ever left out for its cards, so the log's cards are as fair as the engine's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np
from msgspec import Raw

from tcpverify.auditing.simulate_table import Seats
from tcpverify.engines.answers import AnswerBook
from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor, encode_cases
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Answer, State
from tcpverify.evidence.profiles import Progress
from tcpverify.game.cards import CARDS, HIDDEN, any_other_hand, card_numbers, join_cards
from tcpverify.game.errors import InputError
from tcpverify.game.figures import plain_money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, WAGERS, Bet
from tcpverify.oracle.hands import Array, hand_index, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.sources.dealing.reader import CardReader, DealtRounds

_LEVELS = (1, 2, 5)  # times the lowest stake used
_LOWEST_STAKE = 500
_ODD_CHANGE = 11  # on top of that, where wins are rounded, so that some must be
_LONGEST_SITTING = 100  # rounds on one set of terms, asked together
_LEAST_SITTINGS = 100  # so that a short log is varied too

_Hand = tuple[str, str, Answer]  # the cells for its cards and for its decision, and what it was paid


@dataclass
class Departures:
    """The logged decisions that were not best play, or the spec's strategy if it has one."""

    engines_folds: int = 0  # of hands worth playing
    blind_plays: int = 0  # of hands worth folding
    engines_plays: int = 0  # of such hands, where it decides for the player


def simulate(
    engine: Engine, spec: Spec, rounds: int, progress: Progress, departures: Departures | None = None
) -> Iterator[str]:
    """Yields CSV text, a few lines at a time. Raises ProtocolError or EngineFault if a round cannot be logged."""
    if not (engine.offers("rounds") or engine.offers("table")):
        raise InputError(
            "The engine does not offer `rounds` or `table`, so it cannot deal a log. docs/protocol.md describes them."
        )
    betting = Betting.allowed(spec, engine.hello)
    if not betting.wagers:
        raise InputError("No bet is allowed by both the engine and the spec. Compare their wagers and stake limits.")
    wagers = [n for n, wager in WAGERS.items() if n in spec.wagers or (wager.by_ranking and not LINES[n].jackpot)]
    has_jackpot = JACKPOT_WAGER in betting.wagers
    # The heading waits for the first round, so that a refusal prints nothing.
    lines = [",".join(["round_id", "player", "dealer", *wagers, "decision", "net", *("seat", "meter") * has_jackpot])]
    dealer, choices, done = _Dealer(engine, spec, has_jackpot, departures or Departures()), Random(0), 0
    sitting = max(1, min(_LONGEST_SITTING, rounds // _LEAST_SITTINGS))
    while done < rounds:
        bets = [_choose_bet(betting, choices)]
        if (seats := dealer.seats(bets[0])) > 1:
            bets += [_choose_bet(betting, choices) for _ in range(choices.randrange(seats))]
        stakes = [",".join(plain_money(bet.stakes.get(wager, 0)) for wager in wagers) for bet in bets]
        for hands in zip(*dealer.hands(min(sitting, rounds - done), bets), strict=True):
            done += 1
            for seat, (cards, decision, answer) in enumerate(hands):
                more = f",{seat},{plain_money(answer.meter) if answer.meter else ''}" * has_jackpot
                lines.append(f"{done},{cards},{stakes[seat]},{decision},{plain_money(answer.won() or 0)}{more}")
        yield "".join(f"{line}\n" for line in lines)
        lines = []
        progress("Dealing rounds", done, rounds)


class _Dealer:
    """Has the engine deal and pay, by whichever of its ops suits the game."""

    def __init__(self, engine: Engine, spec: Spec, has_jackpot: bool, departures: Departures) -> None:
        self._engine, self._spec, self._departures = engine, spec, departures
        self._reader, self._supervisor = CardReader("rounds"), Supervisor(engine)
        self._plays = plays = Analysis(Game.of(spec)).played_under(spec.table.strategy or "best")[patterns()[1]]
        self._decides = bool(spec.table.strategy and engine.hello.decides and engine.offers("rounds"))
        # The table takes two requests a round, so it is used only where whole batches cannot give best play, or a
        # meter that grows and envy.
        by_batches = self._decides or (engine.offers("rounds") and engine.offers("settle") and not has_jackpot)
        self._table = None
        if engine.offers("table") and not by_batches:
            self._table = Seats(self._supervisor, spec, partial(_is_played, plays), stays=has_jackpot)

    def seats(self, bet: Bet) -> int:
        """The most hands that a round is to have."""
        return self._table.most(bet) if self._table and self._spec.jackpot.envy else 1

    def hands(self, count: int, bets: list[Bet]) -> list[list[_Hand]]:
        """By seat, and then by round."""
        if self._table:
            return [self._logged(*each) for each in zip(self._table.rounds(count, bets), bets, strict=True)]
        bet = bets[0]._replace(auto=self._decides and bool(bets[0].decision))
        return [[hand for batch in self._supervisor.draw("rounds", count, bet) for hand in self._logged(batch, bet)]]

    def _logged(self, batch: list[Raw], bet: Bet) -> list[_Hand]:
        dealt, departures = self._reader.dealt(batch, bet), self._departures
        if self._reader.count.unsound:  # leaving it out would make the engine look sound
            raise EngineFault(f"The engine dealt an impossible round. {self._reader.count.examples[0].note}")
        if bet.decision:
            weak = ~self._plays[hand_index(dealt.cards[:, :3])]
            dealt = _with_folds(dealt, weak) if self._engine.offers("settle") and not bet.auto else dealt
            departures.engines_folds += int(np.count_nonzero(dealt.folded & ~weak))
            played = int(np.count_nonzero(~dealt.folded & weak))
            departures.engines_plays += played * bet.auto
            departures.blind_plays += played * (not bet.auto)
        shown = [f"{_spaced(cards[:3])},{_spaced(cards[3:])}" for cards in dealt.cards.tolist()]
        decisions = ["" if not bet.decision else "fold" if folded else "play" for folded in dealt.folded]
        answers = _answers(self._supervisor, dealt, bet.at(self._spec.jackpot.meter))
        return list(zip(shown, decisions, answers, strict=True))


def _is_played(plays: Array, hand: str) -> bool:
    return bool(plays[hand_index(np.array([card_numbers(hand)]))[0]])


def _choose_bet(betting: Betting, choices: Random) -> Bet:
    wagers = [wager for wager in betting.wagers if choices.random() < (0.85 if wager == "ante" else 0.5)]
    # An engine may hide the dealer's cards unless the hand is played, and some side bets need them.
    needs_dealer = any(WAGERS[wager].sees_dealer for wager in wagers) and betting.wagers[0] == "ante"
    if needs_dealer or not betting.go_together(wagers):
        wagers.append(betting.wagers[0])
    stakes = {}
    for wager in wagers:
        lowest = max(betting.least(wager), min(_LOWEST_STAKE, betting.most(wager) // _LEVELS[-1]))
        stakes[wager] = (lowest + _ODD_CHANGE * bool(betting.spec.rounding)) * choices.choice(_LEVELS)
    return Bet.of(betting.legal(stakes), "play")


def _with_folds(dealt: DealtRounds, weak: Array) -> DealtRounds:
    """Folds the weak hands that were dealt as played. Their results go, so that `settle` is asked for the fold's."""
    results = [None if redo else result for result, redo in zip(dealt.results, weak & ~dealt.folded, strict=True)]
    return DealtRounds(dealt.cards, dealt.folded | weak, results)


def _answers(supervisor: Supervisor, dealt: DealtRounds, bet: Bet) -> list[Answer]:
    """Returns each round's own result; or else that of `settle`, which pays at the bet's meter."""
    book, given = AnswerBook("settle"), np.array([result is not None for result in dealt.results])
    code = np.zeros(len(given), np.int32)
    code[given] = book.read([result for result in dealt.results if result is not None])
    for folded in (False, True):
        if len(rows := np.flatnonzero(~given & (dealt.folded == folded))):
            taken = Bet.of(bet.stakes, "fold" if folded else "play").at(bet.meter)
            cases = _cases(supervisor.engine, dealt.cards[rows], taken)
            numbers = [number for results in supervisor.ask("settle", cases, taken) for number in book.read(results)]
            code[rows[: len(numbers)]] = numbers
    for answer in (answer for answer in book.answers if answer.state > State.UNASKED):
        what = "an amount that cannot be paid" if answer.state == State.UNPAYABLE else "no usable answer"
        raise EngineFault(f"The engine gave {what} when it settled a round: {answer.origin.error}")
    if supervisor.stoppages or not code.all():
        raise ProtocolError(
            " ".join([*supervisor.engine.target.problems, *(each.message for each in supervisor.stoppages)])
        )
    settled = [answer._replace(meter=bet.meter) for answer in book.answers]
    return [(book.answers if own else settled)[number] for number, own in zip(code.tolist(), given, strict=True)]


def _cases(engine: Engine, cards: Array, bet: Bet) -> Array:
    if not engine.offers("settle"):
        raise InputError(
            "The engine's rounds carry no `result` and it does not offer `settle`, so there is no net win to log."
        )
    for row in np.flatnonzero(cards[:, 3] == HIDDEN):
        if any(WAGERS[wager].sees_dealer for wager in bet.stakes):
            raise ProtocolError("A round with a six-card bet has no dealer's hand and no `result`. Hint: give either.")
        cards[row, 3:] = card_numbers(any_other_hand(join_cards(cards[row, :3])))
    return encode_cases(cards[:, :3], cards[:, 3:])


def _spaced(cards: list[int]) -> str:
    return "" if HIDDEN in cards else " ".join(CARDS[card] for card in cards)
