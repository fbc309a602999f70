"""What the cards of an engine, a log or a file of decks showed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tcpverify.evidence.openings import Opening
from tcpverify.evidence.predictions import Predictions
from tcpverify.oracle.hands import Array
from tcpverify.result.model import Counterexample
from tcpverify.result.shuffle import Attempt, ShuffleEvidence

ROWS = {"shuffle": "decks", "rounds": "rounds", "table": "rounds"}  # what each op gives

# The checks that the tests of cards answer.
DUPLICATES, CARD_POSITION, DEALT_HANDS = "shuffle.duplicates", "shuffle.card-position", "shuffle.dealt-hands"
DECK_ORDER, INDEPENDENCE, PRIZES = "shuffle.deck-order", "shuffle.independence", "shuffle.prizes"
STAKES_AND_DECISIONS, CIRCUMSTANCES = "shuffle.stakes-and-decisions", "shuffle.circumstances"
CONNECTIONS, FRESH_STARTS, INTEGRITY = "shuffle.connections", "shuffle.fresh-starts", "shuffle.integrity"
REAL_DEAL, RANKS_AND_SUITS, PREDICTABLE = "shuffle.real-deal", "shuffle.ranks-and-suits", "shuffle.predictable"
OF_A_BATTERY = (DUPLICATES, CARD_POSITION, DEALT_HANDS, DECK_ORDER, INDEPENDENCE)

# What the cards must not depend on.
STAKE, CHANGE, WAGER_SET, DECISION = "the stake", "the stake's last change", "the wagers", "the decision"
ASKED, LAST_DECISION = "a decision given before the deal", "the last decision"
SEAT, STREAK, BALANCE, HOLD, AGE = "the seat", "the streak", "the balance", "the house's hold", "the engine's age"
PLACING, LOSS = "how the bets were placed", "a lost reply"
OF_THE_BET = (STAKE, CHANGE, WAGER_SET, PLACING, DECISION, ASKED, LAST_DECISION)
OF_THE_PLAY = (SEAT, STREAK, BALANCE, HOLD, AGE, LOSS)
NOT_ALWAYS_DUE = (ASKED, PLACING, LOSS)  # a sample in which these do not vary lacks nothing

# Given a number of missing rows: at least the largest p-value that a test could have with any so many put back.
Restored = Callable[[int], float]


@dataclass
class CardCount:
    """The decks or rounds read from one stream."""

    op: str
    seen: int = 0
    unsound: int = 0
    examples: list[Counterexample] = field(default_factory=list)  # the first few that were unsound
    where: str = ""  # the lines of a file that hold them, after a colon


@dataclass
class Starts:
    """The first cards of several starts of an engine, or connections to a server, that were made at one moment."""

    cards: list[dict[str, Array]] = field(default_factory=list)  # for each start, by op: [row, card]
    counts: list[CardCount] = field(default_factory=list)
    shared_a_second: bool = False  # two of them surely read the clock in the same second
    took_turns: bool = False  # the server has one table for all, so its requests could not overlap
    opening: Opening | None = None  # of one start's table
    fault: Counterexample | None = None
    problem: str = ""


@dataclass
class Gaps:
    """What one source's sample cannot show."""

    every_test: str = ""  # why it can pass none
    dealers: str = ""  # why the dealer's cards cannot be tested
    pay_tables: list[str] = field(default_factory=list)  # whose prizes could not be counted
    topics: list[str] = field(default_factory=list)  # that did not vary, so the cards were not tested against them


@dataclass
class CardEvidence:
    counts: list[CardCount] = field(default_factory=list)  # of `shuffle` and `rounds`, as are the fault and starts
    attempts: list[Attempt] = field(default_factory=list)  # the first sample of every source, then any retest
    summary: ShuffleEvidence | None = None
    gaps: dict[str, Gaps] = field(default_factory=dict)  # by source
    only_a_table: bool = False  # so its cards answer the `shuffle` checks
    whole_decks: bool = False
    unnamed_cards: bool = False  # a file's cards are numbers in an unknown order
    fault: Counterexample | None = None  # the engine threw, died or hung
    problem: str = ""  # the adapter broke the protocol
    starts: Starts = field(default_factory=Starts)
    predictions: Predictions = field(default_factory=Predictions)
    restored: dict[tuple[str, str], Restored] = field(default_factory=dict)  # of a file's tests, by check and name

    @property
    def ops(self) -> list[str]:
        return list(dict.fromkeys(count.op for count in self.counts))
