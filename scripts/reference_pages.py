"""Writes the manual's generated pages from the code: `python -m scripts.reference_pages`."""

import inspect
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from scripts import result_fields
from tcpverify.cli import tcpverify
from tcpverify.judge.checks.base import Check
from tcpverify.judge.checks.registry import all_checks
from tcpverify.judge.checks.rules import RuleCheck
from tcpverify.result.model import AREAS

DOCS = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written from the code by `python -m scripts.reference_pages`. Do not edit. -->"

CHECKS_OPENING = """\
A check's id is its area and its name, and never changes meaning. `audit --only` takes areas. A run lists the checks
that apply to its spec, [profile](methods.md#profiles) and input; some apply only to a [log](logs.md) or to
[exported decks](logs.md#exported-decks).

Any check that fails makes the [verdict](report.md#verdicts-and-exit-codes) `fail`. A required check that cannot be
tested makes it `incomplete`; an optional one is listed as not tested. Where the input cannot show it, as with
`shuffle.fresh-starts` behind a URL, the result marks a check as optional."""

COMMANDS_OPENING = """\
`tcpverify COMMAND --help` prints the same text, and `tcpverify --version` the version. In a clone, `./dev COMMAND` runs
any of them with nothing installed first."""

RESULT_OPENING = """\
`audit`, `log` and `shuffle` each write a `result.json`. It is the whole record: the [report](report.md), JUnit, the
summaries and the exit code are drawn from it alone.

Later releases will still read format 1. They may add fields, but none is removed or changes meaning, so ignore keys
that you do not know. Match on ids and statuses, since sentences may be reworded.

Money is in minor units, and a log's is in those of the `currency` beside it. A *fraction* is exact, and is written as
text such as `"5123/5525"`. A statistic that is not finite is text too, such as `"inf"`. A part that does not apply is
`null` or empty. tcpverify reads back a result of up to 16 MiB."""

OTHER_OBJECTS = "Each is named by the first place where it occurs, and links to the type that explains its fields."


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _page(title: str, parts: Iterable[str]) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *parts]) + "\n"


def _check_row(check: Check) -> list[str]:
    needs = f" Needs {check.needs}." if isinstance(check, RuleCheck) else ""
    watching = f" *In observed play:* {check.watching}" if check.watching else ""
    optional = "" if check.required else " (optional)"
    return [f"`{check.id}`{optional}", f"**{check.title}.** {check.rule}", check.method + needs + watching]


def checks_page() -> str:
    parts = [CHECKS_OPENING]
    for area in AREAS:
        rows = [_check_row(check) for check in all_checks() if check.area == area]
        parts += [f"## {area}", _table(["Check", "Rule", "Method"], rows)]
    return _page("Checks", parts)


def _prose(help_text: str) -> str:
    """Help is plain text, in which Markdown would read some characters as markup."""
    pieces = " ".join(help_text.replace("\b", "").split()).split("`")
    pieces[::2] = [re.sub(r"([<*])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _command_section(name: str, command: click.Command) -> list[str]:
    context = click.Context(command, info_name=name)
    usage = " ".join(["tcpverify", name, *command.collect_usage_pieces(context)])
    records = [option.get_help_record(context) for option in command.params if isinstance(option, click.Option)]
    rows = [[f"`{flags}`", _prose(meaning)] for flags, meaning in filter(None, records)]
    paragraphs = inspect.cleandoc(command.help or "").split("\n\n")
    options = [_table(["Option", "Meaning"], rows)] if rows else []
    return [f"## {name}", f"```text\n{usage}\n```", *map(_prose, paragraphs), *options]


def commands_page() -> str:
    context = click.Context(tcpverify)
    commands = {
        name: each for name in tcpverify.list_commands(context) if (each := tcpverify.get_command(context, name))
    }
    index = [[f"[`{name}`](#{name})", _prose(each.get_short_help_str(120))] for name, each in commands.items()]
    sections = [part for name, each in commands.items() for part in _command_section(name, each)]
    return _page("Commands", [COMMANDS_OPENING, _table(["Command", "What it does"], index), *sections])


def result_page() -> str:
    parts = [RESULT_OPENING]
    for heading, about, rows in result_fields.main_objects():
        parts += filter(None, [f"## {heading}", about, _table(["Field", "Type", "Holds"], rows)])
    parts += ["## Other objects", OTHER_OBJECTS, _table(["Object", "Fields"], result_fields.other_objects())]
    return _page("The fields of result.json", parts)


PAGES = {"checks.md": checks_page, "commands.md": commands_page, "result.md": result_page}

if __name__ == "__main__":
    for file_name, write in PAGES.items():
        (DOCS / file_name).write_text(write(), encoding="utf-8")
