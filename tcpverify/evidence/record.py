"""All the evidence of one audit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.cards import CardEvidence
from tcpverify.evidence.decisions import Decisions
from tcpverify.evidence.logs import LogTotals
from tcpverify.evidence.observations import Observations, Settlements, Source
from tcpverify.evidence.offer import Hello
from tcpverify.evidence.profiles import PROFILES, Profile
from tcpverify.evidence.sweeps import Sweeps
from tcpverify.evidence.table import TablePlay
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import Action, LawResult
from tcpverify.result.observed import Observed


class Subject(Enum):
    ENGINE = auto()
    LOG = auto()
    DECKS = auto()


class Stoppage(NamedTuple):
    """A death or a hang that no one case could be shown to cause."""

    op: str
    message: str
    actions: tuple[Action, ...] = ()


@dataclass(kw_only=True)
class Evidence:
    spec: Spec  # as printed
    areas: tuple[str, ...]  # those in scope
    jurisdictions: Sequence[Jurisdiction] = ()  # those that were asked for
    subject: Subject = Subject.ENGINE
    profile: Profile = PROFILES["quick"]
    black_box: bool = False  # the rules are to be judged from the rounds that the engine deals for itself
    restartable: bool = True  # a server is not
    hello: Hello | None = None  # None if no engine answered
    observed: dict[Source, Observations] = field(default_factory=dict)  # no entry is empty
    sighted: Observed | None = None  # the situations that were seen, of a black box or a log
    asked_twice: dict[Source, Array] = field(default_factory=dict)  # the rows that those of Purpose.REPEAT repeat
    stoppages: list[Stoppage] = field(default_factory=list)
    laws: list[LawResult] = field(default_factory=list)
    sweeps: Sweeps | None = None
    decisions: Decisions | None = None  # where the game decides for the player
    cards: CardEvidence | None = None
    table: TablePlay | None = None
    lacking_a_dealer: int = 0  # rounds of `rounds` with a bet on six cards that did not show them
    dropped: int = 0  # rows of a file that its cards were not taken from, perhaps because of what they were
    log: LogTotals = field(default_factory=LogTotals)
    problems: list[str] = field(default_factory=list)  # why the audit could not finish

    @cached_property
    def game(self) -> Game:
        return Game.of(self.spec)

    @property
    def betting(self) -> Betting:
        return Betting.allowed(self.spec, self.hello or Hello(wagers=()))

    @property
    def watched(self) -> bool:
        """Whether the audit chose no cards."""
        return self.black_box or self.subject is not Subject.ENGINE

    @property
    def watches_rules(self) -> bool:
        """Whether a black box must show the situations that its rules need."""
        return self.black_box and bool({"hands", "payouts", "rtp"} & set(self.areas))

    @property
    def only_a_table(self) -> bool:
        """Whether the table's cards must answer for the shuffle, as a black box deals in no other way."""
        if "table" in self.areas and "shuffle" not in self.areas:  # then the table's own checks judge them
            return False
        return self.black_box and self.hello is not None and not {"shuffle", "rounds"} & set(self.hello.ops)

    @property
    def settlements(self) -> dict[Source, Settlements]:
        return {source: seen for source, seen in self.observed.items() if isinstance(seen, Settlements)}
