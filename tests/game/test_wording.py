import pytest
from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.game.spec import TableRules, WagerRules
from tcpverify.game.wording import rules_in_words

STUD = load_spec().spec


@pytest.mark.parametrize(
    ("rule", "heading", "phrase"),
    [
        ({"dealer_qualifies": "K"}, "Dealer qualifies", "king-high"),
        ({"dealer_qualifies": "always"}, "Dealer qualifies", "always"),
        ({"ace_low_straight": "second_highest"}, "Aces", "second-highest"),
        ({"ace_low_straight": "none"}, "Aces", "A-2-3 is not"),
        ({"tie": "dealer"}, "Ties", "are lost"),
        ({"tie": "player"}, "Ties", "win 1 to 1"),
        ({"pair_plus_on_fold": "lost"}, "Pair Plus", "lost after a fold"),
        ({"ante_bonus_on_fold": "paid"}, "Ante Bonus", "still paid"),
        ({"side_bets_need_ante": True}, "Wagers", "needs an Ante"),
    ],
)
def test_a_changed_rule_changes_its_sentence_alone(rule, heading, phrase):
    changed = replace(STUD, rules=replace(STUD.rules, **rule))
    [(found, text)] = set(rules_in_words(changed)) - set(rules_in_words(STUD))
    assert found == heading
    assert phrase in text


def test_only_the_specs_own_tables_and_limits_appear():
    words = dict(rules_in_words(replace(STUD, pays={"prime": {"three_cards": 3, "six_cards": 4}})))
    assert "six cards of one colour 4 to 1; three cards of one colour 3 to 1" in words["Prime"]
    assert not {"Pair Plus", "Ante Bonus", "Limits"} & set(words)
    assert "at least 500 and at most 10,000" in dict(rules_in_words(load_spec("casino-table").spec))["Limits"]


def test_a_side_bet_tied_to_the_ante_is_stated():
    words = dict(rules_in_words(replace(STUD, wager_rules={"pair_plus": WagerRules("ante")})))
    assert words["Wagers"].endswith("without an Ante. Beside an Ante, the stake on Pair Plus must equal it.")


@pytest.mark.parametrize(
    ("hands", "order", "ending"),
    [(3, "by_seat", "order of their seats."), (3, "any", "in any order."), (1, "any", "three cards each.")],
)
def test_the_order_of_decisions_is_stated_for_several_hands(hands, order, ending):
    spec = replace(STUD, table=TableRules(hands, decision_order=order))
    assert dict(rules_in_words(spec))["The deal"].endswith(ending)
