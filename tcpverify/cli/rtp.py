"""tcpverify rtp"""

import click
import msgspec

from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.report.text import visible


@click.command("rtp")
@click.option(
    "--spec",
    "specs",
    metavar="NAME|FILE",
    multiple=True,
    help=f"A built-in game or a spec file. Repeat it to compare several.  [default: {DEFAULT_SPEC}]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one figure a row.")
@click.option("--check", is_flag=True, help="Exit with 1 if a claim or the floor fails, and 3 if that is not known.")
@click.argument("more", metavar="[SPEC]...", nargs=-1)
def command(*, specs: tuple[str, ...], more: tuple[str, ...], as_json: bool, as_csv: bool, check: bool) -> None:
    """Print a game's PAR sheet: its exact returns and odds, with no engine.

    Several specs, given by --spec or as arguments, are compared side by side.
    """
    from tcpverify.report.rtp_sheet import RtpSheet, side_by_side

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    files = [load_spec(spec) for spec in (*specs, *more) or [DEFAULT_SPEC]]
    sheets = {file.source: RtpSheet.of(file.spec) for file in files}
    first, *others = sheets.values()
    if as_json:
        games = [{"spec": visible(source), **msgspec.structs.asdict(sheet)} for source, sheet in sheets.items()]
        click.echo(msgspec.json.format(msgspec.json.encode({"format": 1, "games": games} if others else first)))
    elif as_csv:
        from tcpverify.report.par_csv import par_csv

        # As bytes, so that no platform changes the encoding or the line ends.
        click.echo(par_csv(sheets).encode(), nl=False)
    else:
        click.echo("\n".join(side_by_side(sheets) if others else first.lines()))
    outcomes = {holds for sheet in sheets.values() for holds, _ in sheet.statements()}
    if check and outcomes - {True}:
        raise SystemExit(1 if False in outcomes else 3)
