"""The reference engine, which shares no logic with the oracle, on each of the rules that casinos offer."""

import pytest
from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.reference.table import TableEngine
from tcpverify.report.page import draw_page
from tests import games
from tests.memory import BRIEF, audited, check_of, offering


@pytest.mark.parametrize("name", games.NAMES)
def test_the_reference_engine_passes_on_chosen_cards(name):
    spec, functions = games.game(name), ("classify", "compare", "qualifies", "settle", "set_meter")
    result = audited(lambda: offering(TableEngine(spec), *functions), "spec", "hands", "payouts", "rtp", spec=spec)
    assert ([each.sentence for each in result.findings], result.problems) == ([], [])
    assert {check.id: check.detail for check in result.checks if check.status != "pass"} == {}


@pytest.mark.parametrize("name", ["rounded", "hand-cap", "bonus-on-a-win", "progressive-table", "three-card-brag"])
def test_the_reference_engine_passes_as_a_black_box(name):
    spec = games.game(name)
    result = audited(
        lambda: offering(TableEngine(spec), "play_round"), "hands", "payouts", "rtp", spec=spec, black_box=True
    )
    assert ([each.sentence for each in result.findings], result.problems, result.verdict) == ([], [], "pass")


class RoundsUp(TableEngine):
    def rounded(self, win):
        return -(-win // 25) * 25


def test_a_black_box_shows_another_way_of_rounding():
    spec = games.game("rounded")
    result = audited(lambda: offering(RoundsUp(spec), "play_round"), "payouts", spec=spec, black_box=True)
    assert check_of(result, "payouts.rounding").status == "fail"


def capped(lines, net):
    """An engine under a cap on the hand, with its lines and its wallet each made from the uncapped lines."""

    class Capped(TableEngine):
        def capped_together(self, won, most):
            self.wallet_change = net(won, sum(super().capped_together(won, most).values()))
            return lines(won, super().capped_together(won, most))

        def wallet(self, bets, decision, won):
            return self.wallet_change

        def settle(self, *deal):
            return {line: won for line, won in super().settle(*deal).items() if won is not None}

    return Capped


def uncut(won, cut):
    return won


def off_the_ante(won, cut):
    return won | {"ante": won["ante"] + sum(cut.values()) - sum(won.values())} if "ante" in won else cut


@pytest.mark.parametrize(
    ("lines", "net", "verdict"),
    [
        (uncut, lambda won, right: right, "pass"),
        (uncut, lambda won, right: None, "fail"),
        (uncut, lambda won, right: sum(won.values()), "fail"),
        (lambda won, cut: cut, lambda won, right: sum(won.values()), "fail"),
        (off_the_ante, lambda won, right: right, "fail"),
    ],
    ids=["shown-uncut", "uncut-with-no-wallet", "never-cut", "wallet-uncut", "a-winning-ante-loses"],
)
def test_a_cap_on_the_hand_may_be_shared_in_any_way_that_takes_only_from_wins(lines, net, verdict):
    spec = games.game("hand-cap")
    assert audited(lambda: offering(capped(lines, net)(spec), "settle"), "payouts", spec=spec).verdict == verdict


class NoHandCap(TableEngine):
    def capped_together(self, lines, most):
        return lines


def test_a_cap_that_only_two_top_prizes_at_once_can_meet_is_tested():
    royal = load_spec("six-card-royal").spec
    spec = replace(royal, limits=replace(royal.limits, max_hand_payout=6_000_000))
    result = audited(lambda: offering(NoHandCap(spec), "settle"), "payouts", spec=spec)
    assert [each.check for each in result.findings] == ["payouts.cap"]


class AlwaysDecides(TableEngine):
    def play_round(self, bets, decision):
        return super().play_round(bets, "auto" if decision else None)


def test_a_black_box_that_always_decides_for_the_player_can_pass():
    spec = games.variant(table={"strategy": "Q-6-4"})
    result = audited(lambda: offering(AlwaysDecides(spec), "play_round"), "payouts", "rtp", spec=spec, black_box=True)
    assert result.verdict == "pass"


class HidesTheDealer(TableEngine):
    def play_round(self, bets, decision):
        return super().play_round(bets, decision) | ({} if decision == "play" else {"dealer": None})


def test_rounds_that_lack_the_dealer_for_a_bet_on_six_cards_are_counted():
    spec, profile = games.game("needs"), BRIEF.with_rounds(500)
    result = audited(
        lambda: offering(HidesTheDealer(spec), "play_round"), "payouts", spec=spec, black_box=True, profile=profile
    )
    assert [note for note in result.notes if "with a bet on all six cards and no dealer's hand" in note]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("progressive-table", ["Progressive, at a meter of 10,000.00", "the rules give Progressive 72.40%"]),
        ("fixed-prizes", ["Six Card Bonus, at a stake of 5.00"]),
    ],
)
def test_page_one_says_at_what_meter_or_stake_a_return_holds(name, words):
    spec = games.game(name)
    page_one = draw_page(audited(lambda: offering(TableEngine(spec), "classify"), "rtp", spec=spec)).partition(
        "</section>"
    )[0]
    assert [each for each in words if each not in page_one] == []
