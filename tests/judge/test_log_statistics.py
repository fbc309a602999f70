from dataclasses import replace
from fractions import Fraction

import msgspec
import numpy as np
import pytest

from benchmarks.log_false_alarms import ALL_THREE, alarms
from benchmarks.simulated_logs import Log, Play, by_line, feed, finished, judged, simulate
from tcpverify.game.cards import HIDDEN
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.oracle.hands import HANDS, dealer_hands, hand_index
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game
from tcpverify.report.live import in_lines
from tcpverify.report.page import draw_page
from tcpverify.result.model import Result

SPEC = load_spec("six-card-royal").spec
ANALYSIS = Analysis(Game.of(SPEC))


def dealt(play, analysis=ANALYSIS):
    return simulate(analysis, play, np.random.default_rng(0))


def changed(log, **columns):
    return Log(replace(log.hands, **columns), log.due, log.seats)


def status(result, check="rtp.actual-return"):
    return next(each.status for each in result.checks if each.id == check)


@pytest.mark.parametrize(
    "play",
    [
        Play(20_000, mistakes=0.5),
        Play(40_000, seats=7, stakes="uneven"),
        Play(5_000, ALL_THREE, "chasing"),
        Play(2_000, (0, 1, 0, 0)),
    ],
)
def test_a_fair_game_passes_and_its_parts_add_up(play):
    log = dealt(play)
    result = judged(SPEC, log)
    assert result.verdict == "pass"
    assert sum(wager.overall.actual for wager in result.live.wagers) == log.hands.net.sum()
    for wager in result.live.wagers:
        assert wager.running[-1].actual == wager.overall.actual
        for breakdown in wager.breakdowns:
            for part in ("hands", "staked", "actual", "designed", "departures", "luck"):
                total = sum(Fraction(getattr(split, part)) for split in breakdown.splits)
                assert total == Fraction(getattr(wager.overall, part))


def test_too_few_rounds_are_incomplete_however_many_hands():
    result = judged(SPEC, dealt(Play(999, seats=3)))
    assert (result.verdict, status(result)) == ("incomplete", "not_tested")


def test_a_log_with_no_usable_row_is_incomplete():
    result = judged(SPEC, dealt(Play(50)), np.zeros(50, bool))
    assert (result.verdict, result.live) == ("incomplete", None)


def test_a_cheating_dealer_fails_the_return_and_the_cards():
    result = judged(SPEC, dealt(Play(20_000, redraws=0.4)))
    assert status(result) == status(result, "shuffle.dealt-hands") == "fail"
    assert any("Ante and Play" in each.sentence and "to the house" in each.sentence for each in result.findings)


def test_worse_cards_at_high_stakes_fail():
    log = dealt(Play(5_000))
    stakes = log.hands.stakes * np.where(log.hands.folded & (np.arange(5_000) % 2 == 0), 5, 1)[:, None]
    due = log.due * (stakes[:, :1] // 100)
    result = judged(SPEC, Log(replace(log.hands, stakes=stakes, net=due.sum(axis=1)), due, 1))
    assert status(result) == status(result, "shuffle.stakes-and-decisions") == "fail"


@pytest.mark.parametrize("cards", [(0, 5, 14), (48, 49, 50), (40, 17, 10)])
def test_a_departure_is_what_all_the_dealers_hands_would_have_paid(cards):
    rules = msgspec.structs.replace(SPEC.rules, pair_plus_on_fold="lost")
    spec = msgspec.structs.replace(SPEC, rules=rules, limits=Limits(max_payout=250))
    game, player = Game.of(spec), hand_index(np.array([cards]))
    dealers = dealer_hands(player[0])
    stakes = np.tile([100, 100, 0, 0, 0], (len(dealers), 1))
    means, found = [], []
    for folded in (np.zeros(len(dealers), bool), np.ones(len(dealers), bool)):
        due = by_line(game, Deals(player.repeat(len(dealers)), dealers, stakes, folded))
        columns = {"player": HANDS[player.repeat(len(dealers))], "dealer": HANDS[dealers], "stakes": stakes}
        hands = replace(dealt(Play(len(dealers))).hands, **columns, folded=folded, net=due.sum(axis=1))
        means.append((due[:, :3].sum(), due[:, 3].sum()))
        found.append([Fraction(wager.overall.departures) for wager in judged(spec, Log(hands, due, 1)).live.wagers])
    best = max(means[0][0], means[1][0])
    assert found == [[means[0][0] - best, 0], [means[1][0] - best, means[1][1] - means[0][1]]]


def test_the_designed_return_honours_the_cap():
    spec = msgspec.structs.replace(SPEC, limits=Limits(max_payout=1_000))
    game = Game.of(spec)
    every = np.arange(len(HANDS))
    due = by_line(game, Deals(every, every, np.tile([0, 100, 0, 0, 0], (len(every), 1)), np.zeros(len(every), bool)))
    [wager] = judged(spec, dealt(Play(len(every), (0, 1, 0, 0)), Analysis(game))).live.wagers
    assert Fraction(wager.overall.designed) == due.sum()


def test_mispayment_goes_to_the_wager_only_where_the_log_shows_which():
    log = dealt(Play(2_000))
    short = np.where(np.arange(2_000) < 3, -70, 0)
    honest = judged(SPEC, log).live
    mixed = judged(SPEC, changed(log, net=log.hands.net + short)).live
    assert (mixed.mispaid_mixed, mixed.wagers) == (-210, honest.wagers)
    assert "-2.10" in in_lines(mixed)[-1]
    for paid, expected in ((log.due[:, 3] + short, [0, -210]), (log.due[:, 3], [-210, 0])):
        live = judged(SPEC, changed(log, net=log.hands.net + short, parts={("pair_plus",): paid})).live
        assert ([wager.overall.mispaid for wager in live.wagers], live.mispaid_mixed) == (expected, 0)
        assert [wager.overall.luck for wager in live.wagers] == [wager.overall.luck for wager in honest.wagers]


def test_folds_that_cannot_be_settled_raise_no_alarm():
    log = dealt(Play(20_000, ALL_THREE))
    folded = log.hands.folded
    hidden = np.where(folded[:, None], np.uint8(HIDDEN), log.hands.dealer)
    result = judged(SPEC, changed(log, dealer=hidden), ~folded)
    assert (result.verdict, status(result)) == ("incomplete", "not_tested")
    assert status(result, "shuffle.dealt-hands") == "pass"


def test_vast_stakes_stay_exact_across_chunks():
    spec = msgspec.structs.replace(SPEC, limits=Limits())
    log, scale = dealt(Play(3_000, mistakes=0.2), Analysis(Game.of(spec))), 10**12
    vast = Log(replace(log.hands, stakes=log.hands.stakes * scale, net=log.hands.net * scale), log.due * scale, 1)
    statistics = LogStatistics(spec)
    feed(statistics, log)
    feed(statistics, vast)
    for both, small in zip(finished(statistics, spec).live.wagers, judged(spec, log).live.wagers, strict=True):
        assert Fraction(both.overall.luck) == Fraction(small.overall.luck) * (scale + 1)


def test_many_stakes_and_labels_are_pooled_and_labels_stay_text():
    log = dealt(Play(3_000))
    size = np.arange(3_000)[:, None] % 200 + 1
    groups = {"<i>": (np.arange(3_000) % 500, [f"<script>{number}" for number in range(500)])}
    hands = replace(log.hands, stakes=log.hands.stakes * size, net=log.hands.net * size[:, 0], groups=groups)
    result = judged(SPEC, Log(hands, log.due * size, 1))
    stakes, labels = result.live.wagers[0].breakdowns
    assert 1 < len(stakes.splits) <= 10
    assert (len(labels.splits), labels.splits[-1].label, labels.splits[-1].hands) == (401, "all others", 600)
    page = draw_page(msgspec.json.decode(msgspec.json.encode(result), type=Result))
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert page.count('aria-label="The running return on') == 2


def test_false_alarms_stay_rare_where_a_normal_law_fails():
    found = alarms(Play(300, ALL_THREE, "uneven", seats=7, mistakes=0.3), 200, np.random.default_rng(0))
    assert found["return", 0.01] <= 2
    assert found["family", 0.01] <= 7  # 1% of 200 passes this once in a thousand
    assert found["normal", 0.01] > 7
