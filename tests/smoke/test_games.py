"""Smoke tests of games with the rules that casinos really offer."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import TableEngine
from tcpverify.smoke.probes import Probes
from tcpverify.smoke.run import blamed, smoke
from tests import games
from tests.memory import STUD, in_memory, offering

TABLE = games.game("progressive-table")
STRATEGY = games.variant(table={"strategy": "Q-6-4"})
LOW_CAP = games.variant(limits={"min": 100, "max": 1_000, "max_hand_payout": 3_000})


def smoked(spec, make_adapter):
    """The blame, the steps by name, and all that was said. A sweep is slow, and tells no more than `settle`."""
    with patch.object(Probes, "sweep", lambda _: []):
        steps = list(smoke(replace(in_memory(make_adapter), kind="url"), spec))
    said = " ".join(slip.what for step in steps for slip in step.slips)
    return blamed(steps), {step.op: step for step in steps}, said


def settling(spec, kind=ReferenceEngine, **declared):
    return lambda: offering(kind(spec), "classify", "compare", "qualifies", "settle", **declared)


@pytest.mark.parametrize("name", games.NAMES)
def test_the_reference_engine_of_each_game_is_right(name):
    spec = games.game(name)
    blame, steps, said = smoked(spec, lambda: TableEngine(spec))
    assert (blame, said) == (None, "")
    assert not any(step.untested for step in steps.values())
    assert ("meter" in steps) == (name == "progressive-table")


@pytest.mark.parametrize(
    "name",
    [name for name in games.NAMES if name.startswith(("unqualified", "three-card", "teen", "whole", "bonus", "spade"))],
)
def test_another_game_is_not_taken_for_a_miswired_adapter(name):
    spec = games.game(name)
    assert smoked(spec, settling(STUD))[0] == smoked(STUD, settling(spec))[0] == "game"


class Uncapped(ReferenceEngine):
    def capped_together(self, lines, most):
        return lines


def without_net(spec, kind):
    engine = kind(spec)

    def settle(*case):
        return {line: won for line, won in engine.settle(*case).items() if line != "net"}

    return settling(spec, settle=settle)


def test_a_cap_on_the_hand_may_be_shared_in_any_way_but_must_hold():
    assert smoked(LOW_CAP, settling(LOW_CAP))[0] is smoked(LOW_CAP, without_net(LOW_CAP, ReferenceEngine))[0] is None
    assert smoked(LOW_CAP, without_net(LOW_CAP, Uncapped))[0] == "game"


@pytest.mark.parametrize(
    ("meter", "blame", "words"),
    [
        (lambda amount: amount, None, ""),
        (lambda amount: 1_000_000, "adapter", "Setting the meter changes nothing"),
        (lambda amount: amount * 100, "adapter", "wrong unit: set to 20,000.37, it is paid as 2,000,037.00"),
        (lambda amount: amount // 100, "adapter", "wrong unit"),
        (lambda amount: amount + 100, "game", "AsKsQs against Qd8c3h gave progressive 2000037 (should be 1999937)"),
        (lambda amount: amount * 9 // 10, "game", "AsKsQs"),
    ],
)
def test_the_meter_is_set_and_the_jackpot_won(meter, blame, words):
    engine = ReferenceEngine(TABLE)
    found, steps, said = smoked(
        TABLE, lambda: offering(engine, "settle", set_meter=lambda amount: engine.set_meter(meter(amount)))
    )
    assert (found, words in said, steps["settle"].slips) == (blame, True, []), said


@pytest.mark.parametrize(("meter", "blame"), [(1_000_000, None), (100_000, "adapter")])
def test_an_engine_with_no_way_to_set_the_meter_must_use_the_specs(meter, blame):
    engine = ReferenceEngine(TABLE)
    engine.set_meter(meter)
    found, _, said = smoked(TABLE, lambda: offering(engine, "settle"))
    assert (found, "as if the meter stood at 1,000.00, and the spec states 10,000.00" in said) == (blame, bool(blame))


@pytest.mark.parametrize(
    ("decide", "blame", "words"),
    [
        (lambda right: right, None, ""),
        (lambda right: "fold", "game", "not those of the spec's strategy (Q-6-4)"),
        ({"play": "fold", "fold": "play"}.get, "adapter", "the opposite"),
    ],
)
def test_an_engine_is_left_to_decide(decide, blame, words):
    engine = ReferenceEngine(STRATEGY)
    engine.decision_on = lambda cards: decide(ReferenceEngine.decision_on(engine, cards))
    found, steps, said = smoked(STRATEGY, lambda: offering(engine, "play_round", decides=True))
    assert (found, words in said, '"auto"' in steps["decides"].sent) == (blame, True, True), said


@pytest.mark.parametrize(("swapped", "blame"), [(False, None), (True, "adapter")])
def test_a_stacked_deal_must_come_as_asked(swapped, blame):
    def adapter():
        engine = TableEngine(TABLE)

        def open_table(balance):
            stack = (table := engine.open_table(balance)).stack
            table.stack = lambda hands, dealer: stack([dealer], hands[0]) if swapped else stack(hands, dealer)
            return table

        return offering(engine, open_table=open_table)

    found, steps, said = smoked(TABLE, adapter)
    assert (found, "the next deal gave Ah7d2s against 9cTcJc" in said) == (blame, swapped), said
    assert not steps["stack"].untested
