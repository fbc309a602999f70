"""The progressive, stacked deals and an engine's own decisions, in every kit.

The game takes ante and progressive, writes cards as 10D, and money in major units, as returned. It follows no rules:

    set_meter   throws below 1. The meter starts at 7
    settle      by the player's first card: AS returns the meter, and KS wins 24 in all; both give the meter.
                Any other gives only envy: 0.25 if the dealer's first card is 2C, or else 1
    play_round  adds 1 to the meter, and loses. Left to decide, it plays an Ante of 1, folds 2, and is silent on 3
    stack       refuses over two hands. From then on the hands and the dealer's are sent
    the table   shows a meter of 7.25, and beside a chip a result of envy 25 at a meter of 7
    deal        gives the first stacked hand and a meter of 7.25; decide gives a meter of 0, and envy 25 at 7.25
"""

import pytest

from tests.kits.talk import talk
from tests.kits.test_deal_and_decide import FOLD, NO_CHIPS, REFUSED, deal
from tests.kits.test_every_kit import DEAL, DEALER, HELLO, Refusal, lines, settle
from tests.kits.test_live_tables import NEEDED, OPEN, view, visit

ROYAL = "AsKsQs"
STACK = {"do": "stack", "hands": [ROYAL, "Td2c7h"], "dealer": DEALER}
CROWDED = {**STACK, "hands": [*STACK["hands"], "9c9d9h"]}
STACKED = [["AS", "KS", "QS"], ["10D", "2C", "7H"], ["3H", "4H", "5H"]]


def at(meter, *cases, op="settle"):
    return {"op": op, "bets": {"progressive": 100}, "cases": cases, **({} if meter is None else {"meter": meter})}


def jackpot(meter):
    return {"progressive": meter - 100, "meter": meter}


def rounds(ante, decision="auto", count=1):
    return {"op": "rounds", "bets": {"ante": ante}, "decision": decision, "count": count}


def test_each_request_is_settled_at_its_own_meter(ask):
    deals = [[ROYAL, DEALER], ["KsQsAs", DEALER], ["9c8d7h", DEALER], ["9c8d7h", "2c3c4c"]]
    first, (swept,), low, huge = ask(
        "jackpot", at(1_000_050, *deals), at(2001, ROYAL, op="sweep"), at(99, deals[0]), at(10**12 + 1, deals[0])
    )
    envied = [{"progressive": -100, "envy": envy} for envy in (100, 25)]
    assert first == [jackpot(1_000_050), {"net": 2400, "meter": 1_000_050}, *envied]
    assert swept == {"outcomes": [jackpot(2001)], "index": "0" * 18424}
    assert low == Refusal("failed at 99 minor units")
    assert huge == [jackpot(10**12 + 1)]


def test_a_sweep_tells_apart_settlements_that_differ_only_in_envy(ask):
    ((swept,),) = ask("jackpot", at(500, "9c8d7h", op="sweep"))
    with_two_of_clubs = 48 * 47 // 2
    assert [outcome["envy"] for outcome in swept["outcomes"]] == [25, 100]
    assert swept["index"] == "0" * with_two_of_clubs + "1" * (18424 - with_two_of_clubs)


def test_an_engine_that_decides_says_how_and_each_round_has_its_own_meter(kit):
    hello, *replies, silent = talk(
        [*kit, "jackpot"], HELLO, rounds(100, count=2), rounds(200), rounds(100, "fold"), rounds(300)
    )
    assert (hello["wagers"], hello["sets_meter"], hello["decides"]) == (["ante", "progressive"], True, True)
    assert [(dealt.get("decision"), dealt["result"]) for reply in replies for dealt in reply["results"]] == [
        ("play", {"ante": -100, "play": -100, "meter": 800}),
        ("play", {"ante": -100, "play": -100, "meter": 900}),
        ("fold", {"ante": -200, "meter": 1000}),
        (None, {"ante": -100, "meter": 1100}),
    ]
    assert silent["error"] == Refusal("must give the 'decision'")


def test_what_the_adapter_lacks_is_neither_offered_nor_passed_over(kit):
    won = [ROYAL, DEALER]
    hello, fixed, moved, left = talk([*kit, "jackpot-fixed"], HELLO, at(None, won), at(500, won), rounds(100))
    assert not {"sets_meter", "decides"} & set(hello)
    assert fixed["results"] == [jackpot(700)]
    assert (moved["error"], left["error"]) == (Refusal("sets the meter"), Refusal("does not declare decides"))


def test_an_engine_with_no_progressive_or_rounds_may_use_those_names_for_itself(kit):
    hello, settled = talk([*kit, "own-names"], HELLO, settle(DEAL))
    assert not {"sets_meter", "decides"} & set(hello)
    assert settled["results"] == [lines(110, 0, 0)]


@pytest.mark.parametrize(
    ("scenario", "said"), [("jackpot-table", {}), ("jackpot-table-with-deal", {"bets": "with_deal"})]
)
def test_a_table_is_stacked_and_shows_its_meter(kit, scenario, said):
    chip = {"do": "chip", "seat": 0, "wager": "progressive", "amount": 100}
    offered, steps, slip = visit(kit, scenario, [OPEN, CROWDED, STACK, chip], [{**STACK, "dealer": "3h"}])
    seat = {"bets": {"progressive": 100}, "result": {"progressive": -100, "envy": 2500, "meter": 700}}
    assert offered == {"seats": 1, "actions": [*NEEDED, "stack"], **said}
    assert steps == [
        view(100, meter=725),
        view(100, meter=725, refused=True),
        view(100, meter=725, sent=STACKED),
        view(100, seat, meter=725, sent=STACKED),
    ]
    assert slip == Refusal("not a hand")


def test_a_table_with_no_chips_is_stacked_and_shows_its_meter(kit):
    offered, steps = visit(kit, "jackpot-pair", [OPEN, CROWDED, STACK, deal(ante=200, progressive=100), FOLD])
    assert offered == {**NO_CHIPS, "actions": [*NO_CHIPS["actions"], "stack"]}
    assert steps == [
        {},
        REFUSED,
        {},
        {"meter": 725, "seats": [{"cards": ROYAL}], "sent": STACKED},
        {"meter": 0, "seats": [{"result": {"ante": -200, "progressive": -100, "envy": 2500, "meter": 725}}]},
    ]


@pytest.mark.parametrize("scenario", ["jackpot-table-undeclared", "jackpot-pair-unstacked"])
def test_stack_is_offered_only_when_meant(kit, scenario):
    offered, stacked = visit(kit, scenario, [OPEN, STACK])
    assert "stack" not in offered["actions"]
    assert stacked == Refusal("stack")
