"""A fault gets the same check, sentence and cost, whichever source shows it."""

import pytest

from tcpverify.reference.table import TableEngine
from tests.memory import LIVE, STUD, audited, check_of, logged, offering


class FlushPaysShort(TableEngine):
    def odds(self, table, line):
        return super().odds(table, line) - 1 if (table, line) == ("pair_plus", "flush") else super().odds(table, line)


class PlayPaidWithoutQualifying(TableEngine):
    def play(self, stake, outcome):
        return stake if outcome == "no_qualify" else super().play(stake, outcome)


class BonusOnlyOnAWin(TableEngine):
    def ante_bonus(self, stake, player, outcome):
        return 0 if outcome == "no_qualify" else super().ante_bonus(stake, player, outcome)


class FoldIsFree(TableEngine):
    def ante(self, stake, outcome):
        return 0 if outcome == "fold" else super().ante(stake, outcome)


class KingQualifies(TableEngine):
    def qualifies(self, cards):
        return self.category(cards) != "high_card" or any(card[0] in "KA" for card in cards)


def through_each_source(engine, folder):
    return {
        "settle": audited(lambda: offering(engine(STUD), "settle"), "payouts"),
        "rounds": audited(lambda: offering(engine(STUD), "play_round"), "payouts", "shuffle"),
        "table": audited(lambda: offering(engine(STUD), "open_table"), "payouts", "table", profile=LIVE),
        "log": logged(engine(STUD), folder),
    }


@pytest.mark.parametrize(
    ("engine", "check"),
    [
        (FlushPaysShort, "payouts.pair-plus"),
        (PlayPaidWithoutQualifying, "payouts.dealer-qualifies"),
        (BonusOnlyOnAWin, "payouts.ante-bonus"),
        (FoldIsFree, "payouts.fold"),
        (KingQualifies, "payouts.dealer-qualifies"),
    ],
)
def test_every_source_gives_one_finding_and_the_same(engine, check, tmp_path):
    results = through_each_source(engine, tmp_path)
    told = {
        source: [(each.check, each.cost.deals, each.cost.return_change) for each in result.findings]
        for source, result in results.items()
    }
    [(named, deals, change)] = told["settle"]
    assert (named, bool(deals), bool(change)) == (check, True, True)
    # The log has only totals, which may show less than the lines do.
    assert len({result.findings[0].sentence for source, result in results.items() if source != "log"}) == 1
    assert told == dict.fromkeys(told, told["settle"])
    assert {(result.verdict, check_of(result, check).status) for result in results.values()} == {("fail", "fail")}
    assert {source: result.findings[0].counterexample.op for source, result in results.items()} == {
        source: source for source in results
    }


def test_no_source_finds_fault_with_a_correct_engine(tmp_path):
    results = through_each_source(TableEngine, tmp_path)
    assert {source: result.findings for source, result in results.items()} == {source: [] for source in results}
