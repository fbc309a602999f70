"""A table with no chips, from `deal` and `decide`, in every kit.

The game writes cards as 10D, and money in major units, as returned. It follows no rules:

    deal          gives false for an Ante of 7, throws for 8, and gives no hand for 9. Otherwise it numbers the round
                  from 1, and sends the bets and the decisions heard since the last deal. With no Ante it returns 3
    decide        throws the refusal on a fold of round 2, refuses round 3 with a balance and a message, throws on
                  round 4, and gives a key of deal's on round 5. Otherwise it returns 2.2 on the Ante
    open_session  (pair-sessions only) throws on 0, refuses over 100, says nothing to 1, and otherwise adds 1
"""

import pytest

from tests.kits.talk import language, run, talk
from tests.kits.test_every_kit import HELLO, Refusal, Saying, about
from tests.kits.test_live_tables import NEEDED, OPEN, visit

NO_CHIPS = {"seats": 1, "actions": ["deal", "play", "fold"], "bets": "with_deal"}
PLAY, FOLD = {"do": "play", "seat": 0}, {"do": "fold", "seat": 0}
REFUSED = {"refused": True}


def deal(**bets):
    return {"do": "deal", "bets": bets}


def earlier(decision):
    return {**decision, "earlier": True}


def dealt(ante, pair_plus=0, heard=()):
    return {"seats": [{"cards": "Ah2cTs"}], "sent": {"bets": [ante, pair_plus], "heard": list(heard)}}


def ended(**result):
    return {"balance": 30, "seats": [{"result": result}], "dealer": "3h4h5h"}


def test_a_result_is_read_with_its_own_rounds_stakes_and_first_accepted_decision(kit):
    first = [OPEN, deal(ante=110, pair_plus=100), FOLD, PLAY]
    second = [deal(ante=200), FOLD, PLAY, earlier(PLAY), deal(ante=700), PLAY, deal(ante=100)]
    offered, folding, playing = visit(kit, "pair", first, second)
    folded, played = ended(ante=110, pair_plus=-100), ended(ante=20, play=-200)
    assert offered == NO_CHIPS
    assert folding == [{}, dealt(1.1, 1), folded, folded]
    assert playing == [
        dealt(2, heard=["fold 1", "play 1"]),
        REFUSED,
        played,
        folded,
        REFUSED,
        played,
        dealt(1, heard=["fold 2", "play 2", "play 1", "play 2"]),
    ]


def test_any_bets_reach_the_game_and_a_round_with_no_ante_ends_at_the_deal(kit):
    steps = [OPEN, deal(pair_plus=100), deal(), deal(ante=0, pair_plus=-100), deal(ante=-100), deal(ante=10**12)]
    _, (_, *alone, negative, huge) = visit(kit, "pair", steps)
    assert alone == [
        {**dealt(0, stake), "balance": 0, "dealer": "3h4h5h", "seats": [{"cards": "Ah2cTs", "result": {"net": net}}]}
        for stake, net in [(1, 200), (0, 300), (-1, 400)]
    ]
    assert (negative, huge) == (dealt(-1), dealt(10**10))


def test_a_new_session_folds_only_what_was_left_open_and_forgets_it(kit):
    ante = deal(ante=100)
    steps = [OPEN, PLAY, ante, earlier(PLAY), PLAY, deal(pair_plus=100), OPEN, ante, ante, OPEN, PLAY, ante]
    _, results = visit(kit, "pair", steps)
    assert (results[1], results[3], results[5]["sent"]["heard"]) == (REFUSED, REFUSED, ["play 1"])
    assert results[6:] == [{}, dealt(1), dealt(1), {}, REFUSED, dealt(1, heard=["fold 4", "fold 3"])]


def test_open_session_may_give_a_balance_refuse_or_throw(kit):
    ante = deal(ante=100)
    opens = [{"do": "open", "balance": balance} for balance in (1000, 100, 20_000, 0)]
    _, results = visit(kit, "pair-sessions", [ante, *opens[:3], ante, opens[3], ante])
    unopened = Saying("no table is open")
    assert results == [unopened, {"balance": 1100}, {}, REFUSED, dealt(1), Saying("closed"), unopened]


def test_refusals_errors_and_slips_are_told_apart_and_lone_surrogates_replaced(kit):
    ante = deal(ante=100)
    _, (*_, refused, jammed), (_, thrown), *slips = visit(
        kit,
        "pair",
        [OPEN, ante, ante, ante, PLAY, deal(ante=800)],
        [ante, PLAY],
        [ante, PLAY],
        [deal(ante=900)],
        [deal(prime=100)],
        [{"do": "chip", "seat": 0, "wager": "ante", "amount": 100}],
    )
    assert refused == {"refused": True, "balance": 200, "sent": "\ufffd \U0001f0a1 \\ud800"}
    assert (jammed, thrown) == (Saying("jammed \ufffd"), Saying("jammed"))
    assert slips == [Refusal("'player'"), Refusal("deal must give"), Refusal("prime"), Refusal("chip")]


def test_beside_other_functions_the_pair_is_served_only_when_meant(kit):
    (declared,) = talk([*kit, "pair-declared"], HELLO)
    assert (declared["ops"], declared["table"]) == (["compare", "table"], NO_CHIPS)
    if language(kit) in ("java", "csharp"):  # chained calls cannot be made by accident
        assert "not both" in run([*kit, "pair-and-table"], HELLO).stderr
    else:
        (undeclared,) = talk([*kit, "pair-undeclared"], HELLO)
        assert (undeclared["ops"], undeclared.get("table")) == (["compare"], None)
        assert visit(kit, "pair-and-table") == ({"seats": 1, "actions": NEEDED},)


@pytest.mark.parametrize(
    ("scenario", "cause"), [("pair-no-decide", "needs both deal and decide"), ("pair-no-wagers", "declare the bets")]
)
def test_an_unusable_pair_says_why(kit, scenario, cause):
    done = run([*kit, scenario], HELLO)
    assert done.returncode == 1
    assert cause in done.stderr


def test_no_card_hides_in_a_wrapper_that_was_sent(ask):
    """pair-wrapped: sends in turn three wrappers of a card that can be opened, a stream, and something awaited."""
    opened, *shut = ask("pair-wrapped", *[about("table", {"do": "open", "balance": 1}, deal(ante=100))] * 3)
    assert opened[1]["sent"] == ["4h", "4h", {"hole": "4h"}]
    assert shut == [Refusal("give the text or bytes in it")] * 2
