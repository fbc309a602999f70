import pytest

from tcpverify.auditing.dispute import typed_round
from tcpverify.evidence.logs import Currency
from tcpverify.game.wagers import Bet
from tcpverify.report.dispute import in_lines
from tests import games
from tests.cli.test_explain import explain, saved

ANTE, LOW = {"ante": 1000}, "2c3d9h"
TABLE = ("--spec", "progressive-table", "--pair-plus", 5, "--progressive", 1)


@pytest.mark.parametrize(
    ("name", "player", "dealer", "stakes", "words"),
    [
        ("three-card-brag", "3c3d3h", "AcAdAh", ANTE, "wins: in this game three threes beat three aces."),
        ("three-card-brag", "As2s3s", "2c2d2h", ANTE, "wins: in this game three of a kind beats a straight flush."),
        ("three-card-brag", "Ac2d3h", "AsKdQh", ANTE, "A-2-3 is a higher straight than A-K-Q."),
        ("teen-patti", "AcAdAh", LOW, {"pair_plus": 100}, "wins 50 to 1 for three aces,"),
        ("teen-patti", "AcAdAh", LOW, ANTE, "wins 5 to 1 for three aces, paid as three of a kind,"),
        ("spade-royal", "AsKsQs", LOW, ANTE, "wins 50 to 1 for a Mini Royal in spades,"),
        ("pair-pushes", "4c4d6h", LOW, {"pair_plus": 100}, "neither wins nor loses for a pair."),
        ("whole-hand", "Kc4d6h", "Qc3d2h", ANTE, "needs Q-6-4 or better to qualify, and does not."),
        (
            "unqualified-push",
            "Kc4d6h",
            LOW,
            ANTE,
            "are then returned, whichever hand is better.\n\nAnte, 10.00: neither",
        ),
        ("unqualified-if-higher", "8c4d6h", LOW, ANTE, "The dealer's hand is the better: the highest card decides"),
        ("unqualified-showdown", "8c4d6h", LOW, ANTE, "the nine beats the eight.\n\nAnte, 10.00: loses."),
        ("bonus-on-a-win", "4c5d6h", "9c9d9h", ANTE, "none, as in this game it needs the player to win, or a dealer"),
        ("bonus-on-a-win", "4c5d6h", "", ANTE, "Ante Bonus, on the Ante of 10.00: depends on the dealer's cards."),
        ("fractions", "4c5d6h", LOW, {"ante": 101}, "3 to 2 for a straight, which is a win of 1.51 or 1.52, as the"),
        ("rounded", "4c5d6h", LOW, {"ante": 110}, "which is rounded to the nearest 0.25: a win of 1.75."),
        ("fixed-prizes", "AsKsQs", "JsTs9s", {"six_card_bonus": 500}, "wins a fixed 100,000.00 for a Super Royal."),
        ("hand-cap", "4c5c6c", "2d3d9h", {"ante": 10_000, "pair_plus": 1000}, "at most 600.00 for all a hand's wins"),
        ("hand-cap", "4c5c6c", "2d3d9h", {"ante": 10_000, "pair_plus": 1000}, "810.00 returned, a net win of 600.00."),
    ],
)
def test_the_reasons_are_true_under_the_spec(name, player, dealer, stakes, words):
    spec = games.game(name)
    assert words in "\n".join(in_lines(typed_round(player, dealer, Bet.of(stakes), {}, Currency(), spec).hands, spec))


@pytest.mark.parametrize(
    ("more", "code", "words"),
    [
        (["As Ks Qs", "--meter", 2000, "--returned", 2205], 0, "2,000.00 comes back in all"),
        (["As Ks Qs", "--meter", 2000, "--returned", 2204], 1, "paid 1.00 too little"),
        (["As Ks Qs", "--returned", 2205], 3, "cannot be checked without the meter"),
        (["As Ks Qs", "--returned", 205], 1, "paid at least 1,000.00 too little"),
        (["As Ks Qs"], 3, "Due by the rules: at least 1,205.00 returned"),
        (["As Ks Qs", "--meter", 999], 3, "The meter is below"),
        (["4c 7d Js", "--other", "Ah Kh Qh", "--returned", 0], 1, "paid 25.00 too little"),
        (["4c 7d Js", "--returned", 25], 3, "only if another hand of the round"),
        (["4c 7d Js", "--returned", 26], 1, "paid 26.00 too much"),
        (["4c 7d Js", "--other", "4c Kh Qh"], 2, "Two hands hold the four of clubs."),
    ],
)
def test_a_progressive_is_settled_by_the_meter_and_the_other_hands(more, code, words):
    done = explain(*TABLE, "--player", *more)
    assert (done.exit_code, words in done.output + str(done.exception)) == (code, True)


def test_a_logged_round_earns_envy_from_its_own_rows(tmp_path):
    rows = ("7,As Ks Qs,5.00,1.00,2000.00,2199.00", "7,4c 7d Js,5.00,1.00,2000.00,94.00")
    log = saved(tmp_path, *rows, header="round_id,player,pair_plus,progressive,meter,net")
    done = explain(log, "--round", 7, "--spec", "progressive-table")
    assert (done.exit_code, done.output.count("That is right.")) == (0, 2)
    assert done.output.count("Envy, for the round's other hands: a win of 100.00.") == 1
