import math
import random
import sys
from collections import Counter
from itertools import combinations

import pytest
from msgspec.structs import replace
from pokerkit import RhodeIslandHoldemHand, StandardHighHand

from tcpverify.game.cards import CARDS, split_cards
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.ranks import six_card_category
from tests.kits.talk import run, talk

HANDS = list(combinations(CARDS, 3))
COMMAND = [sys.executable, "-m", "tcpverify.reference"]


def engine(pays=None, **rules):
    spec = load_spec("three-card-stud").spec
    return ReferenceEngine(replace(spec, rules=replace(spec.rules, **rules), pays=pays or spec.pays))


def settle(game, player, dealer, decision="play", **bets):
    return game.settle(split_cards(player), split_cards(dealer), bets or {"ante": 1}, decision)


def test_the_known_counts():
    game = engine()
    assert Counter(map(game.classify, HANDS)) == {
        "straight_flush": 48,
        "three_of_a_kind": 52,
        "straight": 720,
        "flush": 1096,
        "pair": 3744,
        "high_card": 16440,
    }
    assert sum(map(game.qualifies, HANDS)) == 15380
    assert sum(game.settle(hand, hand, {"pair_plus": 1}, None)["net"] + 1 for hand in HANDS) == 5123 * 4


def test_the_order_of_all_strengths_is_pokerkits():
    game = engine()
    one_of_each = {game.strength(hand): "".join(hand) for hand in HANDS}
    ranked = [RhodeIslandHoldemHand(one_of_each[strength]) for strength in sorted(one_of_each)]
    assert len(ranked) == 741
    assert ranked == sorted(set(ranked))


@pytest.mark.parametrize(
    ("player", "dealer", "rules", "net"),
    [
        ("As2d3c", "KhKd4s", {}, 3),
        ("As2d3c", "KhKd4s", {"ace_low_straight": "none"}, -2),
        ("As2d3c", "2h3s4d", {}, -1),
        ("As2d3c", "KhQsJd", {"ace_low_straight": "second_highest"}, 3),
        ("As2d3c", "KhQsAd", {"ace_low_straight": "second_highest"}, -1),
        ("Ks2dAc", "2h2s4d", {}, -2),
        ("Qc3d2h", "Qd3h2s", {}, 0),
        ("Qc3d2h", "Qd3h2s", {"tie": "player"}, 2),
        ("Qc3d2h", "Qd3h2s", {"tie": "dealer"}, -2),
        ("Qc3d2h", "Qd3h2s", {"dealer_qualifies": "K"}, 1),
        ("5c3d2h", "5d4h2s", {}, 1),
        ("5c3d2h", "5d4h2s", {"dealer_qualifies": "always"}, -2),
        ("2c3c4c", "Jd3h2s", {}, 6),
    ],
)
def test_played_hands(player, dealer, rules, net):
    lines = settle(engine(**rules), player, dealer)
    assert lines.pop("net") == sum(lines.values()) == net


@pytest.mark.parametrize(("rule", "bonus", "pair_plus"), [("paid", 5, 42), ("lost", 0, -7), ("unstated", 0, -7)])
def test_folds(rule, bonus, pair_plus):
    game = engine(pair_plus_on_fold=rule, ante_bonus_on_fold=rule)
    lines = settle(game, "9c8d7h", "QsTd3c", "fold", ante=5, pair_plus=7)
    net = -5 + bonus + pair_plus
    assert lines == {"ante": -5, "play": 0, "ante_bonus": bonus, "pair_plus": pair_plus, "net": net}


@pytest.mark.parametrize(
    ("wager", "table", "player", "dealer", "net"),
    [
        ("pair_plus", {"mini_royal": 200, "straight_flush": 40}, "AsKsQs", "2c3d5h", 200),
        ("pair_plus", {"mini_royal": 200, "straight_flush": 40}, "As2s3s", "2c3d5h", 40),
        ("six_card_bonus", {"royal_flush": 1000, "straight_flush": 200}, "AsKsQs", "JsTs9s", 1000),
        ("six_card_bonus", {"straight_flush": 200}, "AsKsQs", "JsTs9s", 200),
        ("six_card_bonus", {"straight_flush": 200}, "AsKsQs", "JsTd9s", -1),
        ("prime", {"six_cards": 4, "three_cards": 3}, "AsKc2s", "3c4c9s", 4),
        ("prime", {"six_cards": 4, "three_cards": 3}, "AsKc2s", "3d4h9h", 3),
        ("prime", {"six_cards": 4, "three_cards": 3}, "AsKd2s", "3c4d9s", -1),
        ("prime", {"three_cards": 3}, "AsKc2s", "3c4c9s", 3),
    ],
)
def test_side_bets(wager, table, player, dealer, net):
    assert settle(engine({wager: table}), player, dealer, None, **{wager: 1}) == {wager: net, "net": net}


def test_six_card_hands_agree_with_pokerkit():
    names = {"high_card": "nothing", "one_pair": "nothing", "two_pair": "nothing"}
    choose, seen = random.Random(6).sample, set()
    # Small decks, in which the rare hands are common.
    for ranks, suits in [("A23456", "cd"), ("TJQKA", "hs"), ("2AK", "cdhs"), ("A23459", "cdhs")]:
        for _ in range(300):
            cards = choose([rank + suit for rank in ranks for suit in suits], 6)
            best = StandardHighHand.from_game("".join(cards))
            label = best.entry.label.name.lower()
            if label == "straight_flush" and {card.rank.value for card in best.cards} == set("AKQJT"):
                label = "royal_flush"
            assert six_card_category(cards) == names.get(label, label), cards
            seen.add(names.get(label, label))
    assert len(seen) == 8


def test_each_random_number_names_its_own_order(monkeypatch):
    numbers = iter([*range(3000), math.factorial(52) - 1])

    def randbelow(limit):
        assert limit == math.factorial(52)
        return next(numbers)

    monkeypatch.setattr("secrets.randbelow", randbelow)
    game = engine()
    decks = [tuple(game.shuffle()) for _ in range(3001)]
    assert len(set(decks)) == 3001
    assert (decks[0], decks[-1]) == (CARDS, CARDS[::-1])


def test_on_the_protocol():
    terms = {"bets": {"ante": 500, "pair_plus": 700}, "decision": "play"}
    hello, settled, rounds = talk(
        [*COMMAND, "multi-hand"],
        {"op": "hello", "protocol": 1},
        {"op": "settle", **terms, "cases": [["9c8c2c", "QsTd3c"]]},
        {"op": "rounds", **terms, "count": 20},
    )
    assert hello["ops"] == ["classify", "compare", "qualifies", "settle", "sweep", "shuffle", "rounds", "table"]
    assert settled["results"] == [{"ante": 500, "play": 500, "ante_bonus": 0, "pair_plus": 2800, "net": 3800}]
    game = ReferenceEngine(load_spec("multi-hand").spec)
    assert len({dealt["player"] + dealt["dealer"] for dealt in rounds["results"]}) > 1
    for dealt in rounds["results"]:
        assert dealt["result"] == settle(game, dealt["player"], dealt["dealer"], **terms["bets"])


def test_a_missing_spec_is_named():
    done = run([*COMMAND, "no-such-game.toml"])
    assert done.returncode == 2
    assert "no-such-game.toml" in done.stderr
