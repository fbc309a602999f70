import random
import re
from dataclasses import replace as changed
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from tcpverify import cli
from tcpverify.auditing.dispute import logged_round, typed_round
from tcpverify.evidence.logs import Currency
from tcpverify.game.cards import CARDS, HIDDEN
from tcpverify.game.errors import InputError
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.spec import Limits, WagerRules
from tcpverify.game.wagers import Bet
from tcpverify.oracle.settle import Game
from tcpverify.report.dispute import in_lines
from tcpverify.sources.logs.rounds.log import RoundLog
from tests.tools import ROOT

STUD, ROYAL = load_spec().spec, load_spec("six-card-royal").spec
HEADER = "round_id,player,dealer,ante,pair_plus,decision,net"
WIN = "As Kd 7c,Ah Qs 3d,10.00,5.00,play"  # due 15.00
FOLDED_STRAIGHT = "4s 5d 6c,,10.00,,fold"  # due -10.00, or 0.00 with the Ante Bonus


def explain(*arguments):
    return CliRunner().invoke(cli.tcpverify, ["explain", *map(str, arguments)])


def saved(folder, *rows, header=HEADER):
    (path := folder / "log.csv").write_text("\n".join([header, *rows]) + "\n", encoding="utf-8")
    return str(path)


def ruled(spec=STUD, **rules):
    return replace(spec, rules=replace(spec.rules, **rules))


def told(player, dealer, spec=STUD, decision="play", **stakes):
    found = typed_round(player, dealer, Bet.of(stakes or {"ante": 1000}, decision), {}, Currency(), spec)
    return "\n".join(in_lines(found.hands, spec))


def test_the_manual_quotes_what_is_printed():
    page = (ROOT / "docs/logs.md").read_text(encoding="utf-8")
    done = explain("--player", "A♠ kd 7C", "--dealer", "AhQs3d", "--ante", 10, "--pair-plus", "5.0", "--returned", 30)
    assert (done.exit_code, done.stdout) == (1, re.search(r"```text\n(.*?)```", page, re.DOTALL)[1])


def cents(text):
    return int(Decimal(text.replace(",", "")) * 100)


def net_of(sentence, stake):
    if in_all := re.search(r"([\d,]+\.\d\d) comes back in all", sentence):
        return cents(in_all[1]) - stake
    """By its words alone."""
    won = re.search(r"wins [\d,]+ to 1.* a win of ([\d,]+\.\d\d)", sentence)
    net = cents(won[1]) if won else -stake * bool(re.search(r"(?<!nor )loses", sentence))
    back = re.search(r"([\d,]+\.\d\d) is returned", sentence)
    assert (cents(back[1]) if back else 0) == (stake + net if stake else 0)
    return net


ODD = replace(
    ruled(ROYAL, tie="player", ace_low_straight="none", dealer_qualifies="always", pair_plus_on_fold="unstated"),
    pays={**ROYAL.pays, "prime": {"three_cards": 3}, "pair_plus": {**ROYAL.pays["pair_plus"], "pair": 0}},
    limits=Limits(max_payout=20_000),
)


@pytest.mark.parametrize("spec", [*(load_spec(name).spec for name in built_in_specs()), ODD], ids=lambda s: s.name)
def test_the_lines_add_up_to_the_oracles_net(spec):
    rng, games = random.Random(0), [Game.of(reading) for reading in spec.readings()]
    for _ in range(120):
        pack = rng.choice([CARDS, CARDS[-20:], CARDS[:8] + CARDS[-8:], CARDS[3::4]])  # short packs make prizes and ties
        cards, fold = rng.sample(pack, 6), rng.random() < 0.3
        player, dealer = "".join(cards[:3]), "".join(cards[3:])
        wagers = rng.sample(spec.wagers, rng.randint(1, len(spec.wagers)))
        wagers += ["ante"] * any(spec.stake_rule(wager).needs for wager in wagers)
        stakes = {wager: rng.randint(500, 10_000) for wager in wagers}
        stakes |= {wager: stakes["ante"] for wager in spec.equal_to_ante if {wager, "ante"} <= set(stakes)}
        bet = Bet.of(stakes, "fold" if fold else "play").at(spec.jackpot.meter)
        text = "\n".join(in_lines(typed_round(player, dealer, bet, {}, Currency(), spec).hands, spec))
        sums = {0}
        for own, stake, rest in re.findall(r"^[\w ]+, (on the Ante of )?([\d,.]+): (.*)", text, re.MULTILINE):
            ways = rest.partition("If so")[2].split("If not") if "do not say" in rest else [rest]
            sums = {each + net_of(way, 0 if own else cents(stake)) for each in sums for way in ways}
        assert sums == {sum(game.settle_one(player, dealer, bet).values()) for game in games}, text
        returned = re.findall(r"([\d,]+\.\d\d) returned,", text)
        assert {cents(each) - sum(bet.spots().values()) for each in returned} == sums
        if "hand wins" in text:
            assert ("The player's hand wins" in text) == (games[0].settle_one(player, dealer, bet)["play"] > 0)


@pytest.mark.parametrize(
    ("player", "dealer", "rules", "said"),
    [
        ("Ks9d4c", "Kh9s3d", {}, "the two highest cards are equal, so the third decides, and the four beats the three"),
        ("Ks9s4s", "Ah3h5h", {}, "dealer's hand wins: the highest card decides, and the ace beats the king"),
        ("6s6dAc", "7h7s2d", {}, "dealer's hand wins: a pair of sevens beats a pair of sixes"),
        ("6s6d3c", "6h6c2d", {}, "the pairs are equal, so the odd card decides, and the three beats the two"),
        ("6s6d6c", "2h2c2d", {}, "player's hand wins: three sixes beat three twos"),
        ("4s5d6c", "AhKh9h", {}, "player's hand wins: a straight beats a flush"),
        ("AsKsQs", "JhTh9h", {}, "A-K-Q is a higher straight flush than J-10-9"),
        ("AsKsQs", "JhTh9h", {}, "wins 5 to 1 for a straight flush, which"),
        ("As2d3c", "2h3s4d", {}, "dealer's hand wins: 4-3-2 is a higher straight than A-2-3"),
        ("As2d3c", "KhQsJd", {"ace_low_straight": "second_highest"}, "A-2-3 is a higher straight than K-Q-J"),
        ("As2d3c", "2h2s4d", {"ace_low_straight": "none"}, "a pair of twos beats ace-high"),
        ("AsKd2c", "Qh7s3d", {}, "K-A-2 is not a straight"),
        ("Ks9d4c", "Kh9s4d", {}, "In this game neither side wins a tie"),
        ("Ks9d4c", "Kh9s4d", {"tie": "dealer"}, "In this game the dealer wins a tie.\n\nAnte, 10.00: loses."),
        ("Js9d4c", "Jh9s4d", {"tie": "dealer"}, "and does not. So it does not matter which hand is better"),
        ("5s3d2c", "Jh9s4d", {"dealer_qualifies": "always"}, "always qualifies.\nThe dealer's hand wins"),
        ("5s3d2c", "Kh9s4d", {"dealer_qualifies": "A"}, "needs ace-high or better to qualify, and does not"),
    ],
)
def test_why_a_hand_wins(player, dealer, rules, said):
    assert said in told(player, dealer, ruled(**rules))


def test_folds_side_bets_and_caps():
    lost = told("4s4d9c", "", ruled(pair_plus_on_fold="lost"), "fold", ante=1000, pair_plus=500)
    assert "Pair Plus, 5.00: loses, as in this game it is not paid after a fold." in lost
    assert "Play" not in lost.replace("The play", "")
    assert "There is no Ante" in told("4s4d9c", "", pair_plus=500)
    assert "cap on payouts cuts to a win of 50,000.00" in told(
        "AsKsQs", "JsTs2d", ROYAL, ante=500, six_card_bonus=10_000
    )
    assert "Bonus, 5.00: depends on the dealer's" in told("4s4d9c", "", ROYAL, "fold", ante=500, six_card_bonus=500)
    assert "a net loss of 10.00" in told("4s5d9c", "", ODD, "fold", ante=500, prime=500)  # whatever the dealer has
    assert "outside the game's limits" in told("4s4d9c", "Kh9s4h", ROYAL, ante=100)


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        ("--dealer AhQs3d", 0, "50.00 returned, a net win of 30.00"),
        ("--dealer AhQs3d --net 30 --returned 50", 0, "That is right."),
        ("--dealer AhQs3d --net 30.01", 1, "0.01 too much"),
        ("--dealer AhQs3d --net 20 --returned 50", 1, "do not agree"),
        ("--dealer AhQs3d --amounts minor --net 30", 0, "a net win of 0.30"),
        ("--dealer AhQs3d --places 0 --returned 49", 1, "paid 1 too little"),
        ("--net 30", 3, "Without the dealer's cards, this hand cannot be settled."),
        ("--fold", 3, "either 0.00 returned, a net loss of 10.00; or 10.00 returned, no win and no loss"),
        ("--fold --net -10", 0, "one of the results that the rules allow"),
        ("--fold --net 0", 0, "one of the results that the rules allow"),
        ("--fold --net -5", 1, "5.00 too little or 5.00 too much, depending on how the rules are read"),
    ],
)
def test_what_was_paid_decides_the_exit(flags, code, said):
    done = explain("--player", "4s 5d 6c", "--ante", 10, *flags.split())
    assert (done.exit_code, said in done.stdout) == (code, True), done.output


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "Give the cards and bets"),
        ("--player AsKd --ante 1", "--player: 'AsKd' is not a hand"),
        ("--player AsKd1x --ante 1", "cannot read a card"),
        ("--player AsKd2c --dealer As3d4c --ante 1", "Both hands hold the ace of spades"),
        ("--player AsKd2c --ante 0", "Give a stake"),
        ("--player AsKd2c --ante 1,000", "is not an amount"),
        ("--player AsKd2c --ante 1.000", "too many decimals"),
        ("--player AsKd2c --ante -1", "cannot be negative"),
        ("--player AsKd2c --ante 99999999999999", "too large"),
        ("--player AsKd2c --prime 1", "has no Prime bet"),
        ("--player AsKd2c --pair-plus 1 --fold", "nothing to fold"),
        ("--player AsKd2c --ante 1 --dates dmy", "--dates is for reading a log"),
        ("log.csv --round 1 --fold", "not both"),
        ("log.csv", "the round's id"),
        ("--round 1", "Give a log"),
    ],
)
def test_bad_input_is_refused(flags, said):
    done = explain(*flags.split())
    assert (done.exit_code, done.stdout, said in done.stderr) == (2, "", True), done.output


def test_a_bet_that_the_game_does_not_take_is_refused():
    with pytest.raises(InputError, match="needs an Ante"):
        told("AsKd2c", "", ruled(side_bets_need_ante=True), pair_plus=500)
    with pytest.raises(InputError, match="must equal the Ante"):
        told("AsKd2c", "", replace(STUD, wager_rules={"pair_plus": WagerRules("ante")}), ante=100, pair_plus=500)


@pytest.mark.parametrize(
    ("rows", "code", "said"),
    [
        ([f"7,{WIN},15.00", f"70,{WIN},0.00"], 0, "That is right."),
        ([f"7,{WIN},5.00"], 1, "10.00 too little"),
        ([f"7,{WIN},15.00", "7,2s 7d 9c,Kh Qd 4d,10.00,,play,20.00"], 1, "round 7 (record 2 of 2)"),
        ([f"7,{WIN},15.00"] * 2, 3, "the records need checking"),
        (["7,As Kd 7c,,10.00,5.00,play,15.00"], 3, "Without the dealer's cards"),
        (["7,As Kd 7c,As Qs 3d,10.00,5.00,play,15.00"], 3, "the same card twice"),
        ([f"8,{WIN},15.00", f"7,{WIN},oops"], 3, "No row that could be read has that round id"),
        ([f"7,{WIN},15.00", f"8,{WIN},oops"], 0, "Some rows could not be read"),
        ([f"8,{WIN},15.00"], 2, "No row that was read has the round id '7'"),
        ([f"7,{FOLDED_STRAIGHT},0.00", f"8,{FOLDED_STRAIGHT},0.00"], 0, "that the rules allow"),
        ([f"7,{FOLDED_STRAIGHT},0.00", f"8,{FOLDED_STRAIGHT},-10.00"], 3, "as many hands"),
        ([f"7,{FOLDED_STRAIGHT},-10.00", *(f"{n},{FOLDED_STRAIGHT},0.00" for n in (8, 9))], 1, "10.00 too little"),
    ],
)
def test_a_round_of_a_log(tmp_path, rows, code, said):
    done = explain(saved(tmp_path, *rows), "--round", 7)
    assert (done.exit_code, said in done.output) == (code, True), done.output
    assert str(tmp_path) not in done.stdout


def test_each_seat_is_shown_and_one_may_be_unreadable(tmp_path):
    rows = [f"7,{WIN},15.00,1", "7,2s 7d 9c,Ah Qs 3d,10.00,,play,-20.00,2"]
    done = explain(saved(tmp_path, *rows, header=HEADER + ",seat"), "--round", 7, "--spec", "multi-hand")
    assert (done.exit_code, re.findall(r"seat (\d)", done.stdout)) == (0, ["1", "2"])
    path = saved(tmp_path, *rows, f"7,{WIN},oops,3", header=HEADER + ",seat")
    assert explain(path, "--round", 7, "--spec", "multi-hand").exit_code == 3


def test_results_by_wager_are_compared_one_by_one(tmp_path):
    header = "round_id,player,dealer,ante,pair_plus,decision,ante_net,pair_plus_net"
    done = explain(saved(tmp_path, f"7,{WIN},15.00,0.00", header=header), "--round", 7)
    assert done.exit_code == 1
    assert "Pair Plus: no win and no loss, where the rules give a net loss of 5.00." in done.stdout
    assert "too " not in done.stdout


def test_a_log_needs_ids_and_they_stay_text(tmp_path):
    done = explain(saved(tmp_path, f"{WIN},15.00", header=HEADER.partition(",")[2]), "--round", 7)
    assert (done.exit_code, "--column round_id=" in done.stderr) == (2, True)
    done = explain(saved(tmp_path, f"a\u202e[red]b,{WIN},15.00"), "--round", "a\u202e[red]b")
    assert "round a\\u202e[red]b\n" in done.stdout


def from_chunk(hands, spec=STUD):
    found = logged_round(SimpleNamespace(chunks=lambda: [hands], unreadable=list), "7", spec)
    return found.verdict, "\n".join(in_lines(found.hands, spec, "7"))


@pytest.mark.parametrize(
    ("currency", "said"),
    [(Currency("JPY", 0), "1,000 JPY"), (Currency("KWD", 3), "1.000 KWD"), (Currency("", None), "1,000")],
)
def test_amounts_are_in_the_rows_currency(tmp_path, currency, said):
    (hands,) = RoundLog([saved(tmp_path, f"6,{WIN},15.00", f"7,{WIN},5.00")]).chunks()
    verdict, text = from_chunk(changed(hands, currency=np.array([0, 1]), currencies=[Currency("EUR"), currency]))
    assert (verdict, f"paid {said} too little" in text, "EUR" in text) == ("fail", True, False)


@pytest.mark.parametrize(
    ("net", "verdict"), [("400.00", "pass"), ("200.00", "pass"), ("300.00", "incomplete"), ("5.00", "fail")]
)
def test_a_cap_in_another_currency_is_not_guessed(tmp_path, net, verdict):
    (hands,) = RoundLog([saved(tmp_path, f"7,4s 5s 6s,,,10.00,,{net}")]).chunks()
    spec = replace(STUD, limits=Limits(max_payout=20_000))
    assert from_chunk(changed(hands, currencies=[Currency("JPY", 0)]), spec)[0] == verdict


@pytest.mark.parametrize(
    ("net", "verdict", "said"), [(0, "pass", "That is right"), (-1500, "fail", "15.00 too little")]
)
def test_a_void_must_return_its_stakes(tmp_path, net, verdict, said):
    (hands,) = RoundLog([saved(tmp_path, f"6,{WIN},15.00")]).chunks()
    hidden = np.full((1, 3), HIDDEN, np.uint8)
    voided = changed(hands, player=hidden, dealer=hidden, net=np.array([net]), round_ids=lambda rows: ["7"])
    found, text = from_chunk(changed(hands, voided=voided))
    assert (found, said in text, "recorded as void" in text, "cards" in text) == (verdict, True, True, False)
