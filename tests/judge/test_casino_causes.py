"""Faults in the rules that casinos offer, each with its one sentence and its cost."""

from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.observations import Purpose, Source
from tcpverify.evidence.record import Evidence
from tcpverify.game.prizes import Fixed
from tcpverify.game.wagers import Bet
from tcpverify.judge.diagnosis.cost import Costing
from tcpverify.judge.diagnosis.implied import owed
from tcpverify.judge.diagnosis.settings import describes, nearest_spec
from tcpverify.judge.review import Review
from tcpverify.judge.tally import Tally
from tcpverify.oracle import choosing
from tcpverify.oracle.settle import Game
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.catalogue.progressive_table import PROGRESSIVE
from tcpverify.sources.probing.prober import Prober, Questions
from tests.games import NAMES, game, variant
from tests.memory import BRIEF, in_memory, offering
from tests.table.styles import audit

USUAL, JACKPOT, HAND_CAP = variant(), game("progressive-table"), game("hand-cap")


def ruled(spec, **rules):
    return replace(spec, rules=replace(spec.rules, **rules))


def paying(spec, line, **prizes):
    return replace(spec, pays=spec.pays | {line: spec.pays[line] | prizes})


def reviewed(spec, engine, *functions):
    """The review of a deal for every situation, at a few stakes and meters. It is far less than an audit asks."""
    with in_memory(lambda: offering(engine, "settle", *functions)).start() as started:
        evidence = Evidence(spec=spec, areas=("payouts",), profile=BRIEF, hello=started.hello)
        prober, betting, rng = Prober(Supervisor(started), Tally(spec)), evidence.betting, np.random.default_rng(0)
        situations = [choosing.every_situation(evidence.game, rng) for _ in range(3)]
        cards = choosing.in_any_order(tuple(np.hstack(situations)), rng)
        bets = [betting.together("play"), betting.together("fold"), *map(betting.alone, betting.wagers)]
        bets += [Bet.of(betting.legal(dict.fromkeys(betting.wagers, stake))) for stake in (1, 113, 777, 1225, 10_000)]
        bets += [betting.together().at(meter) for meter in (200_001, 3 * 10**8, 2**32 + 1) if functions]
        for bet in bets:
            prober.ask(Source.SETTLE, Questions(Purpose.STAKES, cards, bet))
    evidence.observed = prober.tally.observed()
    return Review(evidence)


def only_cause(*arguments):
    """Its check and sentence, and what it does to each return."""
    review = reviewed(*arguments)
    (cause,) = review.diagnosis.causes
    changes = Costing(review).of(cause).return_change
    return cause.check, cause.sentence, {wager: Fraction(change) for wager, change in changes.items()}


@pytest.mark.parametrize(
    ("spec", "played", "check", "sentence", "changes"),
    [
        (
            USUAL,
            paying(USUAL, "ante_bonus", spade_royal=50),
            "payouts.ante-bonus",
            "Ante Bonus pays 50 to 1 on a Mini Royal in spades; under the rules it pays 5 to 1.",
            {"ante": Fraction(45, 22_100)},
        ),
        (
            game("fractions"),
            paying(game("fractions"), "ante_bonus", straight="6 to 5"),
            "payouts.ante-bonus",
            "Ante Bonus pays 6 to 5 on a straight; under the rules it pays 3 to 2.",
            {"ante": Fraction(720, 22_100) * Fraction(-3, 10)},
        ),
        (
            game("rounded"),
            ruled(game("rounded"), rounding="down"),
            "payouts.rounding",
            "A win at odds that are not whole is rounded down to a multiple of 0.25; "
            "the rules round it to the nearest multiple of 0.25, a half going up.",
            {"ante": Fraction(720, 22_100) * Fraction(150 - 175, 110)},  # 1.65 at the least stake
        ),
        (
            game("bonus-on-a-win"),
            USUAL,
            "payouts.ante-bonus",
            "Ante Bonus is paid when the hand ties or loses; "
            "the rules pay it only when the player wins, or when the dealer does not qualify.",
            {"ante": Fraction(14_041_380 - 13_733_780, 407_170_400)},
        ),
        (
            HAND_CAP,
            replace(HAND_CAP, limits=replace(HAND_CAP.limits, max_hand_payout=None)),
            "payouts.cap",
            "Payouts are not capped; the rules cap a hand's wins together at 600.00.",
            {},
        ),
        (
            JACKPOT,
            paying(JACKPOT, "progressive", spade_royal=Fixed(500_000)),
            "payouts.progressive",
            "Progressive pays 5,000.00 on a Mini Royal in spades; under the rules it pays the meter. "
            "The engine does not let its meter be set, so the audit takes it to be the spec's, 10,000.00.",
            {"progressive": Fraction(-5_000, 22_100)},
        ),
        (
            JACKPOT,
            paying(JACKPOT, "progressive", mini_royal="meter"),
            "payouts.progressive",
            "Progressive pays the meter on a Mini Royal; under the rules it pays 500 for 1.",
            {"progressive": Fraction(3 * 9_500, 22_100)},
        ),
    ],
    ids=["spade-royal", "fraction", "rounding", "bonus", "no-cap", "constant", "any-royal"],
)
def test_another_setting_is_named_and_costed(spec, played, check, sentence, changes):
    assert only_cause(spec, ReferenceEngine(played)) == (check, sentence, changes)


class ReturnsTheStake(ReferenceEngine):
    def progressive(self, stake, player, outcome):
        return won + stake if (won := super().progressive(stake, player, outcome)) > 0 else won


class CutsTheMeter(ReferenceEngine):
    def set_meter(self, amount):
        super().set_meter(min(amount, 10**8))


@pytest.mark.parametrize(
    ("engine", "opening", "changes"),
    [
        (
            ReturnsTheStake,
            "The Progressive stake is handed back beside every prize;",
            {"progressive": Fraction(1, 221)},
        ),
        (CutsTheMeter, "The Progressive meter is paid only up to 1,000,000.00;", {}),
    ],
)
def test_a_slip_in_the_jackpot_is_named(engine, opening, changes):
    check, sentence, found = only_cause(JACKPOT, engine(JACKPOT), "set_meter")
    assert (check, sentence[: len(opening)], found) == ("payouts.progressive", opening, changes)


def test_a_wrong_amount_of_envy_is_named_and_costed_for_each_other_seat():
    class Mean(ReferenceTable):
        def envy_of(self, winner):
            return 2_000 if (due := super().envy_of(winner)) == 2_500 else due

    (finding,) = audit(PROGRESSIVE.load(), Mean).findings
    assert finding.sentence == "Envy for a Mini Royal is 20.00; under the rules it is 25.00."
    assert (finding.check, Fraction(finding.cost.return_change["progressive"])) == ("table.envy", Fraction(-15, 22_100))


def test_a_cap_that_is_shared_otherwise_is_no_error_in_a_cost():
    class LastLineFirst(ReferenceEngine):
        def capped_together(self, lines, most):
            paid = {}
            for line in reversed(lines):
                paid[line] = min(lines[line], most)
                most -= max(paid[line], 0)
            return paid

    seen = reviewed(HAND_CAP, LastLineFirst(HAND_CAP)).evidence.settlements[Source.SETTLE]
    rules = Game.of(HAND_CAP)
    assert (seen.line("pair_plus") != rules.settle(seen.deals)["pair_plus"])[seen.deals.stake("pair_plus") > 0].any()
    for line in ("ante_bonus", "pair_plus"):
        staked = seen.deals.stake(line) > 0
        assert (owed(seen, rules, seen.line(line), (line,)) == seen.line(line))[staked].all()


@pytest.mark.parametrize("name", NAMES)
def test_every_rule_is_read_off_its_game(name):
    spec = game(name)
    tables = USUAL.pays | {line: table for line, table in spec.pays.items() if line not in USUAL.pays}
    start = replace(spec, rules=USUAL.rules, pays=tables, limits=replace(spec.limits, max_hand_payout=None))
    assert nearest_spec(start, Game.of(spec)) == spec
    assert describes(start, Game.of(spec)) == (start == spec)
