"""tcpverify rtp"""

import click
import msgspec

from tcpverify.cli import options
from tcpverify.game.loader import load_spec


@click.command("rtp")
@options.spec_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, one figure a row.")
def command(spec: str, as_json: bool, as_csv: bool) -> None:
    """Print a game's PAR sheet: its exact returns and odds, with no engine."""
    from fractions import Fraction

    from tcpverify.game.figures import percent
    from tcpverify.game.wagers import wager_label
    from tcpverify.judge.claims import judge_claim, return_rows
    from tcpverify.oracle.par import par_sheet
    from tcpverify.oracle.returns import Analysis
    from tcpverify.oracle.settle import Game
    from tcpverify.report.par_terminal import par_lines
    from tcpverify.report.text import one_line

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    game = load_spec(spec).spec
    analysis = Analysis(Game.of(game))
    figures = analysis.returns(game.wagers)
    rows, claims = return_rows(figures, {}, {}, {}), [judge_claim(claim, figures) for claim in game.claims]
    best_play, par = analysis.best_play_in_words(), par_sheet(game, analysis)
    if as_json:
        sheet = {"format": 1, "game": game.name, "returns": rows, "best_play": best_play, "claims": claims, "par": par}
        click.echo(msgspec.json.format(msgspec.json.encode(sheet)))
    elif as_csv:
        from tcpverify.report.par_csv import par_csv

        # As bytes, so that no platform changes the encoding or the line ends.
        click.echo(par_csv(game.name, best_play, par, claims).encode(), nl=False)
    else:
        click.echo(one_line(game.name))
        for row in rows:
            click.echo(f"{wager_label(row.wager)} ({row.basis}): {percent(Fraction(row.spec), 4)} = {row.spec}")
        click.echo("\n".join([best_play, *(claim.explanation for claim in claims), "", *par_lines(par)]))
