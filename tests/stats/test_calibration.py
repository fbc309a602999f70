"""A small, seeded part of the false-alarm benchmark."""

import msgspec
import pytest

from benchmarks import live_play
from benchmarks.calibration import DETAILS, FORMS, PAGE, WHOLE, write_block
from benchmarks.false_alarms import OVERALL, Counts, excess, simulate, tables

LEVELS = (0.01, 0.1)


@pytest.fixture(scope="module")
def counts():
    counts = simulate(0, 1_000, range(350), LEVELS)
    counts.merge(simulate(0, 10_000, range(50), LEVELS))
    return counts


@pytest.mark.parametrize("form", FORMS)
def test_fair_shuffles_alarm_no_more_than_stated(counts, form):
    for test, sizes in counts.tallies[form].items():
        for size, (runs, *by_level) in sizes.items():
            for level, alarms in zip(LEVELS, by_level, strict=True):
                # Hundreds of single tests are looked at, so each needs stronger evidence.
                assert excess(alarms, runs, level) > (1e-3 if test == OVERALL else 1e-5), (test, size, level)
    assert counts.tallies[form][OVERALL][1_000][2] > 0, "a battery that never alarms is not calibrated"


def test_whole_audits_alarm_no_more_than_stated():
    found = live_play.false_alarms("quick", 0, range(12))
    for kind in ("audits", "circumstances", "prizes", "later seats"):
        assert found[kind, 2] >= 12
        assert all(excess(found[kind, level], found[kind, 2], level) > 1e-3 for level in live_play.LEVELS), kind


def test_counts_do_not_depend_on_how_runs_are_shared_out():
    shared = simulate(0, 1_000, range(0, 4, 2), (0.5,))
    shared.merge(simulate(0, 1_000, range(1, 4, 2), (0.5,)))
    assert shared.tallies == simulate(0, 1_000, range(4), (0.5,)).tallies


def test_tables_from_saved_counts_mark_only_a_real_excess():
    counts = Counts(0)
    for test, alarms in {OVERALL: 10, "sound": 13, "unsound": 50}.items():
        counts.add(WHOLE, test, 1_000, [1_000, alarms, 0, 0])
    overall, text = tables(msgspec.json.decode(msgspec.json.encode(counts), type=Counts))
    assert "| whole decks | 1,000 | 1,000 | 1.00% | 10 (0.54) | 0 (1) | - |" in overall
    assert "| sound | 13 (0.21) / 0 (1) / - |" in text
    assert "| unsound | **50 (" in text


def test_each_benchmark_replaces_only_its_own_block(tmp_path):
    page = tmp_path / "page.md"
    page.write_bytes(PAGE.read_bytes())
    for name, text in [("power", "STALE"), ("false-alarms", "ALARMS"), ("power", "POWER")]:
        write_block(name, text, page)
    text = page.read_text(encoding="utf-8")
    assert "STALE" not in text
    assert text.index("ALARMS") < text.index("## Power") < text.index("POWER")


@pytest.mark.parametrize(
    ("page", "blocks"),
    [
        (PAGE, "audit-false-alarms audit-power false-alarms power levels fair unfair width staking"),
        (DETAILS, "audit-false-alarms false-alarms width staking"),
    ],
    ids=["page", "details"],
)
def test_each_block_that_a_benchmark_writes_is_there_once(page, blocks):
    text = page.read_text(encoding="utf-8")
    marks = [f"<!-- {end}{name} -->" for name in blocks.split() for end in ("", "/")]
    assert [mark for mark in marks if text.count(mark) != 1] == []
