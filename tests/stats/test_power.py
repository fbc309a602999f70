"""A small, seeded part of the power benchmark."""

import numpy as np
import pytest

from benchmarks import faulty_shuffles
from benchmarks.calibration import DEALT, FORMS, WHOLE
from benchmarks.faulty_shuffles import FAULTS, fair
from benchmarks.power import BASELINE, audit, caught

QUICK = 10_000
LARGEST = 30_000  # faults that need more are left to the benchmark
CASES = [
    (name, form, size)
    for name, fault in FAULTS.items()
    for form, size in [(WHOLE, fault.decks), (DEALT, fault.deals)]
    if size and size <= LARGEST
]


@pytest.mark.parametrize("name", FAULTS)
def test_faulty_decks_are_sound(name):
    decks = np.concatenate(list(FAULTS[name].stream(np.random.default_rng(0), 205)))
    assert decks.shape == (205, 52)
    assert (np.sort(decks) == np.arange(52)).all()


def test_randu_runs_on_from_chunk_to_chunk():
    chunks = faulty_shuffles._congruential(65_539, 0, np.random.default_rng(0), 10_002)
    states = np.concatenate([chunk.T.ravel() for chunk in chunks])
    assert len(states) == 51 * 10_002
    assert (states[1:] == states[:-1] * 65_539 % 2**31).all()


@pytest.mark.parametrize(("name", "form", "size"), CASES)
def test_each_fault_is_caught(name, form, size):
    """Its listed size is for nine times in ten, so a single audit gets twice that, and enough for every test."""
    assert caught(name, [form], max(2 * size, 1_000), audits=1, seed=0)[form] == 1


@pytest.mark.parametrize("name", ["even permutations only", "dealt cards left out of the next shuffle"])
def test_card_by_position_alone_misses_what_the_battery_finds(name):
    assert caught(name, [WHOLE, BASELINE], 1_000, audits=3, seed=0) == {WHOLE: 3}


def test_card_by_position_alone_finds_a_biased_loop():
    assert caught("swap with any index", [BASELINE], QUICK, audits=1, seed=0) == {BASELINE: 1}


def test_an_alarm_that_the_retest_clears_is_not_a_catch():
    sizes = []

    def faulty_at_first(rng, count):
        sizes.append(count)
        return (FAULTS["even permutations only"].stream if len(sizes) == 1 else fair)(rng, count)

    # 25 even decks give p = 6e-8: an alarm, but not one beyond all chance.
    assert audit(faulty_at_first, [*FORMS, BASELINE], 25, np.random.default_rng(0)) == []
    assert sizes == [25, 75]
    sizes.clear()
    assert audit(faulty_at_first, [*FORMS, BASELINE], 100, np.random.default_rng(0)) == ["whole decks"]
