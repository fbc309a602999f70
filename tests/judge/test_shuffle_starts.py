from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.cards import CardCount, CardEvidence, Starts
from tcpverify.evidence.record import Evidence
from tcpverify.judge.checks.shuffle import FRESH_STARTS
from tcpverify.judge.review import Review
from tcpverify.judge.tally import Tally
from tcpverify.sources.dealing import starts as shuffle_starts
from tests.judge.test_shuffle import BETS, Fake, decks, rounds
from tests.memory import STUD

SOURCES = [("shuffle", decks()), ("shuffle", decks(cards=6)), ("rounds", rounds())]


def compare(connect, ops):
    target, starts = Target("command", (), connect, 30), Starts()
    shuffle_starts.start_together(target, ops, BETS[0], starts, Tally(STUD))
    cards = CardEvidence([CardCount(op) for op in ops], starts=starts)
    return FRESH_STARTS.judge(FRESH_STARTS, Review(Evidence(spec=STUD, areas=("shuffle",), cards=cards)))


@pytest.mark.parametrize(("op", "deal"), SOURCES)
@pytest.mark.parametrize(("seeds", "status"), [((7, 7, 7), "fail"), ((7, 8, 8), "fail"), (range(9), "pass")])
def test_a_shared_seed_fails_even_across_a_tick(op, deal, seeds, status):
    seeds = iter(seeds)
    assert compare(lambda _: Fake({op: deal}, next(seeds)), [op]).status == status


@pytest.mark.parametrize(("op", "deal"), SOURCES)
def test_a_seed_for_each_deck_fails_when_no_two_starts_agree(op, deal):
    ticks = iter((0, 5, 10))

    def connect(_):
        tick, dealt = next(ticks), count()

        def reseeding(_, request):
            seconds = [int(next(dealt) >= tick) for _ in range(request["count"])]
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
    clock = iter([0, 2, 2, 2, 3, 5, 5, 5, 5, 5])
    monkeypatch.setattr(shuffle_starts, "time", SimpleNamespace(time=clock.__next__))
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
