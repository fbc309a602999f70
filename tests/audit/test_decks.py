import json

import numpy as np
import pytest

from tcpverify.auditing.decks import audit_decks
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.source import ExportedFile
from tcpverify.stats import decision
from tcpverify.stats.laws import Outcome
from tests.logs.exports import fair, lines, save
from tests.memory import no_foretelling
from tests.tools import tcpverify


def run(folder, text, numbering=None):
    with no_foretelling():
        return audit_decks(DeckFile(ExportedFile(save(folder, text)), numbering), lambda *_: None)


def having(result, status):
    return {check.id: check.detail for check in result.checks if check.status == status}


def with_sorted_hands(deals, key=None):
    return [sorted(deal[:3], key=key) + sorted(deal[3:], key=key) for deal in deals.tolist()]


def test_the_command_reads_standard_input_and_writes_the_report(tmp_path):
    done = tcpverify("shuffle", "-", "--out", tmp_path, input="\n".join(lines(fair(1_000))))
    assert done.returncode == 0, done.stdout + done.stderr
    (described,) = json.loads((tmp_path / "result.json").read_text())["inputs"]
    assert "1,000 rows read, 0 unreadable" in done.stdout
    assert "PASS (shuffle only)" in done.stdout
    assert described["sha256"] in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_missing_file_is_bad_usage(tmp_path):
    done = tcpverify("shuffle", "nowhere.csv", cwd=tmp_path)
    assert (done.returncode, "nowhere.csv" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize("count", [1, 60, 999])
def test_too_few_rows_do_not_pass(tmp_path, count):
    assert run(tmp_path, lines(fair(count))).verdict == "incomplete"


@pytest.mark.parametrize(("width", "line"), [(52, "Ah Kd oops"), (6, "Ah Kd 2c")])
def test_a_line_cut_short_is_named(tmp_path, width, line):
    result = run(tmp_path, [*lines(fair(1_200, width)), line])
    assert result.verdict == "incomplete"
    assert "line 1201" in result.problems[0]


def test_a_repeated_card_is_a_finding(tmp_path):
    result = run(tmp_path, ["cards", *lines(fair(1_200, 6)), "As Kd 2c As 3c 4c"])
    assert result.verdict == "fail"
    assert "Line 1202 has the ace of spades twice" in result.findings[0].sentence


@pytest.mark.parametrize("key", [None, lambda card: -(card // 4), lambda card: (card % 4, card)])
@pytest.mark.parametrize("numbers", [False, True])
def test_sorted_hands_and_folds_raise_no_alarm(tmp_path, key, numbers):
    deals = with_sorted_hands(fair(3_000, 6), key)
    for rows, said in ((deals, "hands are sorted"), ([d if max(d[:3]) >= 40 else d[:3] for d in deals], "no dealer")):
        result = run(tmp_path, lines(rows, str) if numbers else lines(rows))
        assert result.verdict == "pass"
        assert said in result.inputs[0].understood[-1]


def test_looking_sorted_hides_no_fault(tmp_path):
    cuts = (fair(3_000, 1) + np.arange(6)) % 52
    for rows in (cuts, np.sort(fair(3_000, 6)), np.hstack([with_sorted_hands(fair(3_000, 6)), fair(3_000)[:, 6:]])):
        assert run(tmp_path, lines(rows)).verdict == "fail"


def test_players_hands_alone_do_not_pass(tmp_path):
    assert run(tmp_path, lines(fair(2_000, 3))).verdict == "incomplete"


@pytest.mark.parametrize("arrange", [np.asarray, with_sorted_hands])
def test_undeclared_numbers_are_reported_as_written(tmp_path, arrange):
    deals = fair(3_000, 6)
    text = lines(np.array(arrange(deals[(deals != 16).all(axis=1)])) + 1, str)
    result = run(tmp_path, text)
    assert "card number 17 was never dealt" in having(result, "fail")["shuffle.card-position"].lower()
    assert "--numbering" in having(result, "not_tested")["shuffle.ranks-and-suits"]
    assert "dealer's luck" not in {s.name for s in result.shuffle.attempts[0].statistics}
    result = run(tmp_path, text, "suit_major")
    assert "five of diamonds was never dealt" in having(result, "fail")["shuffle.card-position"]
    assert "shuffle.ranks-and-suits" not in having(result, "not_tested")


@pytest.mark.parametrize(
    ("p", "verdict"), [(0.011, "pass"), (0.009, "incomplete"), (0.00011, "incomplete"), (9e-5, "fail")]
)
def test_the_rule_for_files(tmp_path, monkeypatch, p, verdict):
    judge = decision.judge

    def with_least_p(by_source, *rest):
        family = {check: [Outcome("test", "law", 0, 1, "off")] for check in by_source["shuffle"]}
        family["shuffle.deck-order"] = [Outcome("test", "law", 0, p / len(family), "off")]
        return judge({"shuffle": family}, *rest)

    monkeypatch.setattr(decision, "judge", with_least_p)
    result = run(tmp_path, lines(fair(1_000)))
    assert result.verdict == verdict
    assert any("fresh sample" in problem for problem in result.problems) == (verdict == "incomplete")
