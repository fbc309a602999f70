import json
import sys
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

import tcpverify
from tcpverify.auditing.accepting import accept, read_accepted
from tcpverify.report.gate import gate_lines
from tcpverify.result.model import Finding, exit_code
from tests.brief import brief_audit, run
from tests.report.results import check, passing

TIES = Finding(id="F1", key="payouts.ties/lose", check="payouts.ties", sentence="Ties lose.")
THROWS = Finding(id="F1", key="payouts.answers/threw", check="payouts.answers", sentence="It throws.")
FLUSH = Finding(id="F2", key="payouts.pair-plus/flush=4", check="payouts.pair-plus", sentence="Flush 4.")
TODAY, YESTERDAY = "2026-01-05", "2026-01-04"  # as those results have it


def entry(key, until=TODAY):
    return f'[[accept]]\nkey = "{key}"\nreason = "Fixed in <b>2.4"\nby = "QA"\nuntil = {until}\n'


def audit(*findings, more=(), **fields):
    checks = [check("hands.ordering"), *(check(each.check, "fail") for each in findings), *more]
    return passing(
        findings=[*map(replace, findings)], checks=checks, **{"verdict": "fail" if findings else "pass"} | fields
    )


OBSCURED = check("rtp.claim", "not_tested", obscured_by=["F1"])
GATES = {
    "on its last day": (audit(TIES), entry(TIES.key), 0, "Open"),
    "with its consequences": (
        audit(TIES, more=[check("rtp.exact", "fail", caused_by=["F1"]), OBSCURED]),
        entry(TIES.key),
        0,
        "Open",
    ),
    "expired": (audit(TIES), entry(TIES.key, YESTERDAY), 1, "ran out on 2026-01-04"),
    "one of two": (audit(TIES, FLUSH), entry(TIES.key), 1, "F2 is not accepted"),
    "one too many": (audit(TIES), entry(TIES.key) + entry(FLUSH.key), 1, "matches no finding"),
    "beside a pass": (audit(), entry(TIES.key), 1, "remove the entry"),
    "out of scope": (audit(scope=["hands"]), entry(TIES.key), 1, "did not test for it"),
    "beside an incomplete": (audit(verdict="incomplete", problems=["Cut."]), entry(TIES.key), 3, "matches no finding"),
    "a changed fault": (audit(FLUSH), entry("payouts.pair-plus/flush=5"), 1, f"now has {FLUSH.key}"),
    "by its check alone": (audit(TIES), entry(TIES.check), 1, "matches no finding"),
    "a required check unrun": (audit(TIES, more=[check("rtp.exact", "not_tested")]), entry(TIES.key), 1, "rtp.exact"),
    "a check unfinished": (audit(TIES, more=[check("rtp.exact", "error")]), entry(TIES.key), 1, "rtp.exact"),
    "a failure with no finding": (audit(TIES, more=[check("rtp.exact", "fail")]), entry(TIES.key), 1, "rtp.exact"),
    "a problem": (audit(TIES, problems=["Interrupted."]), entry(TIES.key), 1, "the audit did not"),
    "untested for want of answers": (audit(THROWS, more=[OBSCURED]), entry(THROWS.key), 1, "rtp.claim"),
    "a broad key": (audit(replace(TIES, key=TIES.check)), entry(TIES.check), 0, "no single fault"),
    "an empty file": (audit(TIES), "# none\n", 1, "F1 is not accepted"),
}


@pytest.mark.parametrize(("result", "text", "code", "said"), GATES.values(), ids=GATES)
def test_the_gate_opens_only_when_all_is_accepted_and_nothing_is_stale(result, text, code, said, tmp_path):
    (tmp_path / "accepted.toml").write_text(text)
    verdict = result.verdict
    accept(result, read_accepted(tmp_path / "accepted.toml"))
    assert (exit_code(result), result.verdict) == (code, verdict)
    assert said in " ".join(gate_lines(result))


@pytest.mark.parametrize("until", ['"2027-03-31"', "2027-03-31T10:00:00", '" 2027-03-31"'])
def test_a_date_is_read_as_people_write_it(until, tmp_path):
    (tmp_path / "a.toml").write_text(entry("k", until).replace("\n", "\r\n"), encoding="utf-16")
    assert read_accepted(tmp_path / "a.toml").entries[0].until == "2027-03-31"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (entry("k", '"31/03/2027"'), r"accept\[1\].until: .* such as 2027-03-31"),
        (entry("k", "2027"), "until: cannot be 2027"),
        (entry("k").replace('by = "QA"\n', ""), r"accept\[1\].by: missing"),
        (entry("k").replace('"QA"', '""'), "by: needs some text"),
        (entry("k").replace("until", "untill"), "Did you mean until"),
        (entry("k").replace("accept", "accepted"), "Did you mean accept"),
        (entry("k") * 2, r"accept\[2\].key: is that of an earlier"),
        ("format = 2\n", "reads format 1"),
    ],
)
def test_a_mistake_is_named_before_the_audit_starts(text, said, tmp_path):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(tcpverify.InputError, match=said):
        tcpverify.audit([sys.executable], accept=tmp_path / "a.toml", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


ADAPTER = """
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
spec = load_spec().spec
spec.pays["pair_plus"].update({})
engine = ReferenceEngine(spec)
settle, wagers = engine.settle, engine.wagers
"""


def test_an_accepted_fault_opens_the_gate_stays_a_fail_and_hides_no_other(tmp_path):
    accepted, adapter = tmp_path / "accepted.toml", tmp_path / "adapter.py"
    accepted.write_text(entry(FLUSH.key, f"{datetime.now(UTC).year + 1}-01-01"))
    options = (adapter, "--only", "payouts,rtp", "--accept", accepted)
    adapter.write_text(ADAPTER.format("flush=4"))
    done, result = brief_audit(tmp_path / "one", *options)
    assert (done.returncode, result["verdict"], result["findings"][0]["accepted"]["by"]) == (0, "fail", "QA")
    for name in ("report.html", "summary.md", "junit.xml"):
        text = (tmp_path / "one" / name).read_text(encoding="utf-8")
        assert "FAIL" in text
        assert "Accepted by QA" in text
        assert name == "summary.md" or "<b>2.4" not in text
    assert "FAIL" in done.stdout
    assert run("report", tmp_path / "one", "--out", tmp_path / "again").returncode == 1

    adapter.write_text(ADAPTER.format("flush=4, straight=7"))
    assert brief_audit(tmp_path / "two", *options)[0].returncode == 1
    assert len(json.loads(run("compare", tmp_path / "one", tmp_path / "two", "--json").stdout)["new"]) == 1
