"""What result.json holds. Fractions are text such as "5123/5525"; money is in minor units."""

from typing import Any, Literal

from msgspec import Struct, field

from tcpverify.game.figures import Unit
from tcpverify.game.prizes import Entry
from tcpverify.game.spec import Limits, Rules, Spec, SpecPart
from tcpverify.game.wagers import Basis, Decision
from tcpverify.result.acceptance import Acceptance, AcceptanceFile
from tcpverify.result.comparison import Comparison
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.live import LiveReturn
from tcpverify.result.observed import Observed
from tcpverify.result.par import ParSheet
from tcpverify.result.shuffle import ShuffleEvidence

Status = Literal["pass", "fail", "error", "not_tested"]
Verdict = Literal["pass", "fail", "incomplete"]
Coverage = Literal["exhaustive", "sampled"]
Favours = Literal["player", "house", "neither"]

WORST_FIRST: tuple[Status, ...] = ("fail", "error", "not_tested", "pass")
AREAS = ("spec", "hands", "payouts", "rtp", "shuffle", "table")
EXIT_CODES = {"pass": 0, "fail": 1, "incomplete": 3}


class Action(Struct, frozen=True, omit_defaults=True):
    """One step at the live table, as the `table` op takes it."""

    do: str
    seat: int | None = None
    wager: str | None = None
    amount: int | None = None
    balance: int | None = None
    hands: tuple[str, ...] | None = None  # to `stack`, with the dealer's
    dealer: str | None = None
    # For a table that has no chips.
    bets: dict[str, int] | None = None
    earlier: bool = False  # the decision is on the round before the latest
    beside: str | None = None  # the decision that is sent at the same moment


class Counterexample(Struct, kw_only=True):
    """One case that went wrong. For `compare`, player and dealer are the first and second hand.

    `expected` and `actual` hold a settlement's lines and `net`; or `category`, `comparison` or
    `qualifies`; or, in `actual`, the engine's `error`. An expected amount is null if it hangs on an unknown meter.
    """

    op: str = "settle"
    player: str | None = None
    dealer: str | None = None
    bets: dict[str, int] = {}
    decision: Decision | None = None
    meter: int | None = None  # the jackpot that was set or shown
    expected: dict[str, Any] = {}
    actual: dict[str, Any] = {}
    note: str = ""
    unpayable: str = ""  # the line, or `net`, whose amount was no whole number of minor units
    actions: list[Action] = []  # for `table`: the steps that led to it
    recurs: bool = False  # those steps showed it again and again, on fresh cards
    currency: Unit | None = None  # only for a round of a log


class CheckResult(Struct, kw_only=True):
    id: str
    title: str
    rule: str
    method: str
    status: Status
    required: bool
    coverage: Coverage = "sampled"
    cases: int = 0
    detail: str = ""  # what was found, or why it could not be tested
    counterexamples: list[Counterexample] = []
    caused_by: list[str] = []  # ids of findings, where it fails only as their consequence
    obscured_by: list[str] = []  # the same, where they alone kept it from being tested


class LawResult(Struct, kw_only=True):
    """One law that Hypothesis tried to break. It relates the engine's answers to each other, with no oracle."""

    name: str
    statement: str
    check: str  # the one that fails with it
    status: Status
    examples: int = 0
    shown: list[Counterexample] = []  # the cases of one example: the simplest that breaks it, or else the last tried
    detail: str = ""  # why it was not tested


class Cost(Struct, kw_only=True):
    """What one cause does by itself, with the other rules as the spec has them. None is unknown."""

    deals: int | None = None  # of the 407,170,400, played or folded, whichever it touches more
    deals_under_best_play: int | None = None
    return_change: dict[str, str] = {}  # by wager, on the initial basis; no entry for no change
    favours: Favours | None = None
    exact: bool = False
    basis: str

    @property
    def effect_is_known(self) -> bool:
        """Errors under best play that change no return, and do not cancel, lie outside what was summed."""
        cancels = self.favours == "neither" and self.deals is not None
        return bool(self.return_change) or self.deals_under_best_play == 0 or cancels


class LoggedRound(Struct, kw_only=True):
    file: str
    line: int
    id: str
    net: int
    due: int | None  # None for a round that could not have happened, or is no finding
    currency: Unit = field(default_factory=Unit)


class Owing(Struct, kw_only=True):
    """Some rows of a log in one currency."""

    currency: Unit
    count: int = 0
    owed: int = 0  # to players
    overpaid: int = 0


class LoggedRounds(Struct, kw_only=True):
    """The rows of a log that one finding covers. rounds.csv lists them all."""

    count: int = 0
    owed: int = 0  # to players; this and the next are 0 for a log in several currencies
    overpaid: int = 0
    first: list[LoggedRound] = []
    by_currency: list[Owing] = []
    partial: bool = False  # the audit was interrupted, so there may be more


class Amount(Struct, kw_only=True):
    """What some rows in one currency come to."""

    currency: Unit
    count: int
    amount: int


class Voids(Struct, kw_only=True):
    """The rounds of a log that were voided, cancelled or rolled back."""

    count: int
    unreturned: int  # those whose net was not 0
    staked: list[Amount]
    with_cards: int  # those that show the player's
    suspicion: str = ""  # how those were far better than chance allows


class FoldedWinners(Struct, kw_only=True):
    """The hands of a pair or better that were folded."""

    count: int
    cost: list[Amount]  # to the players: what playing them would have added on average, to the nearest minor unit
    first: list[LoggedRound] = []


class LogFacts(Struct, kw_only=True):
    """What a round log held."""

    rows: int  # those that were read, kept by --where, and not voided
    currencies: list[Unit] = []  # the most played first
    period: tuple[str, str] | None = None  # the first and last day; or month, where there are too many days
    undated: bool = False  # some rows have no date, and may lie outside it
    where: list[str] = []
    left_out: int = 0  # by --where
    voids: Voids | None = None
    folded_winners: FoldedWinners | None = None
    limits_unchecked: str = ""  # why the spec's stake limits were not held against it
    partial: bool = False  # the audit was interrupted, so any total may cover only part of it


class Finding(Struct, kw_only=True):
    """One cause of failure."""

    id: str  # F1, F2, ...
    key: str = ""  # the same for the same cause in any run; earlier releases stored none
    check: str
    sentence: str
    counterexample: Counterexample | None = None
    cost: Cost | None = None
    rounds: LoggedRounds | None = None
    assumptions: list[str] = []  # those of the spec on which it rests
    shown_by: list[str] = []  # the ops whose answers it spoils, or "log"
    times_met: int | None = None  # wrong cases, where they were met by chance and are not asked of every engine
    accepted: Acceptance | None = None  # only if the entry is in date


class PlayedReturn(Struct, kw_only=True):
    """What a wager returns with all the faults together: on the initial stake, with a fair shuffle and best play."""

    wager: str
    spec: str
    engine: str
    exact: bool


class Played(Struct, kw_only=True):
    """The rules and pay tables that best fit the engine's answers."""

    sentence: str
    built_in: str | None  # the built-in game that they are, if not the one audited
    rules: Rules
    pays: dict[str, dict[str, Entry]]
    limits: Limits = Limits()  # the spec's, with the caps that the engine keeps to
    unexplained: list[str]  # faults that no spec can describe
    returns: list[PlayedReturn] = []


class Return(Struct, kw_only=True):
    wager: str
    basis: Basis
    spec: str
    engine: str | None = None
    engine_best_play: str | None = None  # only where the engine's faults make another play better
    rests_on: str = ""  # what the engine's figure was worked out from, or why there is none
    consistent: bool = False  # a black box showed all that the wager needs, and paid every round by the rules


class ClaimResult(Struct, kw_only=True):
    printed: str
    wager: str | None
    basis: Basis | None
    holds_for_spec: bool
    holds_for_engine: bool | None  # None without the engine's exact return
    explanation: str
    consistent: bool = False  # it holds for the rules, and the return of each wager that it covers is `consistent`


class FileDigest(Struct, kw_only=True):
    path: str  # never with a home directory in it
    sha256: str
    named: bool  # by the user, as the engine's own; otherwise it was only on the command line


class Parties(Struct, kw_only=True):
    """As the user gave them; empty where they gave none."""

    tester: str = ""
    customer: str = ""
    authoriser: str = ""
    tester_address: str = ""
    customer_address: str = ""
    location: str = ""  # where the test was run


class Attachment(Struct, kw_only=True):
    """A file that is identified in the report, and was not tested."""

    path: str
    sha256: str


class EngineInfo(Struct, kw_only=True):
    """Name and version are the engine's own word."""

    kind: Literal["reference", "adapter", "command", "http", "api"]
    target: str
    name: str = ""
    version: str = ""
    ops: list[str] = []
    wagers: list[str] = []
    stakes_used: tuple[int, int] | None = None
    stake_step: int | None = None  # that it declared
    files: list[FileDigest] = []
    output: str = ""  # the last of what it printed outside the protocol


class SpecInfo(Struct, kw_only=True):
    source: str
    sha256: str  # as `SpecFile` has it, and `files` too
    content: Spec
    files: tuple[SpecPart, ...] = ()


class InputFile(Struct, kw_only=True):
    """An exported file that was tested in place of an engine."""

    name: str
    sha256: str  # of the bytes as stored
    rows: int  # those that could be read
    unreadable: int
    left_out: int = 0  # by --where
    understood: list[str] = []  # how it was read, in sentences


class Result(Struct, kw_only=True):
    format: int = 1
    verdict: Verdict
    evidence: Literal["probed", "observed"] = "probed"  # whether the audit chose the cards, or only watched
    id: str
    tool_version: str
    software: dict[str, str] = {}  # the versions of Python and of each library, by name
    started: str  # ISO 8601, UTC
    finished: str
    profile: str
    seed: int | None = None
    scope: list[str]  # the areas audited
    narrowed: bool = False  # whether that is less than a whole audit
    parties: Parties = field(default_factory=Parties)
    reproduce: str = ""  # a command that runs it again, with no secret in it
    spec: SpecInfo | None = None
    engine: EngineInfo | None = None
    inputs: list[InputFile] = []
    help_text: list[Attachment] = []  # what players are shown
    jurisdictions: list[Jurisdiction] = []  # those that were asked for
    supersedes: Comparison | None = None
    acceptances: AcceptanceFile | None = None
    problems: list[str] = []  # why the audit could not finish
    cautions: list[str] = []  # on the tests of fairness; they go wherever the verdict does
    notes: list[str] = []  # what a reader should know that is no fault
    findings: list[Finding] = []
    played: Played | None = None  # only where answers departed from the spec
    checks: list[CheckResult]
    laws: list[LawResult] = []
    returns: list[Return] = []
    best_play: str = ""
    claims: list[ClaimResult] = []
    par: ParSheet | None = None
    shuffle: ShuffleEvidence | None = None
    live: LiveReturn | None = None  # only for a round log
    log: LogFacts | None = None  # the same
    observed: Observed | None = None  # only for a black box or a round log

    def __post_init__(self) -> None:
        if self.profile in ("log", "file"):  # results of the first release do not say
            self.evidence = "observed"


def verdict_of(result: Result) -> Verdict:
    """The verdict that a result's own findings, checks and problems give."""
    if result.findings or any(check.status == "fail" for check in result.checks):
        return "fail"
    return "pass" if _is_complete(result) else "incomplete"


def _is_complete(result: Result) -> bool:
    return any(check.status == "pass" for check in result.checks) and not _gaps(result) and not result.problems


def _gaps(result: Result) -> list[CheckResult]:
    return [c for c in result.checks if c.status == "error" or (c.required and c.status == "not_tested")]


def findings_behind(check: CheckResult, result: Result) -> list[Finding]:
    """The check's own findings, and those that it fails as a consequence of."""
    return [each for each in result.findings if each.check == check.id or each.id in check.caused_by]


def only_accepted(result: Result, check: CheckResult) -> bool:
    """Whether findings are all that keep a check from passing, and every one of them is accepted."""
    if check.status == "fail":
        behind = findings_behind(check, result)
        return bool(behind) and all(each.accepted for each in behind)
    behind = [each for each in result.findings if each.id in check.obscured_by]
    # An engine that is excused from answering could leave every check untested.
    return bool(behind) and all(each.accepted and not each.check.endswith(".answers") for each in behind)


def unaccepted_checks(result: Result) -> list[CheckResult]:
    """Those that stop a pass, and would still do so with every accepted finding mended."""
    stopping = [check for check in result.checks if check.status == "fail"] + _gaps(result)
    return [check for check in stopping if not only_accepted(result, check)]


def exit_code(result: Result) -> int:
    """The verdict's, unless accepted findings open the gate or a stale acceptance stops it."""
    if result.acceptances and result.acceptances.stale:
        return EXIT_CODES[result.verdict] or 1
    accepted = result.findings and all(each.accepted for each in result.findings)
    return 0 if accepted and not (result.problems or unaccepted_checks(result)) else EXIT_CODES[result.verdict]
