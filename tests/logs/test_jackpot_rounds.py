"""A jackpot in a log is held against the rows around it. Every bet is 5.00 on Pair Plus and 1.00 on the Progressive."""

import random

import pytest

from tcpverify.auditing.dispute import logged_round
from tcpverify.game.cards import CARDS
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.dispute import in_lines
from tests import games
from tests.logs.test_casino_rules import (
    HEARTS,
    PLAIN,
    ROYAL,
    TABLE,
    WEAK,
    audited,
    listed,
    mispaid,
    opened,
    owed,
    status,
)

HEADER = "round_id,player,dealer,decision,pair_plus,progressive,meter,net"
THIRD, SEED, METER = "6c 8s Jd,2c 3d 9h,", 100_000, 1_000_000
ENGINE = ReferenceEngine(TABLE)
ANY_ROYAL = games.variant(
    pays={"progressive": {"mini_royal": "meter"}},
    wagers={"progressive": {"stake": 100, "meter": METER, "seed": SEED}},
    table={"hands": 6},
)


def lost(number, meter, hand=PLAIN, envy=0):
    return f"{number},{hand},500,100,{meter},{envy - 600}"


def won(meter, paid=None, hand=ROYAL):
    return f"99,{hand},500,100,{meter},{19_900 + (meter if paid is None else paid)}"


def beside(*meters):
    return [lost(99, meter, hand, 10_000) for meter, hand in zip(meters, (PLAIN, WEAK, THIRD), strict=False)]


def nothing(number):
    """A deal of its own for each round, on which both bets lose."""
    rng = random.Random(number)
    while True:
        cards = rng.sample(CARDS, 6)
        if ENGINE.settle(cards[:3], cards[3:], {"pair_plus": 500}, None)["net"] < 0:
            return f"{' '.join(cards[:3])},{' '.join(cards[3:])},"


def leading_to(meter, rounds=25, step=20, first=1, every=1):
    return [lost(n := first + at * every, meter - step * (rounds - at), nothing(n)) for at in range(rounds)]


def mixed(*tables):
    return [row for rows in zip(*tables, strict=True) for row in rows]


TWO_TABLES = mixed(leading_to(METER, every=2), leading_to(300_000, first=2, every=2))
ROUNDS = {
    "below its round": ([won(SEED), *beside(METER, METER)], METER - SEED),
    "a little below its round": ([won(METER - 500), *beside(METER, METER + 20)], 500),
    "below one other seat": ([won(500_000), *beside(METER)], "contradict"),
    "short by either meter": ([won(500_000, 499_000), *beside(METER)], 1_000),
    "above its round": ([won(2 * METER), *beside(METER, METER)], "contradict"),
    "below the rounds before": ([*leading_to(METER), won(500_000)], "contradict"),
    "at a meter that was passed": ([*leading_to(METER), won(METER - 400)], "contradict"),
    "with its whole round below them": ([*leading_to(METER), won(SEED), *beside(SEED, SEED)], "contradict"),
    "above the rounds before": ([*leading_to(METER), won(2 * METER)], "contradict"),
    "below them, newest first": ([won(500_000), *leading_to(METER)[::-1]], "contradict"),
    "below a meter that others feed": ([*leading_to(METER, step=5_000), won(500_000)], "contradict"),
    "at one that it passed": ([*leading_to(METER, step=5_000), won(METER - 50_000)], "contradict"),
    "at neither table's meter": ([*TWO_TABLES, won(500_000)], "contradict"),
    "logged after the reset": ([*leading_to(METER), won(SEED, METER), *beside(SEED, SEED)], "after the reset"),
    "reset on its own row only": ([won(SEED, METER), *beside(METER, METER)], "after the reset"),
    "overpaid at a meter that was at its seed": ([*leading_to(SEED + 100, 5), won(SEED + 100, METER)], -899_900),
    "moving from seat to seat": ([*leading_to(METER), won(METER), *beside(METER + 20, METER + 40)], None),
    "reset for the later seats": ([*leading_to(METER), won(METER), *beside(SEED, SEED + 20)], None),
    "newest first": ([lost(100, SEED + 20), won(METER), *leading_to(METER)[::-1]], None),
    "fed by others": ([*leading_to(METER, step=5_000), won(METER + 70_000)], None),
    "at one of two tables": ([*TWO_TABLES, won(METER)], None),
    "at the other": ([*TWO_TABLES, won(300_000)], None),
    "back at an earlier table": ([*leading_to(300_000), *leading_to(METER, first=30), won(300_000)], None),
}


def explained(folder, spec, header, rows):
    log = opened(folder, spec, header, rows)
    found = logged_round(log, "99", spec)
    return found.verdict, "\n".join(in_lines(found.hands, spec))


def holds(folder, spec, rows, outcome, header=HEADER):
    """`outcome` is what is owed, the reason why the jackpot is not verified, or None if it is right."""
    result, (verdict, _) = audited(folder, spec, header, *rows, as_read=True), explained(folder, spec, header, rows)
    if isinstance(outcome, int):
        assert (status(result), verdict, owed(result), -mispaid(result)) == ("fail", "fail", outcome, outcome)
    elif outcome:
        assert (status(result), verdict, result.findings, mispaid(result)) == ("error", "incomplete", [], 0)
        assert all(outcome in cause for (cause,) in listed(folder, "cause"))
    else:
        assert (status(result), verdict, result.findings) == ("pass", "pass", [])


@pytest.mark.parametrize("name", ROUNDS)
def test_a_winners_meter_is_held_against_the_rows_around_it(tmp_path, name):
    holds(tmp_path, TABLE, *ROUNDS[name])


@pytest.mark.parametrize(("table", "outcome"), [("A", "contradict"), ("B", None), ("C", None)])
def test_a_table_column_says_whose_meter_went_before(tmp_path, table, outcome):
    rows = [f"{row},{'AB'[at % 2]}" for at, row in enumerate(TWO_TABLES)]
    holds(tmp_path, TABLE, [*rows, f"{won(300_000)},{table}"], outcome, HEADER + ",table")


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [(500_000, 500_000, "too"), (METER, SEED, "too"), (METER, METER, "too"), (500_000, 400_001, 99_999)],
)
def test_winners_of_one_round_must_together_get_the_meter(tmp_path, first, second, outcome):
    holds(tmp_path, ANY_ROYAL, [won(METER, first), won(METER, second, HEARTS)], outcome)


@pytest.mark.parametrize(
    ("hand", "rest", "prizes", "outcome"),
    [
        (ROYAL, [lost(99, METER)], "200.00 on Pair Plus and the meter of 10,000.00", "error"),
        (HEARTS, [lost(99, METER)], "200.00 on Pair Plus and 499.00 on Progressive", "error"),
        (ROYAL, [], "the meter of 10,000.00", "pass"),
        (WEAK, [lost(99, METER)], "", "pass"),
    ],
)
def test_a_voided_top_prize_is_named_and_cannot_pass_if_its_round_stands(tmp_path, hand, rest, prizes, outcome):
    rows = [f"99,{hand},500,100,{METER},0,void", *(f"{row},ok" for row in (*rest, lost(100, METER)))]
    result = audited(tmp_path, TABLE, HEADER + ",status", *rows)
    named = [each for each in result.cautions if "due a top prize" in each]
    assert (status(result, "payouts.voided-rounds"), len(named)) == (outcome, bool(prizes))
    verdict, words = explained(tmp_path, TABLE, HEADER + ",status", rows)
    assert verdict == {"error": "incomplete", "pass": "pass"}[outcome]
    assert all(prizes in each for each in (*named, words))


@pytest.mark.parametrize(
    ("extra", "check"), [((100, 0, 0), "payouts.logged-rounds"), ((137, 2_511, 2_533), "payouts.progressive")]
)
def test_totals_wrong_only_beside_a_prize_do_not_blame_the_showdown(tmp_path, extra, check):
    nets = zip((HEARTS, PLAIN, WEAK), (52_900, 2_900, 2_900), extra, strict=True)
    rows = [f"1,{hand}play,500,100,{METER},{net + more}" for hand, net, more in nets]
    result = audited(tmp_path, TABLE, HEADER.replace("pair_plus", "ante"), *rows, as_read=True)
    assert [each.check for each in result.findings] == [check]
    assert status(result, "payouts.showdown") != "fail"
