"""The checks of the shuffle area, apart from their statistics so that naming them does not load SciPy."""

from tcpverify.checks.base import Check

ANSWERS = Check(
    id="shuffle.answers",
    title="The engine shuffles when asked",
    rule="The engine does not throw, die or hang when it shuffles or deals.",
    method="Every reply to a request for decks or rounds is read.",
)
INTEGRITY = Check(
    id="shuffle.integrity",
    title="Every deck is sound",
    rule="A deck or deal has the right number of cards, all from the 52, and none twice.",
    method="Every deck and deal drawn is inspected; one that is unsound fails.",
)
DUPLICATES = Check(
    id="shuffle.duplicates",
    title="Shuffles do not repeat",
    rule="No deck comes twice, and deals repeat only as often as chance has them.",
    method="Every deck is compared with every other, and repeated deals are counted against a Poisson law.",
)
CARD_POSITION = Check(
    id="shuffle.card-position",
    title="Any card is as likely in any position",
    rule="Each card has the same chance of each position in the deck, and so of being in each hand.",
    method="Chi-square tests of card by position, corrected for dealing without replacement, "
    "and an exact test of the count furthest from chance.",
)
DEALT_HANDS = Check(
    id="shuffle.dealt-hands",
    title="Hands come as often as they should",
    rule="Hands and wins come at their exact odds, and one deal has no bearing on the next.",
    method="Tests of hand frequencies and categories, the dealer's luck given the player's hand, "
    "wins in a row, and cards shared by consecutive deals.",
)
DECK_ORDER = Check(
    id="shuffle.deck-order",
    title="Whole decks have no pattern in their order",
    rule="Every order of the 52 cards is as likely as any other.",
    method="Tests of which card follows or precedes which, of parity, and of traces of an earlier order.",
    required=False,
)
INDEPENDENCE = Check(
    id="shuffle.independence",
    title="One shuffle has no bearing on the next",
    rule="Earlier cards say nothing about later ones, and the odds do not change as play goes on.",
    method="Decks and deals are tested in the order in which they came, for links between them and for drift.",
)
REAL_DEAL = Check(
    id="shuffle.real-deal",
    title="The cards dealt in real rounds are fair",
    rule="The rounds that the engine deals for itself come from a fair shuffle.",
    method="Rounds are dealt at varied stakes and decisions, and their cards are tested in ways that "
    "allow for sorted hands and for a dealer's hand hidden after a fold.",
    required=False,
)
STAKES_AND_DECISIONS = Check(
    id="shuffle.stakes-and-decisions",
    title="The cards do not depend on the bet",
    rule="The cards dealt are the same in law at any stake, and whether the hand is played or folded.",
    method="Rounds at low and high stakes, and rounds to be played and to be folded, are compared on "
    "the player's cards, and on the dealer's cards and luck given the player's hand.",
    required=False,
)
FRESH_STARTS = Check(
    id="shuffle.fresh-starts",
    title="Each start of the engine deals new cards",
    rule="The shuffle is not seeded with a fixed number or with the time in seconds.",
    method="The engine is started several times at one moment, and the first ten decks and rounds of each start "
    "are compared. A repeat that chance gives less than once in a billion audits fails.",
)
CHECKS = (
    ANSWERS,
    INTEGRITY,
    DUPLICATES,
    CARD_POSITION,
    DEALT_HANDS,
    DECK_ORDER,
    INDEPENDENCE,
    REAL_DEAL,
    STAKES_AND_DECISIONS,
    FRESH_STARTS,
)

# Only for a file whose card numbering may be unknown.
RANKS_AND_SUITS = Check(
    id="shuffle.ranks-and-suits",
    title="Ranks, suits and wins come as often as they should",
    rule="Suits, ranks, kinds of hand and the player's wins come at their exact odds.",
    method="Tests of suit and rank frequencies, the dealer's luck and wins in a row. They need to know the cards.",
    required=False,
)
