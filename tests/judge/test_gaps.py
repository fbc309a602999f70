"""Faults, and correct games, that fall between one source of evidence and another."""

from collections import Counter

import pytest
from msgspec.structs import replace

from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.spec import Limits
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable, TableEngine
from tcpverify.report.markdown import draw_markdown
from tcpverify.report.page import draw_page
from tcpverify.selftest.planted import Edited
from tests.engines.server import losing, serving
from tests.memory import STUD, audited, audited_at, check_of, having, logged, offering

SIX_CARD = load_spec("six-card-royal").spec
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


@pytest.mark.parametrize(
    ("line", "function", "settled", "dealt"),
    [
        ("ante_bonus", "open_table", "paid", "lost"),
        ("ante_bonus", "play_round", "lost", "paid"),
        ("ante_bonus", "open_table", "paid", "paid"),
        ("pair_plus", "open_table", "lost", "paid"),
        ("pair_plus", "play_round", "lost", "lost"),
    ],
)
def test_an_unstated_rule_has_one_reading_for_all_sources(line, function, settled, dealt):
    stated = {"ante_bonus_on_fold": "lost", "pair_plus_on_fold": "lost"}
    printed, by_settle, own = (
        Edited(rules=stated | {f"{line}_on_fold": way}).load() for way in ("unstated", settled, dealt)
    )
    adapter = offering(TableEngine(own), function, settle=ReferenceEngine(by_settle).settle)
    result = audited(lambda: adapter, *SOURCES[function], spec=printed)
    assert result.verdict == ("pass" if settled == dealt else "fail")
    assert [finding.check for finding in result.findings] == ["payouts.fold"] * (settled != dealt)


@pytest.mark.parametrize("source", ["settle", "log"])
def test_both_readings_in_one_source_are_told_as_such_and_neither_is_noted(source, tmp_path):
    class ByStake(ReferenceEngine):
        def ante_bonus(self, stake, player, outcome):
            return super().ante_bonus(stake, player, "player" if stake == 2500 else outcome)

    adapter = offering(ByStake(STUD), "settle")
    result = (
        logged(ByStake(STUD), tmp_path) if source == "log" else audited(lambda: adapter, "payouts", every_stake=True)
    )
    [finding] = result.findings
    assert finding.sentence.startswith("Ante Bonus is paid after some folds and lost after others")
    assert [note for note in result.notes if "Either is allowed" in note] == []
    assert source != "log" or finding.rounds.count == len((tmp_path / "rounds.csv").read_text().splitlines()) - 1


@pytest.mark.parametrize("lost", ["pair_plus", "six_card_bonus"])
def test_a_wager_that_is_lost_in_one_subset_fails(lost):
    class Forgetful(ReferenceEngine):
        def lines(self, player, dealer, bets, decision):
            lines = super().lines(player, dealer, bets, decision)
            return lines | {lost: -bets[lost]} if set(filter(bets.get, bets)) == {"ante", lost} else lines

    result = audited(lambda: offering(Forgetful(SIX_CARD), "settle"), "payouts", spec=SIX_CARD)
    assert [finding.check for finding in result.findings] == ["payouts.wagers-together"]
    assert "payouts." + lost.replace("_", "-") in having(result, "fail")


@pytest.mark.parametrize("chip", [25, 2000, 50_000])
def test_one_chip_value_paid_short_fails(chip):
    class Short(ReferenceEngine):
        def side_bet(self, wager, stake, line):
            return super().side_bet(wager, stake, line) - (stake == chip and line == "straight")

    result = audited(lambda: offering(Short(STUD), "settle"), "payouts", every_stake=True)
    assert [finding.check for finding in result.findings] == ["payouts.stakes"]
    assert result.findings[0].counterexample.bets["pair_plus"] == chip


@pytest.mark.parametrize(("ante", "side"), [(1000, 1000), (500, 1000), (2500, 500)])
def test_ties_that_lose_at_one_everyday_bet_fail_their_rule_and_not_the_ranking(ante, side):
    class TiesLose(ReferenceEngine):
        def lines(self, player, dealer, bets, decision):
            lines = super().lines(player, dealer, bets, decision)
            lost = lines.get("ante") == 0 and (bets["ante"], bets["pair_plus"]) == (ante, side)
            return lines | {"ante": -ante, "play": -ante} if lost else lines

    result = audited(lambda: offering(TiesLose(STUD), "settle"), "hands", "payouts", every_stake=True)
    assert having(result, "fail") == {"payouts.stakes", "payouts.ties"}
    (finding,) = result.findings
    assert "the player ties with a qualifying dealer" in finding.sentence
    assert finding.counterexample.bets == {"ante": ante, "pair_plus": side}


@pytest.mark.parametrize(
    ("least", "most", "step", "says"),
    [(500, 500, 1, "up to 100.00"), (1000, 10_000, 1, "down to 5.00"), (500, 10_000, 9500, "steps of 95.00")],
)
def test_stakes_that_the_spec_allows_and_the_engine_withholds_leave_it_incomplete(least, most, step, says):
    spec = replace(STUD, limits=Limits(min=500, max=10_000))
    adapter = offering(ReferenceEngine(spec), "settle", stakes={"min": least, "max": most, "step": step})
    result = audited(lambda: adapter, "payouts", spec=spec)
    assert (result.verdict, check_of(result, "payouts.stakes").status) == ("incomplete", "not_tested")
    assert says in check_of(result, "payouts.stakes").detail


def test_a_wager_that_the_spec_lacks_is_named_before_the_checks():
    result = audited(lambda: offering(ReferenceEngine(STUD), "settle", wagers=[*STUD.wagers, "prime"]), "payouts")
    assert "`prime`, which the spec lacks" in result.cautions[0]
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


@pytest.mark.parametrize(("function", "late"), [("settle", 10_000), ("play_round", 3_000), ("open_table", 100)])
def test_half_a_cent_late_in_the_run_fails_whole_units(function, late):
    calls = Counter()

    class HalfACent(TableEngine):
        def settle(self, *deal):
            calls["settle"] += 1
            lines = super().settle(*deal)
            return lines | {"net": lines["net"] + 0.5} if calls["settle"] == late else lines

    result = audited(lambda: offering(HalfACent(STUD), function), *SOURCES[function], "rtp")
    assert calls["settle"] >= late
    assert [finding.check for finding in result.findings] == ["payouts.whole-units"]
    assert "rtp.exact" in having(result, "fail")


def test_a_log_is_held_to_the_printed_claim(tmp_path):
    boast = replace(STUD, claims=tuple(replace(claim, rtp="99.99%") for claim in STUD.claims))
    result = logged(ReferenceEngine(STUD), tmp_path, boast)
    assert (result.verdict, having(result, "fail")) == ("fail", {"rtp.claim"})


def at_the_table_of(server):
    return audited_at(find_engine(server.url, DEFAULT_SPEC), "table")


class NeverPays(TableEngine):
    class table_class(ReferenceTable):
        def pay(self, seat, amount):
            pass


@pytest.mark.parametrize(
    ("engine", "status", "verdict"), [(TableEngine, 504, "pass"), (TableEngine, None, "pass"), (NeverPays, 504, "fail")]
)
def test_a_lost_reply_is_no_fault_and_hides_none(engine, verdict, status):
    with serving(losing("table", {3, 40}, status), table="global", adapter=lambda: engine(STUD)) as server:
        result = at_the_table_of(server)
    acted = [asked for asked in server.acted if asked["op"] == "table"]
    assert result.verdict == verdict
    assert [acted[after]["cases"][0]["do"] for after in (3, 40)] == ["open", "open"]
    assert "table.answers" not in having(result, "fail")
    assert any(note.startswith("No reply came to 2 of") for note in result.notes)


def test_replies_that_are_lost_again_and_again_could_hide_a_fault():
    with serving(losing("table", range(20, 9_999, 20), 504), table="global") as server:
        result = at_the_table_of(server)
    assert (result.verdict, result.problems[-1].endswith("So many could hide a fault.")) == ("incomplete", True)


@pytest.mark.parametrize("silently", [False, True])
def test_a_table_kept_by_connection_passes_though_the_server_closes_them(silently):
    with serving(table="connection", close_after=100, silently=silently) as server:
        result = at_the_table_of(server)
    assert (result.verdict, server.connections > 1) == ("pass", True)
