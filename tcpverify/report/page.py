"""report.html: one file that needs no network and runs no script."""

from datetime import datetime
from fractions import Fraction

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tcpverify.game.cards import RANKS
from tcpverify.game.figures import money
from tcpverify.game.terms import PAY_LINES, label, wager_label
from tcpverify.game.wording import rules_in_words
from tcpverify.report import counterexample, heat_map, live, summary
from tcpverify.report.cost import cost_rows
from tcpverify.report.text import counted, listed, visible
from tcpverify.result.model import AREAS, CheckResult, Result

_AREA_NAMES = {
    "spec": "The written rules",
    "hands": "Hand ranking",
    "payouts": "Payouts",
    "rtp": "Return to player",
    "shuffle": "Shuffle",
    "table": "Table controls",
}


def draw_page(result: Result) -> str:
    spec = result.spec.content if result.spec else None
    return (
        _environment()
        .get_template("report.html.j2")
        .render(
            result=result,
            spec=spec,
            rules=rules_in_words(spec) if spec else [],
            areas=_checks_by_area(result),
            sections=_sections(result),
        )
    )


def _checks_by_area(result: Result) -> dict[str, list[CheckResult]]:
    areas: dict[str, list[CheckResult]] = {area: [] for area in AREAS}
    for check in result.checks:
        areas.setdefault(summary.area_of(check), []).append(check)
    return areas


def _sections(result: Result) -> dict[str, str]:
    """The template and heading of each section that has something to show."""
    sections = [
        ("findings", "Findings in detail", result.findings),
        ("rules", "The rules tested", result.spec),
        ("checks", "Checks", result.checks),
        ("returns", "Return to player", result.returns or result.claims),
        ("live", "Actual against designed return", result.live),
        ("shuffle", "Shuffle statistics", result.shuffle),
        ("record", "Record of the audit", True),
    ]
    return {name: heading for name, heading, content in sections if content}


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("tcpverify.report"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(summary=summary, counterexample=counterexample, PAY_LINES=PAY_LINES)
    environment.globals.update(heat_map=heat_map, live=live, cost_rows=cost_rows, RANKS=RANKS)
    environment.filters.update(
        area_name=lambda area: _AREA_NAMES.get(area, area),
        counted=counted,
        css_string=_css_string,
        label=label,
        listed=listed,
        moment=_moment,
        money=money,
        one_in=_one_in,
        p_value=_p_value,
        percent=summary.as_percent,
        thousands="{:,}".format,
        upper_first=lambda text: text[:1].upper() + text[1:],
        wager_label=wager_label,
    )
    return environment


def _as_text(value: object) -> object:
    """Runs on everything that a template prints, so no field can be forgotten."""
    return value if isinstance(value, Markup) else visible(str(value))


def _css_string(text: str) -> Markup:
    """HTML escaping means nothing inside <style>, so all but letters and digits become CSS escapes."""
    return Markup('"{}"').format("".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in visible(text)))


def _moment(iso: str) -> str:
    moment = datetime.fromisoformat(iso)
    return f"{moment.day} {moment:%B %Y, %H:%M:%S} UTC"


def _one_in(rate: float) -> str:
    return f"1 in {round(1 / Fraction(rate)):,}" if rate else "0"


def _p_value(p: float) -> str:
    return "< 0.000001" if p < 1e-6 else f"{p:.6f}" if p < 0.01 else f"{p:.3f}"
