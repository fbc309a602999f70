"""`compare` and `--supersedes`, on results built by hand."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from tcpverify.jurisdictions.loader import load_jurisdictions
from tcpverify.report.folder import write_folder
from tcpverify.report.resubmission.comparing import compare
from tcpverify.report.stored import Stored
from tcpverify.result.model import Cost, FileDigest, Finding, InputFile, SpecInfo
from tests.brief import run
from tests.report.results import SPEC, TIE, attempt, check, passing, shuffle

EXACT = Cost(deals=5, return_change={"ante": "-1/100"}, exact=True, basis="Counted.")
TIES = Finding(
    id="F1", key="payouts.ties/lose", check="payouts.ties", sentence="Ties lose.", counterexample=TIE, cost=EXACT
)
FLUSH = Finding(id="F2", key="payouts.pair-plus/flush=4", check="payouts.pair-plus", sentence="Flush 4.", cost=EXACT)
RARE = replace(TIES, key="payouts.ties/unexplained", cost=None, times_met=3)
BIAS = Finding(id="F1", key="shuffle/unfair-cards", check="shuffle.card-position", sentence="Too many aces.")
FLOOR = Finding(id="F1", key="rtp.floor/pair-plus", check="rtp.floor", sentence="Below the floor.")
CHECKS = ("payouts.ties", "payouts.pair-plus", "table.wallet", "shuffle.card-position", "rtp.floor")
ENGINE = replace(passing().engine, ops=["settle", "table"])
RELEASED = Path(__file__).parents[1] / "releases"


def audit(*findings, also=(), without=(), more=(), **fields):
    """`also` fail as consequences of the first finding."""
    failed = {finding.check for finding in findings}
    checks = [
        check(id, "fail" if id in failed or id in also else "pass", caused_by=[findings[0].id] if id in also else [])
        for id in CHECKS
        if id not in without
    ]
    usual = {"verdict": "fail" if findings else "pass", "engine": ENGINE}
    return passing(findings=list(findings), checks=[*checks, *more], **usual | fields)


def compared(old, new):
    return compare(Stored(old, b"", "", {}), replace(new, id="later", seed=new.seed or 1))


def keys(comparison):
    return [[each.key for each in some] for some in (comparison.fixed, comparison.new, comparison.remaining)]


def test_findings_are_matched_by_key_whatever_their_number_or_words():
    later = replace(FLUSH, id="F1", sentence="Reworded.")
    found = compared(audit(TIES, FLUSH), audit(later, replace(BIAS, id="F2")))
    assert keys(found) == [[TIES.key], [BIAS.key], [FLUSH.key]]
    assert (found.remaining[0].old_id, found.remaining[0].new_id, found.remaining[0].untested) == ("F2", "F1", "")


LOG = {"engine": None, "inputs": [InputFile(name="play.csv", sha256="0", rows=1, unreadable=0)]}
UNTESTED = {
    "left out": (audit(TIES), audit(without=["payouts.ties"]), "did not test payouts.ties"),
    "not tested": (audit(TIES), audit(without=CHECKS, more=[check("payouts.ties", "not_tested")]), "did not test"),
    "unfinished": (audit(TIES), audit(without=CHECKS, more=[check("payouts.ties", "error")]), "did not test"),
    "seen at the table": (audit(TIES, also=["table.wallet"]), audit(without=["table.wallet"]), "table.wallet"),
    "in rounds left unjudged": (
        audit(replace(TIES, shown_by=["rounds"]), evidence="observed"),
        audit(engine=replace(ENGINE, ops=["settle", "rounds"]), scope=["payouts"]),
        "`rounds`",
    ),
    "at a table left out": (audit(replace(TIES, shown_by=["settle", "table"])), audit(), "`table`"),
    "a coarser step": (audit(TIES), audit(engine=replace(ENGINE, stake_step=300)), "5.00"),
    "only watched": (audit(TIES), audit(evidence="observed"), "only watched"),
    "op withdrawn": (audit(TIES), audit(engine=replace(ENGINE, ops=["table"])), "`settle`"),
    "stake withdrawn": (audit(TIES), audit(engine=replace(ENGINE, stakes_used=(100, 400))), "5.00"),
    "the reference": (audit(TIES), audit(engine=replace(ENGINE, kind="reference")), "reference engine"),
    "a log for an engine": (audit(TIES), audit(**LOG), "ran none"),
    "an engine for a log": (audit(TIES, **LOG), audit(), "later play"),
    "another prize": (audit(FLUSH), audit(replace(FLUSH, key="payouts.pair-plus/flush=5")), "new reason (F2)"),
    "every prize": (audit(FLUSH), audit(replace(FLUSH, key="payouts.pair-plus/a-stake-more")), "new reason"),
    "behind a vague one": (audit(FLUSH), audit(RARE, also=["payouts.pair-plus"]), "new reason (F1)"),
    "met by chance": (audit(RARE), audit(), "only 3 cases"),
    "shallower": (audit(BIAS), audit(profile="quick"), "less deeply"),
    "fewer cards": (audit(BIAS), audit(shuffle=shuffle(replace(attempt(), samples={"shuffle": 99}))), "less deeply"),
    "another floor": (
        audit(FLOOR, jurisdictions=load_jurisdictions(["it"])),
        audit(jurisdictions=load_jurisdictions(["mt"])),
        "lower floor",
    ),
}


@pytest.mark.parametrize(("old", "new", "why"), UNTESTED.values(), ids=UNTESTED)
def test_a_finding_that_merely_went_untested_is_not_fixed(old, new, why):
    found = compared(old, new)
    assert (found.fixed, len(found.remaining)) == ([], 1)
    assert why in found.remaining[0].untested


FIXED = {
    "a rule, at any depth": (audit(TIES), audit(profile="quick")),
    "another row fails": (audit(FLUSH), audit(replace(FLUSH, key="payouts.pair-plus/straight=5"))),
    "its check follows another rule's fault": (audit(FLUSH), audit(TIES, also=["payouts.pair-plus"])),
    "a log that lacks only a consequence": (
        audit(replace(FLUSH, shown_by=["log"]), also=["table.wallet"], **LOG),
        audit(without=["table.wallet"], **LOG),
    ),
    "met often": (audit(replace(RARE, times_met=7)), audit()),
    "the same cases": (audit(RARE, seed=7), audit(seed=7)),
    "every deal": (audit(RARE), audit(more=[check("payouts.every-deal")])),
    "the same sample": (audit(BIAS), audit()),
}


@pytest.mark.parametrize(("old", "new"), FIXED.values(), ids=FIXED)
def test_one_that_would_have_been_met_is_fixed(old, new):
    assert [each.key for each in compared(old, new).fixed] == [old.findings[0].key]


def test_part_of_a_finding_remains_and_more_than_it_is_new():
    both = replace(FLUSH, key="payouts.pair-plus/flush=4+straight=5")
    assert keys(compared(audit(both), audit(FLUSH))) == [[], [], [FLUSH.key]]
    assert keys(compared(audit(FLUSH), audit(both))) == [[], [both.key], [FLUSH.key]]


def test_findings_with_no_key_are_matched_by_check_and_cost():
    old = audit(replace(TIES, key="", sentence="Old words."), replace(FLUSH, key=""))
    dearer = replace(FLUSH, sentence="Flush 9.", cost=replace(EXACT, deals=6))
    found = compared(old, audit(TIES, dearer))
    assert keys(found) == [[], [FLUSH.key], [TIES.key, FLUSH.check]]
    assert "no keys" in found.cautions[-1]


def test_rules_returns_files_and_coverage_are_compared():
    def built(digest):
        return replace(ENGINE, files=[FileDigest(path="game.js", sha256=digest, named=True)])

    spec = replace(SPEC, pays=SPEC.pays | {"pair_plus": SPEC.pays["pair_plus"] | {"flush": 4}})
    returns = [
        replace(row, engine="5123000001/5525000000") if row.wager == "pair_plus" else row for row in audit().returns
    ]
    new = audit(
        without=["rtp.floor"], spec=SpecInfo(source="", sha256="", content=spec), returns=returns, engine=built("b")
    )
    found = compared(audit(FLUSH, engine=built("a")), new)
    changes = [
        (each.what, each.old, each.new) for each in found.rules + found.returns + found.engine_files + found.coverage
    ]
    assert changes == [
        ("Pair Plus", "flush 3 to 1", "flush 4 to 1"),
        ("Pair Plus, by the engine", "92.7240%", "92.7240%"),
        ("Specification", "4f" * 32, ""),
        ("game.js", "a", "b"),
        ("rtp.floor", "tested", ""),
    ]
    assert "rules now allow" in found.cautions[0]


@pytest.fixture
def folders(tmp_path):
    for name, result in {"old": audit(TIES), "new": audit(FLUSH, id="later"), "mended": audit(id="last")}.items():
        (tmp_path / name).mkdir()
        write_folder(result, tmp_path / name)
    return tmp_path


def test_the_command_exits_with_1_only_for_a_new_finding(folders):
    done = run("compare", folders / "old", folders / "new" / "result.json", "--json")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["remaining"]) == (1, [])
    assert [printed[name][0]["key"] for name in ("fixed", "new")] == [TIES.key, FLUSH.key]
    done = run("compare", folders / "old", folders / "mended")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "Findings: 1 fixed, 0 new, 0 remaining.")
    assert run("compare", folders / "old", folders / "old").returncode == 0
    assert run("compare", folders / "old", folders / "none").returncode == 2


def test_an_edited_result_is_not_taken_on_trust(folders):
    record = folders / "mended" / "result.json"
    record.write_text(record.read_text().replace("2.3.1", "2.4.0"))
    assert "NOT VERIFIED: the result of last" in run("compare", folders / "old", record).stdout
    record = folders / "new" / "result.json"
    record.write_text(record.read_text().replace('"verdict": "fail"', '"verdict": "pass"'))
    assert "It has been altered" in run("compare", folders / "old", record).stderr


def test_a_new_report_says_what_it_supersedes(folders):
    done = run("audit", "--only", "spec", "--supersedes", folders / "old", "--out", folders / "next")
    stored = json.loads((folders / "next" / "result.json").read_text())["supersedes"]
    assert done.returncode == 0
    assert (
        stored["old_result"]["sha256"]
        == json.loads((folders / "old/manifest.json").read_text())["sha256"]["result.json"]
    )
    assert (stored["fixed"], stored["remaining"][0]["key"]) == ([], TIES.key)
    for text in (done.stdout, *((folders / "next" / name).read_text() for name in ("summary.md", "report.html"))):
        assert "Replaces report 20260105-4f2a" in text
    assert "Not shown to be fixed" in (folders / "next" / "report.html").read_text()


def test_the_superseded_folder_is_never_replaced(folders):
    before = (folders / "old" / "result.json").read_bytes()
    done = run("audit", "--only", "spec", "--supersedes", folders / "old", "--out", folders / "old")
    assert (done.returncode, (folders / "old" / "result.json").read_bytes()) == (2, before)


@pytest.mark.parametrize("record", sorted(RELEASED.rglob("result.json")), ids=lambda path: path.parent.name)
def test_a_result_of_the_first_release_has_no_change_from_itself(record):
    done = run("compare", record, record, "--json")
    printed, stored = json.loads(done.stdout), json.loads(record.read_text(encoding="utf-8"))
    assert (done.returncode, printed["fixed"], printed["rules"]) == (0, [], [])
    assert len(printed["remaining"]) == len(stored["findings"])
