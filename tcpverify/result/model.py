"""What result.json holds. Fractions are text such as "5123/5525"; money is in minor units.

docs/result.md is written from these types, their docstrings and the comments on their fields.
"""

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
    seat: int | None = None  # counted from 0
    wager: str | None = None  # of a chip
    amount: int | None = None  # of a chip
    balance: int | None = None  # to `open` with
    hands: tuple[str, ...] | None = None  # to `stack`, for the seats
    dealer: str | None = None  # to `stack`, for the dealer
    bets: dict[str, int] | None = None  # of a deal, at a table that has no chips
    earlier: bool = False  # the decision is on the round before the latest
    beside: str | None = None  # the decision that is sent at the same moment


class Counterexample(Struct, kw_only=True):
    """One case that went wrong, in the protocol's terms."""

    op: str = "settle"  # the op that showed it, or `log`
    player: str | None = None  # the player's hand; for `compare`, the first
    dealer: str | None = None  # the dealer's hand; for `compare`, the second
    bets: dict[str, int] = {}  # the stake on each wager
    decision: Decision | None = None  # the player's, if there was an Ante
    meter: int | None = None  # the jackpot that was set or shown
    # A settlement's lines and `net`, with merged lines under a key such as `ante+play`, and null for an amount that
    # hangs on an unknown meter; or `category`, `comparison`, `qualifies` or `decision`; or a table's `balance`,
    # `meter` or `jackpot`.
    expected: dict[str, Any] = {}
    actual: dict[str, Any] = {}  # the engine's answer in the same form, or its `error`
    note: str = ""  # anything else needed to read it
    unpayable: str = ""  # the line, or `net`, whose amount was no whole number of minor units
    actions: list[Action] = []  # at the live table, the steps that led to it
    recurs: bool = False  # those steps showed it again and again, on fresh cards
    currency: Unit | None = None  # for a round of a log, what its amounts count


class CheckResult(Struct, kw_only=True):
    """One check, and how it came out."""

    id: str  # such as `payouts.ties`
    title: str  # its name in the report
    rule: str  # what must hold
    method: str  # how that is tested
    status: Status  # a check that met no case is never `pass`
    required: bool  # the audit cannot pass without it
    coverage: Coverage = "sampled"  # whether every case of its kind was tried
    cases: int = 0  # how many were tried
    detail: str = ""  # what was found, or why it could not be tested
    counterexamples: list[Counterexample] = []  # up to three
    caused_by: list[str] = []  # the ids of findings, where it fails only as their consequence
    obscured_by: list[str] = []  # the ids of findings, where they alone kept it from being tested


class LawResult(Struct, kw_only=True):
    """One law that Hypothesis tried to break. It relates the engine's answers to each other, with no oracle."""

    name: str  # such as `transitive`
    statement: str
    check: str  # the check that fails with it
    status: Status
    examples: int = 0  # how many were tried
    shown: list[Counterexample] = []  # the cases of one example: the simplest that breaks it, or else the last tried
    detail: str = ""  # why it was not tested


class Cost(Struct, kw_only=True):
    """What one cause does by itself, with the other rules as the spec has them. Null is unknown."""

    deals: int | None = None  # how many of the 407,170,400 go wrong, played or folded, whichever is more
    deals_under_best_play: int | None = None  # how many go wrong under the spec's best play
    return_change: dict[str, str] = {}  # by wager, on the initial basis; a wager with no change is left out
    favours: Favours | None = None  # who gains; `neither` if it cuts both ways
    exact: bool = False  # the figures are exact, and not estimates
    basis: str  # how the figures were reached

    @property
    def effect_is_known(self) -> bool:
        """Errors under best play that change no return, and do not cancel, lie outside what was summed."""
        cancels = self.favours == "neither" and self.deals is not None
        return bool(self.return_change) or self.deals_under_best_play == 0 or cancels


class LoggedRound(Struct, kw_only=True):
    """One row of a log."""

    file: str
    line: int  # its place in that file
    id: str  # the round's id
    net: int  # the player's net win, as logged
    due: int | None  # the same by the rules; null for a round that could not have happened, or is no finding
    currency: Unit = field(default_factory=Unit)


class Owing(Struct, kw_only=True):
    """Some rows of a log in one currency."""

    currency: Unit
    count: int = 0
    owed: int = 0  # what players are owed
    overpaid: int = 0  # what they were overpaid


class LoggedRounds(Struct, kw_only=True):
    """The rows of a log that one finding covers. rounds.csv lists them all."""

    count: int = 0
    owed: int = 0  # what players are owed; 0 for a log in several currencies
    overpaid: int = 0  # what they were overpaid; 0 for a log in several currencies
    first: list[LoggedRound] = []  # the first of the rows
    by_currency: list[Owing] = []  # the totals in each currency
    partial: bool = False  # the audit was interrupted, so there may be more


class Amount(Struct, kw_only=True):
    """What some rows in one currency come to."""

    currency: Unit
    count: int
    amount: int  # their total


class Voids(Struct, kw_only=True):
    """The rounds of a log that were voided, cancelled or rolled back."""

    count: int
    unreturned: int  # how many had a net other than 0
    staked: list[Amount]  # their stakes, by currency
    with_cards: int  # how many show the player's cards
    suspicion: str = ""  # how those cards were far better than chance allows, if they were


class FoldedWinners(Struct, kw_only=True):
    """The hands of a pair or better that were folded."""

    count: int
    cost: list[Amount]  # by currency, what playing them would have added on average, to the nearest minor unit
    first: list[LoggedRound] = []  # the first 50 rows


class LogFacts(Struct, kw_only=True):
    """What a round log held."""

    rows: int  # how many were read, kept by `--where`, and not voided
    currencies: list[Unit] = []  # the most played first
    period: tuple[str, str] | None = None  # the first and last day; or month, where there are too many days
    undated: bool = False  # some rows have no date, and may lie outside the period
    where: list[str] = []  # each `--where`
    left_out: int = 0  # how many rows those left out
    voids: Voids | None = None
    folded_winners: FoldedWinners | None = None
    limits_unchecked: str = ""  # why the spec's stake limits were not held against it
    partial: bool = False  # the audit was interrupted, so any total may cover only part of the log


class Finding(Struct, kw_only=True):
    """One cause of failure."""

    id: str  # `F1`, `F2` and so on
    key: str = ""  # the same for the same cause in any run; empty in results of earlier releases
    check: str  # the check that names the cause
    sentence: str  # the cause in words
    counterexample: Counterexample | None = None  # a case that shows it, if one can
    cost: Cost | None = None  # what it does to the return
    rounds: LoggedRounds | None = None  # for a log, the rows that it covers
    assumptions: list[str] = []  # the spec's assumptions on which it rests
    shown_by: list[str] = []  # the ops whose answers it spoils, or `log`
    # The number of wrong cases, where they were met by chance and are not asked of every engine.
    times_met: int | None = None
    accepted: Acceptance | None = None  # its entry in the file of accepted findings, if that is in date


class PlayedReturn(Struct, kw_only=True):
    """What a wager returns with all the faults together: on the initial stake, with a fair shuffle and best play."""

    wager: str
    spec: str  # by the rules
    engine: str  # in the engine
    exact: bool  # otherwise the engine's is an estimate


class Played(Struct, kw_only=True):
    """The rules and pay tables that best fit the engine's answers."""

    sentence: str  # the same in words
    built_in: str | None  # the built-in game that they are, if not the one audited
    rules: Rules  # as a spec states them
    pays: dict[str, dict[str, Entry]]  # as a spec states them
    limits: Limits = Limits()  # the spec's, with the caps that the engine keeps to
    unexplained: list[str]  # faults that no spec can describe
    returns: list[PlayedReturn] = []  # with all the faults together


class Return(Struct, kw_only=True):
    """One wager's exact return on one basis, with a fair shuffle."""

    wager: str  # the wager's name
    basis: Basis  # per initial bet, or per total staked
    spec: str  # by the rules
    engine: str | None = None  # in the engine, if it was measured
    engine_best_play: str | None = None  # under the engine's own best play, where its faults make that differ
    rests_on: str = ""  # what the engine's figure was worked out from, or why there is none
    consistent: bool = False  # a black box showed all that the wager needs, and paid every round by the rules


class ClaimResult(Struct, kw_only=True):
    """One printed claim, held against the exact returns."""

    printed: str  # such as `92.72%` or `7.28% house edge`
    wager: str | None  # the one that it names
    basis: Basis | None  # the one that it names
    holds_for_spec: bool  # it is true of the rules
    holds_for_engine: bool | None  # it is true of the engine; null without the engine's exact return
    explanation: str  # why, in words
    consistent: bool = False  # it holds for the rules, and the return of each wager that it covers is `consistent`


class FileDigest(Struct, kw_only=True):
    """A file or folder of the engine."""

    path: str  # never with a home directory in it
    sha256: str
    named: bool  # the user named it as the engine's own; otherwise it was only on the command line


class Parties(Struct, kw_only=True):
    """Who is named in the report, as the user gave them. What was not given is empty."""

    tester: str = ""  # who ran the test
    customer: str = ""  # whom the report is for
    authoriser: str = ""  # who approves it
    tester_address: str = ""
    customer_address: str = ""
    location: str = ""  # where the test was run


class Attachment(Struct, kw_only=True):
    """A file that is identified in the report, and was not tested."""

    path: str
    sha256: str


class EngineInfo(Struct, kw_only=True):
    """The engine that was audited."""

    kind: Literal["reference", "adapter", "command", "http", "api"]  # how it was reached
    target: str  # how it was named
    name: str = ""  # the engine's own word
    version: str = ""  # the engine's own word
    ops: list[str] = []  # the ops that it offered
    wagers: list[str] = []  # the wagers that it offered
    stakes_used: tuple[int, int] | None = None  # the least and the greatest stake settled
    stake_step: int | None = None  # the step that it declared
    files: list[FileDigest] = []  # what identifies the build
    output: str = ""  # the last of what it printed outside the protocol


class SpecInfo(Struct, kw_only=True):
    """The rules that the game was held to."""

    source: str  # a built-in name, or a path
    sha256: str  # of the file; or, if there are `files`, of their digests, each ended by a line feed
    content: Spec  # the spec as it was read, with its `[wagers.*]` tables under `wager_rules`
    files: tuple[SpecPart, ...] = ()  # if it extends another: its own file, and then each base


class InputFile(Struct, kw_only=True):
    """An exported file that was tested in place of an engine."""

    name: str
    sha256: str  # of the bytes as stored
    rows: int  # how many could be read
    unreadable: int  # how many could not
    left_out: int = 0  # how many `--where` left out
    understood: list[str] = []  # how it was read, in sentences


class Result(Struct, kw_only=True):
    format: int = 1  # the version of this format
    verdict: Verdict  # what the findings, checks and problems come to
    # Whether the audit could choose the cards, or only watched a black box, a log or exported decks.
    evidence: Literal["probed", "observed"] = "probed"
    id: str  # the report's id
    tool_version: str  # the version of tcpverify
    software: dict[str, str] = {}  # the versions of Python and of each library, by name
    started: str  # a time in ISO 8601, UTC
    finished: str  # the same
    profile: str  # `quick`, `standard` or `full`; `log` for a log; `file` for exported decks
    # Fixes the audit's cases under the same Hypothesis and NumPy, and never the engine's shuffle.
    seed: int | None = None
    scope: list[str]  # the areas audited
    narrowed: bool = False  # the scope is less than a whole audit
    parties: Parties = field(default_factory=Parties)
    reproduce: str = ""  # a command that runs it again, with no secret in it
    spec: SpecInfo | None = None
    engine: EngineInfo | None = None
    inputs: list[InputFile] = []  # the exported files that were tested
    help_text: list[Attachment] = []  # the files of rules that players are shown
    jurisdictions: list[Jurisdiction] = []  # those that were asked for
    supersedes: Comparison | None = None  # the comparison with an earlier result
    acceptances: AcceptanceFile | None = None
    problems: list[str] = []  # why the audit could not finish
    cautions: list[str] = []  # limits of the evidence, which are shown wherever the verdict is
    notes: list[str] = []  # what a reader should know that is no fault
    findings: list[Finding] = []  # each cause of failure, the dearest first
    played: Played | None = None  # the rules that the engine really plays, if its answers departed from the spec
    checks: list[CheckResult]  # each check's outcome
    laws: list[LawResult] = []  # each law that was tried
    returns: list[Return] = []  # by wager and basis
    best_play: str = ""  # the strategy behind the Ante's return, in words
    claims: list[ClaimResult] = []  # each printed claim
    par: ParSheet | None = None  # the PAR sheet
    shuffle: ShuffleEvidence | None = None
    live: LiveReturn | None = None  # for a log, actual against designed return
    log: LogFacts | None = None  # for a log, what it held
    observed: Observed | None = None  # for a black box or a log, the rounds that were seen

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
