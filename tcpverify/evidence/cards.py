"""What the cards of an engine, a log or a file of decks showed."""

from dataclasses import dataclass, field

from tcpverify.oracle.hands import Array
from tcpverify.result.model import Counterexample
from tcpverify.result.shuffle import Attempt, ShuffleEvidence

ROWS = {"shuffle": "decks", "rounds": "rounds"}  # what each op gives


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
    """The first cards of several starts of an engine that were made at one moment."""

    cards: list[dict[str, Array]] = field(default_factory=list)  # for each start, by op: [row, card]
    counts: list[CardCount] = field(default_factory=list)
    shared_a_second: bool = False  # two of them surely read the clock in the same second
    fault: Counterexample | None = None
    problem: str = ""


@dataclass
class CardEvidence:
    counts: list[CardCount] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)  # the first sample, then any retest
    summary: ShuffleEvidence | None = None
    gaps: dict[str, str] = field(default_factory=dict)  # by op: why the last sample can pass no test
    whole_decks: bool = False
    unnamed_cards: bool = False  # a file's cards are numbers in an unknown order
    few_dealers: str = ""  # why the dealer's cards in the last sample of rounds cannot be tested
    fault: Counterexample | None = None  # the engine threw, died or hung
    problem: str = ""  # the adapter broke the protocol
    starts: Starts | None = None  # None where the engine cannot be restarted

    @property
    def ops(self) -> list[str]:
        return list(dict.fromkeys(count.op for count in self.counts))
