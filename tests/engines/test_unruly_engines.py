import sys
from contextlib import chdir, nullcontext
from pathlib import Path

import pytest

from tests.brief import brief_audit, timing_only
from tests.tools import failed, statuses

UNRULY = [sys.executable, Path(__file__).with_name("unruly.py")]


def run(folder, only, *habit, timeout=30, every_hand=False):
    with chdir(folder):
        options = ["--only", only, "--timeout", timeout]
        return brief_audit(folder / "out", *options, "--", *UNRULY, *habit, every_hand=every_hand)


@pytest.mark.parametrize(
    ("habit", "says"),
    [
        ("stillborn", "cannot find the licence file"),
        ("mute", "flush"),
        ("wide", "not UTF-16"),
        ("future", "protocol 2"),
        ("garbles", "garbled"),
        ("wrong-id", "with id 3"),
        ("short", "0 results for 1"),
        ("refuses", "not today"),
        ("floods", "over 1 MB"),
        ("endless", "newline"),
        ("mislabels", '"Flush"'),
    ],
)
def test_a_broken_adapter_is_incomplete(tmp_path, habit, says):
    done, result = run(tmp_path, "hands", habit, timeout=1 if habit == "mute" else 30)
    assert (done.returncode, result["verdict"]) == (3, "incomplete")
    assert says in done.stdout
    assert "pass" not in statuses(result).values()


@pytest.mark.parametrize(
    ("habit", "says"), [("throws", "boom"), ("dies", "segfault"), ("hangs", "no reply within 0.5")]
)
def test_a_fault_is_narrowed_to_its_case_and_the_audit_goes_on(tmp_path, habit, says):
    with timing_only("7c", "7d", "Kh") if habit == "hangs" else nullcontext():
        done, result = run(tmp_path, "hands", habit, timeout=0.5 if habit == "hangs" else 30, every_hand=True)
    assert done.returncode == 1
    [finding] = result["findings"]
    assert finding["check"] == "hands.answers"
    assert sorted(finding["counterexample"]["player"]) == sorted("7c7dKh")
    assert says in finding["counterexample"]["actual"]["error"]
    assert next(check["cases"] for check in result["checks"] if check["id"] == "hands.answers") > 22_100


def test_a_death_that_does_not_recur_still_fails(tmp_path):
    assert failed(run(tmp_path, "hands", "dies-once", every_hand=True)[1]) == {"hands.answers"}


def test_an_answer_that_changes_is_a_finding(tmp_path):
    _, result = run(tmp_path, "hands", "wavers", every_hand=True)
    assert [finding["check"] for finding in result["findings"]] == ["hands.repeatable"]


def test_a_fraction_of_a_minor_unit_is_a_finding(tmp_path):
    _, result = run(tmp_path, "payouts", "halves", "settle")
    assert [finding["check"] for finding in result["findings"]] == ["payouts.whole-units"]


def test_a_misspelt_line_is_the_adapters_slip(tmp_path):
    done, _ = run(tmp_path, "payouts", "camel", "settle")
    assert done.returncode == 3
    assert "`ante_bonus`" in done.stdout


def test_settle_alone_shows_the_order_through_stray_output_and_floats(tmp_path):
    done, result = run(tmp_path, "hands,payouts,rtp", "chatty", "settle")
    assert done.returncode == 0
    assert statuses(result)["hands.ordering"] == "pass"
    assert statuses(result)["payouts.wallet"] == "not_tested"
    assert "payouts.wallet" in done.stdout


@pytest.mark.parametrize(
    ("habit", "untested"),
    [
        (("none", "classify"), {"hands.ordering", "hands.ace-low-straight", "payouts.ties", "rtp.claim"}),
        (("none", "compare", "qualifies"), {"payouts.dealer-qualifies", "rtp.exact"}),
        (("ante-only", "settle"), {"payouts.pair-plus", "payouts.highest-only", "rtp.exact", "rtp.claim"}),
    ],
)
def test_what_cannot_be_asked_is_not_tested(tmp_path, habit, untested):
    done, result = run(tmp_path, "hands,payouts,rtp", *habit)
    assert done.returncode == 3
    assert {statuses(result)[check] for check in untested} == {"not_tested"}


def test_batches_stay_small_for_an_engine_that_prints_on_every_case(tmp_path):
    _, result = run(tmp_path, "hands", "narrates", every_hand=True)
    assert (result["problems"], statuses(result)["hands.classify"]) == ([], "pass")
