"""The events that can be bet on, and their exact chances under the null law."""

import numpy as np

from tcpverify.oracle.hands import HANDS, KIND, KIND_COUNT, KIND_RANKS, KIND_SUITED, Array
from tcpverify.oracle.ranking import FLUSH, HIGH_CARD, PAIR, STRAIGHT
from tcpverify.oracle.settle import Game

STAKES = np.array([0.25, 0.9])  # shares of the purse: for a token that sometimes tells, and one that always does
FIRST_RANK = 52  # the target of holding a two; the other ranks follow
_CARD = np.arange(52)
# A topic, a set of cards, and the fewest and most of them that the hand holds. Lacking a card is no target: it is
# too likely to be worth a bet.
_HOLDINGS: list[tuple[str, Array, int, int]] = [
    *(("a card in {}", np.equal(_CARD, card), 1, 3) for card in range(52)),
    *(("a rank in {}", np.equal(_CARD // 4, rank), 1, 3) for rank in range(13)),
    *(
        ("the suits in {}", np.equal(_CARD % 4, suit), *count)
        for suit in range(4)
        for count in ((0, 0), (1, 3), (2, 3))
    ),
    *(
        (topic, cards, *count)
        for topic, cards in (("the colours in {}", np.isin(_CARD % 4, (1, 2))), ("the high cards in {}", _CARD >= 32))
        for count in ((0, 0), (1, 1), (2, 2), (3, 3), (0, 1), (2, 3))
    ),
]


class Targets:
    """The bets on one hand of each round, which is any three of the cards not `seen` [round, card].

    `hand` [round] is a row of HANDS, or -1 if it was never shown. `rival` [round] is the hand that it plays against,
    if it is the dealer's. A round that is not `fresh` [round] can lose a bet, but gains nothing by winning it.
    """

    def __init__(self, game: Game, name: str, hand: Array, seen: Array, fresh: Array, rival: Array | None) -> None:
        self.name, self.hand, self.seen, self.fresh = name, hand, seen, fresh
        self.ways = np.broadcast_to(_ways(~seen if seen.any() else ~seen[:1]), (len(hand), KIND_COUNT))
        self.total = np.maximum(self.ways.sum(axis=1), 1)
        topics, happened, ways = _holdings(hand, ~seen)
        for topic, kinds in _kinds(game, rival):
            topics.append(topic)
            happened.append(np.broadcast_to(kinds, self.ways.shape)[np.arange(len(hand)), KIND[hand]])
            ways.append((self.ways * kinds).sum(axis=1, dtype=np.int16))
        self.topics = np.array([topic.format(name) for topic in topics], object)  # [target]
        self.happened = np.array(happened).T.copy()  # [round, target], as is the chance; 0 means no bet
        self.chance = (np.array(ways) / self.total * (hand >= 0)).T.copy()
        by_stake = [growth(self.happened, self.chance, stake, fresh[:, None]) for stake in STAKES]
        self.growth = np.hstack(by_stake, dtype=np.float32)  # [round, bet]: each target at each stake
        # [round, bet]: what betting blind had gained a round until then, which is the deal's doing and no token's.
        so_far = self.growth.cumsum(axis=0) / np.arange(1, len(hand) + 1, dtype=np.float32)[:, None]
        self.blind = np.maximum(so_far, 0)


def growth(happened: Array, chance: Array, stake: float, fresh: Array) -> Array:
    """Returns the log of what a bet at fair odds multiplies the purse by."""
    won = np.log(1 - stake + stake / np.where(chance > 0, chance, 1)) * fresh
    return np.asarray(np.where(happened, won, np.log(1 - stake)) * (chance > 0))


def _ways(unseen: Array) -> Array:
    """Returns [round, kind]: the hands that the `unseen` [round, card] can make."""
    suits = np.packbits(unseen.reshape(-1, 13, 4), axis=2)[:, :, 0]
    low, middle, high = (suits.take(ranks, axis=1) for ranks in KIND_RANKS.T)
    suited = np.bitwise_count(low & middle & high).view(np.int8) * (np.diff(KIND_RANKS) > 0).all(axis=1)
    # A second or third card of one rank has fewer to choose from, and its order does not count.
    second = (KIND_RANKS[:, 1] == KIND_RANKS[:, 0]).astype(np.int8)
    third = (KIND_RANKS[:, 2] == KIND_RANKS[:, 1]) * (second + 1)
    a, b, c = (np.bitwise_count(each).view(np.int8) for each in (low, middle, high))
    in_any_suits = a * (b - second) * (c - third) // ((second + 1) * (third + 1))
    return np.asarray(suited * KIND_SUITED + (in_any_suits - suited) * ~KIND_SUITED)


def _holdings(hand: Array, unseen: Array) -> tuple[list[str], list[Array], list[Array]]:
    """Returns by target: its topic, whether it happened [round], and the hands in which it does [round]."""
    n = np.arange(53)
    choose = np.array([n**0, n, n * (n - 1) // 2, n * (n - 1) * (n - 2) // 6])
    cards_held, by_card = HANDS[hand].T.astype(np.intp, order="C"), unseen.T.copy()
    left, happened, ways = by_card.sum(axis=0), [], []
    for _, cards, fewest, most in _HOLDINGS:
        held, inside = cards[cards_held].sum(axis=0), by_card[cards].sum(axis=0)
        happened.append((fewest <= held) & (held <= most))
        ways.append(np.sum([choose[k, inside] * choose[3 - k, left - inside] for k in range(fewest, most + 1)], axis=0))
    return [topic for topic, *_ in _HOLDINGS], happened, ways


def _kinds(game: Game, rival: Array | None) -> list[tuple[str, Array]]:
    """Returns by target: its topic, and the kinds of hand in which it happens, as [kind] or [round, kind]."""
    category, strength, qualifies = game.category, game.strength, game.qualifies
    categories = [category == each for each in (HIGH_CARD, PAIR, FLUSH, STRAIGHT)]
    categories += [category >= each for each in (PAIR, FLUSH, STRAIGHT)]
    better_half = strength > np.median(strength[KIND])
    events = {"the category of {}": categories, "the strength of {}": [better_half, ~better_half]}
    if rival is not None:
        mine = strength[KIND[rival], None]
        better, worse = strength > mine, strength < mine
        wins = qualifies & better
        events["whether the dealer qualifies"] = [qualifies, ~qualifies]
        events["the outcome"] = [better, worse, wins, ~wins, qualifies & worse]
    return [(topic, kinds) for topic, each in events.items() for kinds in each]
