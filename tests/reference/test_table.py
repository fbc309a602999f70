import sys

import pytest
from msgspec.structs import replace

from tcpverify.game.cards import CARDS, split_cards
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits, TableRules, WagerRules
from tcpverify.reference.table import Refused, TableEngine
from tests.kits.talk import talk

STRAIGHT, JUNK, JACK_HIGH, PAIR = "9c8d7h", "2c4d9h", "JdTs3h", "KcKd5s"


def table(name, *hands, balance=100_000, **changes):
    """A table that deals `hands`, the dealer's last, in every round."""
    engine = TableEngine(replace(load_spec(name).spec, **changes))
    if hands:
        engine.shuffle = lambda: [card for hand in hands for card in split_cards(hand)][::-1]
    return engine.open_table(balance)


def refuses(game, action, *arguments):
    before = game.view()
    with pytest.raises(Refused):
        getattr(game, action)(*arguments)
    assert game.view() == before


def bets(game):
    return game.view()["seats"][0].get("bets")


def test_the_printed_example_returns_275_once_and_hides_the_dealer_until_then():
    game = table("multi-hand", STRAIGHT, JACK_HIGH)
    game.chip(0, "ante", 2500)
    game.chip(0, "pair_plus", 2500)
    game.deal()
    assert game.balance == 95_000
    assert "Jd" not in str(game.view())
    game.play(0)
    assert game.balance == 92_500 + 27_500
    assert game.view()["dealer"] == game.view()["sent"]["dealer"] == ["Jd", "Ts", "3h"]
    refuses(game, "play", 0)


def test_seats_decide_in_order_and_settle_apart():
    game = table("casino-table", JUNK, STRAIGHT, PAIR, JACK_HIGH)
    for seat, wager in ((1, "ante"), (4, "ante"), (6, "pair_plus")):
        game.chip(seat, wager, 1000)
    game.deal()
    for action in (("play", 4), ("play", 0), ("fold", 6), ("fold", 7), ("deal",), ("chip", 1, "ante", 500)):
        refuses(game, *action)
    game.fold(1)
    assert game.view()["dealer"] is None
    game.play(4)
    assert [seat["result"]["net"] for seat in game.view()["seats"] if seat] == [-1000, 2000, 1000]
    assert game.balance == 102_000


def test_seven_seats_share_one_deck_that_is_whole_each_round():
    game, seen = table("casino-table", balance=10**7), set()
    for _ in range(60):
        for seat in range(7):
            game.chip(seat, "pair_plus", 500)
        game.deal()
        cards = {*game.dealer, *(card for seat in game.seats for card in seat.cards)}
        assert len(cards) == 24
        seen |= cards
    assert seen == set(CARDS)


def test_limits_hold_for_each_spot_and_after_doubling():
    game = table("three-card-stud", JUNK, PAIR, limits=Limits(min=500, max=1000))
    for chip in ((0, "ante", 0), (0, "ante", -500), (0, "ante", 1001), (1, "ante", 500), (0, "prime", 500)):
        refuses(game, "chip", *chip)
    refuses(game, "deal")
    game.chip(0, "ante", 1000)
    game.chip(0, "pair_plus", 499)
    refuses(game, "chip", 0, "ante", 1)
    refuses(game, "deal")
    game.chip(0, "pair_plus", 1)
    game.deal()
    game.fold(0)
    refuses(game, "double_and_deal")
    game.rebet_and_deal()
    assert (bets(game), game.balance) == ({"ante": 1000, "pair_plus": 500}, 97_000)


def test_the_controls():
    game = table("three-card-stud", JUNK, PAIR, balance=1000)
    game.chip(0, "ante", 100)
    game.chip(0, "pair_plus", 50)
    game.undo()
    assert (bets(game), game.balance) == ({"ante": 100}, 900)
    game.clear()
    assert (bets(game), game.balance) == (None, 1000)
    refuses(game, "chip", 0, "ante", 1001)
    game.chip(0, "ante", 300)
    game.deal()
    refuses(game, "new_bet")
    game.fold(0)
    refuses(game, "chip", 0, "ante", 1)
    game.double_and_deal()
    assert (bets(game), game.balance) == ({"ante": 600}, 100)
    refuses(game, "play", 0)
    game.fold(0)
    refuses(game, "rebet_and_deal")
    game.new_bet()
    assert game.view()["seats"] == [{}]


def test_pair_plus_alone_ends_at_the_deal_and_repeat_bets_does_not_deal():
    game = table("multi-hand", PAIR, JUNK)
    game.chip(0, "pair_plus", 100)
    game.deal()
    assert game.balance == 100_100
    game.repeat_bets()
    assert game.view()["seats"][0] == {"bets": {"pair_plus": 100}}
    refuses(game, "repeat_bets")


def test_a_side_bet_may_have_to_equal_its_own_seats_ante():
    game = table("casino-table", wager_rules={"pair_plus": WagerRules("ante")})
    for chip in ((0, "ante", 1000), (0, "pair_plus", 500), (1, "pair_plus", 700), (2, "ante", 900)):
        game.chip(*chip)
    refuses(game, "deal")
    game.chip(0, "pair_plus", 600)
    refuses(game, "deal")
    game.chip(0, "ante", 100)
    game.deal()


def test_in_any_order_each_seat_with_an_ante_decides_once():
    game = table("casino-table", table=TableRules(5, decision_order="any"))
    for seat, wager in enumerate(("ante", "ante", "ante", "pair_plus")):
        game.chip(seat, wager, 500)
    game.deal()
    game.play(2)
    for seat in (2, 3, 4, 5, -1):
        refuses(game, "fold", seat)
    game.fold(0)
    assert game.view()["dealer"] is None
    game.play(1)
    assert game.view()["dealer"]


def test_a_side_bet_may_need_an_ante():
    game = table("casino-table", rules=replace(load_spec("casino-table").spec.rules, side_bets_need_ante=True))
    game.chip(0, "ante", 500)
    game.chip(1, "pair_plus", 500)
    refuses(game, "deal")


@pytest.mark.parametrize(("last", "balance"), [(("void",), 100_000), (("fold", 1), 107_000)])
def test_pair_plus_paid_at_the_deal_is_paid_once_and_a_void_takes_it_back(last, balance):
    rules = replace(load_spec("casino-table").spec.table, pair_plus_paid="deal")
    game = table("casino-table", STRAIGHT, JUNK, JACK_HIGH, table=rules)
    for seat, wager in ((0, "ante"), (0, "pair_plus"), (1, "ante")):
        game.chip(seat, wager, 1000)
    game.deal()
    assert game.balance == 104_000
    game.play(0)
    getattr(game, last[0])(*last[1:])
    assert game.balance == balance
    refuses(game, "void")


def test_it_is_served_with_the_controls_of_its_spec():
    cases = [{"do": "open", "balance": 900}, *[{"do": "chip", "seat": 2, "wager": "ante", "amount": 500}] * 2]
    command = [sys.executable, "-m", "tcpverify.reference", "multi-hand"]
    hello, reply = talk(command, {"op": "hello"}, {"op": "table", "cases": cases})
    assert hello["table"] == {"seats": 3, "actions": ["chip", "deal", "play", "fold", "clear", "repeat_bets", "void"]}
    assert [(result["balance"], result.get("refused")) for result in reply["results"]] == [
        (900, None),
        (400, None),
        (400, True),
    ]


def test_the_jackpot_is_paid_with_its_own_contributions_and_the_other_bettors_envy_it():
    game = table("progressive-table")
    game.stack([split_cards(hand) for hand in ("AsKsQs", "AhKhQh", JUNK, PAIR)], split_cards(JACK_HIGH))
    for seat in range(4):
        game.chip(seat, "ante", 500)
    for seat in range(3):
        game.chip(seat, "progressive", 100)
    game.deal()
    assert game.view()["meter"] == 1_000_060
    for seat in range(4):
        game.fold(seat)
    results = [seat.result for seat in game.in_play()]
    assert [each.get("progressive") for each in results] == [999_960, 49_900, -100, None]
    assert [each.get("envy") for each in results] == [2_500, 10_000, 12_500, None]
    assert (game.view()["meter"], game.balance) == (100_000, 100_000 - 2_000 + 1_049_760 + 25_000)
