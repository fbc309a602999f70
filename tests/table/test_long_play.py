import sys
from collections import Counter
from itertools import pairwise
from unittest.mock import patch

import pytest

import tcpverify
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault
from tcpverify.reference.table import ReferenceTable, TableEngine, require
from tcpverify.report.counterexample import in_lines
from tcpverify.result.model import Action, Counterexample
from tcpverify.selftest.catalogue.correct_tables import AccountRunsDry, DeclaresBetsWithTheDeal, TakesBetsWithTheDeal
from tcpverify.selftest.planted import Edited
from tcpverify.selftest.tables import CASINO, LIMITED, MULTI_HAND
from tcpverify.stats import decision
from tcpverify.stats.laws import Outcome
from tests.brief import brief_audit
from tests.engines.server import serving
from tests.memory import BRIEF, LIVE, InMemory, audited, audited_at, check_of, having, in_memory, offering


def adapter(table, spec):
    return offering(type("Engine", (TableEngine,), {"table_class": table})(spec), "open_table")


def audit(table, printed=MULTI_HAND, profile=BRIEF):
    spec = printed.load()
    return audited(lambda: adapter(table, spec), "table", spec=spec, profile=profile)


def test_the_players_are_as_varied_as_real_ones():
    rounds, wallets = [], set()

    class Watched(ReferenceTable):
        def end_if_decided(self):
            super().end_if_decided()
            if self.phase == "ended":
                wallets.add(self.balance)
                rounds.append(
                    {n: (seat.bets, seat.decision, seat.cards) for n, seat in enumerate(self.seats) if seat.bets}
                )

    assert audit(Watched, profile=LIVE).verdict == "pass"
    assert len(rounds) >= 2_000
    assert {(0,), (1,), (2,), (0, 1, 2)} <= {tuple(each) for each in rounds}
    hands = [hand for each in rounds for hand in each.values()]
    sets = Counter(tuple(bets) for bets, _, _ in hands)
    assert min(sets[wagers] for wagers in [("ante",), ("pair_plus",), ("ante", "pair_plus")]) > 150
    pairs = [(bets["ante"], bets["pair_plus"]) for bets, _, _ in hands if len(bets) == 2]
    assert {(ante > side) - (ante < side) for ante, side in pairs} == {-1, 0, 1}
    antes = [bets["ante"] for bets, _, _ in hands if "ante" in bets]
    assert {1, 10_000} <= set(antes)
    assert any(ante % 2 and 2_000 < ante < 8_000 for ante in antes)
    totals = [sum(sum(bets.values()) for bets, _, _ in each.values()) for each in rounds]
    changes = Counter((now > last) - (now < last) for last, now in pairwise(totals))
    assert min(changes.values()) > 50
    assert min(wallets) < 100
    assert max(wallets) > 2**32
    # The first quarter is best play: after the fresh starts, no jack-high hand is played and no pair folded.
    engine = TableEngine(MULTI_HAND.load())
    for _, decided, cards in (each[0] for each in rounds[30:500]):
        assert engine.qualifies(cards) or decided == "fold"
        assert engine.classify(cards) == "high_card" or decided == "play"


def test_a_slow_engine_gets_fewer_rounds_and_page_one_says_so():
    result = audit(ReferenceTable, profile=LIVE._replace(table_seconds=0.01))
    assert result.verdict == "pass"
    assert result.cautions[0] == "Not tested for fairness: the cards of the live table."
    assert result.cautions[1].endswith("of 2,000 rounds were played at the table, because the engine was too slow.")


def test_running_out_of_test_money_is_no_finding():
    class SpentElsewhereToo(AccountRunsDry):  # so that no run of luck can keep it going
        def __init__(self, *args):
            super().__init__(*args)
            self.balance = self.balance * 9 // 10

    result = audit(SpentElsewhereToo, CASINO, LIVE)
    assert not result.findings
    assert "the test account ran out of money" in result.cautions[-1]
    assert {"table.controls", "table.limits"} <= having(result, "not_tested")


def test_prizes_and_a_cap_that_no_round_reached_are_named():
    class NoLuck(ReferenceTable):
        def deal_cards(self, deck):
            while self.engine.classify(deck[-3:]) == "straight_flush":
                deck = self.deck()
            super().deal_cards(deck)

    result = audit(NoLuck, Edited(limits={"max": 100, "max_payout": 3_999}))
    [note] = [note for note in result.notes if note.startswith("No round at the table reached")]
    assert "Pair Plus on straight flush" in note
    assert "a win above the cap" in note
    assert "pair" not in note


def test_the_rounds_can_be_set_by_flag_and_from_python(tmp_path):
    _, result = brief_audit(tmp_path, "--only", "table", "--rounds", 50)
    assert "--rounds 50" in result["reproduce"]
    assert "Long play ran to" in next(check for check in result["checks"] if check["id"] == "table.wallet")["detail"]
    with pytest.raises(tcpverify.InputError, match="rounds"):
        tcpverify.audit([sys.executable], rounds=0)


@pytest.mark.parametrize("habit", [TakesBetsWithTheDeal, DeclaresBetsWithTheDeal])
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("within_maximum", "whose maximum is 100.00"),
        ("affords", "and a wallet of"),
        ("reaches_minimum", "whose minimum"),
    ],
)
def test_a_table_that_takes_bets_with_the_deal_must_refuse_a_bad_one_there(habit, rule, words):
    result = audit(type("Lax", (habit,), {rule: lambda *_: True}), CASINO, BRIEF._replace(table_rounds=20))
    said = [finding.sentence for finding in result.findings]
    assert words in said[0]
    assert said[1:] == ["The table accepted a Play bet beyond the balance."] * (rule == "affords")


@pytest.mark.parametrize("habit", [TakesBetsWithTheDeal, DeclaresBetsWithTheDeal])
def test_nor_may_it_deal_on_a_bet_below_zero(habit):
    lax = type("Lax", (habit,), dict.fromkeys(("is_amount", "reaches_minimum"), lambda *_: True))
    result = audit(lax, Edited("casino-table", limits={"min": None}), BRIEF._replace(table_rounds=20))
    assert ["a deal with a bet of -" in finding.sentence for finding in result.findings] == [True]


def test_a_table_that_tops_a_spot_up_may_take_only_what_it_puts_there():
    class KeepsTheChange(ReferenceTable):
        def chip(self, seat, wager, amount):
            room = self.spec.limits.max - sum(chip.amount for chip in self.chips if chip[:2] == (seat, wager))
            require(self.affords(amount), "too little")
            super().chip(seat, wager, min(amount, room))
            self.balance -= max(0, amount - room)

    [finding] = audit(KeepsTheChange, LIMITED).findings
    assert finding.sentence == "After `chip`, the balance does not match the chips on the layout."


@pytest.mark.parametrize("hung", [True, False])
def test_stopping_once_in_the_middle_of_long_play_fails(hung):
    requests, spec = Counter(), MULTI_HAND.load()

    class Stops(InMemory):
        def exchange(self, request, timeout, longest):
            requests["long"] += request.count(b'"deal"') > 5 and b'"open"' not in request
            if requests["long"] == 12:
                requests["long"] += 1
                raise EngineFault("The engine stopped.", hung=hung)
            return super().exchange(request, timeout, longest)

    target = in_memory(None)
    target.connect = lambda _: Stops(adapter(ReferenceTable, spec))
    result = audited_at(target, "table", spec=spec)
    assert requests["long"] > 12
    assert having(result, "fail") == {"table.answers"}


@pytest.mark.parametrize(("table", "took_turns"), [("connection", False), ("global", True)])
def test_a_servers_tables_play_at_once_only_if_each_connection_has_its_own(table, took_turns):
    with serving(table=table) as server:
        result = audited_at(
            find_engine(server.url, "three-card-stud"), "table", profile=BRIEF._replace(table_rounds=1_000)
        )
    assert not result.findings
    check = check_of(result, "table.connections")
    assert (check.status, "not overlapped" in check.detail) == ("pass", took_turns)


def test_a_long_case_is_told_by_its_last_steps():
    actions = [Action("open", balance=100), *[Action("chip", 0, "ante", 1), Action("deal"), Action("fold", 0)] * 100]
    lines = in_lines(Counterexample(op="table", actions=actions))
    assert lines[1] == "2. Take 292 more steps, which result.json lists."
    assert (len(lines), lines[2][:4], lines[-1]) == (10, "294.", "301. Fold.")


def test_a_server_that_loses_only_its_replies_to_good_hands_fails():
    def shy(call):
        table = call.kit._table._table
        if call.asked["op"] != "table" or not table or table.phase != "deciding" or call.cases[0]["do"] != "play":
            return False
        return table.engine.classify(table.in_play()[0].cards) == "straight" and call.send(503)

    with serving(shy, table="connection") as server, patch("tcpverify.engines.retries.BACK_OFF", (0,) * 5):
        result = audited_at(find_engine(server.url, "three-card-stud"), "table", profile=LIVE)
    assert "whose ending was lost on the way, the player held a straight or better" in result.findings[0].sentence


@pytest.mark.parametrize("habit", [TakesBetsWithTheDeal, DeclaresBetsWithTheDeal])
def test_a_deal_may_be_refused_for_a_bet_of_nothing(habit):
    class Strict(habit):
        def deal(self):
            if not all(chip.amount for chip in self.offered):
                self.offered = ()
            super().deal()

    assert not audit(Strict, CASINO, BRIEF._replace(table_rounds=20)).findings


def test_a_refused_deal_may_give_the_chips_back():
    class Sweeps(ReferenceTable):
        def deal(self):
            if self.chips and not all(self.reaches_minimum(seat.bets) for seat in self.layout(self.chips)):
                self.clear()
            super().deal()

    assert not audit(Sweeps, CASINO, BRIEF._replace(table_rounds=20)).findings


@pytest.mark.parametrize("given", [lambda asked: min(asked, 500_000), lambda asked: asked + 1_000])
def test_an_account_that_gives_another_balance_is_still_played_in_full(given):
    class Account(ReferenceTable):
        def __init__(self, engine, spec, balance):
            super().__init__(engine, spec, given(balance))

    result = audit(Account, Edited(), BRIEF._replace(table_rounds=1_000))
    assert (result.verdict, result.cautions) == ("pass", [])
    assert any(note.startswith("The test account") for note in result.notes)
    assert "ran out" not in "".join(check.detail for check in result.checks)


def test_a_table_at_which_no_round_could_be_played_is_not_passed():
    class Empty(ReferenceTable):
        def __init__(self, engine, spec, balance):
            super().__init__(engine, spec, 0)

    assert audit(Empty).verdict == "incomplete"


def test_a_table_is_retested_at_a_new_start_and_a_cleared_alarm_is_shown():
    alarms, judge = iter([1e-6]), decision.judge

    def with_one_alarm(by_source, samples, threshold):
        by_source["table"]["table.fair-deal"].append(Outcome("planted", "", 0.0, next(alarms, 0.5), "it was odd"))
        return judge(by_source, samples, threshold)

    with patch.object(decision, "judge", with_one_alarm):
        result = audit(ReferenceTable, Edited(), BRIEF._replace(table_rounds=800))
    first, retest = (attempt.samples["table"] for attempt in result.shuffle.attempts)
    assert retest >= 3 * first
    assert result.verdict == "pass"
    assert result.cautions[0].startswith("The cards of the live table raised an alarm")
