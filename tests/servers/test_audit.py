"""Whole audits through `--api`, of servers in three shapes that share no code with the audit."""

import json
import re
import subprocess
import sys

import pytest

import tcpverify
from tests.brief import run
from tests.memory import check_of, having
from tests.servers.serving import serving
from tests.tools import ROOT


@pytest.fixture
def audited(tmp_path, monkeypatch):
    def audit(shape, *names, rounds=100, limits="", **settings):
        with serving(shape, *names, race_window=0.005, **settings) as server:
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
            file = server.describe(tmp_path)
            file.write_text(server.description.partition("[limits]")[0] + limits if limits else server.description)
            spec = settings.get("spec", "three-card-stud")
            return tcpverify.audit(api=file, spec=spec, profile="quick", rounds=rounds), server.counts

    return audit


def sentences(result):
    return {finding.check: finding.sentence for finding in result.findings}


def test_the_example_passes_on_observed_play(tmp_path):
    command = [sys.executable, ROOT / "examples/game-server/server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            described = (ROOT / "examples/game-server/api.toml").read_text()
            url = server.stdout.readline().split()[-1]
            (tmp_path / "api.toml").write_text(described.replace("http://127.0.0.1:8080", url))
            done = subprocess.run(
                [sys.executable, "-m", "tcpverify", "audit", "--api", "api.toml", "--profile", "quick", "--out", "out"],
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
        finally:
            server.terminate()
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert (done.returncode, result["evidence"]) == (0, "observed"), done.stdout
    assert "PASS on observed play" in done.stdout
    assert re.search(r"may stake up to [\d,.]+ in all", done.stderr.splitlines()[0])
    assert all(each["times"] for each in result["observed"]["situations"] if each["required"])


@pytest.mark.parametrize(
    ("shape", "habits", "spec", "sessions"),
    [
        (
            "token",
            ["debits_at_end", "hides_dealer", "several_open", "small_wallet", "tokens_expire", "replays_any_decision"],
            "casino-table",
            4,
        ),
        ("cookie", ["shared_account", "resumes_round", "no_deal_balance"], "six-card-royal", 1),
    ],
)
def test_honest_habits_bring_no_finding_and_too_few_rounds_no_pass(audited, shape, habits, spec, sessions):
    result, counts = audited(shape, *habits, rounds=300, spec=spec)
    assert (result.verdict, result.findings, result.problems) == ("incomplete", [], [])
    assert {"table.wallet", "table.limits"} <= having(result, "pass")
    assert ("in 4 sessions at a time" in check_of(result, "table.wallet").detail) == (sessions == 4)
    assert counts.too_soon == 0


@pytest.mark.parametrize(
    ("shape", "faults", "found"),
    [
        (
            "token",
            ["paid_twice_race", "takes_negative_bet"],
            {"table.wallet": "twice at the same moment", "table.refusals": "a bet of -"},
        ),
        (
            "cookie",
            ["paid_twice_cached", "free_second_deal"],
            {"table.wallet": "already decided", "table.refusals": "`deal` while a decision was due"},
        ),
        (
            "token",
            ["play_and_fold_race", "leaks_in_header"],
            {"table.wallet": "`play` and `fold` were sent", "table.hidden-dealer": "`sent.(headers).x-preload`"},
        ),
        (
            "polling",
            ["qualifies_on_king", "play_after_fold"],
            {"payouts.dealer-qualifies": "queen", "table.wallet": "already decided"},
        ),
    ],
)
def test_faults_are_found_in_each_shape(audited, shape, faults, found):
    said = sentences(audited(shape, *faults)[0])
    assert said.keys() == found.keys()
    assert all(words in said[check] for check, words in found.items()), said


@pytest.mark.parametrize(("fault", "place"), [("leaks_dealer", "round.faceDown"), ("leaks_in_cookie", "(cookie)state")])
def test_a_reply_that_holds_the_dealers_cards_is_a_leak(audited, fault, place):
    said = sentences(audited("token", fault)[0])["table.hidden-dealer"]
    assert place in said
    assert "in the answer to `deal` foretold" in said


@pytest.mark.parametrize("leave_after", [150, 400])  # during the trial of the description, and during long play
def test_a_server_that_goes_away_leaves_what_was_found(audited, leave_after):
    result, _ = audited("token", "goes_away", "play_not_debited", rounds=1_000, leave_after=leave_after)
    assert list(sentences(result)) == ["payouts.wallet"]
    assert "Cannot reach" in result.problems[0]


def test_an_honest_server_that_goes_away_is_incomplete(audited):
    result, _ = audited("token", "goes_away", rounds=1_000)
    assert (result.verdict, result.findings) == ("incomplete", [])


def test_the_limit_on_the_total_staked_holds(audited):
    result, counts = audited("token", rounds=50_000, limits="[limits]\ntotal_stake = 300000")
    assert 200_000 < counts.staked <= 300_000
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert any("the limit on the total staked was reached" in caution for caution in result.cautions)


def test_a_mistake_in_the_file_is_no_finding(tmp_path):
    with serving("token") as server:
        file = tmp_path / "api.toml"
        file.write_text(
            server.description.replace("{ante}", "{x}").replace("{pair_plus}", "{ante}").replace("{x}", "{pair_plus}")
        )
        done = run("audit", "--api", file, "--out", tmp_path / "out")
    assert done.returncode == 3
    assert json.loads((tmp_path / "out/result.json").read_text())["findings"] == []
