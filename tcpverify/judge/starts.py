"""Whether several starts of an engine, or connections to a server, dealt the same cards."""

from collections import Counter
from math import comb, perm

from tcpverify.evidence.cards import ROWS, Starts
from tcpverify.game.cards import join_cards
from tcpverify.oracle.hands import HAND_COUNT, HANDS, Array, hand_index
from tcpverify.stats.decision import BEYOND_CHANCE

FIRST_CARDS = 10  # decks or rounds from each start
_DECK_KEY = 22  # cards: decks that agree so far are the same deck


def repeat_among(starts: Starts, restartable: bool = True) -> str:
    """What came again beyond all chance, in words, or nothing."""
    by_op = (([start[op] for start in starts.cards if op in start], rows) for op, rows in ROWS.items())
    repeats = (_repeat(cards, rows, restartable) for cards, rows in by_op)
    return next(filter(None, repeats), "")


def _repeat(starts: list[Array], rows: str, restartable: bool) -> str:
    """Deals are known by the player's hand alone, as the dealer's may be hidden and either may be sorted."""
    hands = [tuple(hand_index(cards[:, :3]).tolist()) for cards in starts]
    every = Counter(hand for start in hands for hand in start)
    if not every:
        return ""
    several = f"{len(starts)} {'starts' if restartable else 'connections'}"
    opening = f"Of {several} {'of the engine' if restartable else 'to the server'}"

    # Reseeding for each deal: starts on either side of a tick differ, but each repeats itself.
    fault = "is seeded again for each shuffle or request" + ", or breaks when requests overlap" * (not restartable)
    hand, count = every.most_common(1)[0]
    chance = comb(every.total(), count) / HAND_COUNT ** (count - 1)
    if chance < BEYOND_CHANCE and any(start.count(hand) > 1 for start in hands):
        return (
            f"The player's hand was {join_cards(HANDS[hand].tolist())} in {count} of the first {every.total()} {rows} "
            f"from {several}, as when the generator {fault}."
        )

    cause = "as when the seed is fixed or comes from the clock."
    if not restartable:
        cause = "as when workers are forked from one generator, or each connection has the same seed."
    for sequence, count in Counter(hands).items():
        if count > 1 and comb(len(starts), 2) / HAND_COUNT ** len(sequence) < BEYOND_CHANCE:
            first = ", ".join(join_cards(HANDS[hand].tolist()) for hand in sequence[:3])
            return (
                f"{opening}, {count} gave the player the same hands in their first {len(sequence)} {rows} "
                f"({first} and so on), {cause}"
            )

    decks = Counter(deck.tobytes() for c in starts if c.shape[1] == 52 for deck in c[:, :_DECK_KEY])
    for deck, count in decks.most_common(1):
        if count > 1 and comb(decks.total(), 2) / perm(52, _DECK_KEY) < BEYOND_CHANCE:
            return (
                f"The deck that starts {join_cards(deck)} came {count} times in the first {decks.total()} "
                f"from {several}, {cause}"
            )
    return ""
