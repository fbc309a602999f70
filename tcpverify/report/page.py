"""report.html: one file that needs no network and runs no script."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from functools import cache
from pathlib import Path
from threading import Thread

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from tcpverify.game.cards import RANKS
from tcpverify.game.figures import counted, listed, money
from tcpverify.game.wagers import JACKPOT_WAGER, label, wager_label
from tcpverify.game.wording import rules_in_words
from tcpverify.jurisdictions.groups import OF_THE_CARDS
from tcpverify.report import (
    card_tests,
    check_rows,
    clauses,
    consequences,
    cost,
    counterexample,
    depth,
    glossary,
    heat_map,
    item,
    live,
    matrix,
    monitoring,
    par_terminal,
    summary,
    untested,
)
from tcpverify.report.resubmission import wording as resubmission
from tcpverify.report.text import visible
from tcpverify.result.model import AREAS, CheckResult, Result, findings_behind
from tcpverify.stats import decision

_AREA_NAMES = {
    "spec": "Specification",
    "hands": "Hand ranking",
    "payouts": "Payouts",
    "rtp": "Return to player",
    "shuffle": "Shuffle",
    "table": "The table's controls",
}


MAX_BYTES = 1_000_000
# The most characters of one text and items of one list: tried in turn until the page is small enough.
_ROOM = ((5000, 200), (1000, 40), (400, 12), (120, 3))


def draw_page(result: Result) -> str:
    spec, sections = result.spec.content if result.spec else None, _sections(result)
    facts = {"result": result, "spec": spec, "areas": _checks_by_area(result), "sections": sections}
    numbers = {name: number for number, name in enumerate(sections, 1)}
    for longest, most in _ROOM:
        page = _environment(longest, most).get_template("report.html.j2").render(facts, numbers=numbers)
        if len(page.encode()) < MAX_BYTES:
            break
    return page


def compile_meanwhile() -> None:
    """Compiles the templates in a thread, while an audit waits for its engine or its file."""
    environment = _environment(*_ROOM[0])
    Thread(target=list, args=[map(environment.get_template, environment.list_templates(["j2"]))], daemon=True).start()


def _checks_by_area(result: Result) -> dict[str, list[CheckResult]]:
    areas: dict[str, list[CheckResult]] = {area: [] for area in AREAS}
    for check in result.checks:
        areas.setdefault(_counted_under(check), []).append(check)
    return areas


def _counted_under(check: CheckResult) -> str:
    """The rounds dealt for the shuffle are also settled again, and a fault in that is one of payouts."""
    return "payouts" if check.id == "shuffle.round-results" else summary.area_of(check)


def _sections(result: Result) -> dict[str, str]:
    """The template and heading of each section that has something to show."""
    sections = [
        ("changes", "Changes since the last report", result.supersedes),
        ("findings", "Findings in detail", result.findings),
        ("rules", "The rules tested", result.spec),
        ("checks", "The checks", result.checks),
        ("situations", "Situations seen", result.observed and result.observed.rounds),
        ("returns", "Return to player", result.returns or result.claims),
        ("par", "PAR sheet", result.par),
        ("live", "Actual against designed return", result.live),
        ("folds", "Folded winners", result.log and result.log.folded_winners),
        ("shuffle", "Shuffle evidence", result.shuffle),
        ("clauses", "Standards", True),
        ("method", "Method and decision rule", True),
        ("record", "Record and reproduction", True),
        ("glossary", "Glossary", True),
        ("signatures", "Signatures", True),
    ]
    return {name: heading for name, heading, content in sections if content}


class _Compiled(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # it only saves time
            super().dump_bytecode(bucket)


def _kept_in_a_checkout(longest: int) -> _Compiled | None:
    """Compiling takes longer than drawing, so a checkout keeps the compiled templates beside its bytecode."""
    here = Path(__file__)
    if not (here.parents[2] / "pyproject.toml").is_file():
        return None
    # Jinja notices a changed template, but not a change to itself or to the settings in this file.
    changed = max(Path(each).stat().st_mtime_ns for each in (__file__, jinja2.__file__))
    return _Compiled(str(here.with_name("__pycache__")), f"%s-{changed}-{longest}.jinja")


@cache
def _environment(longest: int, most: int) -> Environment:
    environment = Environment(
        loader=PackageLoader("tcpverify.report"),
        bytecode_cache=_kept_in_a_checkout(longest),
        autoescape=True,
        finalize=lambda value: _as_text(value, longest),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    modules = [card_tests, clauses, cost, counterexample, depth, glossary, heat_map, item, live, matrix, monitoring]
    modules += [check_rows, consequences, decision, summary, untested]
    environment.globals.update({each.__name__.rpartition(".")[2]: each for each in modules})
    environment.globals.update(par_text=par_terminal, resubmission=resubmission)
    environment.globals.update(rules_in_words=rules_in_words, findings_behind=findings_behind, most=most)
    environment.globals.update(RANKS=RANKS, JACKPOT_WAGER=JACKPOT_WAGER, OF_THE_CARDS=OF_THE_CARDS)
    environment.tests.update(plain=untested.is_plain)
    environment.filters.update(
        area=_counted_under,
        area_name=lambda area: _AREA_NAMES.get(area, area),
        as_return=live.as_return,
        counted=counted,
        css_string=_css_string,
        label=label,
        listed=listed,
        moment=_moment,
        money=money,
        one_in=_one_in,
        rarity=_rarity,
        p_value=_p_value,
        percent=summary.as_percent,
        signed=live.signed,
        tallied=lambda items: Counter(items).items(),
        thousands="{:,}".format,
        unbroken=lambda text: _unbroken(visible(text, longest)),
        upper_first=lambda text: text[:1].upper() + text[1:],
        wager_label=wager_label,
        with_code=lambda text: _with_code(visible(text, longest)),
    )
    return environment


def _as_text(value: object, longest: int) -> object:
    """Runs on everything that a template prints, so no field can be forgotten."""
    return value if isinstance(value, Markup) else visible(str(value), longest)


def _with_code(text: str) -> Markup:
    """Sets the protocol's words, which the checks put in backticks, as code."""
    pieces = re.split(r"`([a-z_]+)`", text)
    return Markup("").join(Markup("<code>{}</code>").format(p) if at % 2 else p for at, p in enumerate(pieces))


def _unbroken(command: str) -> Markup:
    """A browser would break a line after a hyphen, and so inside an option."""
    return Markup(" ").join(
        Markup("<span>{}</span>").format(word) if "-" in word and word.isprintable() else word
        for word in command.split(" ")
    )


def _css_string(text: str) -> Markup:
    """Returns a CSS string with all but letters and digits escaped: HTML escaping means nothing inside <style>."""
    return Markup('"{}"').format("".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in visible(text, 200)))


def _moment(iso: str) -> str:
    moment = datetime.fromisoformat(iso)
    return f"{moment.day} {moment:%B %Y, %H:%M:%S} UTC"


def _one_in(rate: float) -> str:
    return f"1 in {round(1 / Fraction(rate)):,}" if rate else "0"


def _rarity(chance: str) -> str:
    """A stored fraction as '1 in N', to the nearest round, or as a percentage where that would be too coarse."""
    return summary.as_percent(chance, 0) if Fraction(chance) > Fraction(1, 10) else _one_in(float(Fraction(chance)))


def _p_value(p: float) -> str:
    return "< 0.000001" if p < 1e-6 else f"{p:.6f}" if p < 0.01 else f"{p:.3f}"
