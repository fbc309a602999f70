import re
from itertools import combinations, pairwise

import numpy as np
import pytest

from tcpverify.evidence.cards import DECK_ORDER, INDEPENDENCE
from tcpverify.game.cards import RANK_NAMES, SUIT_NAMES
from tcpverify.stats import repeats
from tcpverify.stats.batteries import OrderedBattery
from tests.stats.dealing import fair, new_decks, swapping
from tests.stats.test_batteries import FORMS, few_seeds, outcomes


def finished(decks, **options):
    battery = OrderedBattery(**options)
    battery.feed(decks)
    return battery.finish()


def by_name(decks, **options):
    return {outcome.name: outcome for found in finished(decks, **options).values() for outcome in found}


def riffle(rng, decks):
    """The Gilbert-Shannon-Reeds model."""
    order = np.argsort(rng.random(decks.shape) < 0.5, axis=1, kind="stable")
    return np.take_along_axis(decks, np.argsort(order, axis=1), axis=1)


def six_riffles(rng, count):
    decks = new_decks(count)
    for _ in range(6):
        decks = riffle(rng, decks)
    return decks


def from_suits(shuffle):
    return lambda rng, count: np.arange(52, dtype=np.uint8).reshape(13, 4).T.ravel()[shuffle(rng, count)]


def never_reset(rng, count):
    decks = six_riffles(rng, count)
    for last, deck in pairwise(decks):
        deck[:] = last[deck]
    return decks


def cut_only(rng, count):
    return ((new_decks(count) + rng.integers(52, size=(count, 1))) % 52).astype(np.uint8)


def spades_late(rng, count):
    """In the last tenth only, spades tend to lie near the top."""
    decks, late = fair(rng, count), count // 10
    decks[-late:] = np.argsort(rng.random((late, 52)) - 0.1 * (np.arange(52) % 4 == 3))
    return decks


def favouring(cards):
    return lambda rng, count: np.argsort(rng.random((count, 52)) - 0.04 * np.isin(np.arange(52), cards)).astype("u1")


def in_streaks(rng, count):
    decks = fair(rng, count)
    return decks[np.lexsort((decks[:, :3].sum(axis=1), np.arange(count) // 50))]


@pytest.mark.parametrize(
    ("form", "shuffle", "names"),
    [
        ("whole decks", cut_only, ["successor", "bottom triple", "runs"]),
        ("whole decks", swapping(lambda place: place), ["parity", "fixed points"]),
        ("whole decks", six_riffles, ["pairwise order", "rising sequences", "rank correlation"]),
        ("whole decks", from_suits(swapping(lambda place: place)), ["fixed points, suit by suit"]),
        ("whole decks", from_suits(six_riffles), ["rising sequences, suit by suit", "rank correlation, suit by suit"]),
        ("whole decks", never_reset, ["previous deck", "previous deck, rising sequences"]),
        *[(form, favouring(range(3, 52, 4)), ["suit frequencies"]) for form in FORMS],
        *[(form, favouring(range(48, 52)), ["rank frequencies"]) for form in FORMS],
        *[(form, in_streaks, ["serial correlation", "coupon collector"]) for form in FORMS],
        *[(form, spades_late, ["drift"]) for form in FORMS],
    ],
)
def test_each_test_finds_its_fault(form, shuffle, names):
    found = outcomes(form, shuffle(np.random.default_rng(0), 5_000))
    assert max(found[name].p for name in names) < 1e-6


def test_drift_says_where():
    detail = by_name(spades_late(np.random.default_rng(0), 5_000))["drift"].detail
    assert detail.startswith("in deals 4,501 to 5,000")


def test_the_fast_counts_are_the_plain_ones():
    decks = fair(np.random.default_rng(0), 333)
    found, rows = by_name(decks), decks.tolist()

    def z(sequences):
        falls = sum(b < a for sequence in sequences for a, b in pairwise(sequence))
        return pytest.approx((falls - 25.5 * len(sequences)) / (53 / 12 * len(sequences)) ** 0.5)

    assert found["parity"].value == sum(sum(a > b for a, b in combinations(row, 2)) % 2 for row in rows)
    assert found["fixed points"].value == (decks == np.arange(52)).sum()
    assert found["runs"].value == z(rows)
    assert found["rising sequences"].value == z([[row.index(card) for card in range(52)] for row in rows])
    moves = [[row.index(card) for card in last] for last, row in pairwise(rows)]
    assert found["previous deck, rising sequences"].value == z(moves)


def test_deck_order_needs_whole_decks():
    found = finished(fair(np.random.default_rng(0), 1_000)[:, :51])
    assert not found[DECK_ORDER]
    assert {o.name for o in found[INDEPENDENCE]} == {
        "overlap",
        "wins in a row",
        "serial correlation",
        "coupon collector",
        "drift",
    }


def test_undeclared_numbers_are_never_read_as_cards():
    found = by_name(few_seeds(np.random.default_rng(0), 1_000), known_cards=False)
    assert {"card by position", "successor", "previous deck", "player's hands"} <= set(found)
    assert not re.search("suit|rank freq|category|luck|wins", " ".join(found))
    assert re.match(r"card number \d+ of 0-51 was", found["worst cell"].detail)
    assert "with card numbers" in found["repeated decks"].outright
    words = "|".join(f"{rank} of {suit}" for rank in RANK_NAMES for suit in SUIT_NAMES)
    assert not re.search(f"{words}|rank", " ".join(outcome.detail for outcome in found.values()))


def test_repeats_are_found_in_every_part_of_a_large_sample(monkeypatch):
    monkeypatch.setattr(repeats, "_DECKS_A_PASS", 100)
    decks = np.concatenate([fair(np.random.default_rng(0), 498), new_decks(1), new_decks(1)[:, ::-1]])
    found = by_name(np.concatenate([decks, decks, new_decks(1)]))
    assert found["repeated decks"].value == 501
    assert "2c2d2h2s3c3d3h3s4c4d4h4s5c5d5h5s6c6d6h6s7c7d came 3 times" in found["repeated decks"].outright
    assert found["repeated deals"].value == 502
