"""Mutation test of the reference engine, with the quick audit as its only test.

Usage: python benchmarks/mutation.py [FUNCTION ...]

Needs the `mutation` dependency group. Prints a line for each mutant and then the counts.
"""

import contextlib
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from threading import Event
from typing import NamedTuple

import libcst
from mutmut.mutation.file_mutation import create_mutations

import tcpverify
from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import Reply
from tcpverify.engines.process import Process
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.result.model import Result

SEED = 1
TIMEOUT = 10.0
SIX_CARD_LINES = (
    "straight_flush = 200, four_of_a_kind = 100, full_house = 20, flush = 15, straight = 10, three_of_a_kind = 7"
)
FRACTIONS = 'straight_flush = 12.5, three_of_a_kind = 10, straight = "3 to 2"'
PLAIN_RULES = 'ace_low_straight = "lowest"\npair_plus_on_fold = "lost"\nante_bonus_on_fold = "lost"'
# Between them and the built-in games, every rule takes each of its values.
SPECS = {
    "long-tables": f"""
        [rules]
        dealer_qualifies = "always"
        ace_low_straight = "second_highest"
        tie = "player"
        pair_plus_on_fold = "paid"
        ante_bonus_on_fold = "paid"
        side_bets_need_ante = true
        [pays]
        ante_bonus = {{ mini_royal = 50, straight_flush = 5, three_of_a_kind = 4, straight = 1 }}
        pair_plus = {{ mini_royal = 200, straight_flush = 40, three_of_a_kind = 30, straight = 6, flush = 3, pair = 1 }}
        six_card_bonus = {{ royal_flush = 1000, {SIX_CARD_LINES} }}
        prime = {{ six_cards = 4, three_cards = 3 }}
    """,
    "short-tables": f"""
        [rules]
        dealer_qualifies = "K"
        ace_low_straight = "none"
        tie = "dealer"
        progressive_on_fold = "lost"
        [pays]
        six_card_bonus = {{ {SIX_CARD_LINES} }}
        prime = {{ three_cards = 3 }}
        progressive = {{ mini_royal = "meter", straight_flush = {{ fixed = 7000 }} }}
        [wagers]
        progressive = {{ stake = 100, meter = 1000000 }}
    """,
    "top-lines": f"""
        [rules]
        dealer_qualifies = "Q-6-4"
        {PLAIN_RULES}
        dealer_not_qualified = "ante_by_showdown"
        tie = "player"
        ante_bonus_paid = "win_or_not_qualified"
        rounding = "up"
        rounding_unit = 5
        [pays]
        ante_bonus = {{ spade_royal = 50, mini_royal = 20, {FRACTIONS} }}
        pair_plus = {{ three_aces = 35, straight_flush = 40, three_of_a_kind = 30, straight = 6, flush = 3, pair = 1 }}
        [pays.six_card_bonus]
        diamond_super_royal = {{ fixed = 100000000 }}
        super_royal = {{ fixed = 10000000 }}
        royal_flush = 1000
        straight_flush = 200
        [wagers]
        six_card_bonus = {{ min = 500, max = 1000 }}
    """,
    "caps": f"""
        [rules]
        dealer_qualifies = "Q"
        {PLAIN_RULES}
        tie = "dealer"
        dealer_not_qualified = "ante_wins_if_higher"
        rounding = "nearest"
        rounding_unit = 25
        [pays]
        ante_bonus = {{ {FRACTIONS} }}
        pair_plus = {{ straight_flush = 40, three_of_a_kind = 30, straight = 6, flush = 3, pair = 1 }}
        [limits]
        min = 100
        max = 10000
        max_payout = 50000
        max_hand_payout = 60000
    """,
    "equal-stakes": f"""
        [rules]
        dealer_qualifies = "Q"
        {PLAIN_RULES}
        tie = "push"
        dealer_not_qualified = "push"
        rounding = "nearest_even"
        rounding_unit = 5
        [pays]
        ante_bonus = {{ {FRACTIONS} }}
        pair_plus = {{ straight_flush = 40, three_of_a_kind = 30, straight = 6, flush = 3, pair = 1 }}
        [wagers]
        pair_plus = {{ equals = "ante" }}
        [table]
        strategy = "Q-6-4"
    """,
    "best-play": f"""
        [rules]
        dealer_qualifies = "Q"
        {PLAIN_RULES}
        tie = "push"
        rounding = "down"
        rounding_unit = 5
        [pays]
        ante_bonus = {{ {FRACTIONS} }}
        [table]
        strategy = "best"
    """,
}

Trial = tuple[str, str]  # an area and a spec
HANDS, LONG_HANDS, SHORT_HANDS, BRAG_HANDS = (
    ("hands", spec) for spec in ("three-card-stud", "long-tables", "short-tables", "three-card-brag")
)
STUD, MULTI, CASINO, PROGRESSIVE, LONG, SHORT, TOP, CAPS, EQUAL, BEST = (
    ("payouts", spec) for spec in ("three-card-stud", "multi-hand", "casino-table", "progressive-table", *SPECS)
)
SHUFFLE = ("shuffle", "three-card-stud")
ROUNDS, JACKPOT_ROUNDS = (("shuffle,payouts", spec) for spec in ("three-card-stud", "progressive-table"))
# By the function or constant mutated: the audits that reach its branches, the likeliest first.
TRIALS = {
    name: trials
    for names, trials in {
        "is_straight ACE_TWO_THREE": (HANDS, SHORT_HANDS),
        "tie_breakers": (BRAG_HANDS, HANDS, LONG_HANDS),
        "is_flush category category_rank strength classify compare order ranks_of RANK_VALUES ACE": (HANDS, STUD),
        "qualifies showdown": (STUD, LONG),
        "reaches": (STUD, EQUAL, LONG),
        "read": (HANDS, STUD, LONG),
        "ante play side_bet debit credit wallet settle": (STUD,),
        "unqualified_ante": (TOP, CAPS, STUD, EQUAL),
        "earns_bonus": (TOP, STUD),
        "ante_bonus pair_plus": (MULTI, LONG),
        "lines": (LONG, SHORT, MULTI, CAPS, EQUAL, TOP),
        "odds PAID_AS": (SHORT, LONG, STUD),
        "prize": (TOP,),
        "rounded": (CAPS, EQUAL, BEST, TOP),
        "capped capped_together": (CAPS,),
        "pay_line ACE_KING_QUEEN": (TOP, LONG),
        "six_card_bonus six_card_category _straight_top": (LONG, TOP),
        "prime prime_category COLOURS": (LONG,),
        "progressive set_meter": (PROGRESSIVE, SHORT),
        "decision_on": (EQUAL, BEST),
        "shuffle deal DECK_ORDERS": (SHUFFLE, ROUNDS),
        "play_round": (ROUNDS, EQUAL, JACKPOT_ROUNDS),
        "__init__": (PROGRESSIVE, BEST, CAPS, CASINO, JACKPOT_ROUNDS),
        "Cards Money name version minds_card_order": (STUD,),
    }.items()
    for name in names.split()
}

# The unmutated engine's replies by trial and request, as hashes. Workers inherit them.
_REPLIES: dict[tuple[Trial, int], int] = {}
_DEALING = re.compile(rb'"op": ?"(shuffle|rounds)"')


class Mutant(NamedTuple):
    file: str
    function: str
    source: str
    change: str


class Recorded(Process):
    def __init__(self, trial: Trial, command: list[str], interrupt: Event) -> None:
        super().__init__(command, interrupt)
        self.trial, self.interrupt = trial, interrupt

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        reply, line = super().exchange(request, timeout, longest)
        if not _DEALING.search(request):  # those answers are meant to vary
            self.note((self.trial, hash(request)), hash(line))
        return reply, line

    def note(self, request: tuple[Trial, int], reply: int) -> None:
        _REPLIES[request] = reply


class CutShort(Recorded):
    """Interrupts the audit, as a user could, at the first changed reply. The audit still gives the verdict."""

    def note(self, request: tuple[Trial, int], reply: int) -> None:
        if _REPLIES.get(request, reply) != reply:
            self.interrupt.set()


class Whole(Recorded):
    def note(self, request: tuple[Trial, int], reply: int) -> None:
        pass


def mutants(folder: Path) -> Iterator[Mutant]:
    for file in ("engine.py", "ranks.py"):
        original = (folder / "tcpverify" / "reference" / file).read_text()
        with contextlib.chdir(folder):  # mutmut reads its settings there
            module, mutations, *_ = create_mutations(file, original)
        for mutation in mutations:
            owner = mutation.contained_by_top_level_function
            source = module.deep_replace(mutation.original_node, mutation.mutated_node).code
            pairs = enumerate(zip(original.splitlines(), source.splitlines(), strict=False), start=1)
            number, new = next((number, new) for number, (old, new) in pairs if old != new)
            assigned = re.findall(r"^ *(\w+) = ", "\n".join(original.splitlines()[:number]), re.MULTILINE)
            name = owner.name.value if isinstance(owner, libcst.FunctionDef) else assigned[-1]
            yield Mutant(file, name, source, f"{file}:{number}\t{new.strip()}")


def audit(folder: Path, copy: Path, trial: Trial, transport: type[Recorded]) -> tuple[Result, bool]:
    """The result, and whether the audit was cut short."""
    areas, name = trial
    spec = str(built_in_specs().get(name, folder / f"{name}.toml"))
    command = ["env", f"PYTHONPATH={copy}", sys.executable, "-BP", "-m", "tcpverify.reference", spec]
    target = Target("command", tuple(command), partial(transport, trial, command), TIMEOUT)
    plan = Audit(
        spec=load_spec(spec),
        target=target,
        profile=PROFILES["quick"],
        only=tuple(areas.split(",")),
        seed=SEED,
        jobs=1,
        progress=lambda stage, done, total: None,
    )
    return run_audit(plan), target.interrupt.is_set()


def judge(folder: Path, mutant: Mutant) -> tuple[str, str]:
    """The first verdict that is not a pass, and what lay behind it."""
    copy = folder / str(os.getpid())
    if not copy.exists():
        shutil.copytree(folder / "tcpverify", copy / "tcpverify")
    shutil.copytree(folder / "tcpverify" / "reference", copy / "tcpverify" / "reference", dirs_exist_ok=True)
    (copy / "tcpverify" / "reference" / mutant.file).write_text(mutant.source)
    for trial in TRIALS[mutant.function]:
        result, cut_short = audit(folder, copy, trial, CutShort)
        if cut_short and result.verdict != "fail":
            result, _ = audit(folder, copy, trial, Whole)
        if result.verdict != "pass":
            reasons = [finding.check for finding in result.findings] or result.problems or ["a check was not tested"]
            return result.verdict, f"{trial[1]}: {reasons[0][:60]}"
    return "pass", ""


def prepare(folder: Path) -> None:
    shutil.copytree(Path(tcpverify.__file__).parent, folder / "tcpverify")
    # Compiled files could stand in for a mutant of the same length.
    shutil.rmtree(folder / "tcpverify" / "reference" / "__pycache__", ignore_errors=True)
    (folder / "setup.cfg").write_text("[mutmut]\nsource_paths=tcpverify\n")
    for name, text in SPECS.items():
        (folder / f"{name}.toml").write_text(f'format = 1\nname = "{name}"\n{text}')


def main(functions: list[str]) -> None:
    if unknown := set(functions) - TRIALS.keys():
        sys.exit(f"The reference engine has no {', '.join(sorted(unknown))}.")
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        prepare(folder)
        chosen = [mutant for mutant in mutants(folder) if mutant.function in functions or not functions]
        for trial in {trial for mutant in chosen for trial in TRIALS[mutant.function]}:
            if (verdict := audit(folder, folder, trial, Recorded)[0].verdict) != "pass":
                sys.exit(f"The unmutated engine's verdict is {verdict} on {trial}.")
        with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
            for mutant, (verdict, reason) in zip(chosen, pool.map(partial(judge, folder), chosen), strict=True):
                counts[verdict] += 1
                print(verdict, mutant.function, mutant.change, reason, sep="\t", flush=True)
    print(f"{len(chosen)} mutants: {counts['fail']} fail, {counts['incomplete']} incomplete, {counts['pass']} survive")


if __name__ == "__main__":
    main(sys.argv[1:])
