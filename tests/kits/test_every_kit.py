"""What every kit must do. Each test starts one process.

adapters/<language>/ holds a program that serves the scenario named by its argument. The scenarios are:

    the keys of CARD_FORMATS, COMPARISONS, MONEY and UNUSABLE, each described above its table
    hello, card-objects, card-reader, ascending, descending, categories, stacked-deck, rounds, sweep
    and bad-habits, each described in its test

adapters/python/scenarios.py shows them all. Unless it says otherwise, a scenario that settles takes
ante and pair_plus. "In turn" means that each call gives the next value of a list.
"""

from itertools import combinations

import pytest

from tcpverify.game.cards import CARDS
from tests.kits.talk import language, run, talk

HELLO = {"op": "hello", "protocol": 1}
HAND, DEALER = DEAL = ["TdAs2c", "3h4h5h"]


class Saying:
    """Equal to an error whose text holds these words."""

    def __init__(self, words=""):
        self.words = words

    def __eq__(self, other):
        return isinstance(other, dict) and list(other) == ["error"] and self.words in other["error"]

    def __repr__(self):
        return f"an error saying {self.words!r}"


class Refusal(Saying):
    """The same, for a whole request."""

    def __eq__(self, other):
        return isinstance(other, str) and self.words in other


def about(op, *cases):
    return {"op": op, "cases": cases}


def settle(*cases, decision="play", op="settle"):
    return {**about(op, *cases), "bets": {"ante": 110, "pair_plus": 70}, "decision": decision}


def test_hello_offers_what_the_adapter_has(kit):
    """hello: named Café, version 2, least stake 500, batches of 9; has strength and settle."""
    assert talk([*kit, "hello"], HELLO) == [
        {
            "id": 1,
            "protocol": 1,
            "name": "Café",
            "version": "2",
            "ops": ["compare", "settle", "sweep"],
            "wagers": ["ante", "pair_plus"],
            "stakes": {"min": 500, "max": 1_000_000, "step": 1},
            "max_batch": 9,
        }
    ]


# qualifies is true of these three cards in this order, and shuffle gives them.
CARD_FORMATS = [
    "cards-Td",  # Td As 2c, by default
    "cards-10D",  # 10D AS 2C
    "cards-D10",  # D10 SA C2
    "cards-symbols",  # 10♦ A♠ 2♣
    "cards-rank-major",  # 33 51 0
    "cards-suit-major",  # 21 51 0
    "cards-ace-first",  # 22 39 1
    "cards-spades-first",  # 34 12 39: suit-major, with the suits' places 3 2 1 0
]


@pytest.mark.parametrize("scenario", CARD_FORMATS)
def test_cards_go_to_the_engine_and_come_back(ask, scenario):
    replies = ask(scenario, about("qualifies", HAND, "TdAs2d", "2cTdAs"), {"op": "shuffle", "count": 1})
    assert replies == [[True, False, False], [HAND]]


@pytest.mark.parametrize("scenario", ["card-objects", "card-reader"])
def test_card_objects_are_fresh_and_read_back(ask, scenario):
    """card-objects: a class of rank (2 to 14) and suit word, with no equality. qualifies adds 1 to the
    first card's rank and says if it is 11. shuffle gives in turn Ah 2c, and a card of rank 15.
    card-reader: the same, with a function that reads a card."""
    replies = ask(scenario, about("qualifies", HAND, HAND), {"op": "shuffle", "count": 2})
    assert replies == [[True, True], ["Ah2c", Saying("not one of the 52 cards")]]


@pytest.mark.parametrize("scenario", ["ascending", "descending"])
def test_sorted_hands(ask, scenario):
    """The hands are sorted so; qualifies is true of 2c Td As in that order, or of As Td 2c."""
    assert ask(scenario, about("qualifies", HAND, "AsTd2c", "2cTdAs", "2cTdAh")) == [[True, True, True, False]]


# A hand is worth the digit on its first card.
COMPARISONS = [
    "strength",  # that digit
    "strength-lower",  # a comparable object, lower being better
    "difference",  # first less second
    "difference-lower",  # second less first, declared as lower being better
    "dealer-first",  # compare(dealer, player) gives player less dealer
    "result-codes",  # 0 for a tie, 1 if the first wins, 2 if the second does
    "beats",  # true if the first wins
    "beats-dealer-first",  # beats(dealer, player) is true if the player wins
]


@pytest.mark.parametrize("scenario", COMPARISONS)
def test_ways_to_compare(ask, scenario):
    cases = [["9c2c3c", "5d2d3d"], ["5c2c3c", "5d2d3d"], ["5c2c3c", "9d2d3d"]]
    assert ask(scenario, about("compare", *cases)) == [[1, 0, -1]]


def test_categories(ask):
    """categories: the codes are 7 for three_of_a_kind and nothing (null) for high_card. classify gives in
    turn "Straight Flush", MINI_ROYAL (an enum member), 7, nothing, "trips", "Spade Royal" and "THREE_ACES"."""
    (named,) = ask("categories", about("classify", *[HAND] * 7))
    assert named[:5] == ["straight_flush", "mini_royal", "three_of_a_kind", "high_card", Saying("not a category")]
    assert named[5:] == ["spade_royal", "three_aces"]


def lines(ante, play, pair_plus, **others):
    return {"ante": ante, "play": play, "pair_plus": pair_plus, **others}


# settle gives in turn what the comments say, for an Ante of 110, played, and a Pair Plus of 70.
MONEY = {
    "net": [
        lines(110, -110, 0),  # ante 110, play -110
        lines(110, 0, 0, net=7),  # ante 110, net 7
        {"net": -290},  # the total -290
        {"net": -290},  # before 1000, after 710
        {"net": -280},  # before 710, after 430
        Saying(),  # nothing (null)
        Saying(),  # the total NaN
        Refusal("'before' and 'after'"),  # after 5
        Refusal("bonus"),  # a line called "bonus", of 5
    ],
    "returned": [
        lines(110, 0, -70),  # ante 220, play 110
        lines(-110, -110, -70, ante_bonus=5),  # ante_bonus 5
        {"net": 40},  # the total 330
        {"net": 330},  # net 330
    ],
    "profit": [
        lines(110, 0, -70),  # ante 110, play "push", pair_plus 0
        Refusal("hides which stakes were lost"),  # the total 0
    ],
    "one-figure": [{**lines(330, 0, 0), "ante_includes": ["play", "ante_bonus"]}],  # ante 330, declared to hold both
    "pair-plus-returned": [lines(110, 0, 70)],  # ante 110, pair_plus 140; only that line is as returned
    "float": [
        {"net": 400},  # the total ante * 3 + pair_plus
        {"net": -290},  # before 1e6, after 1e6 - 1.1 - 1.1 - 0.7
        {"net": pytest.approx(66.5)},  # the total pair_plus * 0.95
        {"net": pytest.approx(110.0001, abs=1e-8)},  # the total 1.100001
    ],
    "decimal": [  # with 1000 minor units
        {"net": 110},  # the total ante
        {"net": 115.5},  # the total 0.1155
        Saying("not a whole number"),  # the total 5.00000000000000000001
    ],
}


@pytest.mark.parametrize("scenario", MONEY)
def test_money(ask, scenario):
    expected = [result if isinstance(result, Refusal) else [result] for result in MONEY[scenario]]
    assert ask(scenario, *[settle(DEAL)] * len(expected)) == expected


def test_a_stacked_deck(ask):
    """stacked-deck: dealt xpdpdpd from the back; amounts are as returned. The total is 0 if the deck has 52
    different cards and deals Td 3h As 4h 2c 5h after the burnt one, and 1 if not."""
    replies = ask("stacked-deck", settle(DEAL, DEAL[::-1]), settle(DEAL, decision="fold"))
    assert replies == [[{"net": -290}, {"net": -289}], [{"net": -180}]]


def test_rounds_settle_on_the_decision_taken(ask):
    """rounds: amounts are as returned. Gives in turn: player As Td 2c, decision fold, total 0; and the same
    player, dealer 3h 4h 5h, no decision, total 0."""
    (dealt,) = ask("rounds", {"op": "rounds", "bets": {"ante": 5}, "decision": "play", "count": 2})
    assert dealt == [
        {"player": "AsTd2c", "dealer": None, "decision": "fold", "result": {"net": -5}},
        {"player": "AsTd2c", "dealer": DEALER, "result": {"net": -10}},
    ]


def test_sweep_is_settle_against_every_dealer_hand(ask):
    """sweep: cards are rank-major numbers p and d. settle throws if p[0] is 0 and d[2] is 50. Otherwise its
    ante line is p[0] + d[0] + 3 d[1] + 7 d[2], modulo 65 if p[0] is 1 and 64 if not. It then reverses
    both hands in place, and gives the same result object each time if the language lets it."""
    dealers = list(combinations([card for card in range(52) if CARDS[card] not in ("Td", "As", "2c")], 3))
    expected = [lines((33 + a + 3 * b + 7 * c) % 64, 0, 0) for a, b, c in dealers]
    deals = [[HAND, "".join(CARDS[card] for card in dealer)] for dealer in dealers[::37]]

    (thrown, crowded, sweep), settled = ask("sweep", settle("2cTdAs", "2dTdAs", HAND, op="sweep"), settle(*deals))

    assert (thrown, crowded) == (Saying("against 2d2hAh"), Saying("over 64"))
    assert len(sweep["outcomes"]) == 64
    assert [sweep["outcomes"][ord(mark) - 48] for mark in sweep["index"]] == expected
    assert settled == expected[::37]


def test_bad_habits_and_bad_requests_spoil_nothing_else(ask):
    """bad-habits: settle prints {"id": 1, "results": []} and an unfinished line, and reads standard input,
    which must be empty. It throws "gone" if the player's first card is 9c. Otherwise the total is the Ante
    plus the number of cards in both hands, and it empties whichever of the hands and bets it can."""
    bad = [{"op": "shuffle", "count": 1}, {"op": "settle"}, settle(["1x", DEALER])]
    bad.append({**settle(DEAL), "bets": {"prime": 5}})
    *refused, served = ask("bad-habits", *bad, settle(DEAL, ["9c2c3c", DEALER], DEAL))
    assert refused == [Refusal()] * len(bad)
    assert served == [{"net": 116}, Saying("gone"), {"net": 116}]


UNUSABLE = {
    "no-functions": "none of classify",  # declares nothing at all
    "no-wagers": "wagers",  # has settle alone
    "table-no-fold": "needs chip, deal, play and fold",  # declares the table actions chip, deal and play
    "table-bets-later": "with_deal",  # declares that its table takes bets "later"
    "same-suits": "cannot be told apart",  # has classify, and the suits c c d d
}


@pytest.mark.parametrize("scenario", UNUSABLE)
def test_an_adapter_that_cannot_be_used_says_why(kit, scenario):
    done = run([*kit, scenario], HELLO)
    assert (done.returncode, done.stdout.strip()) == (1, "")
    assert done.stderr.startswith("The adapter cannot be used: ")
    cause = UNUSABLE[scenario]
    assert (cause.replace("with_deal", "WithDeal") if language(kit) == "csharp" else cause) in done.stderr
