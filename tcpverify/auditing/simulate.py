"""A round log of an engine's own deals and payments, under best play where it allows that. Nothing here settles a hand.

No round is ever left out for its cards, so the log's cards are as fair as the engine's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from tcpverify.auditing.simulate_table import Seat
from tcpverify.engines.answers import AnswerBook
from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor, encode_cases
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import State
from tcpverify.evidence.profiles import Progress
from tcpverify.game.cards import HIDDEN, any_other_hand, card_numbers, join_cards
from tcpverify.game.errors import InputError
from tcpverify.game.figures import plain_money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, Bet
from tcpverify.oracle.hands import Array, hand_index, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.sources.dealing.reader import CardReader, DealtRounds

_LEVELS = (1, 2, 5)  # times the lowest stake used
_LOWEST_STAKE = 500
_LONGEST_SITTING = 100  # rounds on one set of terms, asked together
_LEAST_SITTINGS = 100  # so that a short log is varied too


@dataclass
class Departures:
    """The logged decisions that were not best play."""

    engines_folds: int = 0  # of hands worth playing
    blind_plays: int = 0  # of hands worth folding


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
    wagers = [name for name, wager in WAGERS.items() if name in spec.wagers or wager.by_ranking]
    # The heading waits for the first round, so that a refusal prints nothing.
    lines = [",".join(["round_id", "player", "dealer", *wagers, "decision", "net"]) + "\n"]
    reader, supervisor, choices, done = CardReader("rounds"), Supervisor(engine), Random(0), 0
    sitting = max(1, min(_LONGEST_SITTING, rounds // _LEAST_SITTINGS))
    worth_playing, departures = Analysis(Game.of(spec)).best_play[patterns()[1]], departures or Departures()
    seat = Seat(supervisor, spec, lambda hand: bool(worth_playing[hand_index(np.array([card_numbers(hand)]))[0]]))
    # The table takes two requests a round, so it is used only where whole batches cannot give best play.
    at_table = engine.offers("table") and not (engine.offers("rounds") and engine.offers("settle"))
    while done < rounds:
        bet = _choose_bet(betting, choices)
        stakes = ",".join(plain_money(bet.stakes.get(wager, 0)) for wager in wagers)
        count = min(sitting, rounds - done)
        for batch in [seat.rounds(count, bet)] if at_table else supervisor.draw("rounds", count, bet):
            dealt = reader.dealt(batch, bet)
            if reader.count.unsound:  # leaving it out would make the engine look sound
                raise EngineFault(f"The engine dealt an impossible round. {reader.count.examples[0].note}")
            if bet.decision:
                weak = ~worth_playing[hand_index(dealt.cards[:, :3])]
                dealt = _with_folds(dealt, weak) if engine.offers("settle") else dealt
                departures.engines_folds += int(np.count_nonzero(dealt.folded & ~weak))
                departures.blind_plays += int(np.count_nonzero(~dealt.folded & weak))
            for cards, folded, net in zip(
                dealt.cards.tolist(), dealt.folded, _nets(supervisor, dealt, bet), strict=True
            ):
                player, dealer = join_cards(cards[:3]), "" if cards[3] == HIDDEN else join_cards(cards[3:])
                decision, done = "" if not bet.decision else "fold" if folded else "play", done + 1
                lines.append(f"{done},{_spaced(player)},{_spaced(dealer)},{stakes},{decision},{net}\n")
        yield "".join(lines)
        lines = []
        progress("Dealing rounds", done, rounds)


def _choose_bet(betting: Betting, choices: Random) -> Bet:
    lowest = max(betting.amounts[0], min(_LOWEST_STAKE, betting.amounts[-1] // _LEVELS[-1]))
    wagers = [wager for wager in betting.wagers if choices.random() < (0.85 if wager == "ante" else 0.5)]
    # An engine may hide the dealer's cards unless the hand is played, and some side bets need them.
    needs_dealer = any(WAGERS[wager].sees_dealer for wager in wagers)
    if not wagers or (betting.wagers[0] == "ante" and (needs_dealer or betting.side_bets_need_ante)):
        wagers.append(betting.wagers[0])
    stakes = betting.legal({wager: betting.nearest(lowest * choices.choice(_LEVELS)) for wager in wagers})
    return Bet.of(stakes, "play")


def _with_folds(dealt: DealtRounds, weak: Array) -> DealtRounds:
    """Folds the weak hands that were dealt as played. Their results go, so that `settle` is asked for the fold's."""
    results = [None if redo else result for result, redo in zip(dealt.results, weak & ~dealt.folded, strict=True)]
    return DealtRounds(dealt.cards, dealt.folded | weak, results)


def _nets(supervisor: Supervisor, dealt: DealtRounds, bet: Bet) -> list[str]:
    """Returns each round's net win: by its own result, or else by `settle`."""
    book, given = AnswerBook("settle"), np.array([result is not None for result in dealt.results])
    code = np.zeros(len(given), np.int32)
    code[given] = book.read([result for result in dealt.results if result is not None])
    for folded in (False, True):
        if len(rows := np.flatnonzero(~given & (dealt.folded == folded))):
            taken = Bet.of(bet.stakes, "fold" if folded else "play")
            cases = _cases(supervisor.engine, dealt.cards[rows], taken)
            numbers = [number for results in supervisor.ask("settle", cases, taken) for number in book.read(results)]
            code[rows[: len(numbers)]] = numbers
    for answer in (answer for answer in book.answers if answer.state > State.UNASKED):
        what = "gave an amount that cannot be paid" if answer.state == State.UNPAYABLE else "threw or stopped"
        raise EngineFault(f"The engine {what} when it settled a round: {answer.origin.error}")
    if supervisor.stoppages or not code.all():
        raise ProtocolError(
            " ".join([*supervisor.engine.target.problems, *(each.message for each in supervisor.stoppages)])
        )
    nets = ["", *(plain_money(answer.won() or 0) for answer in book.answers[1:])]
    return [nets[number] for number in code.tolist()]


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


def _spaced(hand: str) -> str:
    return hand and f"{hand[:2]} {hand[2:4]} {hand[4:]}"
