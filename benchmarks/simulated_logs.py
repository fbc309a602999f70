"""Round logs made in memory, fair unless told otherwise, and their statistics."""

from dataclasses import dataclass

import numpy as np

from tcpverify.auditing.heading import heading, now
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.cards import HIDDEN
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGERS, Bet
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.judge.review import Review
from tcpverify.judge.verdict import judge
from tcpverify.oracle.hands import Array, hand_index, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game
from tcpverify.result.model import Result

DAYS = [f"2025-03-0{day}" for day in range(1, 8)]


@dataclass(frozen=True)
class Play:
    rounds: int
    bets: tuple[int, int, int, int] = (1, 1, 0, 0)  # by wager, as multiples of the stake
    stakes: str = "flat"  # or "uneven", or "chasing": doubled after each lost Ante, up to 64 times
    seats: int = 1
    mistakes: float = 0  # the share of decisions that go against best play
    redraws: float = 0  # the share of beaten dealers who take new cards


@dataclass(frozen=True)
class Log:
    hands: LoggedHands
    due: Array
    seats: int


def _dealt(rng: np.random.Generator, rounds: int, cards: int) -> Array:
    decks, rows = np.tile(np.arange(52, dtype=np.uint8), (rounds, 1)), np.arange(rounds)
    for place in range(cards):
        other = rng.integers(place, 52, rounds)
        decks[rows, place], decks[rows, other] = decks[rows, other], decks[rows, place]
    return decks[:, :cards].reshape(rounds, -1, 3)


def by_line(game: Game, deals: Deals) -> Array:
    """What the rules pay, as [row, line]."""
    return np.column_stack(list(game.settle(deals).values()))


def simulate(analysis: Analysis, play: Play, rng: np.random.Generator) -> Log:
    """Hands are sorted, and the dealer's is hidden unless some wager of the round needs it."""
    game, seats, rows = analysis.game, play.seats, play.rounds * play.seats
    cards = _dealt(rng, play.rounds, 3 * (seats + 2))
    cards.sort()
    player, dealer = cards[:, 2:].reshape(rows, 3), cards[:, 0]
    folded = analysis.best_play[patterns()[1]][hand_index(player)] == (rng.random(rows) < play.mistakes)
    folded &= play.bets[0] > 0

    def settle(stakes: Array) -> Array:
        return by_line(game, Deals(hand_index(player), hand_index(dealer).repeat(seats), stakes, folded))

    def ante_results() -> Array:
        return settle(np.tile(Bet.of({"ante": 1}).row, (rows, 1)))[::seats, :2].sum(axis=1)

    if play.redraws:
        again = (ante_results() > 0) & (rng.random(play.rounds) < play.redraws)
        dealer = np.where(again[:, None], cards[:, 1], dealer)
    size = np.full(rows, 100)
    if play.stakes == "uneven":
        size = rng.choice([100, 200, 500, 2_500, 50_000], rows, p=[0.5, 0.3, 0.15, 0.045, 0.005])
    elif play.stakes == "chasing":
        number = np.arange(play.rounds)
        losses = number - np.maximum.accumulate(np.where(ante_results() < 0, -1, number))
        size = (100 << np.minimum(np.append(0, losses[:-1]), 6)).repeat(seats)
    stakes = size[:, None] * np.pad(play.bets, (0, len(WAGERS) - len(play.bets)))
    due = settle(stakes)
    needed = ((~folded & (play.bets[0] > 0)) | any(play.bets[2:])).reshape(-1, seats).any(axis=1)
    number = np.arange(rows) // seats
    hands = LoggedHands(
        file=0,
        line=np.arange(rows) + 2,
        round_key=number.astype(np.uint64),
        round_ids=lambda among: [str(each) for each in number[among]],
        player=player,
        dealer=np.where(needed[:, None], dealer, np.uint8(HIDDEN)).repeat(seats, axis=0),
        stakes=stakes,
        folded=folded,
        net=due.sum(axis=1),
        seat=np.arange(rows) % seats,
        oldest_first=True,
        groups={"day": (number * len(DAYS) // play.rounds, DAYS)},
    )
    return Log(hands, due, seats)


def feed(statistics: LogStatistics, log: Log, usable: Array | None = None) -> None:
    rows = len(log.hands)
    sharing, first, never = np.full(rows, log.seats), np.arange(rows) % log.seats == 0, np.zeros(rows, bool)
    shared, due = SharedRounds(sharing, first, never, never), dict(zip(LINES, log.due.T, strict=True))
    statistics.feed(log.hands, ~never if usable is None else usable, due, shared if log.seats > 1 else None)


def finished(statistics: LogStatistics, spec: Spec) -> Result:
    evidence = Evidence(spec=spec, areas=("rtp", "shuffle"), subject=Subject.LOG)
    statistics.finish(evidence)
    return judge(Review(evidence), heading(now(), "file", evidence.areas))


def judged(spec: Spec, log: Log, usable: Array | None = None) -> Result:
    feed(statistics := LogStatistics(spec), log, usable)
    return finished(statistics, spec)
