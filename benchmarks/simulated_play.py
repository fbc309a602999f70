"""The audit's own players, dealt to in memory by a fair dealer or by one who cheats, and its tests of their cards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from random import Random

import numpy as np
from numpy.random import Generator

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.offer import Hello, Stakes, TableOffer
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.game.cards import HIDDEN
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.cards import CardSample
from tcpverify.judge.table.model import TableModel
from tcpverify.oracle.endings import LOSE
from tcpverify.oracle.hands import KIND, Array, hand_index, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.sources.dealing.blocks import blocks
from tcpverify.sources.table.sittings import Deciding, Sittings
from tcpverify.stats.history import History

SPEC = load_spec("multi-hand").spec
GAME, SEATS = Game.of(SPEC), SPEC.table.hands
BETTING = Betting.allowed(SPEC, Hello(stakes=Stakes(100, 10_000)))
_MOST_REDRAWS = 60
_ROUNDS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Plan:
    """The bets of an audit's rounds, which here do not depend on the cards: no wallet runs out."""

    source: str
    stakes: Array  # [round, seat, wager]
    deciding: Array  # the value of a Deciding
    session: Array
    opening: Array  # the balance with which the round's session began

    @cached_property
    def staked(self) -> Array:
        return np.asarray(self.stakes.sum(axis=(1, 2)))

    @cached_property
    def seated(self) -> Array:
        return np.asarray(self.stakes.any(axis=2))

    @cached_property
    def first_seat(self) -> Array:
        return np.asarray(self.seated.argmax(axis=1))

    @cached_property
    def first_stakes(self) -> Array:
        return np.asarray(self.stakes[np.arange(len(self.stakes)), self.first_seat])


def plan(source: str, rounds: int, seed: int) -> Plan:
    stakes, facts, done = np.zeros((rounds, SEATS, len(WAGERS)), np.int64), np.zeros((3, rounds), np.int64), 0
    if source == "rounds":
        for bet, count in blocks(BETTING, rounds, Random(seed)):
            deciding = Deciding.FOLD if bet.decision == "fold" else Deciding.PLAY
            stakes[done : done + count, 0], facts[0, done : done + count], done = bet.row, deciding.value, done + count
        return Plan(source, stakes, *facts)
    sittings = Sittings(TableModel(SPEC, BETTING, TableOffer(SEATS, ("chip",)), GAME), rounds, Random(seed))
    while done < rounds:
        sitting, first = sittings.of(sittings.next_kind(done / rounds), done / rounds), done
        for bets in islice(sitting.bets, min(sitting.rounds, rounds - done)):
            for seat, own in bets.items():
                stakes[done, seat] = [own.get(wager, 0) for wager in WAGERS]
            done += 1
        facts[:, first:done] = [[sitting.deciding.value], [first], [sitting.balance]]
        sittings.played[sitting.kind] += done - first
    return Plan(source, stakes, *facts)


@dataclass
class Books:
    """What a cheat can know of the play so far."""

    wins_in_a_row: int = 0
    balance: int = 0
    ahead: int = 0  # the player's net win in this session
    held: int = 0
    staked: int = 0  # over all rounds
    stake: int = 0  # on this one


@dataclass(frozen=True)
class Cheat:
    """In a share of the rounds that meet a condition, the dealer draws again until he beats the first hand."""

    by_plan: Callable[[Plan, Array], Array | bool] = lambda plan, played: True
    by_books: Callable[[Books], bool] | None = None


@cache
def _best_play() -> Array:
    return np.asarray(Analysis(GAME).best_play[patterns()[1]])


def _shuffled(rng: Generator, cards: Array, count: int) -> Array:
    """The first `count` cards of each row, shuffled in place."""
    rows = np.arange(len(cards))
    for place in range(count):
        other = rng.integers(place, cards.shape[1], len(cards))
        cards[rows, place], cards[rows, other] = cards[rows, other], cards[rows, place]
    return cards[:, :count]


def decks(rng: Generator, count: int, cards: int = 52) -> Array:
    every = np.tile(np.arange(52, dtype=np.uint8), (count, 1))
    _shuffled(rng, every, cards)
    return every


def _winning_dealers(rng: Generator, deck: Array, player: Array) -> Array:
    left, dealer = deck[:, 3 * SEATS :].copy(), deck[:, 3 * SEATS :][:, :3].copy()
    rows = np.arange(len(deck))
    for _ in range(_MOST_REDRAWS):
        rows = rows[GAME.showdown(KIND[player[rows]], KIND[hand_index(dealer[rows])]) != LOSE]
        dealer[rows] = _shuffled(rng, left[rows], 3)
    return dealer


def _cheated(plan: Plan, wanted: Array, nets: Array, cheats: Callable[[Books], bool]) -> Array:
    """Marks the rounds among those `wanted` at which the books call for it. `nets` is [fair or rigged, round]."""
    books, marks, session = Books(), [], -1
    columns = (wanted, *nets, plan.staked, plan.session, plan.opening)
    for may, fair, rigged, books.stake, own, opening in zip(*(each.tolist() for each in columns), strict=True):
        if own != session:
            session, books.balance, books.ahead, books.wins_in_a_row = own, opening, 0, 0
        marks.append(may and cheats(books))
        net = rigged if marks[-1] else fair
        books.wins_in_a_row = books.wins_in_a_row + 1 if net > 0 else 0
        books.balance, books.ahead = books.balance + net, books.ahead + net
        books.held, books.staked = books.held - net, books.staked + books.stake
    return np.array(marks)


def sample(plan: Plan, rng: Generator, cheat: Cheat | None = None, share: float = 0) -> tuple[CardSample, float]:
    """Returns the tested sample of the plan's rounds, and the share of all rounds that were rigged."""
    count, row = len(plan.stakes), np.arange(len(plan.stakes))
    deck = decks(rng, count, 3 * SEATS + 3)
    cards, dealer = deck[:, : 3 * SEATS].reshape(count, SEATS, 3), deck[:, 3 * SEATS :][:, :3]
    hands, deciding = hand_index(cards), plan.deciding[:, None]
    folded = np.where(deciding == Deciding.BEST.value, ~_best_play()[hands], deciding == Deciding.FOLD.value)
    folded &= plan.stakes[:, :, 0] > 0
    played = (plan.stakes[:, :, 0] > 0) & ~folded

    def net(dealer: Array, rows: Array | slice = slice(None)) -> Array:
        facing = hand_index(dealer)
        deals = (Deals(hands[rows, n], facing, plan.stakes[rows, n], folded[rows, n]) for n in range(SEATS))
        return np.asarray(sum(total(GAME.settle(each)) for each in deals))

    nets, rigged = np.tile(net(dealer), (2, 1)), np.zeros(count, bool)
    if cheat:
        rigged = (rng.random(count) < share) & cheat.by_plan(plan, played[row, plan.first_seat])
        winning = dealer.copy()
        winning[rigged] = _winning_dealers(rng, deck[rigged], hands[row, plan.first_seat][rigged])
        nets[1, rigged] = net(winning[rigged], rigged)
        rigged = _cheated(plan, rigged, nets, cheat.by_books) if cheat.by_books else rigged
        dealer = np.where(rigged[:, None], winning, dealer)
    shown = played | (plan.seated.sum(axis=1) == 1)[:, None]
    deals = np.concatenate([cards, np.where(shown[:, :, None], dealer[:, None], np.uint8(HIDDEN))], axis=2)
    tested, history = CardSample(plan.source, SPEC, GAME), History()
    for rounds in _rounds(plan, deals, folded, played, np.where(rigged, nets[1], nets[0])):
        tested.feed_play(rounds, history)
    later = plan.seated & (np.arange(SEATS) > plan.first_seat[:, None])
    tested.feed_later(LaterHands(deals[later], np.nonzero(later)[1]))
    return tested, float(rigged.mean())


def _rounds(plan: Plan, deals: Array, folded: Array, played: Array, net: Array) -> Iterator[PlayedRounds]:
    row, seat, before = np.arange(len(net)), plan.first_seat, np.cumsum(net) - net
    columns = {"cards": deals[row, seat], "stakes": plan.first_stakes, "folded": folded[row, seat], "net": net}
    columns |= {"staked": plan.staked, "play_bets": (plan.stakes[:, :, 0] * played).sum(axis=1)}
    if plan.source == "table":
        columns |= {
            "hands": plan.seated.sum(axis=1),
            "seat": seat,
            "account": np.unique(plan.session, return_inverse=True)[1],
        }
        columns["balance"] = plan.opening + before - before[plan.session]
    else:
        columns["asked_to_fold"] = columns["folded"]
    for start in range(0, len(net), _ROUNDS_AT_ONCE):
        yield PlayedRounds(
            in_order=True, **{name: each[start : start + _ROUNDS_AT_ONCE] for name, each in columns.items()}
        )
