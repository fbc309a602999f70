"""The meter, the jackpot and envy at the live table."""

from random import Random

import pytest

from tcpverify.auditing.replay import replay
from tcpverify.evidence.table import played_rounds, settlements_of
from tcpverify.oracle.endings import AHEAD, LOSE, TIE, WIN
from tcpverify.reference.table import ReferenceTable
from tcpverify.report.counterexample import in_lines, steps
from tcpverify.selftest.catalogue import progressive_table as planted
from tcpverify.selftest.catalogue.progressive_table import PROGRESSIVE, EnvyFaults, JackpotFaults, MeterFaults
from tcpverify.selftest.planted import Edited
from tcpverify.sources.table.progressive import ProgressiveTrial
from tests.memory import check_of, in_memory
from tests.table.styles import adapter, audit, seated, statuses

SPEC = PROGRESSIVE.load()
CHECKS = ("table.meter", "table.jackpot", "table.envy")


def tried(*classes, style="chips", spec=SPEC):
    """Only the sessions made for the progressive, which is much quicker than an audit."""
    (trial := ProgressiveTrial(player := seated(spec, *classes, style=style), Random(1))).play()
    return player.model, trial


def found(model):
    return [(breach.check, breach.sentence) for breach in model.meter.breaches()]


class WholeCoins(ReferenceTable):
    def shown_meter(self):
        return super().shown_meter() // 100 * 100


class Ticking(ReferenceTable):
    """Others add the same amount at every action, so that longer sessions always gain more."""

    def view(self):
        self.meter += 7
        return super().view()


class PaysBelowTheSeed(ReferenceTable):
    def shown_meter(self):
        return None

    def jackpot(self):
        return 99_999


class Unstacked(ReferenceTable):
    stacks = False


class Wavering(ReferenceTable):
    def shown_meter(self):
        return int(self.meter - self.contributed() * (self.phase == "deciding" and len(self.in_play()) > 1))


class LosesTheLastContribution(planted.MeterMovesAtTheEnd):
    def end_if_decided(self):
        super().end_if_decided()
        if self.phase == "ended" and any(map(self.wins_meter, self.bettors())):
            self.reset_meter()


class Remembers(ReferenceTable):
    """Knows which seats had the bet in the round before, and have none in this one."""

    def start_round(self):
        had, has = ({c.seat for c in chips if c.wager == "progressive"} for chips in (self.last_chips, self.chips))
        self.lapsed = had - has
        super().start_round()

    def has_lapsed(self, seat):
        return any(self.seats[number] is seat for number in self.lapsed)


class StaleEnvy(Remembers):
    def settle(self, seat):
        super().settle(seat)
        self.balance += self.envy(seat) * self.has_lapsed(seat)


class StalePrize(Remembers):
    def settle(self, seat):
        super().settle(seat)
        self.balance += self.jackpot() * (self.has_lapsed(seat) and self.wins_meter(seat))


class StaleContribution(Remembers):
    def contributed(self):
        return super().contributed() + self.contribution(100 * len(self.lapsed))


class ShortJackpot(ReferenceTable):
    def jackpot(self):
        return 50_000

    def with_progressive(self, seat):
        return {key: amount for key, amount in super().with_progressive(seat).items() if key != "meter"}


def feeding_at(control):
    def act(self, *seat):
        getattr(ReferenceTable, control)(self, *seat)
        self.meter += any(chip.wager == "progressive" for chip in self.last_chips)

    return type("Feeds", (Unstacked,), {control: act})


@pytest.mark.parametrize(
    ("table", "style"),
    [
        (planted.MeterMovesAtTheChip, "chips"),
        (planted.MeterMovesAtTheEnd, "with the deal"),
        (planted.MeterMovesAtTheEnd, "no chips"),
        (WholeCoins, "no chips"),
    ],
)
def test_an_honest_meter_is_explained_in_full(table, style):
    model, trial = tried(table, style=style)
    assert (found(model), model.mispaid(trial.rounds), model.meter.jackpots().gap) == ([], [], "")
    assert "Other players" not in model.meter.growth().gap


@pytest.mark.parametrize("table", [planted.MeterIsShared, Ticking])
def test_a_shared_meter_neither_fails_nor_passes(table):
    model, trial = tried(table)
    assert (found(model), model.mispaid(trial.rounds)) == ([], [])
    assert all("could not be verified" in each.gap for each in (model.meter.growth(), model.meter.jackpots()))


@pytest.mark.parametrize(
    ("classes", "style", "check", "words"),
    [
        ([MeterFaults.meter_drops_fractions], "no chips", "meter", "rose by 0.96, where 1.00 was due"),
        ([MeterFaults.meter_grows_double], "no chips", "meter", "rose by 2.00, where 1.00 was due"),
        ([MeterFaults.meter_fed_by_one_seat, Unstacked], "chips", "meter", "rose by 0.37, where 1.12 was due"),
        ([MeterFaults.meter_fed_by_all_wagers], "no chips", "meter", "larger stakes on the other wagers"),
        ([MeterFaults.meter_fed_by_every_hand], "no chips", "meter", "rounds with no Progressive bet"),
        ([MeterFaults.meter_keeps_undone_chip, Ticking, Unstacked], "chips", "meter", "taken back by `undo`"),
        (
            [MeterFaults.meter_fed_by_refused_deal, Unstacked],
            "with the deal",
            "meter",
            "a deal on a Progressive bet refused",
        ),
        ([MeterFaults.void_unfeeds_twice, Unstacked], "chips", "meter", "bets voided, the meter fell from"),
        ([MeterFaults.doubling_feeds_twice, Unstacked, Ticking], "chips", "meter", "again by `double_and_deal`"),
        ([feeding_at("rebet_and_deal")], "chips", "meter", "again by `rebet_and_deal`"),
        ([feeding_at("fold")], "chips", "meter", "hands folded"),
        ([StaleContribution], "no chips", "meter", "rounds with a Progressive bet"),
        ([LosesTheLastContribution], "no chips", "jackpot", "neither paid nor put on the seed"),
        (
            [JackpotFaults.meter_reset_by_the_dealer],
            "no chips",
            "jackpot",
            "the dealer, the meter fell from 10,000.00 to its seed of 1,000.00, where a rise of 0.25 was due",
        ),
        ([Wavering, Unstacked], "chips", "meter", "keeps to no one moment"),
        ([JackpotFaults.jackpot_ignores_growth], "no chips", "jackpot", "paid 10,000.00 for a jackpot whose meter"),
        ([JackpotFaults.jackpot_paid_twice, planted.ShowsNoResults], "no chips", "jackpot", "the wallet gained 20,000"),
        ([JackpotFaults.meter_never_resets, Ticking], "no chips", "jackpot", "and not its seed of 1,000.00"),
        ([JackpotFaults.meter_resets_too_high], "no chips", "jackpot", "showed 10,000.00, and not its seed"),
        ([PaysBelowTheSeed], "no chips", "jackpot", "a meter of 999.99, which is below its seed"),
        ([JackpotFaults.meter_reset_without_a_bet], "no chips", "jackpot", "a seat with no Progressive bet"),
    ],
)
def test_each_fault_of_the_meter_is_told_as_what_it_is(classes, style, check, words):
    model, _ = tried(*classes, style=style)
    assert [(name, words in sentence) for name, sentence in found(model)] == [(f"table.{check}", True)]


@pytest.mark.parametrize(
    "name",
    [
        "no_envy_after_a_fold",
        "envy_of_best_hand_only",
        "winner_gets_envy",
        "envy_of_hand_without_a_bet",
        "envy_without_a_bet",
        "envy_of_the_dealer",
    ],
)
def test_the_stacked_hands_reach_each_fault_of_envy(name):
    model, trial = tried(getattr(EnvyFaults, name), planted.ShowsNoResults)
    assert model.mispaid(trial.rounds)


@pytest.mark.parametrize("table", [StaleEnvy, StalePrize])
def test_a_bet_of_the_round_before_wins_nothing(table):
    model, trial = tried(table)
    assert model.mispaid(trial.rounds)


def test_each_prize_meets_each_ending_that_one_deck_allows():
    model, trial = tried(ReferenceTable, style="no chips")
    ((seen, rounds),) = settlements_of(each for each in trial.rounds if each.bettors and each.stacked)
    met = {}
    for each, ending in zip(rounds, model.game.showdown(seen.deals.player_kind, seen.deals.dealer_kind), strict=True):
        met.setdefault(model.jackpot.category(each.cards[0]).replace("aces", "of_a_kind"), set()).add(ending)
    assert met["spade_royal"] == met["mini_royal"] == {AHEAD, WIN, TIE}
    assert met["straight_flush"] == {AHEAD, WIN, TIE, LOSE}
    assert met["three_of_a_kind"] == {AHEAD, WIN, LOSE}


def test_the_jackpot_is_not_passed_until_the_dealer_has_held_its_hand(monkeypatch):
    for name in ("_against_the_dealer", "_of_near_misses"):
        monkeypatch.setattr(ProgressiveTrial, name, lambda *_: ())
    assert "goes to the dealer" in tried(ReferenceTable, style="no chips")[0].meter.jackpots().gap


def test_a_meter_that_is_drawn_on_for_envy_fails_the_jackpot_and_not_envy():
    (finding,) = audit(SPEC, JackpotFaults.envy_drawn_from_the_meter, rounds=20).findings
    assert finding.check == "table.jackpot"


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (ShortJackpot, "Jackpot paid: expected 10,000."),
        (type("Unshown", (planted.ShowsNoResults, ShortJackpot), {"shown_meter": lambda _: None}), "expected unknown"),
    ],
)
def test_a_short_jackpot_is_one_finding_that_takes_no_figure_from_the_spec(table, words):
    (finding,) = audit(SPEC, table, "no chips", rounds=20).findings
    assert words in " ".join(in_lines(finding.counterexample))
    assert "9,99" not in repr(finding)


def test_a_meter_that_is_not_shown_is_not_passed():
    book = tried(planted.MeterIsNotShown)[0].meter
    assert (book.breaches(), "shows no `meter`" in book.growth().gap, "not seen paid" in book.jackpots().gap) == (
        [],
        1,
        1,
    )


def test_what_the_spec_leaves_out_is_not_passed_and_the_rest_is_still_tested():
    spec = Edited("progressive-table", wager_rules={"progressive": {"seed": None, "contribution": None}}).load()

    class Grows(ReferenceTable):
        def contribution(self, stake):
            return stake // 4

    book = tried(Grows, spec=spec, style="no chips")[0].meter
    assert (book.breaches(), "no contribution" in book.growth().gap, "no seed" in book.jackpots().gap) == ([], 1, 1)
    stuck, _ = tried(JackpotFaults.meter_never_resets, Grows, spec=spec, style="no chips")
    assert [name for name, _ in found(stuck)] == ["table.jackpot"]


def test_stacked_rounds_are_no_sample_of_the_cards():
    stacked = [each for each in tried(ReferenceTable, style="no chips")[1].rounds if each.stacked]
    assert (len(stacked) > 20, len(played_rounds(stacked)[0].cards)) == (True, 0)


def test_the_reference_table_passes_all_three_and_its_meter_is_no_leak():
    result = audit(SPEC, ReferenceTable, rounds=450)
    assert {statuses(result)[name] for name in (*CHECKS, "table.hidden-next-deal")} == {result.verdict} == {"pass"}


def test_a_stack_that_is_ignored_is_a_problem_and_no_finding():
    class Deaf(ReferenceTable):
        def stack(self, hands, dealer):
            pass

    result = audit(SPEC, Deaf, "no chips", rounds=20)
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert "offers `stack`, but dealt" in result.problems[0]
    assert check_of(result, "table.jackpot").status == "not_tested"


@pytest.mark.parametrize(
    ("table", "check"), [(JackpotFaults.meter_resets_to_nothing, "table.jackpot"), (EnvyFaults.no_envy, "table.envy")]
)
def test_a_finding_shows_its_stack_and_is_replayed(table, check):
    result = audit(SPEC, table, rounds=20)
    (finding,) = result.findings
    assert (finding.check, any("Stack the next deal" in step for _, step in steps(finding.counterexample))) == (
        check,
        1,
    )
    again = [replay(result, in_memory(lambda t=each: adapter(SPEC, t, "chips"))) for each in (table, ReferenceTable)]
    assert [each.findings[0].state for each in again] == ["fails", "fixed"]
