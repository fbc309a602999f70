import json
from fractions import Fraction

import pytest

from tests.brief import brief_audit
from tests.tools import audit, statuses, tcpverify

CONTRACT_IDS = {
    *("hands.ordering", "hands.ace-low-straight", "payouts.dealer-qualifies", "payouts.ties"),
    *("payouts.highest-only", "shuffle.card-position", "shuffle.real-deal", "payouts.wallet"),
}


@pytest.mark.parametrize(
    ("spec", "pair_plus"),
    [("three-card-stud", "5123/5525"), ("multi-hand", "5397/5525"), ("casino-table", "5123/5525")],
)
def test_the_reference_engine_passes_with_the_known_returns(tmp_path, spec, pair_plus):
    """The default game gets the README's audit. For the others, a quick one stands in outside `rtp`."""
    whole = spec == "three-card-stud"
    done, result = (audit if whole else brief_audit)(tmp_path, "--spec", spec, *() if whole else ("--rounds", 1_500))
    assert (done.returncode, result["verdict"]) == (0, "pass")
    assert "reference engine" in done.stdout
    assert set(statuses(result).values()) == {"pass"}
    assert set(statuses(result)) >= CONTRACT_IDS
    assert ("rtp.claim" in statuses(result)) == (spec == "three-card-stud")
    if not whole:
        _, result = audit(tmp_path / "rtp", "--spec", spec, "--only", "rtp")
    figures = {(row["wager"], row["basis"]): (row["spec"], row["engine"]) for row in result["returns"]}
    assert figures["pair_plus", "initial"] == (pair_plus, pair_plus)
    assert set(map(Fraction, figures["ante", "initial"])) == {1 - Fraction(13_733_780, 407_170_400)}
    assert figures["ante", "total"] == ("33397711/34084400",) * 2
    alone = json.loads(tcpverify("rtp", "--spec", spec, "--json").stdout)["returns"]
    assert [(row["wager"], row["basis"], row["spec"], row["engine"]) for row in alone] == [
        (*key, printed, None) for key, (printed, _) in figures.items()
    ]


def test_a_seed_fixes_the_cases_and_nothing_is_left_in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def cases(seed, name):
        _, result = brief_audit(tmp_path / name, "--only", "hands", "--seed", seed)
        return [check["cases"] for check in result["checks"]]

    assert cases(7, "a") == cases(7, "b") != cases(8, "c")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ([""], "empty"),
        (["--"], "empty"),
        (["--require-engine"], "no engine is named"),
        (["--", "no-such-program"], "no such program"),
        (["missing.py"], "does not exist"),
        (["node", "adapter.js"], "Put `--` before"),
        (["adapter.js"], "after `--`"),
        (["--only", "hand"], "not one of"),
        (["--timeout", "nan"], "seconds"),
        (["--spec", "missing.toml"], "missing.toml"),
        (["--out", f"{__file__}/out"], "Cannot write"),
    ],
)
def test_bad_usage(tmp_path, args, says):
    done = tcpverify("audit", *args, cwd=tmp_path)
    assert done.returncode == 2
    assert says in done.stderr
    assert not list(tmp_path.iterdir())


def test_six_card_wagers_pass_with_no_exact_figure_short_of_every_deal(tmp_path):
    done, result = audit(tmp_path, "--spec", "six-card-royal", "--profile", "quick", "--only", "spec,payouts,rtp")
    assert done.returncode == 0
    assert {statuses(result)[check] for check in ("payouts.six-card-bonus", "payouts.cap", "rtp.floor")} == {"pass"}
    figures = {row["wager"]: (row["spec"], row["engine"]) for row in result["returns"]}
    assert figures["pair_plus"] == ("5283/5525", "5283/5525")
    assert figures["six_card_bonus"] == ("136879/149695", None)


def test_a_named_engine_must_answer_even_if_only_the_spec_is_in_scope(tmp_path):
    done, _ = audit(tmp_path, "--only", "spec", "--", "false")
    assert done.returncode == 3
