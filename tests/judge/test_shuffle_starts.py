from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

from tcpverify.engines.messages import ProtocolError
from tcpverify.sources import together
from tests.judge.test_shuffle import Fake, dealt, decks, rounds
from tests.memory import check_of

SOURCES = [("shuffle", decks()), ("shuffle", decks(cards=6)), ("rounds", rounds())]


def compare(connect, ops):
    """The first start gives the sample, and is fair; `connect` makes the others. None is made for a retest."""
    first = [Fake({"shuffle": decks(), "rounds": rounds()}, 99)]
    with patch("tcpverify.stats.decision.to_retest", return_value=[]):
        result, _ = dealt(lambda interrupt: first.pop() if first else connect(interrupt), size=10, ops=ops)
    return check_of(result, "shuffle.fresh-starts")


@pytest.mark.parametrize(("op", "deal"), SOURCES)
@pytest.mark.parametrize(("seeds", "status"), [((7, 7, 7), "fail"), ((7, 8, 8), "fail"), (range(9), "pass")])
def test_a_shared_seed_fails_even_across_a_tick(op, deal, seeds, status):
    seeds = iter(seeds)
    assert compare(lambda _: Fake({op: deal}, next(seeds)), [op]).status == status


@pytest.mark.parametrize(("op", "deal"), SOURCES)
def test_a_seed_for_each_deck_fails_when_no_two_starts_agree(op, deal):
    ticks = iter((0, 5, 10))

    def connect(_):
        tick, made = next(ticks), count()

        def reseeding(_, request):
            seconds = [int(next(made) >= tick) for _ in range(request["count"])]
            return [deal(np.random.default_rng(second), request | {"count": 1})[0] for second in seconds]

        return Fake({op: reseeding}, 0)

    result = compare(connect, [op])
    assert result.status == "fail"
    assert "seeded again" in result.detail


def test_seeded_rounds_fail_beside_a_fresh_shuffle():
    seeds = count(1)

    def connect(_):
        fixed = np.random.default_rng(0)
        return Fake({"shuffle": decks(), "rounds": lambda _, request: rounds()(fixed, request)}, next(seeds))

    assert "first 10 rounds" in compare(connect, ["shuffle", "rounds"]).detail


def test_slow_starts_are_tried_again_in_greater_number(monkeypatch):
    clock = iter([0, 2, 3, 5])
    monkeypatch.setattr(together, "time", SimpleNamespace(time=clock.__next__))
    seeds = iter([0, 1, 2, 3, 4, 4, 5, 5])
    result = compare(lambda _: Fake({"shuffle": decks()}, next(seeds)), ["shuffle"])
    assert (result.status, result.cases) == ("fail", 8)


def test_one_start_that_fails_does_not_hold_up_the_rest():
    seeds = count()

    def connect(_):
        if (seed := next(seeds)) == 1:
            raise ProtocolError("The port is taken.")
        return Fake({"shuffle": decks()}, seed)

    ruling = compare(connect, ["shuffle"])
    assert ruling.status == "error"
    assert "port" in ruling.detail
