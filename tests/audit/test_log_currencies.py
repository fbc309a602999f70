from dataclasses import replace

import msgspec
import numpy as np
import pytest

from tcpverify.evidence.logs import Currency
from tcpverify.game.figures import Unit, money
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits
from tcpverify.judge import log_returns
from tests.audit.logged import EUR, JPY, KWD, STUD, Log, audited, fair, in_turn, listing, off, outputs, paid, part
from tests.memory import check_of

TABLE = load_spec("casino-table").spec
CAPPED = msgspec.structs.replace(STUD, limits=Limits(max=1_000, max_payout=20_000))


def test_what_is_owed_is_by_currency_in_every_output(tmp_path, capsys):
    result = audited(tmp_path, off(in_turn(fair(), EUR, JPY, KWD), {0: -5, 3: -5, 1: -5, 2: -5, 5: 7}))
    said = outputs(result, tmp_path, capsys)
    owed = "0.10 EUR, 5 JPY and 0.005 KWD is owed to players and 0.007 KWD was overpaid."
    assert all(owed in text for text in (said.page_one, said.terminal, said.markdown, said.junit))
    assert {(each.rounds.owed, each.rounds.overpaid) for each in result.findings} == {(0, 0)}
    assert sorted(listing(tmp_path, "line", "ante", "owed_to_player", "overpaid", "currency")) == [
        ("2", "5.00", "0.05", "0.00", "EUR"),
        ("3", "500", "5", "0", "JPY"),
        ("4", "0.500", "0.005", "0.000", "KWD"),
        ("5", "5.00", "0.05", "0.00", "EUR"),
        ("7", "0.500", "0.000", "0.007", "KWD"),
    ]
    assert (tmp_path / "rounds.csv").read_text().splitlines()[0].endswith(",overpaid,currency")
    assert "Bets: Ante 5.00 EUR and Pair Plus 5.00 EUR." in said.terminal
    assert [(total.currency.code, total.mispaid) for total in result.live.totals] == [
        ("EUR", -10),
        ("JPY", -5),
        ("KWD", 2),
    ]
    assert (result.live.mispaid_mixed, result.observed.stakes_won) == (0, None)
    assert "-0.10 EUR, -5 JPY and +0.002 KWD" in said.page


def test_each_currency_has_the_return_of_its_own_rows_and_the_family_is_no_larger(tmp_path):
    both, alone = audited(tmp_path, in_turn(fair(), EUR, JPY)), audited(tmp_path, part(fair(), slice(1, None, 2)))
    assert both.verdict == "pass"
    yen = [wager for wager in both.live.wagers if wager.currency.code == "JPY"]
    assert [wager.overall for wager in yen] == [wager.overall for wager in alone.live.wagers]
    assert yen[0].breakdowns[0].splits[0].label == "500"
    ours, theirs = (
        {s.name: s.law for s in each.shuffle.attempts[0].statistics if s.check == "rtp.actual-return"}
        for each in (both, alone)
    )
    assert ours.keys() == theirs.keys()
    assert ours["Pair Plus return"].endswith("times 2 parts")
    assert ours["Pair Plus return by day"].endswith("times 14 parts")


def test_a_return_that_is_wrong_in_one_currency_names_it(tmp_path):
    hands = fair()
    result = audited(tmp_path, replace(hands, currency=(hands.net < 0) * 1, currencies=(EUR, JPY)))
    detail = check_of(result, "rtp.actual-return").detail
    assert result.verdict == "fail"
    assert " in JPY" in detail
    assert " JPY to the house" in detail


@pytest.mark.parametrize(
    ("currency", "words", "cell"),
    [
        (Currency(), "0.05 is owed to players and 0.00 was overpaid.", "0.05"),
        (Currency("", 3), "0.005 is owed to players and 0.000 was overpaid.", "0.005"),
        (JPY, "5 JPY is owed to players and 0 JPY was overpaid.", "5"),
        (Currency("", None), "5 is owed to players and 0 was overpaid, in the log's own unit.", "5"),
    ],
)
def test_one_currency_is_printed_in_its_own_places(tmp_path, capsys, currency, words, cell):
    result = audited(tmp_path, off(replace(fair(), currencies=(currency,)), {0: -5}))
    said, [finding] = outputs(result, tmp_path, capsys), result.findings
    assert f"In all, {words}" in said.page_one
    assert finding.sentence.endswith(f"too low by {cell}.")
    assert (finding.rounds.owed, listing(tmp_path, "owed_to_player")) == (5, [(cell,)])
    assert cell == "0.05" or not {"0.05", "-0.05", "5.00"} & {*said.page.split(), *said.terminal.split()}
    assert money(5) == "0.05"


def test_a_sentence_about_several_currencies_counts_minor_units(tmp_path):
    [finding] = audited(tmp_path, off(in_turn(fair(), JPY, EUR), {0: -5})).findings
    assert finding.sentence.endswith("too low by 5 minor units.")
    assert finding.counterexample.currency == Unit("JPY", 0)


@pytest.mark.parametrize(
    ("currencies", "why"),
    [
        ((EUR, Currency("SEK")), "the log is in 2 currencies"),
        ((JPY,), "the log's currency has 0 decimal places"),
        ((EUR,), ""),
        ((Currency("", None),), ""),
    ],
)
def test_limits_hold_only_for_one_currency_in_hundredths(tmp_path, currencies, why):
    hands = fair(spec_name="casino-table")
    hands = paid(hands, TABLE, stakes=hands.stakes * np.where(np.arange(len(hands)) == 7, 100, 1)[:, None])
    # The second currency comes only after the stake that is out of bounds.
    chunks = part(in_turn(hands, currencies[0]), slice(100)), part(in_turn(hands, *currencies), slice(100, None))
    result = audited(tmp_path, Log(*chunks), TABLE)
    assert result.verdict == ("pass" if why else "fail")
    assert result.cautions == [f"The stake limits were not checked: the spec names no currency, and {why}."] * bool(why)
    assert any("top stake" in each.words for each in result.observed.situations) != bool(why)


def test_a_negative_stake_is_impossible_in_any_currency(tmp_path):
    hands = in_turn(fair(spec_name="casino-table"), EUR, JPY)
    stakes = hands.stakes * np.where(np.arange(len(hands)) == 7, -1, 1)[:, None]
    [finding] = audited(tmp_path, replace(hands, stakes=stakes), TABLE).findings
    assert (finding.check, finding.rounds.count) == ("payouts.possible-rounds", 1)


def test_a_cap_in_an_unknown_currency_raises_no_alarm_and_hides_no_fault(tmp_path):
    hands = in_turn(fair(), EUR, JPY)
    hands = paid(hands, stakes=hands.stakes * np.where(hands.currency, 100, 1)[:, None])
    assert audited(tmp_path, hands, CAPPED).verdict == "pass"

    in_yen = paid(hands, msgspec.structs.replace(STUD, limits=Limits(max_payout=1_000_000)))
    result = audited(tmp_path, in_yen, CAPPED)
    assert (result.verdict, check_of(result, "payouts.logged-rounds").status) == ("incomplete", "error")
    assert listing(tmp_path, "line") == [(str(line),) for line in hands.line[in_yen.net != hands.net]]

    small_win = int(np.flatnonzero((hands.net == 150_000) & (hands.currency == 1))[0])
    [finding] = audited(tmp_path, off(in_yen, {small_win: -1}), CAPPED).findings
    assert [(each.currency.code, each.owed) for each in finding.rounds.by_currency] == [("JPY", 1)]


def test_many_currencies_keep_only_their_least_likely_days(tmp_path, monkeypatch):
    monkeypatch.setattr(log_returns, "_MOST_SPLITS", 24)
    days = [wager.breakdowns[1] for wager in audited(tmp_path, in_turn(fair(), EUR, JPY)).live.wagers]
    assert [(len(each.splits), each.omitted) for each in days] == [(3, 4)] * 4


def test_a_currency_code_and_a_filter_stay_text(tmp_path, capsys):
    text = "=<i>[a](b)\x1b\n::x"
    hands = in_turn(paid(fair(), folded=np.arange(3_000) < 40), Currency(text), EUR)
    said = outputs(audited(tmp_path, Log(hands, where=(text,))), tmp_path, capsys)
    assert "<i>[a]" not in said.markup + said.junit
    assert "\x1b" not in said.markup + said.junit + said.terminal + said.markdown
    assert "\n::" not in said.terminal
    assert all(line.startswith(("**`", "- `")) for line in said.markdown.splitlines() if "[a](b)" in line)
    assert {code[:2] for (code,) in listing(tmp_path, "currency")} == {"'=", "EU"}
