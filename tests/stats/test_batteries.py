from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import sound
from tcpverify.stats.batteries import BlindBattery, OrderedBattery
from tests.stats.dealing import as_logged, fair, new_decks, redrawing, strength, swapping

FORMS = {
    "whole decks": (OrderedBattery, lambda decks: decks),
    "nine cards": (OrderedBattery, lambda decks: decks[:, :9]),
    "sorted and folded": (BlindBattery, as_logged),
}


def outcomes(form, decks, cuts=()):
    kind, view = FORMS[form]
    battery = kind()
    for chunk in np.split(view(decks), cuts):
        battery.feed(chunk)
    return {outcome.name: outcome for found in battery.finish().values() for outcome in found}


@pytest.mark.parametrize("form", FORMS)
def test_each_law_holds_for_a_fair_shuffle(form):
    rng, runs, p_values = np.random.default_rng(0), 250, defaultdict(list)
    for _ in range(runs):
        for name, outcome in outcomes(form, fair(rng, 2_000)).items():
            assert not outcome.outright
            p_values[name].append(outcome.p)
    assert len(p_values) >= 11
    for name, found in p_values.items():
        p = np.array(found)
        for level in (0.01, 0.1, 0.5):
            assert (p < level).sum() <= stats.binom.isf(1e-4, runs, level), (name, level)
        if not any(word in name for word in ("worst", "repeated", "again")):  # bounds and rare counts are cautious
            assert (p < 0.5).sum() >= stats.binom.ppf(1e-4, runs, 0.45), name


@pytest.mark.parametrize("form", FORMS)
def test_chunks_make_no_difference(form):
    decks = fair(np.random.default_rng(0), 2_000)
    whole, pieces = outcomes(form, decks), outcomes(form, decks, [1, 1, 2, 700])
    assert {n: o.value for n, o in pieces.items()} == pytest.approx({n: o.value for n, o in whole.items()})


def without_the_ace(rng, count):
    decks = fair(rng, 2 * count)
    return decks[(decks[:, :9] != 51).all(axis=1)][:count]


def streaky(rng, count):
    decks = fair(rng, count)
    won = strength(decks[:, :3]) > strength(decks[:, 3:6])
    return decks[np.lexsort((won, np.arange(count) // 8))]


def keeping_dealt_cards_out(rng, count):
    decks = fair(rng, count)
    for last, deck in pairwise(decks):
        deck[:] = deck[np.argsort(np.isin(deck, last[:6]), kind="stable")]
    return decks


def few_seeds(rng, count):
    return fair(rng, 2_000)[rng.integers(2_000, size=count)]


def pairs_for_the_player(rng, count):
    decks = fair(rng, 2 * count)
    return decks[(decks[:, 0] // 4 == decks[:, 1] // 4) | (rng.random(2 * count) < 0.5)][:count]


@pytest.mark.parametrize(
    ("form", "shuffle", "names"),
    [
        ("whole decks", swapping(lambda place: 52), ["card by position", "card by position, first six"]),
        ("whole decks", swapping(lambda place: place), ["worst cell"]),
        ("whole decks", few_seeds, ["repeated decks", "player's hands", "dealer's hands", "first triple"]),
        ("nine cards", few_seeds, ["repeated deals"]),
        ("nine cards", without_the_ace, ["worst card dealt", "card by position"]),
        ("nine cards", pairs_for_the_player, ["player by dealer category"]),
        ("sorted and folded", few_seeds, ["repeated deals", "player's hands", "dealer's hands"]),
        ("sorted and folded", without_the_ace, ["player's cards", "player's worst card"]),
        ("sorted and folded", without_the_ace, ["dealer's cards", "dealer's worst card"]),
        ("sorted and folded", pairs_for_the_player, ["player's category"]),
        *[(form, redrawing, ["dealer's luck"]) for form in FORMS],
        *[(form, streaky, ["wins in a row"]) for form in FORMS],
        *[(form, keeping_dealt_cards_out, ["overlap"]) for form in FORMS],
    ],
)
def test_each_test_finds_its_fault(form, shuffle, names):
    found = outcomes(form, shuffle(np.random.default_rng(0), 5_000))
    assert max(found[name].p for name in names) < 1e-6


def test_a_table_that_is_too_even_fails_outright():
    cuts = (new_decks(1_040) + np.arange(1_040)[:, None]) % 52
    assert "more evenly" in outcomes("whole decks", cuts.astype(np.uint8))["card by position"].outright


def test_one_repeated_deck_fails_outright_but_a_shared_start_does_not():
    decks = fair(np.random.default_rng(0), 500)
    decks[400] = np.concatenate([decks[3, :21], decks[3, :20:-1]])
    assert not outcomes("whole decks", decks)["repeated decks"].outright
    decks[400] = decks[3]
    assert outcomes("whole decks", decks, [100])["repeated decks"].outright.startswith("1 of 500 decks")


def test_small_samples_get_only_exact_tests():
    found = outcomes("whole decks", fair(np.random.default_rng(0), 100))
    assert set(found) == {"repeated decks", "repeated deals", "worst card dealt", "worst cell", "parity"}


def test_sound_rows():
    rows = np.array([[0, 1, 51], [7, 3, 7], [0, 1, 52], [0, 1, HIDDEN]], np.uint8)
    assert sound(rows).tolist() == [True, False, False, False]
