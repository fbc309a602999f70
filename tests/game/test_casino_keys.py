"""The keys for what casinos offer: their spellings, their refusals, their words, and the rules that have no key."""

import re
from operator import attrgetter

import pytest

from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.game.prizes import Fixed
from tcpverify.game.wording import rules_in_words


@pytest.fixture
def load(tmp_path):
    def load(lines, base="progressive-table"):
        (path := tmp_path / "game.toml").write_text(f'extends = "{base}"\nname = "x"\n{lines}', encoding="utf-8")
        return load_spec(str(path)).spec

    return load


TRIPS_FIRST = '["Three of a Kind", "straight-flush", "straight", "flush", "pair", "high card"]'


@pytest.mark.parametrize(
    ("line", "value", "words"),
    [
        (f"rules.hand_order = {TRIPS_FIRST}", None, "Best first: three of a kind, straight flush, straight,"),
        ("rules.best_three_of_a_kind = 3", "3", "3-3-3 is the best three of a kind"),
        ("rules.ace_low_straight = 'Highest'", "highest", "A-2-3 is the highest straight"),
        ("rules.dealer_qualifies = 'q64'", "Q-6-4", "needs Q-6-4 or better"),
        ("rules.dealer_qualifies = '4, 10, Queen or better'", "Q-T-4", "needs Q-T-4 or better"),
        ("rules.dealer_not_qualified = 'Push'", "push", "the Ante and the Play bet are both returned"),
        ("rules.dealer_not_qualified = 'ante wins if higher'", "ante_wins_if_higher", "is returned if it is not"),
        ("rules.dealer_not_qualified = 'ante_by_showdown'\nrules.tie = 'dealer'", None, "is lost if the hands are"),
        ("rules.ante_bonus_paid = 'win or not qualified'", "win_or_not_qualified", "only if it beats the dealer"),
        ("rules.progressive_on_fold = 'lost'", "lost", "for a Mini Royal. It is lost after a fold"),
        ("rules.rounding = 'Down'", "down", "rounded down to a multiple of 1 minor unit."),
        ("rules.rounding = 'up'", "up", "rounded up"),
        ("rules.rounding = 'nearest even'", "nearest_even", "a half goes to the even multiple"),
        ("rules.rounding_unit = 25\nrules.rounding = 'nearest'", 25, "multiple of 25 minor units; a half goes up"),
        ("limits.max_hand_payout = 90000", 90000, "at most 90,000 together. No cap touches Progressive."),
        ("table.strategy = 'Best Play'", "best", "it plays just the hands that gain by it"),
        ("table.strategy = 'always'", "always", "it plays every hand."),
        ("table.strategy = 'king'\nminimum_return = '70%'", "K", "king-high or better, and folds the rest"),
        ("minimum_return = '70%'", "70%", "at least 70%. The jackpot counts in the long run."),
        ("wagers.pair_plus.min = 100", None, "Pair Plus takes at least 100 and at most 10,000 minor units"),
        ("wagers.ante.stake = 500", None, "Ante takes exactly 500 minor units"),
        ("wagers.pair_plus.needs = 'Ante'", None, "Pair Plus needs an Ante beside it. Progressive needs an Ante or"),
        ("wagers.progressive.needs = 'none'", None, "A side bet may be placed without an Ante."),
        ("wagers.progressive.contribution = '12,5 %'", None, "The meter grows by 12.5% of each stake."),
        ("wagers.progressive.envy.Mini-Royal = 5000", None, "100.00 for a Mini Royal in spades and 50.00 for"),
        ("pays.ante_bonus.straight = 1.5", None, "The rules do not say how a fraction of a minor unit is rounded"),
        ("pays.pair_plus.spade_royal = { fixed = 5000000 }", None, "the stake is returned with it"),
    ],
)
def test_a_key_is_read_and_put_in_words(load, line, value, words):
    spec = load(line)
    assert value is None or attrgetter(line.split()[0])(spec) == value
    assert words in " ".join(text for _, text in rules_in_words(spec))
    assert words not in " ".join(text for _, text in rules_in_words(load("")))


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        *((typed, "3 to 2") for typed in ("'3 to 2'", "'3:2'", "1.5", "'1,5'", "'6/4'", "'5 for 2'")),
        ("'Push'", 0),
        ("{ Fixed = 100 }", Fixed(100)),
        *((typed, "meter") for typed in ("'Meter'", "'jackpot'", "'100%'", "'100% of the meter'")),
    ],
)
def test_a_prize(load, typed, entry):
    assert load(f"pays.progressive.mini_royal = {typed}").pays["progressive"]["mini_royal"] == entry


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("house_edge = '7,28 %'", "7.28% house edge"),
        ("House-Edge = 7.280", "7.280% house edge"),
        ("rtp = '92.72%-97.99%'", "92.72% - 97.99%"),
        ("rtp = '92.72 \u2013 97.99%'", "92.72% \u2013 97.99%"),
        ("house_edge = '1.5 TO 7.28 per cent'", "1.5% to 7.28% house edge"),
    ],
)
def test_a_claim(load, typed, printed):
    assert load(f"[[claims]]\n{typed}").claims[0].printed == printed


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("rules.hand_order = ['straight', 'flush']", "must list each of these once"),
        ("rules.best_three_of_a_kind = 'always'", "Write a rank"),
        ("rules.dealer_qualifies = 'Q-6'", "the lowest hand"),
        ("rules.dealer_not_qualified = 'void'", "Use one of: ante_wins, push"),
        ("rules.ante_bonus_paid = 'win_or_not_qualified'\nrules.ante_bonus_on_fold = 'paid'", "needs a win"),
        ("rules.rounding_unit = 5", "says nothing by itself"),
        ("wagers.ante.stake = 501\npays.ante_bonus.straight = 1.5", "rules.rounding: missing"),
        ("limits.max_hand_payout = 100", "would not even pay the top stake"),
        ("pays.pair_plus.straight_flush = 'meter'", "Pair Plus has no meter"),
        ("pays.pair_plus.pair = '1 to 1001'", "a denominator of at most 1,000"),
        ("pays.pair_plus.mini_royal = { fixed = 100.50 }", "write 10050"),
        ("remove = 'limits.min'\npays.pair_plus.mini_royal = { fixed = 100 }", "wagers.pair_plus.min: missing"),
        ("wagers.pair_plus.min = 20000", "is above its maximum"),
        ("wagers.pair_plus.needs = 'ante_or_pair_plus'", "would need itself"),
        ("wagers.pair_plus.seed = 1", "has no jackpot"),
        ("wagers.progressive.equals = 'ante'", "cannot go with a fixed stake"),
        ("wagers.ante.stake = 20000\nwagers.pair_plus.equals = 'ante'", "no stake is within both"),
        ("wagers.progressive.seed = 2000000", "is below the seed"),
        ("wagers.progressive.contribution = '101%'", "the share of each stake"),
        ("wagers.progressive.envy.royal = 1", "wagers.progressive.envy.royal: unknown key"),
        ("remove = 'wagers.progressive.stake'", "wagers.progressive.stake: missing"),
        ("remove = 'wagers.progressive.meter'", "wagers.progressive.meter: missing"),
        ("pays.progressive.spade_royal = 1000", "no prize is the meter"),
        ("table.strategy = 'bold'", "table.strategy: cannot be 'bold'"),
        ("claims = [{ rtp = '92.72%', house_edge = '7.28%' }]", "a return or a house edge"),
        ("claims = [{ rtp = '92% - 95% - 97%' }]", "claims[1].rtp: cannot be"),
        ("claims = [{ wager = 'ante' }]", "claims[1].rtp: missing"),
        ("rules.decks = 1", "rules.decks: is not needed, as every game that tcpverify certifies is dealt from one"),
        ("rules.jokers = false", "rules.jokers: is not needed"),
        ("description = 'No jokers.'\nexamples = [{ decision = 'raise' }]", "examples[1].player: missing"),
    ],
)
def test_what_cannot_be_meant_is_refused(load, line, says):
    with pytest.raises(InputError, match=re.escape(says)):
        load(line)


OTHER_GAMES = {
    "an exposed dealer card": (
        *("rules.dealer_exposed_cards = 1", "rules.dealer-up-card = true", "rules.dealer_shows = 'one card'"),
        *("[dealer]\nface_up = 1", "variant = 'One Card Exposed'"),
    ),
    "a Blind bet": ("[pays.blind]\nflush = 1", "[wagers.Blind]", "wagers.pair_plus.equals = 'blind'"),
    "a raise of more than the Ante": (
        *("rules.max_raise = 3", "wagers.play.max = 3", "rules.play_multiple = [1, 3]", "rules.play_bet = '3x'"),
    ),
    "community cards": ("rules.community_cards = 2", "table.board = 3", "rules.decks = 1\nrules.flop = 3"),
    "a bad-beat bet": ("[pays.'Bad Beat']\nflush = 9", "claims = [{ rtp = '90%', wager = 'bad beat' }]"),
    "a low-hand bet": ("[pays.low_hand]\nseven_high = 9", "pays.lowball.x = 1", "pays.low.x = 1"),
    "jokers or wild cards": ("jokers = 1", "rules.wild = 'deuces'", "pays.pair_plus.five_of_a_kind = 9"),
    "several decks": ("rules.decks = 6", "table.number_of_decks = 8", "[shoe]\nsize = 312", "deck = 53"),
    "a prize that is a share of the meter": (
        *(f"pays.progressive.mini_royal = {each}" for each in ("'10%'", "'10% of meter'", "{ meter = 0.1 }")),
        *("pays.progressive.mini_royal = 'half the jackpot'", "wagers.progressive.meter_share = '10%'"),
    ),
}


@pytest.mark.parametrize(("rule", "line"), [(rule, line) for rule, lines in OTHER_GAMES.items() for line in lines])
def test_a_rule_that_no_spec_can_state_is_refused_by_name(load, rule, line):
    with pytest.raises(InputError, match=f"tcpverify cannot certify a game with {rule}"):
        load(line)
