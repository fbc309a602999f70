"""Faults, and correct games, that fall between one source of evidence and another."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.spec import Limits
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable, TableEngine
from tcpverify.report.markdown import draw_markdown
from tcpverify.report.page import draw_page
from tcpverify.selftest.planted import with_rules
from tests.engines.server import losing, serving
from tests.memory import BRIEF, STUD, audited, check_of, having, logged, offering

CASINO, SIX_CARD = load_spec("casino-table").spec, load_spec("six-card-royal").spec
SOURCES = {"settle": ("payouts",), "play_round": ("payouts", "shuffle"), "open_table": ("payouts", "table")}
OPS = {"settle": "settle", "play_round": "rounds", "open_table": "table"}


@pytest.mark.parametrize("function", SOURCES)
def test_one_hang_fails_wherever_it_happens(function):
    calls = Counter()

    class HangsOnce(_Server):
        def reply(self, line):
            calls["op"] += f'"op":"{OPS[function]}"'.encode() in line
            if calls["op"] == 3 and not calls["hung"]:
                calls["hung"] += 1
                raise EngineFault("The engine sent no reply within 30 seconds.")
            return super().reply(line)

    result = audited(lambda: HangsOnce(offering(TableEngine(STUD), function)), *SOURCES[function])
    [finding] = result.findings
    assert (result.verdict, finding.check) == ("fail", f"{SOURCES[function][-1]}.answers")
    assert "no reply within 30 seconds" in finding.sentence + str(finding.counterexample)


@pytest.mark.parametrize("line", ["ante_bonus", "pair_plus"])
@pytest.mark.parametrize("function", ["play_round", "open_table"])
@pytest.mark.parametrize(("settled", "dealt"), [("paid", "lost"), ("lost", "paid"), ("lost", "lost")])
def test_an_unstated_rule_has_one_reading_for_all_sources(line, function, settled, dealt):
    stated = {"ante_bonus_on_fold": "lost", "pair_plus_on_fold": "lost"}
    printed, by_settle, own = (
        with_rules(STUD, **stated | {f"{line}_on_fold": way}) for way in ("unstated", settled, dealt)
    )
    adapter = offering(TableEngine(own), function, settle=ReferenceEngine(by_settle).settle)
    result = audited(lambda: adapter, *SOURCES[function], spec=printed)
    assert result.verdict == ("pass" if settled == dealt else "fail")
    assert [finding.check for finding in result.findings] == ["payouts.fold"] * (settled != dealt)


@pytest.mark.parametrize("lost", ["pair_plus", "six_card_bonus"])
def test_a_wager_that_is_lost_in_one_subset_fails(lost):
    class Forgetful(ReferenceEngine):
        def lines(self, player, dealer, bets, decision):
            lines = super().lines(player, dealer, bets, decision)
            return lines | {lost: -bets[lost]} if set(filter(bets.get, bets)) == {"ante", lost} else lines

    result = audited(lambda: offering(Forgetful(SIX_CARD), "settle"), "payouts", spec=SIX_CARD)
    assert [finding.check for finding in result.findings] == ["payouts.wagers-together"]
    assert "payouts." + lost.replace("_", "-") in having(result, "fail")


@pytest.mark.parametrize("chip", [25, 100, 250, 2000, 2500, 50_000])
def test_one_chip_value_paid_short_fails(chip):
    class Short(ReferenceEngine):
        def side_bet(self, wager, stake, line):
            return super().side_bet(wager, stake, line) - (stake == chip and line == "straight")

    result = audited(lambda: offering(Short(STUD), "settle"), "payouts")
    assert [finding.check for finding in result.findings] == ["payouts.stakes"]
    assert result.findings[0].counterexample.bets["pair_plus"] == chip


@pytest.mark.parametrize(("least", "most"), [(500, 500), (500, 5000), (1000, 10_000)])
def test_stakes_that_the_spec_allows_and_the_engine_withholds_leave_it_incomplete(least, most):
    spec = replace(STUD, limits=Limits(min=500, max=10_000))
    adapter = offering(ReferenceEngine(spec), "settle", stakes={"min": least, "max": most})
    result = audited(lambda: adapter, "payouts", spec=spec)
    assert (result.verdict, check_of(result, "payouts.stakes").status) == ("incomplete", "not_tested")
    assert "100.00" in check_of(result, "payouts.stakes").detail


def test_a_wager_that_the_spec_lacks_is_named_before_the_checks():
    result = audited(lambda: offering(ReferenceEngine(STUD), "settle", wagers=[*STUD.wagers, "prime"]), "payouts")
    assert "`prime`, which the spec lacks" in result.notes[0]
    assert "which the spec lacks" in draw_page(result).partition("payouts.showdown")[0]
    assert "which the spec lacks" in draw_markdown(result)


@pytest.mark.parametrize("function", ["classify", "compare", "settle"])
def test_a_suited_ace_two_three_read_as_a_flush_fails_the_check_on_that_rule(function):
    class PlainFlush(ReferenceEngine):
        def category(self, cards):
            wheel = {card[0] for card in cards} == set("A23")
            return "flush" if wheel and self.is_flush(cards) else super().category(cards)

    result = audited(lambda: offering(PlainFlush(STUD), function), "hands", "payouts")
    assert "hands.ace-low-straight" in having(result, "fail")


@pytest.mark.parametrize(("function", "late"), [("settle", 20_000), ("play_round", 3_000), ("open_table", 100)])
def test_half_a_cent_late_in_the_run_fails_whole_units(function, late):
    calls = Counter()

    class HalfACent(TableEngine):
        def settle(self, *deal):
            calls["settle"] += 1
            lines = super().settle(*deal)
            return lines | {"net": lines["net"] + 0.5} if calls["settle"] == late else lines

    result = audited(lambda: offering(HalfACent(STUD), function), *SOURCES[function])
    assert calls["settle"] >= late
    assert [finding.check for finding in result.findings] == ["payouts.whole-units"]


def test_a_log_is_held_to_the_printed_claim(tmp_path):
    boast = replace(STUD, claims=tuple(replace(claim, rtp="99.99%") for claim in STUD.claims))
    result = logged(ReferenceEngine(STUD), tmp_path, boast)
    assert (result.verdict, having(result, "fail")) == ("fail", {"rtp.claim"})


def at_the_table_of(server):
    target = find_engine(server.url, DEFAULT_SPEC)
    options = {"profile": BRIEF, "only": ("table",), "seed": 1, "jobs": 1, "progress": lambda *_: None}
    return run_audit(Audit(spec=load_spec(), target=target, **options))


class NeverPays(TableEngine):
    class table_class(ReferenceTable):
        def pay(self, seat, amount):
            pass


@pytest.mark.parametrize(("engine", "verdict"), [(TableEngine, "pass"), (NeverPays, "fail")])
@pytest.mark.parametrize("status", [504, None])
def test_a_lost_reply_is_no_fault_and_hides_none(engine, verdict, status):
    with serving(losing("table", {3, 40}, status), table="global", adapter=lambda: engine(STUD)) as server:
        result = at_the_table_of(server)
    acted = [asked for asked in server.acted if asked["op"] == "table"]
    assert result.verdict == verdict
    assert [acted[after]["cases"][0]["do"] for after in (3, 40)] == ["open", "open"]
    assert "table.answers" not in having(result, "fail")


@pytest.mark.parametrize("silently", [False, True])
def test_a_table_kept_by_connection_passes_though_the_server_closes_them(silently):
    with serving(table="connection", close_after=100, silently=silently) as server:
        result = at_the_table_of(server)
    assert (result.verdict, server.connections > 1) == ("pass", True)
