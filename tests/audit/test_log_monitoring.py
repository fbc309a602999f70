from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pytest

from tcpverify.auditing import log_listing
from tcpverify.game.cards import card_numbers
from tcpverify.oracle.hands import dealer_hands, index_of
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.report import live, monitoring
from tcpverify.result.live import Breakdown
from tests.audit.logged import STUD, Log, audited, fair, listing, off, outputs, paid, part


def dated(hands, days):
    codes, months = np.arange(len(hands)) % len(days), sorted({day[:7] for day in days})
    in_months = np.array([months.index(day[:7]) for day in days])[codes]
    return replace(hands, groups={"day": (codes, [*days, "1999-01-01"]), "month": (in_months, months)})


def test_page_one_gives_period_turnover_and_return_in_parts_that_add_up(tmp_path, capsys):
    hands = dated(off(fair(mistakes=0.1), {0: -123}), ["2024-04-02", "2024-03-30", "2024-03-31"])
    result = audited(tmp_path, hands)
    [totals], [row] = result.live.totals, monitoring.rows(result)
    staked = hands.stakes.sum() + hands.stakes[~hands.folded, 0].sum()
    assert (totals.staked, totals.wins, totals.mispaid) == (staked, staked + hands.net.sum(), -123)
    assert totals.wins - staked == sum(map(Fraction, (totals.designed, totals.luck, totals.departures, -123)))
    assert Fraction(totals.departures) < 0
    for printed in zip(row.wins, row.designed, row.luck, row.decisions, row.mispaid, strict=True):
        whole, *parts = (Decimal(figure.replace(",", "").rstrip("%")) for figure in printed)
        assert whole == sum(parts)

    said = outputs(result, tmp_path, capsys)
    facts = (
        "2024-03-30 to 2024-04-02",
        f"{staked / 100:,.2f}",
        f"{totals.wins / 100:,.2f}",
        f"{totals.wins / staked:.2%}",
    )
    assert all(fact in text for fact in facts for text in (said.page_one, said.terminal, said.markdown))
    assert said.page.index("By month 2024-03 2,000 hands") < said.page.index("By day")


def test_one_month_has_no_table_and_rows_with_no_date_are_mentioned(tmp_path, capsys):
    said = outputs(audited(tmp_path, dated(fair(), ["2024-03-30", "2024-03-31"])), tmp_path, capsys)
    assert "By day" in said.page
    assert "By month" not in said.page
    facts = audited(tmp_path, dated(fair(), ["2024-03-30", "no date"])).log
    assert monitoring.period(facts) == "2024-03-30, and some rows with no date"


@pytest.mark.parametrize(
    ("parts", "rounded"),
    [(["1/3", "1/3", "1/3", "0"], [1, 0, 0, 0]), (["-5/2", "0", "18/5", "-1/10"], [-3, 0, 4, 0]), (["1/2"], [1])],
)
def test_parts_are_rounded_to_their_sum(parts, rounded):
    assert monitoring.rounded_together([Fraction(each) for each in parts]) == rounded


def test_the_least_likely_days_go_by_p_and_then_by_luck_for_its_spread(tmp_path):
    base = audited(tmp_path, fair()).live.wagers[0].overall

    def day(label, luck, p=1.0, high=100):
        return msgspec.structs.replace(base, label=label, luck=f"{luck}/1", luck_low=-100, luck_high=high, p=p)

    days = [day("plain", 1)] * 40 + [day("wide", 90, high=900), day("low", -60), day("high", 70), day("rare", 5, 0.2)]
    shown = [split.label for split in live.shown(Breakdown(by="day", splits=days))]
    assert shown == ["rare", "high", "low", "wide", *["plain"] * 27]


def folding(*hands):
    log = fair()
    player, dealer, folded = log.player.copy(), log.dealer.copy(), log.folded.copy()
    player[: len(hands)], dealer[: len(hands)], folded[: len(hands)] = [*map(card_numbers, hands)], 255, True
    return replace(log, player=player, dealer=dealer, folded=folded)


@pytest.mark.parametrize("bonus", ["paid", "lost"])
def test_folded_winners_are_a_caution_with_their_cost(tmp_path, capsys, bonus):
    spec = msgspec.structs.replace(STUD, rules=msgspec.structs.replace(STUD.rules, ante_bonus_on_fold=bonus))
    hands, cost = paid(folding("2c2d5h", "7h8s9c", "AsKd9c"), spec), 0
    for row, hand in enumerate(["2c2d5h", "7h8s9c"]):
        dealers = dealer_hands(index_of(hand))
        every = np.full(len(dealers), index_of(hand)), dealers, hands.stakes[:1].repeat(len(dealers), axis=0)
        played = total(Game.of(spec).settle(Deals(*every, np.zeros(len(dealers), bool))))
        cost += Fraction(int(played.sum()), len(dealers)) - int(hands.net[row])
    result = audited(tmp_path, hands)
    folds, said = result.log.folded_winners, outputs(result, tmp_path, capsys)
    assert (result.verdict, folds.count, folds.cost[0].amount) == ("pass", 2, round(cost))
    words = f"Players folded 2 hands of a pair or better, at an expected cost to them of {round(cost) / 100:.2f}."
    assert all(words in text for text in (said.page_one, said.terminal, said.markdown, said.junit))
    assert [row.id for row in folds.first] == ["r2", "r3"]
    assert listing(tmp_path, "finding", "player", "owed_to_player") == [("", "2c2d5h", ""), ("", "7h8s9c", "")]


def test_a_flood_of_folded_winners_is_counted_whole_and_listed_in_part(tmp_path, monkeypatch):
    monkeypatch.setattr(log_listing, "_MOST_FOLDED", 2)
    hands = paid(folding("2c2d5h", "3c3d5h", "4c4d5h"))
    result = audited(tmp_path, log := Log(part(hands, slice(1)), part(hands, slice(1, None))))
    assert (result.log.folded_winners.count, len(listing(tmp_path, "line")), log.chunks_read) == (3, 2, 2)
    assert "The first 2 folds of a pair or better are listed in rounds.csv, beside this report." in result.notes


def test_the_listing_of_a_failed_log_keeps_to_its_rows_at_fault(tmp_path):
    result = audited(tmp_path, off(paid(folding("2c2d5h")), {9: -1}))
    assert listing(tmp_path, "finding", "line") == [("F1", "11")]
    assert [row.line for row in result.log.folded_winners.first] == [2]
