import pytest
from msgspec.structs import replace

from tcpverify.evidence.record import Evidence
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.spec import Example, Limits
from tcpverify.game.wagers import LINES
from tests import games
from tests.memory import judged

STUD = load_spec().spec


def spec_checks(spec):
    return judged(Evidence(spec=spec, areas=("spec",))).checks


def examples_check(*examples, spec=STUD):
    return spec_checks(replace(spec, examples=examples))[0]


def pay_check(table, *odds):
    lines = LINES[table].grading.categories[1 : len(odds) + 1][::-1]
    return spec_checks(replace(STUD, pays={table: dict(zip(lines, odds, strict=True))}))[0]


@pytest.mark.parametrize("name", built_in_specs())
def test_built_in_specs_pass(name):
    ids = ["spec.pay-tables"] if name == "three-card-stud" else ["spec.examples", "spec.pay-tables"]
    assert [(c.id, c.status) for c in spec_checks(load_spec(name).spec)] == [(i, "pass") for i in ids]


def test_the_sheets_misprinted_totals_fail():
    spec = load_spec("casino-table").spec
    printed = [replace(e, lines={}, net=e.net - 1000) if e.erratum else e for e in spec.examples]
    check = examples_check(*printed, spec=spec)
    assert check.status == "fail"
    assert [(c.actual["net"], c.expected["net"]) for c in check.counterexamples] == [
        (1000, 2000),
        (2000, 3000),
    ]


def test_a_line_left_out_is_zero():
    check = examples_check(Example("9c8d7h", {"ante": 10}, "JdTs3h", "play", {"ante": 10}))
    assert check.counterexamples[0].expected == {"ante": 10, "ante_bonus": 10}


def test_with_no_dealer_an_example_must_hold_for_every_dealer():
    [case] = examples_check(Example("AsKsQs", {"ante": 1}, None, "play", net=7)).counterexamples
    assert case.dealer is not None
    assert examples_check(Example("AsKsQs", {"ante": 1}, case.dealer, "play", net=7)).status == "fail"
    assert examples_check(Example("AsKsQs", {"pair_plus": 1}, net=40)).status == "pass"


@pytest.mark.parametrize(("returned", "status"), [(10, "pass"), (20, "fail")])
def test_a_fold_stakes_no_play_bet(returned, status):
    example = Example("2c2d5h", {"ante": 10, "pair_plus": 5}, None, "fold", returned=returned)
    assert examples_check(example).status == status


def test_unstated_may_be_read_either_way_but_not_both():
    paid, lost = (Example("9c8d7h", {"ante": 10}, None, "fold", net=net) for net in (0, -10))
    assert [examples_check(*e).status for e in ([paid], [lost], [paid, lost])] == ["pass", "pass", "fail"]
    assert examples_check(paid, spec=load_spec("multi-hand").spec).status == "fail"


def test_an_example_must_be_a_bet_that_the_table_takes():
    example = Example("2c2d5h", {"pair_plus": 5}, net=5)
    needs_ante = replace(STUD, rules=replace(STUD.rules, side_bets_need_ante=True))
    assert "no Ante" in examples_check(example, spec=needs_ante).detail
    for limits, status in [(Limits(min=6), "fail"), (Limits(max=4), "fail"), (Limits(5, 5), "pass")]:
        assert examples_check(example, spec=replace(STUD, limits=limits)).status == status


@pytest.mark.parametrize(
    "table",
    [
        ("pair_plus", 35, 33, 6, 4, 1),
        ("pair_plus", 30, 30, 6, 4, 1),
        ("pair_plus", 200, 40, 30, 6, 3, 1),
        ("six_card_bonus", 1000, 200, 100, 20, 15, 10, 7),
        ("six_card_bonus", 1000, 200, 50, 25, 20, 10, 5),
        ("prime", 4, 3),
    ],
)
def test_ordered_pay_tables_pass(table):
    assert pay_check(*table).status == "pass"


def test_a_straight_and_flush_in_five_card_order_fail():
    check = pay_check("pair_plus", 40, 30, 3, 6, 1)
    assert check.status == "fail"
    assert check.detail == "Pair Plus pays 3 to 1 on straight but 6 to 1 on flush, a worse hand."


def test_the_area_is_not_empty_without_pay_tables():
    assert [check.status for check in spec_checks(replace(STUD, pays={}))] == ["pass"]


JACKPOT = {"stake": 100, "meter": 1_000_000}
METER_PAYS = {"pays": {"progressive": {"spade_royal": "meter", "mini_royal": "500 for 1"}}}
FIXED_PAYS = {"pays": {"pair_plus": {"mini_royal": {"fixed": 40_000}, **games.PAIR_PLUS}}}


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"pays": {"pair_plus": games.PAIR_PLUS | {"three_aces": 100}}}, None),
        (
            {"pays": {"pair_plus": games.PAIR_PLUS | {"three_aces": 29}}},
            "29 to 1 on three aces but 30 to 1 on three of",
        ),
        ({"pays": {"pair_plus": games.PAIR_PLUS | {"three_aces": 30, "straight_flush": 29}}}, "on straight flush but"),
        ({"rules": {"hand_order": games.TRIPS_FIRST}}, "30 to 1 on three of a kind but 40 to 1 on straight flush"),
        (FIXED_PAYS | {"limits": {"min": 100, "max": 1000}}, None),
        (FIXED_PAYS | {"limits": {"min": 100, "max": 1001}}, "a worse hand, at a stake of 10.01"),
        (METER_PAYS | {"wagers": {"progressive": JACKPOT | {"seed": 50_000}}}, None),
        (METER_PAYS | {"wagers": {"progressive": JACKPOT | {"seed": 49_999}}}, "with the meter at 499.99"),
    ],
)
def test_special_lines_fixed_prizes_and_the_meter_are_held_in_order(changes, says):
    [check] = spec_checks(games.variant(**changes))
    assert check.status == ("fail" if says else "pass")
    assert (says or "No line pays less") in check.detail


@pytest.mark.parametrize(
    ("pair_plus", "bonus", "net", "status"),
    [(5, 1, None, "pass"), (6, 0, 7, "pass"), (6, 1, None, "fail"), (6, 1, 7, "pass"), (4, 1, 7, "fail")],
)
def test_an_example_may_share_a_cap_on_the_hand_in_any_way_that_adds_up(pair_plus, bonus, net, status):
    lines = {"ante": 1, "ante_bonus": bonus, "pair_plus": pair_plus}
    example = Example("9c8d7h", {"ante": 1, "pair_plus": 1}, "JdTs3h", "play", lines, net)
    assert examples_check(example, spec=games.variant(limits={"max": 1, "max_hand_payout": 7})).status == status
