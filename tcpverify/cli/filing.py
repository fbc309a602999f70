"""What the commands that write a report share: its parties and papers, and how they end."""

from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, NoReturn

import click

from tcpverify.cli.options import PATH, pdf_option, stopping_politely, tell
from tcpverify.result.model import Parties, Result, exit_code

if TYPE_CHECKING:
    from tcpverify.auditing.filing import Filing

_party = partial(click.option, default="")
_PAPERS = ("help_text", "accept", "supersedes", "sign", "pdf")


def filing_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options that reach the command as `jurisdictions`, `parties` and `filing`."""

    @click.option(
        "--jurisdiction",
        "jurisdictions",
        metavar="CODE|FILE",
        multiple=True,
        help="Report on its clauses alone, and check its floor on return: gb, mt, it, us-nj, us-pa, ca-on, gli-19, "
        "us-cfr-547, or your own file. May be repeated.",
    )
    @click.option("--accept", metavar="FILE", type=PATH, help="Findings that need not stop the gate for now.")
    @click.option("--supersedes", metavar="DIR", type=PATH, help="An earlier result, to be compared in the report.")
    @click.option(
        "--help-text",
        metavar="FILE",
        type=PATH,
        multiple=True,
        help="The rules that players are shown, to be identified by their digest. May be repeated.",
    )
    @_party("--tester", metavar="NAME", help="Who ran the test, for the report.")
    @_party("--tester-address", metavar="TEXT", help="The tester's address.")
    @_party("--location", metavar="TEXT", help="Where the test was run.")
    @_party("--customer", metavar="NAME", help="Whom the report is for.")
    @_party("--customer-address", metavar="TEXT", help="The customer's address.")
    @_party("--authoriser", metavar="NAME", help="Who approves the report.")
    @click.option(
        "--sign", metavar="KEY", type=PATH, help="Sign the results with this private key, from `tcpverify keygen`."
    )
    @pdf_option
    @wraps(command)
    def with_filing(*, jurisdictions: tuple[str, ...], **others: Any) -> Any:
        from tcpverify.auditing.filing import read_filing
        from tcpverify.jurisdictions.loader import load_jurisdictions

        return command(
            jurisdictions=load_jurisdictions(jurisdictions),
            parties=Parties(**{name: others.pop(name) for name in Parties.__struct_fields__}),
            filing=read_filing(**{name: others.pop(name) for name in _PAPERS}),
            **others,
        )

    return with_filing


def jurisdiction_flags(result: Result) -> list[str]:
    return [word for each in result.jurisdictions for word in ("--jurisdiction", each.source)]


def conclude(result: Result, folder: Path, filing: "Filing") -> NoReturn:
    """Writes the folder, prints the summary and exits."""
    with stopping_politely(Event()):  # there is nothing left to ask, so a signal need not cost the result
        from tcpverify.report.terminal import print_summary

        filing.complete(result)
        filing.write(result, folder, tell)
        print_summary(result, folder)
    raise SystemExit(exit_code(result))
