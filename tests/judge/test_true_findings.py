"""Findings on generated engines are true, by a checker that shares nothing with the oracle. The checker can say no."""

from functools import cache

import pytest
from msgspec.structs import replace

from benchmarks.findings.audit import audit
from benchmarks.findings.checker import Checker
from benchmarks.findings.generator import draw_engine
from benchmarks.findings.score import measure, score
from benchmarks.findings.subject import Subject

SEED = 1
ODDS, DESCRIBED, ORDER = 26, 15, 23  # a missing line beside a card that pushes; a cap on Pair Plus; flush over straight


@pytest.mark.parametrize("number", range(4))
def test_nothing_false_is_said_of_a_generated_engine(number):
    scored = measure(SEED, number)
    assert not scored.failures, "\n".join([scored.engine, *scored.complaints()])
    assert scored.verdict == "fail" or not scored.observable


@cache
def audited(number):
    engine = draw_engine(SEED, number)
    return engine, *audit(engine)


@cache
def subject(number):
    engine, _, transcript = audited(number)
    return Subject(engine, transcript, engine.house)


def failures(number, **changed):
    """The parts that fail once the engine's first finding is changed so."""
    found = Checker(subject(number), [replace(first(number), **changed)], None).failures
    return {"unread" if each.unread else each.part for each in found}


def first(number):
    return audited(number)[1].findings[0]


@pytest.mark.parametrize("number", [ODDS, ORDER])
def test_the_findings_that_are_altered_below_are_true(number):
    assert not failures(number)


@pytest.mark.parametrize(
    ("number", "sentence"),
    [
        (ODDS, "Pair Plus is returned on a pair; under the rules it pays 1 to 1."),
        (ODDS, "Pair Plus is lost on a pair; under the rules it pays 2 to 1."),
        (ODDS, "Pair Plus is lost, even with a winning hand, on any hand; the rules settle it by its pay table."),
        (ODDS, "Pair Plus pays 3 to 1 on a flush; under the rules it pays 3 to 1."),
        (ORDER, "Flush and three of a kind change places in the order of hands."),
        (ORDER, "Straights count as high-card hands."),
        (ORDER, "Ties are paid to the dealer; the rules return both bets."),
        (ORDER, "The dealer qualifies with king-high or better; the rules ask for queen-high or better."),
    ],
)
def test_a_false_cause_is_rejected(number, sentence):
    assert "sentence" in failures(number, sentence=sentence)


def test_words_that_cannot_be_read_are_a_failure():
    assert failures(ORDER, sentence="The moon is to blame.") == {"unread"}


def described(count=0, alike=0, trait="Pair Plus is due 25,000.01 or more", amount="it wins 25,000.00"):
    """A true description of the cap, with its counts off by so many."""
    capped = sum(given.get("pair_plus") == 2_500_000 for _, given in audited(DESCRIBED)[2])
    return (
        f"Pair Plus is wrong in {capped + count} cases, in each of which {trait}. "
        f"That is {capped + count} of the {capped + alike} such cases seen. In each, {amount}."
    )


@pytest.mark.parametrize(
    "altered",
    [{"count": -20}, {"alike": 20}, {"trait": "the player holds a flush"}, {"amount": "it is too high"}],
    ids=str,
)
def test_a_false_description_is_rejected(altered):
    assert "sentence" in failures(DESCRIBED, sentence=described(**altered))


def test_a_count_that_is_one_out_is_rejected():
    assert failures(DESCRIBED, sentence=described()) == set()
    assert failures(DESCRIBED, sentence=described(alike=1)) == {"count"}


@pytest.mark.parametrize(("least", "exact"), [("25,000.00", True), ("25,000.40", False)])
def test_a_description_is_the_true_cause_only_if_it_is_exact(least, exact):
    engine, result, transcript = audited(DESCRIBED)
    finding = replace(first(DESCRIBED), sentence=described(trait=f"Pair Plus is due {least} or more"))
    scored = score(engine, replace(result, findings=[finding], played=None), transcript)
    assert scored.described == exact


@pytest.mark.parametrize("altered", [{"actual": {"net": 1}}, {"expected": {"net": 1}}, {"player": "9c9d9h"}], ids=str)
def test_a_false_example_is_rejected(altered):
    assert failures(ODDS, counterexample=replace(first(ODDS).counterexample, **altered)) == {"example"}


def test_the_example_of_another_cause_is_rejected():
    assert failures(ODDS, counterexample=audited(ODDS)[1].findings[1].counterexample) == {"example"}


@pytest.mark.parametrize(
    ("altered", "failed"),
    [
        # A pair is 3,744 of the 22,100 hands, and comes out two stakes short.
        ({"exact": True, "return_change": {"pair_plus": "-7488/22100"}, "deals": 3_744 * 18_424}, set()),
        ({"exact": True, "return_change": {"pair_plus": "-7489/22100"}}, {"cost"}),
        ({"exact": True, "deals": 3_744 * 18_424 + 1}, {"cost"}),
        ({"return_change": {"pair_plus": "-3/10"}}, set()),
        ({"return_change": {"pair_plus": "-1/10"}}, {"cost"}),
        ({"favours": "player"}, {"favours"}),
        ({"favours": "neither"}, {"favours"}),
        ({"basis": "Every settlement that was asked is right."}, {"basis"}),
        ({"basis": "It cannot be sized, because it does not depend on the cards alone."}, {"basis"}),
    ],
    ids=str,
)
def test_a_cost_is_held_to_the_census(altered, failed):
    assert failures(ODDS, cost=replace(first(ODDS).cost, **altered)) == failed


@pytest.mark.parametrize(
    "sentence",
    [
        "In all that it was asked, this engine plays by the spec.",
        "This engine plays a variant of the game: a pair loses.",  # that is not all
        "With a fair shuffle and the spec's best play, it returns 92.72% on Pair Plus (the rules give 92.72%).",
    ],
)
def test_a_false_account_of_what_is_played_is_rejected(sentence):
    found = Checker(subject(ODDS), [], replace(audited(ODDS)[1].played, sentence=sentence)).failures
    assert [(each.part, each.unread) for each in found] == [("plays", False)]
