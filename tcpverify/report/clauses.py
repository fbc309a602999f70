"""The clauses of standards that an audit's evidence bears on, and what this audit found for each."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tcpverify.game.figures import listed, percent
from tcpverify.game.wagers import HAND_ORDER
from tcpverify.report import summary
from tcpverify.result.model import Result, Return, Status

READ, COPY, GLOSSARY, SECONDARY = "read", "read, unofficial copy", "read in the regulator's glossary", "secondary"


class Support(NamedTuple):
    status: Status  # which mark it gets; "error" is the mark of what is unfinished
    outcome: str
    detail: str = ""


class Clause(NamedTuple):
    name: str
    basis: str
    asks: str
    evidence: Callable[[Result], Support]


class Checks:
    """Support from checks. It is whole only if all of `needed` passed, and any of `others` that the audit has."""

    def __init__(self, *needed: str, others: tuple[str, ...] = ()) -> None:
        self.needed, self.others = needed, others

    def __call__(self, result: Result) -> Support:
        checks = [check for check in result.checks if check.id in self.needed + self.others]
        statuses = {check.status for check in checks}
        absent = len(set(self.needed) - {check.id for check in checks})
        detail = f"Checks: {summary.tally(checks)}" + f", {absent} not in this audit" * bool(checks and absent)
        if "fail" in statuses:
            return Support("fail", "Fault found", detail)
        if "pass" not in statuses:
            return Support("not_tested", "Not tested", detail)
        if absent or statuses != {"pass"}:
            return Support("error", "Partly tested", detail)
        return Support("pass", "No fault found", detail)


def _least_return(row: Return, result: Result, floor: Fraction) -> Fraction | None:
    """The engine's return in the wager's worst case, if what is known of it settles the floor."""
    worst = next((each.worst for each in result.par.wagers if each.wager == row.wager), None) if result.par else None
    if row.engine is None or worst is None:
        return Fraction(row.engine) if row.engine else None
    if summary.engine_differs(row):
        return Fraction(row.engine) if Fraction(row.engine) < floor else None
    return Fraction(worst.return_initial) if worst.exact or Fraction(worst.return_initial) >= floor else None


def _floor(least_percent: int) -> Callable[[Result], Support]:
    def evidence(result: Result) -> Support:
        rows = [row for row in result.returns if row.basis == "initial"]
        floor = Fraction(least_percent, 100)
        known = [figure for row in rows if (figure := _least_return(row, result, floor)) is not None]
        if not known:
            return Support("not_tested", "Not tested", "No exact return for the engine")
        detail = f"Lowest return{' known' * (len(known) < len(rows))}: {percent(min(known))}"
        if min(known) < floor:
            return Support("fail", "Below", detail)
        if len(known) < len(rows):
            return Support("error", "Partly tested", detail)
        return Support("pass", "Not below", detail)

    return evidence


def _new_jersey_ranking(result: Result) -> Support:
    """The checks hold the engine to the spec, so they speak to this clause only where the spec agrees with it."""
    rules = result.spec.content.rules if result.spec else None
    if rules and (rules.hand_order, rules.best_three_of_a_kind) != (HAND_ORDER, "A"):
        return Support("fail", "Rules differ", "The spec ranks hands in another order")
    if rules and rules.ace_low_straight != "lowest":
        return Support("fail", "Rules differ", "The spec does not make 3-2-A the lowest straight")
    return Checks("hands.classify", "hands.ordering", "hands.ace-low-straight")(result)


def _unpredictable(result: Result) -> Support:
    """Cards can disprove this, and can never show it."""
    status = next((check.status for check in result.checks if check.id == "shuffle.predictable"), None)
    if status == "fail":
        return Support("fail", "Fault found", "Cards were foretold")
    return Support("not_tested", "Not shown", "Cards can disprove this, but never show it")


def _digests(result: Result) -> Support:
    if summary.named_files(result):
        return Support("pass", "Recorded", "For the files that the user named")
    return Support("not_tested", "Not recorded", "No engine file was named")


def _contents(result: Result) -> Support:
    missing = [role for role in ("tester", "customer", "authoriser") if not getattr(result.parties, role)]
    missing += ["engine files"] * (result.engine is not None and not summary.named_files(result))
    if missing:
        return Support("error", "Partly recorded", f"Not stated: {listed(missing)}")
    return Support("pass", "Recorded", "The signatures are left to the parties")


_SINGLY = ("shuffle.integrity", "shuffle.card-position")
_ORDER = (
    "shuffle.deck-order",
    "shuffle.real-deal",
    "shuffle.ranks-and-suits",
    "shuffle.prizes",
    "table.fair-deal",
    "table.prizes",
)
_INSTANCES = ("shuffle.fresh-starts", "shuffle.connections", "table.fresh-starts", "table.connections")
_UNSWAYED = ("shuffle.stakes-and-decisions", "shuffle.circumstances", "table.circumstances")
_UNBIASED = Checks(*_SINGLY, "shuffle.dealt-hands", others=_ORDER)
_INDEPENDENT = Checks(
    "shuffle.independence", "shuffle.duplicates", others=(*_INSTANCES, "table.fair-deal", "table.whole-deck")
)
_RANDOM = Checks(*_UNBIASED.needed, *_INDEPENDENT.needed, others=(*_ORDER, *_INDEPENDENT.others, *_UNSWAYED))
_RETURN = Checks("rtp.exact", "rtp.claim")

CLAUSES = {
    "UK Gambling Commission": (
        Clause("RTS 7A", READ, "Accepted tests show outcomes to be random, and the game does not compensate.", _RANDOM),
        Clause("RTS 3C", GLOSSARY, "The return advertised is the return designed.", _RETURN),
        Clause("Testing strategy, 3", READ, "Shuffled output is tested statistically.", _RANDOM),
        Clause("Testing strategy, 3", READ, "The game's mathematics is checked.", Checks("rtp.exact")),
        Clause(
            "Live RTP guidance",
            READ,
            "Actual return is watched against designed return, within a tolerance.",
            Checks("rtp.actual-return"),
        ),
    ),
    "United States": (
        Clause("25 CFR 547.14(b)", READ, "Cards are random singly and as the game combines them, at 99%.", _RANDOM),
        Clause("58 Pa. Code 810a.5", READ, "Output is tested at 95%, and scaling adds no bias.", _UNBIASED),
        Clause("58 Pa. Code 810a.5", READ, "The generator cannot be predicted.", _unpredictable),
        Clause(
            "N.J.A.C. 13:69F-20.3",
            READ,
            "Hands rank in the order laid down, with 3-2-A the lowest straight.",
            _new_jersey_ranking,
        ),
        Clause("N.J.A.C. 13:69E-1.28G", READ, "Draws are independent.", _INDEPENDENT),
        Clause("N.J.A.C. 13:69E-1.28G", READ, "The seed cannot be predicted.", _unpredictable),
    ),
    "Ontario AGCO": (
        Clause(
            "iGaming 4.26",
            READ,
            "Neither stake nor style of play sways the outcome, and instances are not correlated.",
            Checks("shuffle.stakes-and-decisions", "shuffle.fresh-starts", others=(*_UNSWAYED, *_INSTANCES)),
        ),
    ),
    "GLI-19 v3.0": (
        Clause("2.3.2", SECONDARY, "A digest identifies critical software.", _digests),
        Clause("3.2.2", SECONDARY, "Final outcomes pass statistical tests, taken together, at 99%.", _RANDOM),
        Clause("3.2.3", SECONDARY, "The shuffle has no bias.", _UNBIASED),
        Clause("3.2.4", SECONDARY, "Draws are independent.", _INDEPENDENT),
        Clause("3.3", SECONDARY, "Neither the generator nor its seed can be predicted.", _unpredictable),
        Clause("4.7.1", SECONDARY, "The return is at least 75%.", _floor(75)),
        Clause("4.7.2", SECONDARY, "A displayed return has a stated derivation. The figure alone is tested.", _RETURN),
    ),
    "Other floors on return": (
        Clause("Italy", READ, "Card games against the dealer return at least 90%.", _floor(90)),
        Clause("Malta", SECONDARY, "The return is at least 85%.", _floor(85)),
    ),
    "ISO/IEC 17025:2017": (
        Clause("7.8.2.1", COPY, "A report identifies itself, the parties, the item, method and dates.", _contents),
        Clause(
            "7.8.6",
            COPY,
            "A report gives its decision rule and the risks of a wrong decision.",
            lambda _: Support("pass", "Recorded", "Under Method and decision rule"),
        ),
    ),
}

# What is asked, and by which clauses.
BEYOND = {
    "A review of the source code": (("UKGC testing strategy, 3", READ), ("GLI-19 3.2.1", SECONDARY)),
    "Statistics on the generator's raw output": (("UKGC testing strategy, 3", READ),),
    "A cryptographically strong generator": (("58 Pa. Code 810a.5", READ), ("GLI-19 3.3", SECONDARY)),
    "No second selection after a draw": (("N.J.A.C. 13:69E-1.28G", READ),),
    "Rules on the player's screen that are complete and do not mislead": (
        ("UKGC testing strategy, 3", READ),
        ("GLI-19 4.4.1", SECONDARY),
    ),
}


def jurisdiction_lines(result: Result) -> list[str]:
    """One line for each jurisdiction that was asked for."""
    return [f"{each.name}: see Standards." for each in result.jurisdictions]
