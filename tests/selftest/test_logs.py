"""Each planted log holds its fault and no other, by a count that does not use the log audit."""

import csv
from decimal import Decimal

import numpy as np
import pytest

from tcpverify.game.cards import card_numbers
from tcpverify.game.loader import load_spec
from tcpverify.oracle.hands import hand_index
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.selftest.catalogue.logs import ENTRIES

CASINOS = {entry.name: entry.produce.casino for entry in ENTRIES}


def lines(name):
    casino = CASINOS[name](load_spec(CASINOS[name].game).spec)
    return list(casino.lines_of_log())


def mispaid(name):
    rows = list(csv.DictReader(lines(name)))
    player, dealer = (
        hand_index(np.array([card_numbers(row[side].replace(" ", "")) for row in rows]))
        for side in ("player", "dealer")
    )
    money = np.array([[int(Decimal(row[key]) * 100) for key in ("ante", "pair_plus", "net")] for row in rows])
    folded = np.array([row["decision"] == "fold" for row in rows])
    deals = Deals(player, dealer, np.pad(money[:, :2], ((0, 0), (0, 3))), folded)
    return int((total(Game.of(load_spec(CASINOS[name].game).spec).settle(deals)) != money[:, 2]).sum())


@pytest.mark.parametrize("name", ["log-lucky-dealer", "log-prizes-withheld", "log-missing-card", "log-over-the-limit"])
def test_faults_of_dealing_and_staking_are_paid_rightly(name):
    assert mispaid(name) == 0


def test_one_round_short_is_one_round():
    assert mispaid("log-one-round-short") == 1


def test_a_planted_log_is_the_same_every_time():
    assert lines("log-fair") == lines("log-fair")
