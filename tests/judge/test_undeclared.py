"""What the adapter or the spec leaves unsaid is named, and is no finding against the game."""

import pytest

from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.counterexample import rows
from tcpverify.report.summary import headline
from tests.memory import STUD, audited, offering
from tests.table.tables import audit_table

WHOLE = ("play", "ante_bonus")


class Merging(ReferenceEngine):
    def __init__(self, included, wallet=True):
        super().__init__(STUD)
        self.included, self.shows_wallet = included, wallet

    def settle(self, *case):
        paid = super().settle(*case)
        if "ante" in paid:
            paid["ante"] += sum(map(paid.pop, self.included))
        return {line: won for line, won in paid.items() if line != "net" or self.shows_wallet}


class MergingWithBadTies(Merging):
    def showdown(self, player, dealer):
        return super().showdown(player, dealer).replace("push", "dealer")


@pytest.mark.parametrize(("included", "wallet"), [(WHOLE, True), (("ante_bonus",), True), (("play",), False)])
def test_lines_in_one_figure_pass_once_they_are_declared(included, wallet):
    unsaid = audited(lambda: offering(Merging(included, wallet), "settle"), "payouts")
    assert (unsaid.verdict, unsaid.findings) == ("incomplete", [])
    assert f"declare `ante_includes` as {list(included)}".replace("'", '"') in unsaid.problems[0]
    said = audited(lambda: offering(Merging(included, wallet), "settle", ante_includes=included), "payouts")
    assert headline(said) == "PASS (payouts only)" + ", wallet not tested" * (not wallet)


@pytest.mark.parametrize("declared", [WHOLE, ()])
def test_a_fault_among_merged_lines_is_one_finding(declared):
    result = audited(lambda: offering(MergingWithBadTies(WHOLE), "settle", ante_includes=declared), "payouts")
    (finding,) = result.findings
    assert finding.sentence == "Ties are paid to the dealer; the rules return both bets."
    assert rows(finding.counterexample)[0] == ("Ante, Play and Ante Bonus", "0.00", "-10.00", True)


def test_merged_lines_are_named_in_a_black_box_too():
    result = audited(lambda: offering(Merging(WHOLE), "play_round"), "payouts", black_box=True)
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "ante_includes" in result.problems[0]


def refusing(refuses, *functions):
    class Refusing(ReferenceEngine):
        def lines(self, player, dealer, bets, decision):
            if refuses({wager: stake for wager, stake in bets.items() if stake}, player):
                raise ValueError("bad bet")
            return super().lines(player, dealer, bets, decision)

    return lambda: offering(Refusing(STUD), *functions)


@pytest.mark.parametrize("black_box", [False, True])
@pytest.mark.parametrize(
    ("refuses", "key"),
    [
        (lambda bets, _: "ante" not in bets, "rules.side_bets_need_ante"),
        (lambda bets, _: len(set(bets.values())) > 1, 'equals = "ante"'),
        (lambda bets, _: "pair_plus" in bets, "leave pair_plus out of `wagers`"),
        (lambda bets, _: max(bets.values()) > 50_000, "`stakes`"),
    ],
)
def test_a_class_of_bets_that_is_refused_names_what_to_declare(refuses, key, black_box):
    result = audited(refusing(refuses, "settle", "play_round"), "payouts", black_box=black_box)
    assert (result.verdict, result.findings) == ("incomplete", [])
    (problem,) = result.problems
    assert key in problem
    assert "bad bet" in problem


def test_a_limit_on_one_wager_is_named_too():
    result = audited(refusing(lambda bets, _: bets.get("pair_plus", 0) > 10_000, "settle"), "payouts")
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "every Pair Plus stake tried above" in " ".join(result.problems)


@pytest.mark.parametrize("black_box", [False, True])
def test_an_error_on_some_cards_is_still_a_finding(black_box):
    adapter = refusing(lambda bets, hand: "ante" not in bets and hand.category == "pair", "settle", "play_round")
    assert [each.check for each in audited(adapter, "payouts", black_box=black_box).findings] == ["payouts.answers"]


def test_a_table_that_needs_an_ante_is_incomplete():
    result = audit_table("three-card-stud", "needs an Ante")
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "rules.side_bets_need_ante" in result.problems[0]
