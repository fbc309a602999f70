"""Logs of the rules that casinos offer. The reference engine pays every row that a test does not write itself."""

import csv
import random
from fractions import Fraction
from functools import cache
from threading import Event

import numpy as np
import pytest

from tcpverify.auditing.log import audit_log
from tcpverify.evidence.betting import Betting
from tcpverify.game.cards import CARDS
from tcpverify.game.errors import InputError
from tcpverify.game.spec import SpecFile
from tcpverify.game.wagers import WAGERS, Bet
from tcpverify.judge.log_laws import laws_of
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, dealer_hands
from tcpverify.oracle.settle import Deals, total
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.sources.logs.rounds.log import LogOptions, RoundLog
from tcpverify.stats.live_return_design import Design
from tests import games
from tests.memory import STUD

TABLE = games.game("progressive-table")
HEADER = "round_id,player,dealer,decision,ante,pair_plus,progressive,meter,net"
ROYAL, HEARTS, PLAIN, WEAK = "As Ks Qs,2c 3d 9h,", "Ah Kh Qh,2c 3d 9h,", "4c 7d Js,2c 3d 9h,", "5c 8d Td,2c 3d 9h,"


def opened(folder, spec, header, rows, **options):
    (path := folder / "log.csv").write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return RoundLog([str(path)], LogOptions(amounts="minor", **options).for_game(spec))


def audited(folder, spec, header, *rows, **options):
    log = opened(folder, spec, header, rows, **options)
    return audit_log(log, SpecFile(spec, "memory", ""), folder, lambda *_: None, Event())


def listed(folder, *columns):
    with (folder / "rounds.csv").open(encoding="utf-8-sig", newline="") as file:
        return sorted(tuple(row[column] for column in columns) for row in csv.DictReader(file))


def status(result, check="payouts.logged-rounds"):
    return next(each.status for each in result.checks if each.id == check)


def owed(result):
    return sum(each.rounds.owed - each.rounds.overpaid for each in result.findings if each.rounds)


def mispaid(result):
    return sum(each.mispaid for each in result.live.totals)


@cache
def honest(name):
    spec, rng, rows = games.game(name), random.Random(0), []
    engine, betting = ReferenceEngine(spec), Betting.of(spec)
    for number in range(300):
        cards = rng.sample(CARDS, 6)
        bets = betting.legal({wager: rng.randrange(100, 12_000) for wager in rng.choice(betting.wager_sets)})
        decision = rng.choice(["play", "play", "fold"]) if "ante" in bets else None
        net = engine.settle(cards[:3], cards[3:], bets, decision)["net"]
        stakes = ",".join(str(bets.get(wager, 0)) for wager in spec.wagers)
        rows.append(f"{number},{' '.join(cards[:3])},{' '.join(cards[3:])},{decision or ''},{stakes},{net}")
    return rows


# One round that turns on the rule, its stakes, what the usual rules would pay, and what this game does.
TELLING = {
    "spade-royal": ("As Ks Qs,2c 3d 9h,play,100,0", 1_100, 5_100),
    "fractions": ("4c 5d 6h,2c 3d 9h,play,101,0", 202, 252),
    "rounded": ("4c 5d 6h,2c 3d 9h,play,110,0", 275, 285),
    "fixed-prizes": ("As Ks Qs,Js Ts 9s,,0,0,1000", 1_000_000, 10_000_000),
    "teen-patti": ("Ac Ad Ah,2c 3d 9h,,0,100", 4_000, 5_000),
    "pair-pushes": ("4c 4d 6h,2c 3d 9h,,0,100", -100, 0),
    "whole-hand": ("Kc 4d 6h,Qc 3d 2h,play,100,0", 200, 100),
    "unqualified-push": ("Kc 4d 6h,2c 3d 9h,play,100,0", 100, 0),
    "unqualified-if-higher": ("8c 4d 6h,2c 3d 9h,play,100,0", 100, 0),
    "unqualified-showdown": ("8c 4d 6h,2c 3d 9h,play,100,0", 100, -100),
    "bonus-on-a-win": ("4c 5d 6h,9c 9d 9h,play,100,0", -100, -200),
    "hand-cap": ("4c 5c 6c,2d 3d 9h,play,10000,1000", 100_000, 60_000),
    "three-card-brag": ("3c 3d 3h,Ac Ad Ah,play,100,0", 300, 700),
}


@pytest.mark.parametrize("name", TELLING)
def test_only_the_round_paid_by_the_usual_rule_is_at_fault(tmp_path, name):
    spec, (row, paid, due) = games.game(name), TELLING[name]
    header = f"round_id,player,dealer,decision,{','.join(spec.wagers)},net"
    result = audited(tmp_path, spec, header, *honest(name), f"right,{row},{due}", f"wrong,{row},{paid}")
    assert (result.verdict, listed(tmp_path, "round_id")) == ("fail", [("wrong",)])
    assert owed(result) == -mispaid(result) == due - paid
    for split in (wager.overall for wager in result.live.wagers):
        assert split.actual == split.mispaid + sum(map(Fraction, (split.designed, split.departures, split.luck)))


def test_a_win_that_no_rule_rounds_may_go_either_way_and_no_further(tmp_path):
    rows = (f"{net},4c 5d 6h,2c 3d 9h,play,101,{net}" for net in (251, 252, 253, 255))
    result = audited(tmp_path, games.game("fractions"), "round_id,player,dealer,decision,ante,net", *rows)
    assert listed(tmp_path, "round_id", "due") == [("251", "2.52"), ("255", "2.53")]
    assert mispaid(result) == 1


def test_a_cap_on_the_hand_may_be_shared_in_any_way(tmp_path):
    header = "round_id,player,dealer,decision,ante,pair_plus,ante_net,pair_plus_net,net"
    rows = (f"{n},4c 5c 6c,2d 3d 9h,play,10000,1000,{n},{won},60000" for n, won in ((20_000, 40_000), (60_000, 0)))
    result = audited(tmp_path, games.game("hand-cap"), header, *rows)
    assert status(result) == "pass"
    assert [(each.overall.actual, each.overall.mispaid) for each in result.live.wagers] == [(80_000, 0), (40_000, 0)]


def test_each_wager_is_held_to_its_own_stakes_and_the_meter_to_its_seed(tmp_path):
    rows = {
        "right": "0,10000,100,100000,-10100",
        "over": "0,10100,0,,-10100",
        "not fixed": "0,500,200,100000,-700",
        "alone": "0,0,100,100000,-100",
        "low meter": "0,500,100,99999,-600",
    }
    result = audited(tmp_path, TABLE, HEADER, *(f"{name},{PLAIN},{row}" for name, row in rows.items()))
    assert listed(tmp_path, "round_id") == sorted((name,) for name in rows if name != "right")
    assert (status(result), status(result, "payouts.possible-rounds")) == ("pass", "fail")


def test_the_jackpot_is_the_logged_meter_and_envy_goes_to_the_other_bettors(tmp_path):
    rows = (
        *(f"1,{PLAIN},0,500,100,123456,9400", f"2,{ROYAL},0,500,100,123456,143355", f"3,{PLAIN},0,500,100,123456,-600"),
        *(f"1,{ROYAL},0,500,100,123456,143356", f"1,{WEAK},0,500,0,123456,-500", f"3,{HEARTS},0,500,100,123456,69900"),
        *(f"4,{HEARTS},0,500,0,123456,20000", f"4,{PLAIN},0,500,100,123456,-600"),
    )
    result = audited(tmp_path, TABLE, HEADER, *rows)
    assert listed(tmp_path, "round_id", "owed_to_player") == [("2", "0.01"), ("3", "25.00")]
    # Six bets, of which four had one rival each.
    [jackpot] = [each.overall for each in result.live.wagers if each.wager == "progressive"]
    assert Fraction(jackpot.designed) == Fraction(6 * (1_058_000 + 123_456) + 4 * 17_500, 22_100) - 600


@pytest.mark.parametrize(
    ("row", "why"),
    [
        (f"{ROYAL},0,500,100,,143356", "does not give the meter"),
        (f"{PLAIN},0,500,100,123456,11900", "a hand that earned it"),
    ],
)
def test_what_the_log_cannot_confirm_is_neither_a_fault_nor_verified(tmp_path, row, why):
    result = audited(tmp_path, TABLE, HEADER, f"1,{row}")
    assert (result.findings, status(result), mispaid(result)) == ([], "error", 0)
    assert why in listed(tmp_path, "cause")[0][0]
    assert any("Envy may be due" in each for each in result.cautions)


def test_what_no_meter_or_unseen_hand_could_explain_is_a_fault(tmp_path):
    others = ["2d 4d 8s", "2h 4h 8c", "2s 4s 8h", "3c 5d 9c", "3h 5h 9d"]
    rows = (
        f"below the seed,{ROYAL},0,500,100,,119800",
        f"no such envy,{PLAIN},0,500,100,,1901",
        "holds the ace,As 7d 2s,2c 3d 9h,,0,500,100,,9400",
        f"full,{PLAIN},0,500,100,,1900",
        *(f"full,{hand},2c 3d 9h,,0,500,0,,-500" for hand in others),
    )
    audited(tmp_path, TABLE, HEADER, *rows)
    assert listed(tmp_path, "round_id", "owed_to_player", "overpaid") == [
        ("below the seed", "1.00", "0.00"),
        ("full", "0.00", "25.00"),
        ("holds the ace", "0.00", "100.00"),
        ("no such envy", "0.00", "25.01"),
    ]


def test_envy_and_the_progressives_win_may_have_their_own_columns(tmp_path):
    header = "round_id,player,dealer,pp,jackpot bet,pp returned,jackpot returned,envy bonus"
    rows = (f"1,{HEARTS}500,100,20500,50000,", f"1,{PLAIN}500,100,0,0,2500", f"1,{WEAK}500,100,0,0,2000")
    assert owed(audited(tmp_path, TABLE, header, *rows)) == 500


def test_a_wallets_log_has_a_progressive_too(tmp_path):
    rows = [f"1,{seat},{kind},{stake},,," for seat in (0, 1) for kind, stake in (("pp", 500), ("jackpot bet", 100))]
    rows += [f"1,0,win,20500,{ROYAL}", f"1,0,jackpot win,200000,{ROYAL}200000", f"1,1,envy,10000,{PLAIN}"]
    result = audited(tmp_path, TABLE, "round_id,seat,type,amount,player,dealer,jackpot meter", *rows)
    assert (status(result), result.live.totals[0].wins) == ("pass", 230_500)


def test_a_column_called_jackpot_is_a_stake_only_if_it_holds_the_games_stake(tmp_path):
    def read(spec, jackpot):
        log = opened(tmp_path, spec, "player,dealer,pair_plus,jackpot,meter,envy,net", [f"{PLAIN}500,{jackpot},1,1,-6"])
        return log.layouts[0].understood()

    assert any("progressive from 'jackpot'" in each for each in read(TABLE, 100))
    assert "Not used: 'jackpot', 'meter', 'envy'." in read(STUD, 100)
    with pytest.raises(InputError, match="may be a stake, a win or the meter"):
        read(TABLE, 123456)


def test_in_other_currencies_the_specs_amounts_neither_fail_nor_pass_a_row(tmp_path):
    rows = (
        *(f"1,{ROYAL},0,5,1,900,1099,JPY", f"1,{PLAIN},0,5,1,900,94,JPY", f"2,{ROYAL},0,5,1,900,1098,JPY"),
        *(f"3,{HEARTS},0,5,1,900,699,JPY", f"3,{PLAIN},0,5,1,900,-6,JPY"),
    )
    result = audited(tmp_path, TABLE, HEADER + ",currency", *rows)
    assert listed(tmp_path, "round_id", "owed_to_player") == [("1", ""), ("2", "1"), ("3", "2500")]
    assert status(result, "payouts.possible-rounds") == "pass"


def test_a_logged_decision_is_held_to_a_built_in_strategy(tmp_path):
    spec, header = games.variant(table={"strategy": "Q-6-4"}), "player,dealer,decision,ante,net"
    rows = ["Qc 6d 4h,2c 3d 9h,play,100,100", "Qc 6d 3h,,fold,100,-100"]
    assert status(audited(tmp_path, spec, header, *rows), "payouts.strategy") == "pass"
    assert status(audited(tmp_path, spec, header, *rows, "Qc 7d 4h,,fold,100,-100"), "payouts.strategy") == "fail"


def designed(spec, **stakes):
    """The net win over all deals."""
    deals = Deals.on(np.zeros(1, int), dealer_hands(0)[:1], Bet.of(stakes))
    parts = (Design(laws_of(spec)[0], wager).expected(deals) for wager in stakes)
    return sum(int(each.whole[0]) * DEAL_COUNT + int(each.rest[0]) for each in parts)


def test_the_designed_return_is_exact_for_the_stakes_played():
    assert (
        designed(games.variant(limits={"min": 1, "max": 1, "max_hand_payout": 30}), ante=1, pair_plus=1) == -63_577_840
    )
    for stake, net in ((500, -3_684_496), (1000, -3_814_496)):
        assert designed(games.game("fixed-prizes"), six_card_bonus=stake) == net * stake * 20
    # At 1.10, a straight wins 1.75 for 1.65, and a straight flush wins its 13.75.
    rounded = games.game("rounded")
    assert designed(rounded, ante=110) * 10 == designed(rounded, ante=1100) + 10 * 10 * 720 * DEALER_HANDS


@pytest.mark.parametrize("name", ["rounded", "hand-cap", "bonus-on-a-win"])
def test_a_fold_costs_what_playing_would_have_won_against_every_dealer(name):
    analysis, bet = laws_of(games.game(name))[0], {"ante": 9_011, "pair_plus": 9_000}
    hand = int(np.flatnonzero(analysis.game.prize_category == 3)[0])
    dealers = dealer_hands(hand)
    played, folded = (Deals.on(np.full(len(dealers), hand), dealers, Bet.of(bet, each)) for each in ("play", "fold"))
    cost = int((total(analysis.game.settle(folded)) - total(analysis.game.settle(played))).sum())
    assert sum(Design(analysis, wager).departures(folded[:1])[0] for wager in list(WAGERS)[:2]) == cost
