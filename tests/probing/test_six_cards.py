from collections import Counter

import numpy as np
import pytest

from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import BEST_OF_SIX
from tcpverify.game.wagers import COLOURS as PRIME
from tcpverify.oracle.choosing import made_for
from tcpverify.oracle.hands import rows_of_each
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.ranks import COLOURS, prime_category, ranks_of, six_card_category
from tests.memory import audited

SPEC = """
format = 1
name = "Six cards"
[rules]
dealer_qualifies = "Q"
ace_low_straight = "lowest"
tie = "push"
[pays.six_card_bonus]
royal_flush = 1000
straight_flush = 200
four_of_a_kind = 100
"""


def named(deals):
    assert np.diff(np.sort(deals)).all()
    return [[CARDS[card] for card in deal] for deal in deals]


def one_of_each(grading, rng):
    deals, grades = made_for(grading, rng, every=False)
    return named(deals[rows_of_each(grades, 1, rng)])


@pytest.mark.parametrize("seed", range(3))
def test_the_sample_holds_every_line_and_every_straight(seed):
    deals = named(made_for(BEST_OF_SIX, np.random.default_rng(seed), every=False)[0])
    lines = Counter(map(six_card_category, deals))
    assert min(lines[line] for line in BEST_OF_SIX.categories) >= 40
    for line, tops in (("straight", range(5, 15)), ("straight_flush", range(5, 14))):
        held = [set(ranks_of(deal)) for deal in deals if six_card_category(deal) == line]
        for top in tops:
            run = {14 if rank == 1 else rank for rank in range(top - 4, top + 1)}
            assert any(run <= ranks and top + 1 not in ranks for ranks in held)
    royals = [deal for deal in deals if six_card_category(deal) == "royal_flush"]
    suits = [Counter(card[1] for card in deal).most_common(1)[0][0] for deal in royals]
    assert set(suits) == set("cdhs")
    assert {f"A{suit}" in deal[:3] for suit, deal in zip(suits, royals, strict=True)} == {True, False}


def test_enumerating_holds_every_choice_of_ranks_and_every_flush():
    deals = named(made_for(BEST_OF_SIX, np.random.default_rng(1), every=True)[0])
    assert len({tuple(ranks_of(deal)) for deal in deals}) == 18_395
    flushes = set()
    for deal in deals:
        [(suit, count)] = Counter(card[1] for card in deal).most_common(1)
        if count >= 5:
            flushes.add(frozenset((card[0], card[1] == suit) for card in deal))
    assert len(flushes) == 1287 * 13 + 1716


def test_prime_meets_every_pattern_of_colours():
    deals = named(made_for(PRIME, np.random.default_rng(1), every=False)[0])
    assert all(len(set(deal)) == 6 for deal in deals)
    assert len({tuple(COLOURS[card[1]] for card in deal) for deal in deals}) == 2**6


def test_the_stakes_run_has_a_deal_for_each_line():
    rng = np.random.default_rng(1)
    assert tuple(map(six_card_category, one_of_each(BEST_OF_SIX, rng))) == BEST_OF_SIX.categories
    deals = one_of_each(PRIME, rng)
    assert tuple(prime_category(deal[:3], deal[3:]) for deal in deals) == PRIME.categories


@pytest.mark.parametrize(
    ("loses_when", "check"),
    [
        ("win == 200 * stake and ranks >= set('A2345') and '6' not in ranks", "payouts.six-card-bonus"),
        ("win == 1000 * stake and outcome == 'fold'", "payouts.fold"),
        ("win == 1000 * stake and stake > 100_000", "payouts.stakes"),
    ],
)
def test_the_quick_audit_finds_a_fault_in_a_rare_line(tmp_path, loses_when, check):
    (tmp_path / "spec.toml").write_text(SPEC)
    spec, loses = load_spec(str(tmp_path / "spec.toml")).spec, compile(loses_when, "fault", "eval")

    class Faulty(ReferenceEngine):
        def six_card_bonus(self, stake, player, dealer, outcome):
            win = super().six_card_bonus(stake, player, dealer, outcome)
            ranks = {card[0] for card in player.cards + dealer.cards}
            return -stake if eval(loses, {"win": win, "stake": stake, "ranks": ranks, "outcome": outcome}) else win

    result = audited(lambda: Faulty(spec), "payouts", spec=spec, every_stake=check == "payouts.stakes")
    assert [finding.check for finding in result.findings] == [check]
